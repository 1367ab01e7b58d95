/* The stack walker, for the device's sampler and for the host's probe sampler alike.
 *
 * The includer first defines FIRMPROF_MAX_DEPTH, `struct firmprof_target` (a stopped CPU), and:
 *   uint32_t firmprof_target_register(const struct firmprof_target *, unsigned number);
 *   uint32_t firmprof_target_load(const struct firmprof_target *, uint32_t address);
 *   enum firmprof_end firmprof_target_ends(const struct firmprof_target *, struct firmprof_frame,
 *                                          uint32_t stack_top);
 * The last tells a return address that ends the stack, such as an exception return or a task's
 * exit routine, and gives FIRMPROF_END_COUNT for any other. Every load is of an aligned word
 * between the sampled stack pointer and `stack_top`. */
#ifndef FIRMPROF_COMMON_WALK_H
#define FIRMPROF_COMMON_WALK_H

#include "cpu.h"
#include "stack.h"
#include "table.h"

/* The device puts these functions in the sampler's section. */
#ifndef FIRMPROF_IN_SAMPLER
#define FIRMPROF_IN_SAMPLER
#endif

struct firmprof_stack {
    uint32_t depth; /* frames, the PC included */
    uint32_t kept;  /* outer return addresses that the previous walk had too */
    uint32_t
        reusable; /* outer frames that a later walk may adopt once it has checked their slots */
    uint32_t top;
    struct firmprof_range code; /* the table's region that was used last, and its index */
    const uint16_t *index;
    enum firmprof_end end;
    /* During a walk, kept here to spare registers: the last irregular rule, the caller that it
     * gave, and the outermost frame whose caller is not in the top word of a frame of fixed size.
     */
    uint8_t last_how;
    struct firmprof_frame caller;
    const struct firmprof_frame *barrier;
    struct firmprof_frame floor; /* stops a search that runs outwards through `frames` */
    /* Outermost first. A walk collects its new frames at the far end, then moves them down. */
    struct firmprof_frame frames[FIRMPROF_MAX_DEPTH];
};

/* A frame as one value, which many CPUs copy with one load and one store. */
typedef uint64_t __attribute__((may_alias)) firmprof_frame_bits;

/* Steps `*at` outwards and reads that frame. */
FIRMPROF_INLINE struct firmprof_frame firmprof_frame_before(const struct firmprof_frame **at)
{
#ifdef __thumb2__ /* GCC takes two instructions, in the loop that runs most */
    uint32_t address, sp;
    __asm__("ldrd %0, %1, [%2, #-8]!" : "=&r"(address), "=&r"(sp), "+r"(*at) : : "memory");
    return (struct firmprof_frame){address, sp};
#else
    const struct firmprof_frame *frame = --*at;
    return (struct firmprof_frame){frame->address, frame->sp};
#endif
}

