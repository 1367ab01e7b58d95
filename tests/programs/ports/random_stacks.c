/* Gives the encoder random stacks, from the seed in its argument, on the build machine itself. The
 * stream goes to standard output, and each stack that was not lost to standard error. */
#include <stdio.h>
#include <stdlib.h>

#include "firmprof.c"

uint32_t fake_now, fake_due;

uint32_t firmprof_platform_mask(void)
{
    return 0;
}

void firmprof_platform_unmask(uint32_t state)
{
    (void)state;
}

static uint32_t below(uint32_t limit)
{
    return (uint32_t)random() % limit;
}

/* A familiar address, or one at a distance of any number of bits, often just around a power. */
static uint32_t address_after(uint32_t last)
{
    uint32_t power = 1u << below(32);
    uint32_t distance = below(2) ? power + below(3) - 1 : below(power);
    return below(3) == 0 ? 0x8000 + 6 * below(100) : below(2) ? last + distance : last - distance;
}

static void take_sample(struct firmprof_core *core, const struct firmprof_registers *registers)
{
    static uint32_t last;
    struct firmprof_stack *stack = &core->stack;
    if (!registers)
        return;
    stack->kept = stack->depth ? below(stack->depth) : 0;
    uint32_t room = FIRMPROF_MAX_DEPTH - stack->kept;
    stack->depth = stack->kept + 1 + below(below(4) && room > 4 ? 4 : room);
    for (uint32_t i = stack->kept; i < stack->depth; i++)
        stack->frames[i].address = last = address_after(last);
    stack->end = below(8) ? FIRMPROF_END_ROOT : FIRMPROF_END_NO_RULE;
    core->encoder.next_state = 0;

    uint32_t lost = core->key.lost;
    firmprof_encode(core);
    if (core->key.lost != lost)
        return;
    fprintf(stderr, "%d", stack->end == FIRMPROF_END_ROOT);
    for (uint32_t i = stack->depth; i--;)
        fprintf(stderr, " %u", stack->frames[i].address);
    fputc('\n', stderr);
}

static size_t write_some(void *context, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, below((uint32_t)size + 1), context);
}

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    firmprof_set_writer(write_some, stdout);
    if (argc != 2 || firmprof_start(1000) != 0)
        return 1;
    srandom((unsigned)atoi(argv[1]));
    firmprof_cores->listener = take_sample;
    for (unsigned i = 0; i < 3000; i++) {
        fake_now = fake_due;
        firmprof_sample_pc(0);
        /* The link stalls now and then. */
        while (i % 500 < 450 && firmprof_poll())
            continue;
    }
    firmprof_stop();
    while (firmprof_poll())
        continue;
    return 0;
}
