#include "output/words.h"

Words words(const char *format, ...)
{
    Words result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

/* By hand, since a large report has one on every row. */
Words words_count(uint64_t count)
{
    Words result;
    size_t length = 1;
    for (uint64_t rest = count; rest >= 10; rest /= 10)
        length++;
    for (result.text[length] = '\0'; length--; count /= 10)
        result.text[length] = (char)('0' + count % 10);
    return result;
}

Words words_share(double share)
{
    return words("%.2f%%", 100 * share);
}

Words words_margin(double margin)
{
    return words("±%.1f", MAX(100 * margin, 0.1));
}

Words words_time(double nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    double value = nanoseconds;
    for (; value >= 999.95 && unit + 1 < G_N_ELEMENTS(units); unit++)
        value /= 1000;
    int decimals = !unit ? 0 : value < 9.9995 ? 3 : value < 99.995 ? 2 : 1;
    return value > 0 ? words("%.*f %s", decimals, value, units[unit]) : words("0");
}

bool view_is_in_time(const View *view)
{
    return view->metric == METRIC_TIME && !view->profile->facts.unit;
}

Words words_amount(const View *view, double value)
{
    if (view_is_in_time(view))
        return words_time(value);
    return words("%.*f", value < 1000 && value != (int)value ? 2 : 0, value);
}
