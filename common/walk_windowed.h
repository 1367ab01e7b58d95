/* The walker for Xtensa's windowed ABI, which chains frames by itself and needs no rules.
 *
 * The includer provides what walk.h asks for. firmprof_target_register takes the physical registers
 * numbered from the current a0, and firmprof_target_load is also asked for the word at the PC.
 *
 * A function's caller has its a0 and a1 in registers or, once spilled, 16 bytes below the
 * function's stack pointer. That address stands for the stack pointer in every frame here. */
#ifndef FIRMPROF_COMMON_WALK_WINDOWED_H
#define FIRMPROF_COMMON_WALK_WINDOWED_H

#include "walk.h"
#include "windows.h"

/* Turns `link`, an a0, into the caller's address. Returns FIRMPROF_END_COUNT if there is one.
 * `code` is the region of the last address, which is nearly always that of the next. */
FIRMPROF_INLINE enum firmprof_end firmprof_windowed_return(const struct firmprof_table *table,
                                                           struct firmprof_range *code,
                                                           uint32_t link, uint32_t *address)
{
    if (FIRMPROF_UNLIKELY(!(link >> 30)))
        return link == FIRMPROF_LINK_ROOT        ? FIRMPROF_END_ROOT
               : link == FIRMPROF_LINK_INTERRUPT ? FIRMPROF_END_INTERRUPT
                                                 : FIRMPROF_END_BAD_RETURN;
    *address ^= (*address ^ link) << 2 >> 2;
    if (FIRMPROF_UNLIKELY(*address - 1 - code->start >= code->size)) {
        /* What is not code may be the application's data, and stays on the device. */
        const struct firmprof_region *region = firmprof_table_region(table, *address - 1);
        if (!region)
            return FIRMPROF_END_BAD_RETURN;
        *code = region->code;
    }
    return FIRMPROF_END_COUNT;
}

/* Follows spilled frames outwards from `old`, whose a0 is now `link`, for as long as they are what
 * they were. Returns the frame whose caller has changed, or NULL. */
FIRMPROF_INLINE const struct firmprof_frame *
firmprof_windowed_changed(const struct firmprof_stack *stack, const struct firmprof_target *target,
                          const struct firmprof_frame *old, uint32_t link)
{
    for (uint32_t sp = old->sp; old != stack->frames;) {
        old--;
        FIRMPROF_OPAQUE(old);
        if (FIRMPROF_UNLIKELY((link ^ old->address) << 2))
            return old + 1;
        link = firmprof_target_load(target, sp);
        sp = firmprof_target_load(target, sp + 4) - FIRMPROF_SAVE_AREA;
        if (FIRMPROF_UNLIKELY(sp != old->sp))
            return old + 1;
    }
    return link == (stack->end == FIRMPROF_END_ROOT ? FIRMPROF_LINK_ROOT : FIRMPROF_LINK_INTERRUPT)
               ? NULL
               : old;
}

/* Walks from the PC and a1 - FIRMPROF_SAVE_AREA in `frame`, which is aligned and at most
 * `stack_top`, and updates `stack`. `live` is from firmprof_windows_live, for a CPU with `quads`
 * times four registers. */
FIRMPROF_INLINE void firmprof_walk_windowed(struct firmprof_stack *stack,
                                            const struct firmprof_target *target,
                                            const struct firmprof_table *table,
                                            struct firmprof_frame frame, uint32_t stack_top,
                                            uint32_t ps, uint32_t live, unsigned quads)
{
    if (FIRMPROF_UNLIKELY(ps & FIRMPROF_PS_EXCM || !(live & 1) ||
                          stack_top - frame.sp < FIRMPROF_SAVE_AREA)) {
        /* In a window handler or a trap's entry, the registers are not a function's. */
        firmprof_stack_flat(stack, frame.address,
                            ps & FIRMPROF_PS_EXCM ? FIRMPROF_END_INTERRUPT
                                                  : FIRMPROF_END_BAD_STACK);
        return;
    }
    struct firmprof_frame *fresh = stack->frames + FIRMPROF_MAX_DEPTH - 1;
    const struct firmprof_frame *old =
        stack->frames + (stack->top == stack_top ? stack->reusable : 0);
    uint32_t link = firmprof_target_register(target, 0), joined = 0;
    enum firmprof_end end = FIRMPROF_END_COUNT;
    struct firmprof_range code = {0, 0};
    stack->top = stack_top;
    *fresh = frame;

    /* Until `entry` has run, the window is still the caller's. */
    uint32_t word = firmprof_target_load(target, frame.address & ~3u) >> frame.address % 4 * 8;
    if (FIRMPROF_UNLIKELY((word & 0xFF) == FIRMPROF_OPCODE_ENTRY)) {
        unsigned call = ps >> FIRMPROF_PS_CALLINC_SHIFT & 3;
        end = firmprof_windowed_return(table, &code, firmprof_target_register(target, 4 * call),
                                       &frame.address);
        if (end == FIRMPROF_END_COUNT)
            *--fresh = frame;
        old -= old > fresh ? old - fresh : 0;
    }

    while (end == FIRMPROF_END_COUNT &&
           (end = firmprof_windowed_return(table, &code, link, &frame.address)) ==
               FIRMPROF_END_COUNT) {
        uint32_t inner = frame.sp;
        if (quads > link >> 30 && live >> (quads - (link >> 30)) & 1) {
            quads -= link >> 30;
            link = firmprof_target_register(target, 4 * quads);
            frame.sp = firmprof_target_register(target, 4 * quads + 1) - FIRMPROF_SAVE_AREA;
        } else {
            quads = 0;
            link = firmprof_target_load(target, inner);
            frame.sp = firmprof_target_load(target, inner + 4) - FIRMPROF_SAVE_AREA;
        }
        end = FIRMPROF_END_BAD_STACK;
        if (FIRMPROF_UNLIKELY(frame.sp <= inner || frame.sp > stack_top - FIRMPROF_SAVE_AREA ||
                              frame.sp % 4))
            break;
        end = firmprof_target_ends(target, frame, stack_top);
        if (FIRMPROF_UNLIKELY(end != FIRMPROF_END_COUNT))
            break;

        while (old != stack->frames && old[-1].sp < frame.sp)
            old--;
        if (!quads && old != stack->frames && old[-1].sp == frame.sp &&
            old[-1].address == frame.address) {
            const struct firmprof_frame *changed =
                firmprof_windowed_changed(stack, target, old - 1, link);
            if (FIRMPROF_LIKELY(!changed)) {
                joined = (uint32_t)(old - stack->frames);
                end = stack->end;
                break;
            }
            old = changed;
        }

        if (FIRMPROF_UNLIKELY(fresh == old)) {
            if (old == stack->frames) {
                end = FIRMPROF_END_TOO_DEEP;
                break;
            }
            old--;
        }
        *--fresh = frame;
    }

    stack->end = end;
    firmprof_stack_commit(stack, fresh, joined);
    stack->reusable = end <= FIRMPROF_END_INTERRUPT ? stack->depth - 1 : 0;
}

#endif
