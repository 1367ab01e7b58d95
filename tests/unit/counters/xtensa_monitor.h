/* The ESP32-S3's performance monitor, with the names and numbers of ESP-IDF's
 * xtensa-debug-module.h. A read takes one cycle. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define XCHAL_NUM_PERF_COUNTERS 2

enum {
    PERFMON_PGM = 0x101000,
    PERFMON_INTPC = 0x101010,
    PERFMON_PM0 = 0x101080,
    PERFMON_PMCTRL0 = 0x101100,
    PERFMON_PMSTAT0 = 0x101180
};
#define PGM_PMEN (1 << 0)
#define PMCTRL_KRNLCNT_SHIFT 3
#define PMCTRL_TRACELEVEL_SHIFT 4
#define PMCTRL_TRACELEVEL_MASK 0xf
#define PMCTRL_SELECT_SHIFT 8
#define PMCTRL_SELECT_MASK 0x1f
#define PMCTRL_MASK_SHIFT 16
#define PMSTAT_OVFL (1 << 0)

static struct monitor {
    uint32_t pgm, intpc, ccount, level;
    uint32_t pm[XCHAL_NUM_PERF_COUNTERS], pmctrl[XCHAL_NUM_PERF_COUNTERS];
    uint32_t pmstat[XCHAL_NUM_PERF_COUNTERS];
    bool stuck;
} monitor;

/* `times` events of one kind happen at the present interrupt level. Select 0 is a cycle. */
static void monitor_count(uint32_t select, uint32_t mask, uint64_t times)
{
    monitor.ccount += select ? 0 : (uint32_t)times;
    for (unsigned i = 0; i < XCHAL_NUM_PERF_COUNTERS; i++) {
        uint32_t control = monitor.pmctrl[i];
        bool above = monitor.level > (control >> PMCTRL_TRACELEVEL_SHIFT & PMCTRL_TRACELEVEL_MASK);
        if (monitor.stuck || !(monitor.pgm & PGM_PMEN) ||
            above != (control >> PMCTRL_KRNLCNT_SHIFT & 1) ||
            select != (control >> PMCTRL_SELECT_SHIFT & PMCTRL_SELECT_MASK) ||
            !(mask & control >> PMCTRL_MASK_SHIFT))
            continue;
        if (monitor.pm[i] + times > UINT32_MAX)
            monitor.pmstat[i] |= PMSTAT_OVFL;
        monitor.pm[i] += (uint32_t)times;
    }
}

static uint32_t monitor_read(const uint32_t *value)
{
    monitor_count(0, 1, 1);
    monitor_count(2, 0x8000, 1);
    return *value;
}

static uint32_t *monitor_register(uint32_t address)
{
    if (address == PERFMON_PGM || address == PERFMON_INTPC)
        return address == PERFMON_PGM ? &monitor.pgm : &monitor.intpc;
    if (address - PERFMON_PM0 < sizeof monitor.pm)
        return &monitor.pm[(address - PERFMON_PM0) / 4];
    if (address - PERFMON_PMCTRL0 < sizeof monitor.pmctrl)
        return &monitor.pmctrl[(address - PERFMON_PMCTRL0) / 4];
    if (address - PERFMON_PMSTAT0 < sizeof monitor.pmstat)
        return &monitor.pmstat[(address - PERFMON_PMSTAT0) / 4];
    abort();
}

static void monitor_write(uint32_t address, uint32_t value)
{
    uint32_t *target = monitor_register(address);
    *target = address >= PERFMON_PMSTAT0 ? *target & ~value : value;
}

#define FIRMPROF_COUNTERS FIRMPROF_COUNTERS_XTENSA
#define FIRMPROF_ERI_READ(address) monitor_read(monitor_register(address))
#define FIRMPROF_ERI_WRITE monitor_write
#define FIRMPROF_CCOUNT_READ() monitor_read(&monitor.ccount)
