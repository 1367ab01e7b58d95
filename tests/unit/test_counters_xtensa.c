/* Measuring with Xtensa's performance monitor, directly and through perfmon.h. */
#include "counters/xtensa_monitor.h"

#include "counters/rig.h"

#include "compat/perfmon.c"

#define CYCLES 5000

static unsigned calls;

/* Each bit of each select happens a different number of times. */
static uint64_t times(uint32_t select, uint32_t mask)
{
    uint64_t sum = 0;
    for (unsigned bit = 0; bit < 16; bit++)
        sum += mask >> bit & 1 ? 16 * select + bit : 0;
    return sum;
}

static void work(void *unused)
{
    (void)unused;
    calls++;
    monitor_count(XTPERF_CNT_CYCLES, XTPERF_MASK_CYCLES, CYCLES);
    for (uint32_t select = 1; select <= XTPERF_CNT_INSN_LENGTH; select++)
        for (uint32_t mask = 1; mask <= 0x8000; mask *= 2)
            monitor_count(select, mask, times(select, mask));
}

/* `*cycles` in a handler of level 3, and twice as many outside it. */
static void interrupted(void *cycles)
{
    monitor_count(XTPERF_CNT_CYCLES, XTPERF_MASK_CYCLES, 2 * *(uint64_t *)cycles);
    monitor.level = 3;
    monitor_count(XTPERF_CNT_CYCLES, XTPERF_MASK_CYCLES, *(uint64_t *)cycles);
    monitor.level = 0;
}

static void stall(void *cycles)
{
    monitor_count(XTPERF_CNT_CYCLES, XTPERF_MASK_CYCLES, *(uint64_t *)cycles);
    monitor_count(XTPERF_CNT_I_STALL, XTPERF_MASK_I_STALL_BUSY, *(uint64_t *)cycles);
    monitor_count(XTPERF_CNT_INSN, XTPERF_MASK_INSN_J, 1);
}

static int boot(void **state)
{
    (void)state;
    monitor = (struct monitor){0};
    calls = 0;
    return 0;
}

static void all_events_take_the_fewest_passes(void **state)
{
    (void)state;
    measure(work, NULL, "all", .repeat = 10);
    assert_int_equal(result_count, MAX_PERFMON_EVENTS + 1); /* instructions are there twice */
    assert_exactly(0, CYCLES);
    for (unsigned i = 1; i < result_count; i++)
        assert_exactly(i, times(results[i].event.code >> 16, results[i].event.code & 0xFFFF));
    const unsigned passes =
        (result_count - 1 + XCHAL_NUM_PERF_COUNTERS - 1) / XCHAL_NUM_PERF_COUNTERS;
    assert_int_equal(calls, 1 + passes * (1 + 10));
}

static void events_go_by_name_or_code(void **state)
{
    (void)state;
    measure(work, NULL, "D_LOAD_U1_LOCAL_MEM, 0x601ed", .repeat = 1);
    assert_exactly(0, times(XTPERF_CNT_D_LOAD_U1, XTPERF_MASK_D_LOAD_LOCAL_MEM));
    assert_exactly(1, times(XTPERF_CNT_BUBBLES, 0x1ED));
    const char *unknown[] = {"0x",
                             "0x200000",
                             "0x100000001",
                             "0xg",
                             "cycle",
                             "cycles,all",
                             "d_load_u1_local_mem_and_a_good_deal_more"};
    for (unsigned i = 0; i < G_N_ELEMENTS(unknown); i++)
        assert_int_equal(try_measure(work, NULL, unknown[i], .repeat = 1), FIRMPROF_ERROR_EVENT);
}

static void a_filter_counts_one_side_of_a_level(void **state)
{
    (void)state;
    uint64_t cycles = 700;
    measure(interrupted, &cycles, "cycles", 3, .filter = FIRMPROF_ABOVE_LEVEL(2));
    assert_exactly(0, 700);
    measure(interrupted, &cycles, "cycles", 3, .filter = FIRMPROF_UP_TO_LEVEL(2));
    assert_exactly(0, 1400);
    measure(interrupted, &cycles, "cycles", 3, .filter = FIRMPROF_UP_TO_LEVEL(3));
    assert_exactly(0, 2100);
}

static void a_wrap_is_counted_and_a_call_too_long_is_flagged(void **state)
{
    (void)state;
    measure(stall, &(uint64_t){3000000000}, "cycles,i_stall_busy", .repeat = 9);
    assert_exactly(0, 3000000000);
    assert_exactly(1, 3000000000);
    measure(stall, &(uint64_t){(2ull << 32) + 50}, "cycles,i_stall_busy,instructions", .repeat = 3);
    assert_int_equal(results[0].status, FIRMPROF_OVERFLOWED);
    assert_int_equal(results[1].status, FIRMPROF_OVERFLOWED);
    assert_exactly(2, 1);
}

