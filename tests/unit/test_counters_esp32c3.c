/* Measuring with the ESP32-C3's one counter, which the SDK keeps time with. */
#include "counters/esp32c3.h"

#include "counters/rig.h"

#define CYCLES 100000

static void work(void *unused)
{
    (void)unused;
    /* An interrupt handler must never find another event in the cycle count. */
    assert_true(interrupts_masked || chip.pcer == 1u << CYCLE);
    chip_count(CYCLE, CYCLES);
    for (unsigned event = INST; event <= INST_COMP; event++)
        chip_count(event, 100 * event);
}

static int boot(void **state)
{
    (void)state;
    fake_now = UINT32_MAX - 20 * CYCLES;
    chip = (struct chip){1u << CYCLE, 1u << COUNT_EN | 1u << COUNT_SAT, fake_now, false};
    return 0;
}

static void every_event_counts_and_the_cycle_count_keeps_time(void **state)
{
    (void)state;
    measure(work, NULL, "all", .repeat = 10);
    const char *names[] = {"cycles", "instructions", "ld_hazard", "jmp_hazard",
                           "idle",   "load",         "store",     "jmp_uncond",
                           "branch", "branch_taken", "inst_comp"};
    assert_int_equal(result_count, G_N_ELEMENTS(names));
    for (unsigned event = CYCLE; event <= INST_COMP; event++) {
        assert_string_equal(results[event].event.name, names[event]);
        assert_exactly(event, event ? 100 * event : CYCLES);
    }
    assert_int_equal(chip.pcer, 1u << CYCLE);
    /* It never runs ahead, and loses only the few cycles of each switch. */
    const unsigned switches = INST_COMP * (FIRMPROF_OVERHEAD_CALLS + 10);
    assert_in_range(fake_now - chip.pccr, 0, 5 * switches);
}

static void only_cycles_can_be_counted_by_hand(void **state)
{
    (void)state;
    struct firmprof_counter counter = {0};
    assert_int_equal(firmprof_counter_configure(&counter, "load", 0), FIRMPROF_ERROR_UNAVAILABLE);
    assert_int_equal(firmprof_counter_configure(&counter, "cycles", 0), FIRMPROF_OK);
    firmprof_counter_start(&counter);
    firmprof_counter_reset(&counter);
    firmprof_counter_release(&counter);
    assert_int_equal(chip.pccr, fake_now);
}

static void idle(void *unused)
{
    (void)unused;
    chip_count(CYCLE, 500);
}

static void a_stuck_or_taken_counter_is_left_alone(void **state)
{
    (void)state;
    const struct chip faults[] = {{1u << CYCLE, 1u << COUNT_EN, 7, true},
                                  {1u << LOAD, 1u << COUNT_EN, 7, false}};
    for (unsigned i = 0; i < G_N_ELEMENTS(faults); i++) {
        chip = faults[i];
        measure(idle, .repeat = 3);
        assert_exactly(0, 500);
        assert_true(results[0].from_timer);
        assert_int_equal(results[1].status, FIRMPROF_UNAVAILABLE);
        assert_int_equal(chip.pcer, faults[i].pcer);
        assert_int_equal(chip.pccr, 7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_event_counts_and_the_cycle_count_keeps_time, boot),
        cmocka_unit_test_setup(only_cycles_can_be_counted_by_hand, boot),
        cmocka_unit_test_setup(a_stuck_or_taken_counter_is_left_alone, boot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