/* Puts the frames collected from `fresh` onwards after the `joined` outer frames. */
FIRMPROF_INLINE void firmprof_stack_commit(struct firmprof_stack *stack,
                                           const struct firmprof_frame *fresh, uint32_t joined)
{
    const struct firmprof_frame *const limit = stack->frames + FIRMPROF_MAX_DEPTH;
    struct firmprof_frame *to = stack->frames + joined;

    /* Frames that had to be walked again still need not be sent again. */
    if (FIRMPROF_UNLIKELY(to->address == fresh->address && joined + 1 < stack->depth)) {
        const struct firmprof_frame *intact = stack->frames + stack->depth - 1;
        if (intact > fresh)
            intact = fresh;
        while (to < intact && fresh < limit - 1 && to->address == fresh->address) {
            to++->sp = fresh++->sp;
            FIRMPROF_OPAQUE(fresh);
        }
    }
    stack->kept = (uint32_t)(to - stack->frames);
    do {
        *(firmprof_frame_bits *)to++ = *(const firmprof_frame_bits *)fresh++;
#ifdef __arm__ /* elsewhere this costs two moves */
        FIRMPROF_OPAQUE(to);
        FIRMPROF_OPAQUE(fresh);
#endif
    } while (fresh != limit);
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

/* Applies a rule that is not FIRMPROF_HOW_PLAIN to the frame at `fresh`. Returns FIRMPROF_END_COUNT
 * if that gave `stack->caller`. */
FIRMPROF_IN_SAMPLER FIRMPROF_COLD __attribute__((unused)) static enum firmprof_end
firmprof_walk_irregular(struct firmprof_stack *stack, const struct firmprof_target *target,
                        const struct firmprof_table *table, enum firmprof_cpu cpu,
                        const struct firmprof_rule *rule, const struct firmprof_frame *fresh)
{
    const struct firmprof_frame *const innermost = stack->frames + FIRMPROF_MAX_DEPTH - 1;
    unsigned how = rule->how, base = how & FIRMPROF_HOW_BASE, operand = how & FIRMPROF_HOW_OPERAND;
    uint32_t cfa = fresh->sp;
    if (base == FIRMPROF_BASE_NONE) {
        /* A task's entry function need not keep its return address: where its frame ends tells. */
        struct firmprof_frame beyond = {1, cfa + 4u * rule->frame_words};
        if (how == FIRMPROF_HOW_NO_RETURN &&
            firmprof_target_ends(target, beyond, stack->top) == FIRMPROF_END_ROOT)
            return FIRMPROF_END_ROOT;
        if (!(how & FIRMPROF_HOW_IN_REGISTER))
            return how == FIRMPROF_HOW_ROOT        ? FIRMPROF_END_ROOT
                   : how == FIRMPROF_HOW_INTERRUPT ? FIRMPROF_END_INTERRUPT
                                                   : FIRMPROF_END_NO_RULE;
    } else if (base != FIRMPROF_BASE_SP) {
        cfa = firmprof_walk_frame_pointer(target, table, cpu, fresh, innermost,
                                          base == FIRMPROF_BASE_FP1);
    }
    cfa += 4u * rule->frame_words;
    if (cfa - fresh->sp > stack->top - fresh->sp || cfa % 4)
        return FIRMPROF_END_BAD_STACK;

    stack->barrier = fresh;
    if (!(how & FIRMPROF_HOW_IN_REGISTER)) {
        if (4 * operand - 1 >= cfa - fresh->sp)
            return FIRMPROF_END_BAD_STACK;
        stack->caller.address = firmprof_target_load(target, cfa - 4 * operand);
    } else {
        /* A caller's register survives only a helper that was linked through another. */
        if (fresh != innermost &&
            (fresh + 1 != innermost || !(stack->last_how & FIRMPROF_HOW_IN_REGISTER) ||
             (stack->last_how & FIRMPROF_HOW_OPERAND) == operand))
            return FIRMPROF_END_NO_RULE;
        stack->caller.address = firmprof_target_register(target, operand);
    }
    stack->caller.sp = cfa;
    stack->last_how = (uint8_t)how;
    return FIRMPROF_END_COUNT;
}

/* Checks the return slots of the frames outside `old`, and gives the innermost frame whose slot has
 * changed, or else `floor`. */
FIRMPROF_INLINE const struct firmprof_frame *
firmprof_walk_first_changed(const struct firmprof_target *target, struct firmprof_frame *floor,
                            const struct firmprof_frame *old)
{
    if (old - 1 == floor)
        return floor;
    /* The floor repeats the first slot with a wrong address, so the loop needs no other test. */
    floor->address = ~old[-1].address;
    floor->sp = old[-1].sp;
    struct firmprof_frame frame;
    FIRMPROF_OPAQUE(old);
    do
        frame = firmprof_frame_before(&old);
    while (firmprof_target_load(target, frame.sp - 4) == frame.address);
    FIRMPROF_OPAQUE(old);
    return old;
}

/* Walks from `frame`, whose stack pointer is aligned and at most `stack_top`, and updates `stack`.
 * `stack` starts out zeroed, and stays with one table. Returns the frame at which the walk stopped:
 * after an exception return, that locates the saved state. */
FIRMPROF_INLINE struct firmprof_frame firmprof_walk(struct firmprof_stack *stack,
                                                    const struct firmprof_target *target,
                                                    const struct firmprof_table *table,
                                                    enum firmprof_cpu cpu,
                                                    struct firmprof_frame frame, uint32_t stack_top)
{
    FIRMPROF_NEAR(stack);
    const unsigned shift = firmprof_cpu_shift(cpu);
    struct firmprof_frame *const innermost = stack->frames + FIRMPROF_MAX_DEPTH - 1;
    struct firmprof_frame *const floor =
        (struct firmprof_frame *)(void *)((char *)stack + offsetof(struct firmprof_stack, floor));
    struct firmprof_frame *fresh = innermost;
    /* The innermost frame of the last walk that this one may still join. */
    const struct firmprof_frame *old = floor + (stack->top == stack_top ? stack->reusable : 0);
    struct firmprof_range code = stack->code;
    const uint16_t *index = stack->index;
    uint32_t lookup = frame.address;
    enum firmprof_end end;

    stack->top = stack_top;
    stack->last_how = 0;
    stack->barrier = innermost;
    floor->sp = UINT32_MAX;
    FIRMPROF_OPAQUE(old);
    *fresh = frame;
    for (;;) {
        if (FIRMPROF_UNLIKELY(lookup - code.start >= code.size)) {
            const struct firmprof_region *region = firmprof_table_region(table, lookup);
            end = FIRMPROF_END_NO_RULE;
            if (!region && fresh != innermost) {
                /* What is not code may be the application's data, and stays on the device. */
                end = FIRMPROF_END_BAD_RETURN;
                fresh++;
            }
            if (!region || region->rules.index == FIRMPROF_NO_INDEX)
                break;
            stack->code = code = region->code;
            stack->index = index = firmprof_region_index(region);
        }

        const struct firmprof_rule *rule = firmprof_index_find(index, shift, lookup - code.start);
        if (FIRMPROF_LIKELY(rule->how == FIRMPROF_HOW_PLAIN)) {
            frame.sp += 4u * rule->frame_words;
            if (FIRMPROF_UNLIKELY(!rule->frame_words) ||
                FIRMPROF_UNLIKELY((int32_t)(stack_top - frame.sp) < 0)) {
                end = FIRMPROF_END_BAD_STACK;
                break;
            }
            frame.address = firmprof_target_load(target, frame.sp - 4);
            lookup = frame.address - (1u << shift);
        } else {
            end = firmprof_walk_irregular(stack, target, table, cpu, rule, fresh);
            if (end != FIRMPROF_END_COUNT)
                break;
            frame = stack->caller;
            lookup = frame.address - (1u << shift);
            if (FIRMPROF_UNLIKELY(stack->last_how >= FIRMPROF_BASE_NONE)) {
                /* The caller's rule is not that of a call, so it neither joins nor is reused. */
                lookup = frame.address;
                stack->barrier = old = floor;
            }
        }

        end = firmprof_target_ends(target, frame, stack_top);
        if (FIRMPROF_UNLIKELY(end != FIRMPROF_END_COUNT))
            break;

        while (old->sp < frame.sp)
            old--;
        if (old->address == frame.address && old->sp == frame.sp) {
            /* The same place as last time; but its callers count only if no slot has changed. */
            const struct firmprof_frame *changed = firmprof_walk_first_changed(target, floor, old);
            if (FIRMPROF_LIKELY(changed == floor)) {
                end = stack->end;
                goto joined;
            }
            floor->sp = UINT32_MAX;
            old = changed - 1;
        }

        if (FIRMPROF_UNLIKELY(--fresh == old)) {
            if (old == floor) {
                end = FIRMPROF_END_TOO_DEEP;
                FIRMPROF_OPAQUE(fresh);
                fresh++;
                break;
            }
            old--;
        }
        FIRMPROF_OPAQUE(fresh);
        *fresh = frame;
    }
    old = floor;

joined:
    /* Only these ends are sure to follow again from the same outermost frame. */
    stack->reusable = (uint32_t)(old - floor);
    if ((end == FIRMPROF_END_ROOT || end == FIRMPROF_END_NO_RULE) && stack->barrier > fresh)
        stack->reusable += (uint32_t)(stack->barrier - fresh);
    stack->end = end;
    firmprof_stack_commit(stack, fresh, (uint32_t)(old - floor));
    return frame;
}

#endif
