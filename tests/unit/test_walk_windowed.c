/* The windowed walker on a model of Xtensa's register file, with 32 and with 64 registers. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <glib.h>

#include "common/stack.h"
#include "common/windows.h"

#define FIRMPROF_MAX_DEPTH 24
#define CODE 0x400D0000u
#define CODE_BYTES 0x100u
#define ENTRY CODE /* the one address that holds an `entry` instruction */
#define STACK 0x3FFE0000u
#define STACK_WORDS 512
#define TOP (STACK + 4 * STACK_WORDS)
#define DEEPEST 30

struct firmprof_target {
    uint32_t pc, ps, start, base, quads, registers[64], memory[STACK_WORDS];
};

static GRand *generator;
static unsigned loads;

static uint32_t firmprof_target_register(const struct firmprof_target *target, unsigned number)
{
    assert_in_range(number, 0, 4 * target->quads - 1);
    return target->registers[(4 * target->base + number) % (4 * target->quads)];
}

static uint32_t firmprof_target_load(const struct firmprof_target *target, uint32_t address)
{
    assert_int_equal(address % 4, 0);
    assert_in_range(++loads, 0, 8 * FIRMPROF_MAX_DEPTH);
    if (address == (target->pc & ~3u))
        return address == ENTRY ? FIRMPROF_OPCODE_ENTRY : 0;
    assert_in_range(address, firmprof_target_register(target, 1) - FIRMPROF_SAVE_AREA, TOP - 4);
    return target->memory[(address - STACK) / 4];
}

static enum firmprof_end firmprof_target_ends(const struct firmprof_target *target,
                                              struct firmprof_frame frame, uint32_t top)
{
    (void)top;
    (void)target;
    (void)frame;
    return FIRMPROF_END_COUNT;
}

#include "common/walk_windowed.h"

/* The true calls, outermost first: each function's a0 and a1. */
typedef struct {
    uint32_t link[DEEPEST], sp[DEEPEST];
    unsigned depth;
} Calls;

static uint32_t below(uint32_t limit)
{
    return (uint32_t)g_rand_int_range(generator, 0, (gint32)limit);
}

static uint32_t random_link(void)
{
    return (1 + below(3)) << 30 | (CODE + 4 + below(6)) << 2 >> 2;
}

static uint32_t address_of(uint32_t link)
{
    return (CODE & 0xC0000000u) | link << 2 >> 2;
}

static void call_and_return(Calls *calls)
{
    calls->depth -= below(MIN(calls->depth, 4));
    for (unsigned left = below(4); left && calls->depth < DEEPEST; left--, calls->depth++) {
        calls->link[calls->depth] = random_link();
        calls->sp[calls->depth] = calls->sp[calls->depth - 1] - 32 - 16 * below(2);
    }
}

/* Puts some inner frames in registers and spills the rest. Stale words stay where they are. */
static void lay_out(struct firmprof_target *target, const Calls *calls)
{
    unsigned room = below(target->quads - 3), used = 0;
    target->base = below(target->quads);
    target->start = 0;
    for (unsigned i = calls->depth; i--; used += calls->link[i] >> 30) {
        unsigned quad = (target->base - used) % target->quads;
        uint32_t *saved = &target->registers[4 * quad];
        if (used <= room)
            target->start |= 1u << quad;
        else
            saved = &target->memory[(calls->sp[i + 1] - FIRMPROF_SAVE_AREA - STACK) / 4];
        saved[0] = calls->link[i];
        saved[1] = calls->sp[i];
    }
}

static void walk(struct firmprof_stack *stack, const struct firmprof_target *target)
{
    static const struct {
        struct firmprof_table header;
        struct firmprof_region region;
    } table = {{.region_count = 1}, {.code = {CODE, CODE_BYTES}}};
    struct firmprof_frame frame = {target->pc,
                                   firmprof_target_register(target, 1) - FIRMPROF_SAVE_AREA};
    loads = 0;
    firmprof_walk_windowed(stack, target, &table.header, frame, TOP, target->ps,
                           firmprof_windows_live(target->start, target->base, target->quads),
                           target->quads);
}

static void assert_true_stack(const struct firmprof_stack *stack, const uint32_t *addresses,
                              unsigned depth)
{
    assert_int_equal(stack->depth, MIN(depth, FIRMPROF_MAX_DEPTH));
    assert_int_equal(stack->end, depth > stack->depth ? FIRMPROF_END_TOO_DEEP : FIRMPROF_END_ROOT);
    for (unsigned i = 0; i < stack->depth; i++)
        assert_int_equal(stack->frames[i].address, addresses[depth - stack->depth + i]);
}

static void corrupt(struct firmprof_target *target)
{
    uint32_t *word = below(2) ? &target->registers[below(4 * target->quads)]
                              : &target->memory[below(STACK_WORDS)];
    uint32_t values[] = {g_rand_int(generator), random_link(), STACK + 4 * below(STACK_WORDS + 9)};
    *word = values[below(3)];
    target->start ^= below(8) ? 0 : 1u << below(target->quads);
}

/* A walk is exact, whatever the walk before it saw. A corrupt one stays within bounds, which the
 * loads check, and sends nothing but code addresses. */
static void walks_are_exact_and_safe(void **state)
{
    struct firmprof_target target = {.quads = GPOINTER_TO_UINT(*state) / 4};
    struct firmprof_stack stack = {0};
    Calls calls = {.sp = {TOP}, .depth = 1};
    for (unsigned round = 0; round < 100000; round++) {
        uint32_t addresses[DEEPEST + 2], depth = 0, link = random_link();
        call_and_return(&calls);
        lay_out(&target, &calls);
        for (unsigned i = 1; i < calls.depth; i++)
            addresses[depth++] = address_of(calls.link[i]);
        target.ps = link >> 30 << FIRMPROF_PS_CALLINC_SHIFT;
        target.pc = ENTRY + below(4);
        if (target.pc == ENTRY) {
            target.registers[4 * ((target.base + (link >> 30)) % target.quads)] = link;
            addresses[depth++] = address_of(link);
        }
        addresses[depth++] = target.pc;

        struct firmprof_stack before = stack;
        walk(&stack, &target);
        assert_true_stack(&stack, addresses, depth);
        for (unsigned i = 0; i < stack.kept; i++)
            assert_int_equal(stack.frames[i].address, before.frames[i].address);

        for (unsigned left = round % 4 ? 0 : 30; left; left--)
            corrupt(&target);
        uint32_t sp = firmprof_target_register(&target, 1) - FIRMPROF_SAVE_AREA;
        if (sp - STACK <= TOP - STACK && sp % 4 == 0)
            walk(&stack, &target);
        for (unsigned i = 0; i < stack.depth; i++)
            assert_in_range(stack.frames[i].address, CODE, CODE + CODE_BYTES);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(walks_are_exact_and_safe, GUINT_TO_POINTER(32)),
        cmocka_unit_test_prestate(walks_are_exact_and_safe, GUINT_TO_POINTER(64)),
    };
    generator = g_rand_new_with_seed(1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
