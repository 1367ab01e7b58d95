/* The stack walker, for the device's sampler and for the host's probe sampler alike.
 *
 * The includer first defines FIRMPROF_MAX_DEPTH, `struct firmprof_target` (a stopped CPU), and:
 *   uint32_t firmprof_target_register(const struct firmprof_target *, unsigned number);
 *   uint32_t firmprof_target_load(const struct firmprof_target *, uint32_t address);
 *   enum firmprof_end firmprof_target_ends(const struct firmprof_target *, struct firmprof_frame);
 * The last tells a return address that ends the stack, such as an exception return or a task's
 * exit routine, and gives FIRMPROF_END_COUNT for any other. Every load is of an aligned word
 * between the sampled stack pointer and `stack_top`. */
#ifndef FIRMPROF_COMMON_WALK_H
#define FIRMPROF_COMMON_WALK_H

#include "cpu.h"
#include "stack.h"
#include "table.h"

struct firmprof_stack {
    uint32_t depth; /* frames, the PC included */
    uint32_t kept;  /* outer return addresses that the previous walk had too */
    uint32_t
        reusable; /* outer frames that a later walk may adopt once it has checked their slots */
    uint32_t top;
    enum firmprof_end end;
    /* During a walk, kept here to spare registers: the last irregular rule, and the outermost frame
     * whose caller is not simply in the top word of a frame of fixed size. */
    uint8_t leaf_how;
    const struct firmprof_frame *barrier;
    /* Outermost first. A walk collects its new frames at the far end, then moves them down. */
    struct firmprof_frame frames[FIRMPROF_MAX_DEPTH];
};

/* Puts the frames collected from `fresh` onwards after the `joined` outer frames. */
FIRMPROF_INLINE void firmprof_stack_commit(struct firmprof_stack *stack,
                                           const struct firmprof_frame *fresh, uint32_t joined)
{
    const struct firmprof_frame *const limit = stack->frames + FIRMPROF_MAX_DEPTH;
    struct firmprof_frame *to = stack->frames + joined;

    /* Frames that had to be walked again still need not be sent again. */
    if (FIRMPROF_UNLIKELY(joined + 1 < stack->depth && to->address == fresh->address)) {
        const struct firmprof_frame *intact = stack->frames + stack->depth - 1;
        if (intact > fresh)
            intact = fresh;
        while (to < intact && fresh < limit - 1 && to->address == fresh->address)
            *to++ = *fresh++;
    }
    stack->kept = (uint32_t)(to - stack->frames);
    do
        *to++ = *fresh++;
    while (fresh != limit);
    stack->depth = (uint32_t)(to - stack->frames);
}

/* A stack of the PC alone, for a sample that cannot be walked. */
FIRMPROF_INLINE void firmprof_stack_flat(struct firmprof_stack *stack, uint32_t pc,
                                         enum firmprof_end end)
{
    stack->frames[0].address = pc;
    stack->depth = 1;
    stack->kept = stack->reusable = 0;
    stack->end = end;
}

/* The frame pointer in `frame`, or 0. Few frames need it, so it is not tracked during the walk but
 * found afterwards, in the nearest inner frame that saved it. */
FIRMPROF_INLINE uint32_t firmprof_walk_frame_pointer(
    const struct firmprof_target *target, const struct firmprof_table *table, enum firmprof_cpu cpu,
    const struct firmprof_frame *frame, const struct firmprof_frame *innermost, unsigned column)
{
    unsigned shift = firmprof_cpu_shift(cpu);
    for (; frame != innermost; frame++) {
        uint32_t back = frame + 1 == innermost ? 0 : 1u << shift;
        const struct firmprof_rule *rule =
            firmprof_table_find(table, shift, frame[1].address - back);
        uint32_t words = rule ? (rule->saved_fp >> 4 * column) & 15u : FIRMPROF_FP_LOST;
        if (words == FIRMPROF_FP_LOST || 4 * words > frame->sp - frame[1].sp)
            return 0;
        if (words != FIRMPROF_FP_UNCHANGED)
            return firmprof_target_load(target, frame->sp - 4 * words);
    }
    return firmprof_target_register(target, firmprof_cpu_frame_pointer(cpu, column));
}

/* Applies a rule that is not FIRMPROF_HOW_PLAIN to `frame`, which is also at `fresh`. Returns
 * FIRMPROF_END_COUNT if that gave its caller. */
FIRMPROF_INLINE enum firmprof_end
firmprof_walk_irregular(const struct firmprof_stack *stack, const struct firmprof_target *target,
                        const struct firmprof_table *table, enum firmprof_cpu cpu,
                        const struct firmprof_rule *rule, const struct firmprof_frame *fresh,
                        struct firmprof_frame *frame)
{
    const struct firmprof_frame *const innermost = stack->frames + FIRMPROF_MAX_DEPTH - 1;
    unsigned how = rule->how, base = how & FIRMPROF_HOW_BASE, operand = how & FIRMPROF_HOW_OPERAND;
    uint32_t cfa = frame->sp;
    if (base == FIRMPROF_BASE_NONE) {
        if (!(how & FIRMPROF_HOW_IN_REGISTER))
            return how == FIRMPROF_HOW_ROOT        ? FIRMPROF_END_ROOT
                   : how == FIRMPROF_HOW_INTERRUPT ? FIRMPROF_END_INTERRUPT
                                                   : FIRMPROF_END_NO_RULE;
    } else if (FIRMPROF_UNLIKELY(base != FIRMPROF_BASE_SP)) {
        cfa = firmprof_walk_frame_pointer(target, table, cpu, fresh, innermost,
                                          base == FIRMPROF_BASE_FP1);
    }
    cfa += 4u * rule->frame_words;
    if (cfa - frame->sp > stack->top - frame->sp || cfa % 4)
        return FIRMPROF_END_BAD_STACK;

