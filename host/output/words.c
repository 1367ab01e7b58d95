#include "output/words.h"

#include <math.h>

Words words(const char *format, ...)
{
    Words result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

/* By hand, since a large report has several on every row. `units` are of the last decimal. */
static Words number(const char *before, uint64_t units, int decimals, const char *after)
{
    char digits[24] = "", *first = digits + sizeof digits - 1;
    for (int place = 0; units || place <= decimals; place++, units /= 10) {
        if (place && place == decimals)
            *--first = '.';
        *--first = (char)('0' + units % 10);
    }
    Words result;
    stpcpy(stpcpy(stpcpy(result.text, before), first), after);
    return result;
}

/* As printf's %.*f, with up to three decimals: a long double holds that product exactly. */
static Words fixed(const char *before, double value, int decimals, const char *after)
{
    static const long double scales[] = {1, 10, 100, 1000};
    if (value >= 0 && value < 1e15)
        return number(before, (uint64_t)llrintl(value * scales[decimals]), decimals, after);
    return words("%s%.*f%s", before, decimals, value, after);
}

Words words_count(uint64_t count)
{
    return number("", count, 0, "");
}

Words words_share(double share)
{
    return fixed("", 100 * share, 2, "%");
}

Words words_margin(double margin)
{
    return fixed("±", MAX(100 * margin, 0.1), 1, "");
}

Words words_time(double nanoseconds)
{
    static const char *const units[] = {" ns", " us", " ms", " s"};
    size_t unit = 0;
    double value = nanoseconds;
    for (; value >= 999.95 && unit + 1 < G_N_ELEMENTS(units); unit++)
        value /= 1000;
    int decimals = !unit ? 0 : value < 9.9995 ? 3 : value < 99.995 ? 2 : 1;
    return value > 0 ? fixed("", value, decimals, units[unit]) : (Words){"0"};
}

bool view_is_in_time(const View *view)
{
    return view->metric == METRIC_TIME && !view->profile->facts.unit;
}

Words words_amount(const View *view, double value)
{
    if (view_is_in_time(view))
        return words_time(value);
    return fixed("", value, value < 1000 && value != (int)value ? 2 : 0, "");
}
