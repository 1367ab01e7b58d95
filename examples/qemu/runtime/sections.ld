/* The layout of every board. Its own script defines the regions ROM and RAM, and __stack_bytes. */
ENTRY(Reset_Handler)

SECTIONS
{
    .vectors : { KEEP(*(.vectors)) *(.vectors.*.literal) KEEP(*(.vectors.*)) } > ROM

    .ramfunc : ALIGN(4) {
        __ramfunc_start = .;
        INCLUDE ramfunc.ld
        *(.ramfunc.literal .ramfunc .ramfunc.*)
        . = ALIGN(4);
        __ramfunc_end = .;
    } > RAM AT > ROM
    __ramfunc_source = LOADADDR(.ramfunc);

    /* Handlers come first, within reach of a short jump from the vectors. */
    .text : { *(.literal.firmprof_sampler* .text.firmprof_sampler*) *(.literal .text) *(.literal.* .text.*) } > ROM
    .rodata : { *(.rodata .rodata.* .srodata .srodata.* .gcc_except_table*) } > ROM
    .ARM.extab : { *(.ARM.extab*) } > ROM
    .ARM.exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; } > ROM
    .eh_frame : { __eh_frame_start = .; KEEP(*(.eh_frame)) } > ROM
    .init_array : ALIGN(4) {
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array .ctors.* .ctors))
        __init_array_end = .;
    } > ROM
    .fini_array : { __fini_array_start = .; KEEP(*(.fini_array*)) __fini_array_end = .; } > ROM

    .data : ALIGN(8) { __data_start = .; *(.data .data.* .sdata .sdata.*) . = ALIGN(8); } > RAM AT > ROM
    .tdata : { *(.tdata .tdata.*) . = ALIGN(8); } > RAM AT > ROM
    __data_source = LOADADDR(.data);
    __tls_base = ADDR(.data) + SIZEOF(.data);
    __data_end = __tls_base + SIZEOF(.tdata);
    __arm32_tls_tcb_offset = 8;
    .tbss (NOLOAD) : { *(.tbss .tbss.*) } > RAM
    .bss (NOLOAD) : {
        __bss_start = .;
        . += SIZEOF(.tbss);
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(8);
        __bss_end = .;
    } > RAM

    __StackTop = ORIGIN(RAM) + LENGTH(RAM);
    __heap_start = __bss_end;
    __heap_end = __StackTop - __stack_bytes;
    end = __heap_start;
}
