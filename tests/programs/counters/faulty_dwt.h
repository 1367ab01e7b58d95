/* A DWT whose cycle count is stuck, or is what the program gives. */
#include <board.h>

#ifdef FIRMPROF_TEST_STUCK_AT
#define faulty_cycles() FIRMPROF_TEST_STUCK_AT
#else
uint32_t faulty_cycles(void);
#endif

#define FIRMPROF_DWT_READ(address) ((address) == FIRMPROF_DWT_CYCCNT ? faulty_cycles() : 0u)
#define FIRMPROF_DWT_WRITE(address, value) ((void)(value))
#include <arch/cortex_m/counters.h>
