/* Every failure is a GError whose message names the cause and, where there is one, the remedy. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FIRMPROF_ERROR g_quark_from_static_string("firmprof")

/* Sets *error and returns false, so that a check reads `return fail(error, ...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Tells the user something on standard error, without failing. */
void warn_user(const char *format, ...) G_GNUC_PRINTF(1, 2);
