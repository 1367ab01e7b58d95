/* Duktape, from the place where Debian's duktape-dev installs it, on a board with no calendar. */
#define DUK_COMPILING_DUKTAPE
#include "/usr/share/duktape/duk_config.h"

#undef DUK_USE_DATE_NOW_TIME
#undef DUK_USE_DATE_TZO_GMTIME
#undef DUK_USE_DATE_GET_NOW
#undef DUK_USE_DATE_GET_LOCAL_TZOFFSET
#define DUK_USE_DATE_GET_NOW(context) 0.0
#define DUK_USE_DATE_GET_LOCAL_TZOFFSET(time) 0

#include "/usr/share/duktape/duktape.c"
