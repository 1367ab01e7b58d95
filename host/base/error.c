#include "base/error.h"

#include <stdio.h>

#include "base/text.h"

bool fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(FIRMPROF_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}

void warn_user(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(*line);
        fprintf(stderr, "%s%s\n", line == lines ? "firmprof: " : "", printable);
    }
}