static void counters_by_hand_are_shared_out(void **state)
{
    (void)state;
    struct firmprof_counter busy = {0}, jumps = {0}, third = {0};
    assert_int_equal(firmprof_counter_configure(&busy, "i_stall_busy", 0), FIRMPROF_OK);
    assert_int_equal(firmprof_counter_configure(&jumps, "insn_j", 0), FIRMPROF_OK);
    assert_int_equal(firmprof_counter_configure(&third, "insn_ret", 0), FIRMPROF_ERROR_UNAVAILABLE);
    firmprof_counter_start(&busy);
    for (unsigned turn = 0; turn < 3; turn++) {
        assert_int_equal(firmprof_counter_overflow(&busy), turn == 2);
        stall(&(uint64_t){3000000000});
    }
    uint64_t count = 0;
    assert_int_equal(firmprof_counter_read(&busy, &count), FIRMPROF_OK);
    assert_int_equal(count, 9000000000);

    measure(stall, &(uint64_t){9}, "insn_ret,i_stall_busy", .repeat = 1);
    assert_int_equal(results[0].status, FIRMPROF_UNAVAILABLE);
    assert_exactly(1, 9);
    firmprof_counter_release(&busy);
    firmprof_counter_release(&jumps);
}

static void a_stuck_monitor_leaves_only_cycles(void **state)
{
    (void)state;
    monitor.stuck = true;
    measure(work, NULL, "all", .repeat = 1);
    assert_exactly(0, CYCLES);
    for (unsigned i = 1; i < result_count; i++)
        assert_int_equal(results[i].status, FIRMPROF_UNAVAILABLE);
}

static void assert_exec(xtensa_perfmon_config_t config, esp_err_t error, const char *lines)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    config.callback = xtensa_perfmon_view_cb;
    config.callback_params = open_memstream(&text, &size);
    assert_int_equal(xtensa_perfmon_exec(&config), error);
    (void)fclose(config.callback_params);
    assert_string_equal(text, lines);
}

static const uint32_t pairs[] = {XTPERF_CNT_CYCLES, XTPERF_MASK_CYCLES, XTPERF_CNT_INSN,
                                 XTPERF_MASK_INSN_J | XTPERF_MASK_INSN_CALL};

static void perfmon_prints_its_lines(void **state)
{
    (void)state;
    assert_exec((xtensa_perfmon_config_t){7, 0, NULL, work, NULL, NULL, -1, 2, pairs}, ESP_OK,
                "Value =      5000, select =  0, mask = 0001.  Clock.\n"
                "                  Every cycle\n"
                "Value =        75, select =  2, mask = 0060.  Instructions completed.\n"
                "                  Direct jumps\n"
                "                  Direct calls\n");
    assert_exec(
        (xtensa_perfmon_config_t){7, 0, &(uint64_t){9}, interrupted, NULL, NULL, 2, 1, pairs},
        ESP_OK,
        "Value =         9, select =  0, mask = 0001.  Clock.\n"
        "                  Every cycle\n");
}

static void uneven(void *unused)
{
    (void)unused;
    monitor_count(XTPERF_CNT_CYCLES, XTPERF_MASK_CYCLES, calls++ % 2 ? 100 : 80);
}

static void perfmon_gives_its_errors(void **state)
{
    (void)state;
    assert_exec((xtensa_perfmon_config_t){4, 0.1f, NULL, uneven, NULL, NULL, -1, 2, pairs},
                ESP_FAIL, "");
    assert_exec((xtensa_perfmon_config_t){4, 1, NULL, NULL, NULL, NULL, -1, 2, pairs},
                ESP_ERR_INVALID_ARG, "");
    monitor.stuck = true;
    assert_exec((xtensa_perfmon_config_t){4, 1, NULL, work, NULL, NULL, -1, 1, pairs + 2},
                ESP_ERR_NOT_SUPPORTED, "");
}

static void perfmon_counts_by_hand(void **state)
{
    (void)state;
    assert_int_equal(xtensa_perfmon_init(2, 0, 1, 0, -1), ESP_ERR_INVALID_ARG);
    assert_int_equal(xtensa_perfmon_init(1, XTPERF_CNT_I_STALL, 0xFFFF, 0, -1), ESP_OK);
    stall(&(uint64_t){1});
    xtensa_perfmon_start();
    stall(&(uint64_t){20});
    xtensa_perfmon_stop();
    stall(&(uint64_t){300});
    assert_int_equal(xtensa_perfmon_value(1), 20);
    assert_int_equal(xtensa_perfmon_overflow(1), ESP_OK);
    xtensa_perfmon_start();
    stall(&(uint64_t){UINT32_MAX});
    assert_int_equal(xtensa_perfmon_overflow(1), ESP_FAIL);
    xtensa_perfmon_reset(1);
    assert_int_equal(xtensa_perfmon_value(1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(all_events_take_the_fewest_passes, boot),
        cmocka_unit_test_setup(events_go_by_name_or_code, boot),
        cmocka_unit_test_setup(a_filter_counts_one_side_of_a_level, boot),
        cmocka_unit_test_setup(a_wrap_is_counted_and_a_call_too_long_is_flagged, boot),
        cmocka_unit_test_setup(counters_by_hand_are_shared_out, boot),
        cmocka_unit_test_setup(a_stuck_monitor_leaves_only_cycles, boot),
        cmocka_unit_test_setup(perfmon_prints_its_lines, boot),
        cmocka_unit_test_setup(perfmon_gives_its_errors, boot),
        cmocka_unit_test_setup(perfmon_counts_by_hand, boot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
