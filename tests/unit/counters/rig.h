/* The device library on the build machine, over a fake's registers. Include it after the fake. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>
#include <glib.h>

#define FIRMPROF_ARCH "arch/other/arch.h"
#define FIRMPROF_TIMER "../tests/programs/ports/fake_timer.h"
#define FIRMPROF_TRANSPORT FIRMPROF_TRANSPORT_BINARY
#define FIRMPROF_CALL_SLOTS 0
#include "firmprof.c"

uint32_t fake_now, fake_due;
static uint32_t interrupts_masked;

/* It ticks once a cycle. */
G_GNUC_UNUSED static void advance_timer(uint32_t cycles)
{
    fake_now += cycles;
}

uint32_t firmprof_platform_mask(void)
{
    return interrupts_masked++;
}

void firmprof_platform_unmask(uint32_t state)
{
    interrupts_masked = state;
}

static struct firmprof_result results[128];
static unsigned result_count;

static int keep_result(void *unused, const struct firmprof_result *result)
{
    (void)unused;
    assert_in_range(result_count, 0, G_N_ELEMENTS(results) - 1);
    results[result_count++] = *result;
    return 0;
}

static int measure_with(struct firmprof_measurement measurement)
{
    result_count = 0;
    measurement.callback = keep_result;
    int error = firmprof_measure(&measurement);
    assert_false(interrupts_masked);
    return error;
}

#define try_measure(...) measure_with((struct firmprof_measurement){__VA_ARGS__})
#define measure(...) assert_int_equal(try_measure(__VA_ARGS__), FIRMPROF_OK)

#define assert_exactly(index, expected)                                                            \
    do {                                                                                           \
        assert_int_equal(results[index].status, FIRMPROF_COUNTED);                                 \
        assert_int_equal(results[index].minimum, expected);                                        \
        assert_int_equal(results[index].maximum, expected);                                        \
    } while (0)
