/* What a probe's samples weigh when the host does not keep time. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* the host has its own */

#include "input/gdb/pace.h"

#define PERIOD_US 10000000 /* so long that the test's own time does not count */

/* The sum of the weights, over the time that the target ran. */
static double weighed(int looks, int stalled_look, int stalled_periods)
{
    Profile profile = {0};
    Pace pace = {.period = PERIOD_US};
    g_random_set_seed(1);
    pace_begin(&pace, &(Capture){.profile = &profile});
    double ran = 0, weights = 0;
    for (int look = 0; look < looks; look++) {
        int64_t gap = pace.due - pace.resumed;
        gap += look == stalled_look ? (int64_t)stalled_periods * PERIOD_US : 0;
        pace.resumed -= gap;
        pace_pause(&pace);
        pace_resume(&pace);
        ran += 1000 * (double)gap;
        weights += (double)pace_moment(&pace).weight;
    }
    return weights / ran;
}

static void weights_add_up_to_the_time_run(void **state)
{
    (void)state;
    assert_float_equal(weighed(50, 0, 0), 1, 0.02);
    assert_float_equal(weighed(50, 0, 20), 1, 0.02);
    assert_float_equal(weighed(2000, 3, 500), 1, 0.005);
    assert_float_equal(weighed(2000, 1500, 500), 1, 0.005);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(weights_add_up_to_the_time_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
