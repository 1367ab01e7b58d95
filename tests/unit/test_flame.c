#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#undef fail /* cmocka's; base/error.h has its own */
#include "output/flame.h"

/* Red less blue, in the frame with this title. */
static int warmth(const char *svg, const char *title)
{
    const char *frame = strstr(svg, title);
    assert_non_null(frame);
    guint64 colour = g_ascii_strtoull(strchr(frame, '#') + 1, NULL, 16);
    return (int)(colour >> 16) - (int)(colour & 0xFF);
}

static void a_differential_graph_shows_change(void **state)
{
    (void)state;
    g_autoptr(Profile) profile = profile_new();
    const char *const names[] = {"grew", "shrank", "came"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        SiteId site = profile_add_named_site(profile, names[i], NULL, 0);
        Context context = {.stack = profile_add_stack(profile, 0, site)};
        profile_add_moment(
            profile, &(Moment){.context = profile_add_context(profile, context), .weight = 100});
    }
    g_autoptr(View) view = view_new(profile, NULL, NULL);
    g_autoptr(Tree) tree = tree_new(view, TREE_BY_NAME);

    g_autofree char *svg = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&svg, &size);
    const double before[] = {300, 80, 200, 0};
    assert_true(flame_write(tree, before, &(ExportOptions){.title = "diff"}, out, NULL));
    fclose(out);
    int grew = warmth(svg, "grew (100 ns, 33.33%, +25.0% from 80 ns)");
    assert_in_range(grew, 20, warmth(svg, "came (100 ns, 33.33%, new)") - 20);
    assert_true(warmth(svg, "shrank (100 ns, 33.33%, -50.0% from 200 ns)") < -100);
    assert_true(ABS(warmth(svg, "all (300 ns, 100.00%, +0.0%")) < 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_differential_graph_shows_change)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
