/* The walker on random programs, with SP, the registers and the stack corrupted at random. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <glib.h>

#include "common/stack.h"

#define FIRMPROF_MAX_DEPTH 24
#define CODE 0x8000u
#define STACK 0x20000000u
#define STACK_WORDS 256
#define TOP (STACK + 4 * STACK_WORDS)
#define EXCEPTION_RETURN 0xFFFFFFF9u
#define SEED 20240229

struct firmprof_target {
    uint32_t pc, sp, registers[32], memory[STACK_WORDS];
};

static unsigned loads;

static uint32_t firmprof_target_register(const struct firmprof_target *target, unsigned number)
{
    assert_in_range(number, 0, 31);
    return target->registers[number];
}

static uint32_t firmprof_target_load(const struct firmprof_target *target, uint32_t address)
{
    assert_int_equal(address % 4, 0);
    assert_in_range(address, target->sp, TOP - 4);
    assert_in_range(++loads, 0, 4 * FIRMPROF_MAX_DEPTH);
    return target->memory[(address - STACK) / 4];
}

static enum firmprof_end firmprof_target_ends(const struct firmprof_target *target,
                                              struct firmprof_frame frame, uint32_t top)
{
    (void)top;
    (void)target;
    return frame.address == EXCEPTION_RETURN ? FIRMPROF_END_INTERRUPT : FIRMPROF_END_COUNT;
}

#include "common/walk.h"

/* Each function fills one bucket and has one rule. The first is the root, and the first half have
 * plain frames. */
enum {
    FUNCTIONS = 32,
    FUNCTION_BYTES = 1 << FIRMPROF_BUCKET_BITS
};

typedef struct {
    struct firmprof_table header;
    struct firmprof_region region;
    struct firmprof_rule rules[FUNCTIONS];
    uint16_t buckets[FUNCTIONS + 1], rows[FUNCTIONS];
} Program;

static GRand *dice;

static uint32_t below(uint32_t limit)
{
    return g_rand_int(dice) % limit;
}

static struct firmprof_rule *rule_of(Program *program, unsigned function)
{
    return &program->rules[FUNCTIONS - 1 - function];
}

static void make_program(Program *program)
{
    program->header = (struct firmprof_table){.region_count = 1};
    program->region =
        (struct firmprof_region){{CODE, FUNCTIONS * FUNCTION_BYTES},
                                 {offsetof(Program, buckets) - offsetof(Program, region)}};
    for (unsigned i = 0; i <= FUNCTIONS; i++)
        program->buckets[i] = (uint16_t)(FUNCTIONS + 1 + i);
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        struct firmprof_rule plain = {(uint16_t)(1 + below(6)), FIRMPROF_HOW_PLAIN,
                                      (uint8_t)(below(4) * 0x11)};
        struct firmprof_rule any = {(uint16_t)below(below(8) ? 6 : 0x10000),
                                    (uint8_t)(below(256) & (below(2) ? 0xFF : 0xE3)),
                                    (uint8_t)below(256)};
        *rule_of(program, i) = i < FUNCTIONS / 2 ? plain : any;
        program->rows[i] = (uint16_t)i;
    }
    rule_of(program, 0)->how = FIRMPROF_HOW_ROOT;
}

static uint32_t address_in(unsigned function)
{
    return CODE + function * FUNCTION_BYTES + 2 + 2 * below(2);
}

/* Gives the addresses, outermost first. */
static void make_calls(Program *program, struct firmprof_target *target, uint32_t *addresses,
                       unsigned depth)
{
    target->sp = TOP - 16;
    target->pc = addresses[0] = address_in(0);
    for (unsigned i = 1; i < depth; i++) {
        unsigned function = 1 + below(below(4) ? 2 : FUNCTIONS / 2 - 1);
        target->memory[(target->sp - STACK) / 4 - 1] = target->pc;
        target->sp -= 4u * rule_of(program, function)->frame_words;
        target->pc = addresses[i] = address_in(function);
    }
}

