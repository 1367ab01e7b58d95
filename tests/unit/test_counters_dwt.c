/* Measuring with Cortex-M's DWT, and with the timer where that does not count. */
#include "counters/dwt.h"

static uint32_t clock_hz; /* 0 is the timer's clock, of 1 MHz */
#define FIRMPROF_CPU_HZ clock_hz

#include "counters/rig.h"

static struct work short_work = {
    60, {[CPICNT] = 11, [EXCCNT] = 12, [SLEEPCNT] = 13, [LSUCNT] = 14, [FOLDCNT] = 5}};
#define SHORT_CYCLES (60 + 11 + 12 + 13 + 14 - 5)

static void execute(void *work)
{
    dwt_execute(*(struct work *)work);
}

static int cold_boot(void **state)
{
    (void)state;
    dwt = (struct dwt){0};
    clock_hz = 0;
    return 0;
}

static void every_event_counts_after_a_cold_boot(void **state)
{
    (void)state;
    measure(execute, &short_work, "all", .repeat = 300);
    const char *names[] = {"cycles", "instructions", "cpi", "exc", "sleep", "lsu", "fold"};
    const uint64_t expected[] = {SHORT_CYCLES, 60, 11, 12, 13, 14, 5};
    assert_int_equal(result_count, G_N_ELEMENTS(expected));
    for (unsigned i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_string_equal(results[i].event.name, names[i]);
        assert_exactly(i, expected[i]);
        assert_false(results[i].from_timer);
    }
}

static void a_small_counter_is_right_or_says_it_overflowed(void **state)
{
    (void)state;
    unsigned counted = 0;
    for (uint32_t size = 0; size < 600; size++) {
        struct work work = {size, {[LSUCNT] = size / 2, [FOLDCNT] = size / 2}};
        measure(execute, &work, "instructions,lsu,cycles", .repeat = 3);
        const uint64_t expected[] = {size, size / 2};
        for (unsigned i = 0; i < 2; i++)
            if (results[i].status != FIRMPROF_OVERFLOWED)
                assert_exactly(i, expected[i]);
        assert_exactly(2, size);
        counted += results[0].status == FIRMPROF_COUNTED;
    }
    assert_in_range(counted, 128, 256);
}

static void cycles_are_right_across_a_wrap(void **state)
{
    (void)state;
    measure(execute, &(struct work){.instructions = 3000000000}, "cycles", .repeat = 9);
    assert_exactly(0, 3000000000);
    assert_int_equal(results[0].total, 27000000000);
}

static void a_debuggers_settings_survive(void **state)
{
    (void)state;
    dwt.demcr = 1;
    dwt.registers[CTRL] = 1u << DWT_CTRL_PCSAMPLENA_Pos;
    measure(execute, &short_work, "all", .repeat = 1);
    assert_int_equal(dwt.demcr, 1 | 1u << CoreDebug_DEMCR_TRCENA_Pos);
    assert_int_equal(dwt.registers[CTRL],
                     1u << DWT_CTRL_PCSAMPLENA_Pos | 1u << DWT_CTRL_CYCCNTENA_Pos);
}

static void a_dead_counter_is_never_zero(void **state)
{
    (void)state;
    const struct {
        struct dwt dwt;
        bool from_timer;
    } faults[] = {
        {{.stuck = true}, true},
        {{.stuck = true, .registers[CYCCNT] = 0x1234}, true},
        {{.registers[CTRL] = 1u << DWT_CTRL_NOCYCCNT_Pos}, true},
        {{.registers[CTRL] = 1u << DWT_CTRL_NOPRFCNT_Pos}, false},
        {{.small_ones_stuck = true}, false},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(faults); i++) {
        dwt = faults[i].dwt;
        measure(execute, &short_work, "all", .repeat = 3);
        assert_exactly(0, SHORT_CYCLES);
        assert_int_equal(results[0].from_timer, faults[i].from_timer);
        for (unsigned event = 1; event < result_count; event++)
            assert_int_equal(results[event].status, FIRMPROF_UNAVAILABLE);
    }
}

