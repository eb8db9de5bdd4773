ENTRY(on_reset)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : ALIGN(4) { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
    .bss (NOLOAD) : ALIGN(4) { bss_start = .; *(.bss*) *(COMMON) bss_end = .; } > RAM
}

data_image = LOADADDR(.data);
stack_top = ORIGIN(RAM) + LENGTH(RAM);
ASSERT(stack_top - bss_end >= 8K, "less than 8 KiB is left for the stack")
