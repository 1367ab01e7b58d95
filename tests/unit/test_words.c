#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#undef fail /* cmocka's; base/error.h has its own */
#include "output/words.h"

/* Every ten-thousandth and its half, where rounding is closest to a tie. */
static void numbers_round_as_printf_does(void **state)
{
    (void)state;
    for (int i = 0; i <= 20000; i++) {
        double share = i / 20000.0, milliseconds = 1 + i / 4000.0;
        assert_string_equal(words_share(share).text, words("%.2f%%", 100 * share).text);
        assert_string_equal(words_time(1e6 * milliseconds).text,
                            words("%.3f ms", 1e6 * milliseconds / 1000 / 1000).text);
    }
}

static void extremes_are_whole(void **state)
{
    (void)state;
    assert_string_equal(words_count(0).text, "0");
    assert_string_equal(words_count(UINT64_MAX).text, "18446744073709551615");
    assert_string_equal(words_margin(0).text, "±0.1");
    assert_string_equal(words_share(-0.5).text, "-50.00%");
    assert_string_equal(words_share(1e14).text, "10000000000000000.00%");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_round_as_printf_does),
        cmocka_unit_test(extremes_are_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
