/* Starting and stopping under NuttX, and the thread that drains the rings. */

#include <nuttx/cache.h>
#include <nuttx/irq.h>
#include <nuttx/kthread.h>
#include <nuttx/semaphore.h>
#include <unistd.h>

#include "../drain_pace.h"

#ifdef __arm__

#define FIRMPROF_VECTORS (*(uint32_t *volatile *)0xE000ED08)
#define FIRMPROF_VECTORS_ALIGNMENT                                                                 \
    (NR_IRQS <= 64 ? 256 : NR_IRQS <= 128 ? 512 : NR_IRQS <= 256 ? 1024 : 2048)

/* NuttX's dispatcher hides the registers and runs below its critical sections, so the timer gets a
 * vector of its own, in a table in RAM. */
FIRMPROF_INLINE bool firmprof_os_attach_timer(void)
{
#ifndef CONFIG_ARCH_RAMVECTORS
    static uint32_t vectors[NR_IRQS] __attribute__((aligned(FIRMPROF_VECTORS_ALIGNMENT)));
    const volatile uint32_t *from = FIRMPROF_VECTORS;
    __asm__("" : "+r"(from)); /* it may well be address 0 */
    for (unsigned i = 0; !vectors[NR_IRQS - 1] && i < NR_IRQS; i++)
        vectors[i] = from[i];
    up_clean_dcache((uintptr_t)vectors, (uintptr_t)(vectors + NR_IRQS));
    __asm__ volatile("dsb" ::: "memory");
    FIRMPROF_VECTORS = vectors;
    if (FIRMPROF_VECTORS != vectors)
        return false;
#endif
#ifdef FIRMPROF_TIMER_IRQ
    uint32_t *vector = FIRMPROF_VECTORS + 16 + (FIRMPROF_TIMER_IRQ);
    if (16 + (FIRMPROF_TIMER_IRQ) >= NR_IRQS)
        return false;
    *vector = (uint32_t)(uintptr_t)firmprof_timer_interrupt;
    up_clean_dcache((uintptr_t)vector, (uintptr_t)(vector + 1));
#endif
    __asm__ volatile("dsb" ::: "memory");
    return true;
}

#else

FIRMPROF_INLINE bool firmprof_os_attach_timer(void)
{
    return true;
}

#endif

#if FIRMPROF_CORES > 1

#include "../cores.h"

FIRMPROF_INLINE uint32_t firmprof_get_affinity(void)
{
    cpu_set_t cores = 0;
    nxsched_get_affinity(0, sizeof cores, &cores);
    return cores;
}

FIRMPROF_INLINE void firmprof_set_affinity(uint32_t cores)
{
    const cpu_set_t set = (cpu_set_t)cores;
    nxsched_set_affinity(0, sizeof set, &set);
    /* With nothing else ready to run, NuttX moves the task only when it next wakes. */
    if (!(cores >> firmprof_core_number() & 1))
        usleep(1);
}

#define firmprof_stop_every_core() firmprof_visit_cores(0)
#else
#define firmprof_start_every_core firmprof_start_core
#define firmprof_stop_every_core firmprof_stop_core
#endif

#if FIRMPROF_TRANSPORT_IN_SAMPLER
#define firmprof_wake_thread() true
#else

static sem_t firmprof_wakeup = SEM_INITIALIZER(0);

FIRMPROF_FUNCTION static int firmprof_thread_main(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    for (;;) {
        /* A driver sleeps while it waits for its link, so a long poll costs no time. */
        uint32_t pause = firmprof_drain_pause(TICK_PER_SEC, 0, firmprof_poll());
        if (pause)
            nxsem_tickwait_uninterruptible(&firmprof_wakeup, pause);
        else
            nxsem_wait_uninterruptible(&firmprof_wakeup);
    }
    return 0;
}

/* Creates the thread on first use. Returns false if the heap has no room for it. */
FIRMPROF_INLINE bool firmprof_wake_thread(void)
{
    static int thread;
    if (thread > 0)
        return nxsem_post(&firmprof_wakeup) >= 0;
    thread = kthread_create("firmprof", CONFIG_FIRMPROF_PRIORITY, CONFIG_FIRMPROF_STACKSIZE,
                            firmprof_thread_main, NULL);
    return thread > 0;
}

#endif

FIRMPROF_FUNCTION static int firmprof_os_stop(void)
{
    return firmprof_stop_every_core();
}

FIRMPROF_FUNCTION static int firmprof_os_start(uint32_t rate)
{
    int result = firmprof_start_every_core(rate);
    if (result == FIRMPROF_OK && !firmprof_wake_thread()) {
        firmprof_os_stop();
        result = FIRMPROF_ERROR_FULL;
    }
    if (result != FIRMPROF_OK && result != FIRMPROF_ERROR_RUNNING)
        firmprof_poll(); /* which closes the output */
    return result;
}
