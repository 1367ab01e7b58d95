/* Starting and stopping under FreeRTOS. */

#if FIRMPROF_CORES > 1

#if configUSE_CORE_AFFINITY != 1
#error "under SMP, firmprof needs `#define configUSE_CORE_AFFINITY 1` in FreeRTOSConfig.h"
#endif
#if INCLUDE_xTaskGetSchedulerState != 1 && configUSE_TIMERS != 1
#error "under SMP, firmprof needs `#define INCLUDE_xTaskGetSchedulerState 1` in FreeRTOSConfig.h"
#endif

#include "../cores.h"

/* The rate at which the other cores are to start once the scheduler runs, or 0. */
static volatile uint32_t firmprof_pending_rate;

FIRMPROF_INLINE uint32_t firmprof_get_affinity(void)
{
    return (uint32_t)vTaskCoreAffinityGet(NULL);
}

FIRMPROF_INLINE void firmprof_set_affinity(uint32_t cores)
{
    vTaskCoreAffinitySet(NULL, cores);
}

FIRMPROF_FUNCTION static int firmprof_os_stop(void)
{
    firmprof_pending_rate = 0;
    return xTaskGetSchedulerState() == taskSCHEDULER_NOT_STARTED ? firmprof_stop_core()
                                                                 : firmprof_visit_cores(0);
}

FIRMPROF_INLINE int firmprof_start_cores(uint32_t rate)
{
    if (xTaskGetSchedulerState() != taskSCHEDULER_NOT_STARTED)
        return firmprof_start_every_core(rate);
    int result = firmprof_start_core(rate);
    if (result == FIRMPROF_OK)
        firmprof_pending_rate = rate;
    return result;
}

FIRMPROF_INLINE void firmprof_start_pending_cores(void)
{
    uint32_t rate = firmprof_pending_rate;
    firmprof_pending_rate = 0;
    if (rate)
        firmprof_visit_cores(rate);
}

#else

#define firmprof_pending_rate 0
#define firmprof_start_cores firmprof_start_core
#define firmprof_start_pending_cores() ((void)0)

FIRMPROF_INLINE int firmprof_os_stop(void)
{
    return firmprof_stop_core();
}

#endif

#include "drain_task.h"
