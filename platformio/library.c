/* PlatformIO puts a library's source folder on the project's include path, so it is not firmware/.
 */
#include "../firmware/firmprof.c"

#include "../firmware/compat/sprofiler.c"