#define AGES 5000123456

static void take_ages(void *unused)
{
    (void)unused;
    for (uint64_t left = AGES; left;) {
        uint32_t step = (uint32_t)MIN(left, fake_due - fake_now);
        left -= step;
        fake_now += step;
        if (fake_now == fake_due)
            firmprof_sample_pc(0);
    }
}

static void the_timer_counts_past_32_bits(void **state)
{
    (void)state;
    dwt.stuck = true;
    measure(take_ages, NULL, "cycles", .repeat = 1);
    assert_exactly(0, AGES);
    clock_hz = 168500000;
    measure(take_ages, NULL, "cycles", .repeat = 1);
    assert_exactly(0, AGES * 337 / 2);
}

static uint32_t lengths[1001], calls;

static void take_next_length(void *unused)
{
    (void)unused;
    /* The first call warms up, and is slow. */
    dwt_execute((struct work){.instructions = calls ? lengths[calls - 1] : 1000000});
    calls++;
}

static int rising(const void *left, const void *right)
{
    return (int)(*(const uint32_t *)left - *(const uint32_t *)right);
}

static void statistics_agree_with_sorting(void **state)
{
    (void)state;
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    unsigned estimated = 0;
    for (unsigned round = 0; round < 300; round++) {
        uint32_t repeat = (uint32_t)g_rand_int_range(dice, 1, round % 2 ? 25 : 1002);
        int range = round % 4 ? 5000 : FIRMPROF_MEDIAN_VALUES;
        uint64_t total = calls = 0;
        for (uint32_t i = 0; i < repeat; i++)
            total += lengths[i] = 1000 + (uint32_t)g_rand_int_range(dice, 0, range);
        measure(take_next_length, NULL, "cycles", repeat, .max_deviation = 5);

        qsort(lengths, repeat, sizeof *lengths, rising);
        uint32_t least = lengths[0], most = lengths[repeat - 1], median = lengths[(repeat - 1) / 2];
        assert_int_equal(results[0].minimum, least);
        assert_int_equal(results[0].maximum, most);
        assert_in_range(total - results[0].mean * repeat, 0, repeat - 1);
        assert_int_equal(results[0].unstable, most - least > 0.05 * most);
        uint32_t slack = results[0].median_estimated ? (most - least) / 8 : 0;
        assert_in_range(results[0].median, median - slack, median + slack);
        assert_true(round % 4 == 2 || !results[0].median_estimated);
        estimated += results[0].median_estimated;
    }
    assert_true(estimated > 0);
}

static void large_figures_are_printed_whole(void **state)
{
    (void)state;
    measure(execute, &(struct work){.instructions = 3000000001}, "cycles", .repeat = 9);
    results[0].maximum = UINT64_MAX;
    char row[FIRMPROF_ROW_BYTES];
    firmprof_format_result(row, &results[0]);
    assert_non_null(
        strstr(row, " 9 3000000001 3000000001 3000000001 18446744073709551615  Cycles"));
}

static void there_is_no_filter(void **state)
{
    (void)state;
    assert_int_equal(try_measure(execute, .repeat = 1, .filter = FIRMPROF_ABOVE_LEVEL(1)),
                     FIRMPROF_ERROR_UNAVAILABLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_event_counts_after_a_cold_boot, cold_boot),
        cmocka_unit_test_setup(a_small_counter_is_right_or_says_it_overflowed, cold_boot),
        cmocka_unit_test_setup(cycles_are_right_across_a_wrap, cold_boot),
        cmocka_unit_test_setup(a_debuggers_settings_survive, cold_boot),
        cmocka_unit_test_setup(a_dead_counter_is_never_zero, cold_boot),
        cmocka_unit_test_setup(the_timer_counts_past_32_bits, cold_boot),
        cmocka_unit_test_setup(statistics_agree_with_sorting, cold_boot),
        cmocka_unit_test_setup(large_figures_are_printed_whole, cold_boot),
        cmocka_unit_test_setup(there_is_no_filter, cold_boot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
