/* The sampling timer as a stand-in for a cycle counter. Call these with interrupts masked. */
#ifndef FIRMPROF_CORE_COUNTER_CLOCK_H
#define FIRMPROF_CORE_COUNTER_CLOCK_H

#include "counter_slots.h"
#include "result.h"
#include "schedule.h"

/* When nothing else keeps the timer going, a run does that records nothing. */
#define FIRMPROF_CLOCK_RATE 100
#define FIRMPROF_OWN_RUN 1u

__attribute__((section(".bss.firmprof_clock"),
               unused)) static uint32_t firmprof_clock_users[FIRMPROF_CORES];

__attribute__((no_instrument_function, section(FIRMPROF_SAMPLER_SECTION ".clock"))) static void
firmprof_clock_listener(struct firmprof_core *core, const struct firmprof_registers *registers)
{
    (void)core;
    (void)registers;
}

/* Tells one run of the timer from the next, whose times start afresh. 0 if it is stopped. */
FIRMPROF_INLINE uint32_t firmprof_clock_run(void)
{
    const struct firmprof_core *core = firmprof_this_core();
    if (core->listener == firmprof_clock_listener)
        return FIRMPROF_OWN_RUN;
    return core->running || core->listener ? core->key.seed << 2 | 2 : 0;
}

/* Returns the run, or 0 if the timer cannot be had. */
FIRMPROF_IN_TEXT("clock") static uint32_t firmprof_clock_claim(void)
{
    if (!firmprof_clock_run())
        firmprof_begin_run(firmprof_this_core(), FIRMPROF_CLOCK_RATE, firmprof_clock_listener);
    uint32_t run = firmprof_clock_run();
    firmprof_clock_users[firmprof_core_number()] += run == FIRMPROF_OWN_RUN;
    return run;
}

FIRMPROF_IN_TEXT("clock") static void firmprof_clock_release(unsigned core, uint32_t run)
{
    if (run == FIRMPROF_OWN_RUN && core == firmprof_core_number() &&
        !--firmprof_clock_users[core] && firmprof_clock_run() == run) {
        firmprof_timer_stop();
        firmprof_this_core()->listener = NULL;
    }
}

/* This one masks for itself. */
FIRMPROF_INLINE uint32_t firmprof_clock_now(void)
{
    uint32_t mask = firmprof_arch_mask();
    uint32_t now = firmprof_clock_run() ? firmprof_schedule_now(firmprof_this_core()) : 0;
    firmprof_arch_unmask(mask);
    return now;
}

/* In 64 bits, from the start of the next cell, which is never far off. */
FIRMPROF_IN_TEXT("clock") static uint64_t firmprof_clock_total(void)
{
    const uint32_t *cell = firmprof_this_core()->key.cell_start;
    int64_t since = (int32_t)(firmprof_clock_now() - cell[0]);
    return ((uint64_t)cell[1] << 32 | cell[0]) + (uint64_t)since;
}

/* The timer takes the place of one slot more. */
#define FIRMPROF_TIMER_SLOT FIRMPROF_SLOTS

FIRMPROF_INLINE uint64_t firmprof_slot_or_clock_total(unsigned slot)
{
    return slot == FIRMPROF_TIMER_SLOT ? firmprof_clock_total() : firmprof_slot_total(slot);
}

FIRMPROF_IN_TEXT("clock") static uint64_t firmprof_clock_cycles(uint64_t ticks)
{
    uint32_t cpu_hz = FIRMPROF_CPU_HZ, hz = firmprof_this_core()->key.ticks_per_second;
    if (!cpu_hz || !hz || cpu_hz == hz)
        return ticks;
    uint64_t seconds = firmprof_divide(ticks, hz);
    return seconds * cpu_hz + firmprof_divide((ticks - seconds * hz) * cpu_hz, hz);
}

#endif
