SECTIONS
{
    .iram0.text : { *(.iram1*) }
    .flash.text : { KEEP(*(.isr_vector)) *(.literal* .text*) *(.rodata*) }
}
