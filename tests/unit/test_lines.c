#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/lines.h"

static void assert_clean(const char *bytes, size_t size)
{
    g_autoptr(Lines) lines = lines_decode(bytes, size);
    g_autofree char *joined = g_strjoinv("|", lines->at);
    assert_string_equal(joined, "é 1|| b");
    assert_int_equal(lines->count, 3);
}

static void saved_forms_give_the_same_lines(void **state)
{
    (void)state;
    const char *const forms[] = {
        "é 1\n\n b",           "\uFEFFé 1\r\n\r\n b\r\n",  "é 1\r\r b\r",
        "é 1\r\r\n\r\r\n b\n", "é\u00A01 \t\n\u00A0\n b ", "\x1B[1;32mé\x1B[0m 1\x1B[K\n\n b\x1B[",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_clean(forms[i], strlen(forms[i]));
    for (int big = 0; big < 2; big++) {
        gsize size = 0;
        g_autofree char *wide =
            g_convert(forms[1], -1, big ? "UTF-16BE" : "UTF-16LE", "UTF-8", NULL, &size, NULL);
        assert_clean(wide, size);
        assert_clean(wide, size - 1);
    }
}

static void invalid_bytes_lose_no_line(void **state)
{
    (void)state;
    g_autoptr(Lines) lines = lines_decode("a\xFF\0\nb", 5);
    assert_string_equal(lines->at[0], "a\uFFFD\uFFFD");
    assert_string_equal(lines->at[1], "b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_forms_give_the_same_lines),
        cmocka_unit_test(invalid_bytes_lose_no_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
