/* Apart from library.c, since its names have no prefix. */
#include "../firmware/compat/perfmon.c"
