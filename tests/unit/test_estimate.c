#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <math.h>

#include "diff/estimate.h"

static void margins_follow_the_tables_of_students_t(void **state)
{
    (void)state;
    const double table[][3] = {{1, 0.05, 12.706}, {2, 0.05, 4.303},   {5, 0.01, 4.032},
                               {30, 0.05, 2.042}, {10, 0.001, 4.587}, {1e9, 0.05, 1.960}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        Estimate unit = {.variance = 1, .wobble = 1 / table[i][0]};
        assert_true(fabs(estimate_margin(unit, table[i][1]) - table[i][2]) < 0.001);
    }
}

static double normal(GRand *dice)
{
    return sqrt(-2 * log(1 - g_rand_double(dice))) * cos(2 * G_PI * g_rand_double(dice));
}

/* Runs know their own noise of 1, but not the drift between them. */
static void intervals_hold_under_unknown_drift(void **state)
{
    (void)state;
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    const double drifts[] = {0, 1, 3, 30};
    for (size_t d = 0; d < G_N_ELEMENTS(drifts); d++) {
        int misses = 0;
        for (int trial = 0; trial < 4000; trial++) {
            Estimate runs[8];
            for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
                runs[i] = (Estimate){1000 + normal(dice) + drifts[d] * normal(dice), 1, 0, 0};
            Estimate growth = estimate_growth(estimate_mean(runs, 4), estimate_mean(runs + 4, 4));
            misses += fabs(growth.value) > estimate_margin(growth, ESTIMATE_RISK);
        }
        assert_in_range(misses, 40, 200);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(margins_follow_the_tables_of_students_t),
        cmocka_unit_test(intervals_hold_under_unknown_drift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
