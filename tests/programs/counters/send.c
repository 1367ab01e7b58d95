/* Puts results for NOPS nops into the stream: before a run of the sampler, in it and after it. */
#include <firmprof.h>

#include "nops.h"

#ifndef NOPS
#define NOPS 100
#endif
#ifndef EVENTS
#define EVENTS NULL
#endif
#ifndef RATE
#define RATE 0
#endif

NOP_FUNCTION(nops, NOPS)

static int measure(const char *name, uint32_t repeat)
{
    return firmprof_measure(&(struct firmprof_measurement){.function = nops,
                                                           .events = EVENTS,
                                                           .repeat = repeat,
                                                           .mask_interrupts = true,
                                                           .name = name,
                                                           .callback = firmprof_send_result});
}

static int region(void)
{
    static struct firmprof_measured_region stretch = {.name = "stretch", .event = "instructions"};
    for (unsigned turn = 0; turn < 7; turn++) {
        firmprof_region_begin(&stretch);
        nops(NULL);
        firmprof_region_end(&stretch);
    }
    return firmprof_region_report(&stretch, firmprof_send_result, NULL);
}

int main(void)
{
    int failed = measure(NULL, 20);
    if (RATE)
        failed |= firmprof_start(RATE) || measure("sampled", 5000) || firmprof_stop();
    failed |= region();
    while (firmprof_poll())
        ;
    return failed != 0;
}