static uint32_t garbage(void)
{
    static const uint32_t special[] = {0, 0xFFFFFFFC, UINT32_MAX, EXCEPTION_RETURN, CODE, TOP};
    switch (below(6)) {
    case 0:
        return g_rand_int(dice);
    case 1:
        return special[below(G_N_ELEMENTS(special))];
    case 2:
        return TOP + 16 - below(512);
    default:
        return address_in(below(FUNCTIONS));
    }
}

static void corrupt(struct firmprof_target *target)
{
    for (unsigned n = below(6); n; n--)
        target->memory[STACK_WORDS - 1 - below(96)] = garbage();
    for (unsigned i = 0; i < 32; i++)
        target->registers[i] = garbage();
    if (below(3) == 0)
        target->pc = garbage();
    if (below(4) == 0)
        target->sp = TOP - 4 * below(96);
}

static void walk(struct firmprof_stack *stack, const struct firmprof_target *target,
                 const Program *program)
{
    loads = 0;
    firmprof_walk(stack, target, &program->header, FIRMPROF_CPU_ARMV7A,
                  (struct firmprof_frame){target->pc, target->sp}, TOP);
    assert_in_range(stack->depth, 1, FIRMPROF_MAX_DEPTH);
    assert_in_range(stack->end, 0, FIRMPROF_END_COUNT - 1);
    assert_int_equal(stack->frames[stack->depth - 1].address, target->pc);
    for (unsigned i = 1; i < stack->depth; i++)
        assert_in_range(stack->frames[i - 1].sp, stack->frames[i].sp, TOP);
}

static void sound_stacks_are_recovered(void **state)
{
    (void)state;
    static struct firmprof_target target;
    static struct firmprof_stack stack;
    Program program;
    make_program(&program);
    for (unsigned round = 0; round < 100000; round++) {
        uint32_t addresses[FIRMPROF_MAX_DEPTH + 4];
        unsigned depth = 1 + below(G_N_ELEMENTS(addresses));
        make_calls(&program, &target, addresses, depth);
        walk(&stack, &target, &program);
        assert_int_equal(stack.depth, MIN(depth, FIRMPROF_MAX_DEPTH));
        assert_int_equal(stack.end,
                         depth > FIRMPROF_MAX_DEPTH ? FIRMPROF_END_TOO_DEEP : FIRMPROF_END_ROOT);
        for (unsigned i = 0; i < stack.depth; i++)
            assert_int_equal(stack.frames[i].address, addresses[depth - stack.depth + i]);
    }
}

/* The loads check their own bounds and number. What a walk takes over from the one before must
 * not change its result, and what it says it kept must be as it was. */
static void corrupt_stacks_are_survived(void **state)
{
    (void)state;
    static struct firmprof_target target;
    struct firmprof_stack reusing = {0};
    Program program;
    unsigned ends[FIRMPROF_END_COUNT] = {0}, kept = 0;
    for (unsigned round = 0; round < 400000; round++) {
        uint32_t addresses[FIRMPROF_MAX_DEPTH + 4];
        if (round % 1000 == 0) {
            make_program(&program);
            reusing = (struct firmprof_stack){0};
        }
        if (round % 4 == 0)
            make_calls(&program, &target, addresses, 1 + below(G_N_ELEMENTS(addresses)));
        else
            corrupt(&target);

        struct firmprof_stack before = reusing, afresh = {0};
        walk(&afresh, &target, &program);
        walk(&reusing, &target, &program);
        assert_int_equal(reusing.end, afresh.end);
        assert_int_equal(reusing.depth, afresh.depth);
        assert_memory_equal(reusing.frames, afresh.frames, afresh.depth * sizeof *afresh.frames);
        for (unsigned i = 0; i < reusing.kept; i++)
            assert_int_equal(reusing.frames[i].address, before.frames[i].address);
        ends[reusing.end]++;
        kept += reusing.kept > 0;
    }
    for (unsigned end = 0; end <= FIRMPROF_END_TOO_DEEP; end++)
        assert_in_range(ends[end], 1000, UINT32_MAX);
    assert_in_range(kept, 10000, UINT32_MAX);
}

int main(void)
{
    dice = g_rand_new_with_seed(SEED);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_stacks_are_recovered),
        cmocka_unit_test(corrupt_stacks_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
