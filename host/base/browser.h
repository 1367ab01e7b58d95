/* Shows a page to the user. */
#pragma once

#include "base/error.h"

/* Opens the file in the first command of $BROWSER that starts, or else in the desktop's default
 * program, without waiting for it. The error says where the file is. */
bool browser_open(const char *path, GError **error);
