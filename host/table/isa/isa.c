#include "table/isa/isa.h"

const Isa *isa_of(enum firmprof_cpu cpu)
{
    switch (cpu) {
    case FIRMPROF_CPU_CORTEX_M:
    case FIRMPROF_CPU_ARMV7A:
        return &isa_arm;
    case FIRMPROF_CPU_RISCV:
        return &isa_riscv;
    case FIRMPROF_CPU_XTENSA_CALL0:
    case FIRMPROF_CPU_XTENSA_WINDOWED:
        return &isa_xtensa;
    default:
        return NULL;
    }
}

Value step_literal(const Step *step, uint32_t address)
{
    const uint8_t *bytes = image_bytes(step->image, address, 4);
    return bytes ? value_constant(isa_word(bytes, 4)) : UNKNOWN_VALUE;
}