    if (!(how & FIRMPROF_HOW_IN_REGISTER)) {
        if (4 * operand - 1 >= cfa - frame->sp)
            return FIRMPROF_END_BAD_STACK;
        frame->address = firmprof_target_load(target, cfa - 4 * operand);
    } else {
        /* A caller's register survives only a helper that was linked through another. */
        if (FIRMPROF_UNLIKELY(fresh != innermost) &&
            (fresh + 1 != innermost || !(stack->leaf_how & FIRMPROF_HOW_IN_REGISTER) ||
             (stack->leaf_how & FIRMPROF_HOW_OPERAND) == operand))
            return FIRMPROF_END_NO_RULE;
        frame->address = firmprof_target_register(target, operand);
    }
    frame->sp = cfa;
    return FIRMPROF_END_COUNT;
}

/* Walks from `frame`, whose stack pointer is aligned and at most `stack_top`, and updates `stack`.
 * Returns the frame at which it stopped: after an exception return, that locates the saved state.
 */
FIRMPROF_INLINE struct firmprof_frame firmprof_walk(struct firmprof_stack *stack,
                                                    const struct firmprof_target *target,
                                                    const struct firmprof_table *table,
                                                    enum firmprof_cpu cpu,
                                                    struct firmprof_frame frame, uint32_t stack_top)
{
    const unsigned shift = firmprof_cpu_shift(cpu);
    struct firmprof_frame *const innermost = stack->frames + FIRMPROF_MAX_DEPTH - 1;
    struct firmprof_frame *fresh = innermost;
    /* Just past the frames of the last walk that this one may still join. */
    const struct firmprof_frame *old =
        stack->frames + (stack->top == stack_top ? stack->reusable : 0);
    uint32_t lookup = frame.address, joined = 0;
    enum firmprof_end end;

    stack->top = stack_top;
    stack->leaf_how = 0;
    stack->barrier = innermost;
    *fresh = frame;
    for (;;) {
        const struct firmprof_rule *rule = firmprof_table_find(table, shift, lookup);
        if (FIRMPROF_UNLIKELY(!rule)) {
            /* What is not code may be the application's data, and stays on the device. */
            end = fresh == innermost ? FIRMPROF_END_NO_RULE : FIRMPROF_END_BAD_RETURN;
            fresh += fresh != innermost;
            break;
        }

        if (FIRMPROF_LIKELY(rule->how == FIRMPROF_HOW_PLAIN)) {
            uint32_t bytes = 4u * rule->frame_words;
            end = FIRMPROF_END_BAD_STACK;
            if (FIRMPROF_UNLIKELY(bytes - 1 >= stack_top - frame.sp))
                break;
            frame.sp += bytes;
            frame.address = firmprof_target_load(target, frame.sp - 4);
            lookup = frame.address - (1u << shift);
        } else {
            end = firmprof_walk_irregular(stack, target, table, cpu, rule, fresh, &frame);
            if (end != FIRMPROF_END_COUNT)
                break;
            stack->leaf_how = rule->how;
            stack->barrier = fresh;
            lookup = frame.address - (1u << shift);
            if (FIRMPROF_UNLIKELY(rule->how >= FIRMPROF_BASE_NONE)) {
                /* The caller's rule is not that of a call, so it neither joins nor is reused. */
                lookup = frame.address;
                stack->barrier = old = stack->frames;
            }
        }

        end = firmprof_target_ends(target, frame);
        if (FIRMPROF_UNLIKELY(end != FIRMPROF_END_COUNT))
            break;

        while (old != stack->frames && old[-1].sp < frame.sp)
            old--;
        if (old != stack->frames && old[-1].sp == frame.sp && old[-1].address == frame.address) {
            /* The same place as last time; but its callers count only if no slot has changed. */
            const struct firmprof_frame *outer = old - 1;
            while (outer != stack->frames &&
                   firmprof_target_load(target, outer[-1].sp - 4) == outer[-1].address)
                outer--;
            if (FIRMPROF_LIKELY(outer == stack->frames)) {
                joined = (uint32_t)(old - stack->frames);
                end = stack->end;
                break;
            }
            old = outer - 1;
        }

        if (FIRMPROF_UNLIKELY(fresh == old)) {
            end = FIRMPROF_END_TOO_DEEP;
            if (old == stack->frames)
                break;
            old--;
        }
        *--fresh = frame;
    }

    /* Only these ends are sure to follow again from the same outermost frame. */
    stack->reusable = joined;
    if ((end == FIRMPROF_END_ROOT || end == FIRMPROF_END_NO_RULE) && stack->barrier > fresh)
        stack->reusable += (uint32_t)(stack->barrier - fresh);
    stack->end = end;
    firmprof_stack_commit(stack, fresh, joined);
    return frame;
}

#endif
