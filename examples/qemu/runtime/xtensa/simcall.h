/* firmprof's semihosting on these boards: QEMU has the simulator's calls, not Espressif's. */
#include "../semihosting.h"

FIRMPROF_INLINE int32_t firmprof_semihost(uint32_t operation, const void *arguments)
{
    return board_semihost(operation, (uintptr_t *)(uintptr_t)arguments);
}
