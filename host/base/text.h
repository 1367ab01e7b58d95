/* Text that came from a file or a device. */
#pragma once

#include <glib.h>

/* A valid UTF-8 copy with control characters replaced, so that a name cannot drive a terminal. */
char *text_printable(const char *text);
