MEMORY
{
    FLASH_BOOTLOADER (rx) : ORIGIN = 0, LENGTH = 8K
    FLASH_FIRMWARE (rx) : ORIGIN = 8K, LENGTH = 240K
}

SECTIONS
{
    .text : { KEEP(*(.isr_vector)) *(.text*) *(.rodata*) } >FLASH_FIRMWARE
    .ARM.exidx : { *(.ARM.exidx*) } >FLASH_FIRMWARE
}
