#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "place/knapsack.h"

#define ITEMS 12
#define TRIALS 200

static double value_of(const Knapsack *knapsack, const bool *chosen)
{
    double value = 0;
    for (guint i = 0; i < ITEMS; i++)
        value += chosen[i] ? g_array_index(knapsack->items, Item, i).value : 0;
    return value;
}

/* The chosen value over the best of every subset, for one random problem. */
static double attainment(GRand *dice, guint call_count)
{
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(FarCall));
    for (guint i = 0; i < ITEMS; i++) {
        Item item = {g_rand_int_range(dice, 1, 1000), 4 * (uint64_t)g_rand_int_range(dice, 2, 100)};
        g_array_append_val(items, item);
    }
    for (guint i = 0; i < call_count; i++) {
        guint callee = (guint)g_rand_int_range(dice, 0, 2 * ITEMS);
        FarCall call = {i % ITEMS, callee < ITEMS ? callee : NO_ITEM, callee, 8};
        g_array_append_val(calls, call);
    }
    Knapsack knapsack = {items, calls};
    uint64_t budget = (uint64_t)g_rand_int_range(dice, 450, 2000);
    g_autofree bool *chosen = knapsack_choose(&knapsack, budget);
    assert_true(knapsack_bytes(&knapsack, chosen) <= budget);

    double best = 0;
    for (guint subset = 0; subset < 1 << ITEMS; subset++) {
        bool flags[ITEMS];
        for (guint i = 0; i < ITEMS; i++)
            flags[i] = subset >> i & 1;
        if (knapsack_bytes(&knapsack, flags) <= budget)
            best = fmax(best, value_of(&knapsack, flags));
    }
    return value_of(&knapsack, chosen) / best;
}

static void without_calls_the_choice_is_the_best(void **state)
{
    (void)state;
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int trial = 0; trial < TRIALS; trial++)
        assert_true(attainment(dice, 0) == 1);
}

static void with_calls_it_is_close(void **state)
{
    (void)state;
    g_autoptr(GRand) dice = g_rand_new_with_seed(2);
    double sum = 0, worst = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        double attained = attainment(dice, 3 * ITEMS);
        sum += attained;
        worst = fmin(worst, attained);
    }
    print_message("mean %.4f, worst %.4f\n", sum / TRIALS, worst);
    assert_true(sum / TRIALS > 0.995 && worst > 0.9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_calls_the_choice_is_the_best),
        cmocka_unit_test(with_calls_it_is_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
