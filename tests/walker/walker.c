/* walker ELF: runs the device's walker, with the image's prepared table, on recorded CPU states.
 * Standard input holds a State and its stack words for each. A line of output gives why the walk
 * ended, then the stack. */
#include <stdio.h>

#include "common/stack.h"
#include "table/table.h"

#define FIRMPROF_MAX_DEPTH 256

typedef struct {
    uint32_t pc, sp, stack_words, registers[32];
} State;

struct firmprof_target {
    enum firmprof_cpu cpu;
    State state;
    uint32_t *stack;
};

static uint32_t firmprof_target_register(const struct firmprof_target *target, unsigned number)
{
    return target->state.registers[number];
}

static uint32_t firmprof_target_load(const struct firmprof_target *target, uint32_t address)
{
    uint32_t offset = address - target->state.sp;
    if (offset % 4 || offset / 4 >= target->state.stack_words)
        g_error("the walk from %#x read %#x, outside its stack", target->state.pc, address);
    return target->stack[offset / 4];
}

static enum firmprof_end firmprof_target_ends(const struct firmprof_target *target,
                                              struct firmprof_frame frame, uint32_t top)
{
    (void)top;
    if (target->cpu != FIRMPROF_CPU_CORTEX_M || frame.address < 0xFFFFFF00)
        return FIRMPROF_END_COUNT;
    return frame.address == UINT32_MAX ? FIRMPROF_END_ROOT : FIRMPROF_END_INTERRUPT;
}

#include "common/walk.h"

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = argc == 2 ? image_open(argv[1], &error) : NULL;
    TableBlock block;
    if (!image || !table_block_read(image, &block, &error) || !block.prepared) {
        warn_user("%s", error ? error->message : "usage: walker PREPARED-ELF <STATES");
        return 2;
    }
    g_autofree struct firmprof_table *table =
        g_memdup2(image_bytes(image, block.address, block.used_bytes), block.used_bytes);

    /* One stack for all, so that frames are reused from walk to walk as they are on the device. */
    static struct firmprof_stack stack;
    struct firmprof_target target = {.cpu = block.cpu};
    const State *state = &target.state;
    while (fread(&target.state, sizeof target.state, 1, stdin) == 1) {
        g_autofree uint32_t *words = target.stack = g_new(uint32_t, state->stack_words + 1);
        if (fread(words, 4, state->stack_words, stdin) != state->stack_words)
            return 2;
        firmprof_walk(&stack, &target, table, block.cpu,
                      (struct firmprof_frame){state->pc, state->sp},
                      state->sp + 4 * state->stack_words);
        printf("%d", stack.end);
        for (uint32_t i = stack.depth; i--;)
            printf(" %u", stack.frames[i].address & ~firmprof_cpu_shift(block.cpu));
        putchar('\n');
    }
    return 0;
}
