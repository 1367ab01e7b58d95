#include "diff/rule.h"

#include <math.h>

#include "base/text.h"

/* Returns what follows the number, or NULL without one. */
static const char *read_number(const char *text, double *number)
{
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end != text && isfinite(*number) && *number >= 0 ? text_skip_blanks(end) : NULL;
}

bool rules_parse_percentage(const char *option, const char *text, double *fraction, GError **error)
{
    bool valid = !g_strcmp0(read_number(text, fraction), "%");
    *fraction /= 100;
    return valid || fail(error, "%s takes a percentage, such as 5%%, not '%s'", option, text);
}

static bool parse_limit(const char *text, Rule *rule)
{
    static const struct {
        const char *name;
        double nanoseconds;
    } times[] = {{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    const char *unit = read_number(text, &rule->limit);
    if (!unit || !*unit)
        return false;
    if (g_str_equal(unit, "%")) {
        rule->kind = *text == '+' ? LIMIT_GROWTH : LIMIT_SHARE;
        rule->limit /= 100;
        return true;
    }
    rule->kind = LIMIT_COUNT;
    rule->unit = text_printable(unit);
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        if (g_str_equal(unit, times[i].name)) {
            rule->kind = LIMIT_TIME;
            rule->limit *= times[i].nanoseconds;
        }
    }
    return *text != '+';
}

static void clear_rule(void *data)
{
    Rule *rule = data;
    g_free(rule->text);
    g_free(rule->function);
    g_free(rule->unit);
}

static Rule *add_rule(GArray *rules, const char *option, const char *value)
{
    g_autofree char *text = g_strdup_printf("%s %s", option, value);
    g_array_append_vals(rules, &(Rule){.text = text_printable(text)}, 1);
    return &g_array_index(rules, Rule, rules->len - 1);
}

GArray *rules_parse(const char *increase, char *const *budgets, GError **error)
{
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_set_clear_func(rules, clear_rule);
    if (increase &&
        !rules_parse_percentage("--max-increase", increase,
                                &add_rule(rules, "--max-increase", increase)->limit, error))
        return NULL;
    for (; budgets && *budgets; budgets++) {
        Rule *rule = add_rule(rules, "--budget", *budgets);
        const char *equals = strrchr(*budgets, '='); /* the last, since operator== has some too */
        if (!equals || equals == *budgets || !parse_limit(equals + 1, rule)) {
            fail(error,
                 "--budget takes FUNCTION=LIMIT, where LIMIT is a time (250us), a share (20%%), an "
                 "increase (+5%%) or a count (900cycles), not '%s'",
                 *budgets);
            return NULL;
        }
        g_autofree char *function = g_strndup(*budgets, (size_t)(equals - *budgets));
        rule->function = text_printable(function);
    }
    return g_steal_pointer(&rules);
}
