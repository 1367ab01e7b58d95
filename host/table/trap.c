#include "table/trap.h"

#include "table/isa/isa.h"

#define READ_MEPC 0x34102073u /* csrr x0, mepc */
#define RD_MASK 0xF80u

bool trap_frame_at(const Image *image, uint32_t address, TrapFrame *frame)
{
    const Isa *isa = &isa_riscv;
    const Symbol *function = image_function_at(image, address);
    if (!function)
        return false;
    Machine machine;
    machine_enter(&machine, isa->register_count, isa->sp);
    *frame = (TrapFrame){0};

    /* Handlers save first and branch later, so one straight pass does. */
    for (uint32_t at = (uint32_t)function->address; at < address;) {
        const uint8_t *bytes = image_bytes(image, at, 4);
        Step step = {image, &machine, at, .word = bytes ? isa_word(bytes, 4) : 0};
        isa->execute(&step);
        if (step.flow == FLOW_INVALID || step.flow == FLOW_TRAP_RETURN)
            return false;
        if ((step.word & ~RD_MASK) == READ_MEPC)
            machine_set(&machine, bits(step.word, 11, 7), (Value){VALUE_ENTRY, TRAP_PC});
        if (step.flow == FLOW_CALL)
            FOR_EACH_BIT (number, ~(isa->preserved | 1u << isa->sp | 1u))
                machine_forget(&machine, number);
        at += step.size;
    }

    for (unsigned i = 0; i < isa->register_count; i++) {
        frame->depth[i] = machine_has_saved(&machine, i) ? machine.depth[i] : 0;
        frame->lost |= (uint32_t)!value_is(machine.r[i], VALUE_ENTRY, i) << i;
    }
    frame->size = -machine.r[isa->sp].n;
    return machine.r[isa->sp].kind == VALUE_STACK;
}
