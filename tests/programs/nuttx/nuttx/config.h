/* A stand-in for NuttX: a configuration, and the little of its interface that the port uses. The
 * other headers here only lead to this one. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <unistd.h>

#define CONFIG_FIRMPROF 1
#ifndef CONFIG_BUILD_PROTECTED
#define CONFIG_BUILD_FLAT 1
#endif
#ifndef CONFIG_DEBUG_NONE
#define CONFIG_DEBUG_SYMBOLS 1
#endif
#ifndef CONFIG_TASK_NAME_SIZE
#define CONFIG_TASK_NAME_SIZE 31
#endif
#ifndef CONFIG_ARCH_INTERRUPTSTACK
#define CONFIG_ARCH_INTERRUPTSTACK 2048
#endif
#define CONFIG_SMP_NCPUS 2
#define CONFIG_FIRMPROF_BINARY 1
#define CONFIG_FIRMPROF_OUTPUT "/tmp/default"
#define CONFIG_FIRMPROF_PRIORITY 200
#define CONFIG_FIRMPROF_STACKSIZE 2048
#define CONFIG_FIRMPROF_RATE 1000
#define CONFIG_FIRMPROF_RING_BYTES 2048
#define CONFIG_FIRMPROF_MAX_DEPTH 96

#ifdef __riscv
#define CONFIG_FIRMPROF_TIMER_MTIMER 1
#define CONFIG_FIRMPROF_TIMER_BASE 0x02000000
#else
#define CONFIG_FIRMPROF_TIMER_CMSDK 1
#define CONFIG_FIRMPROF_TIMER_BASE 0x40001000
#define CONFIG_FIRMPROF_TIMER_IRQ 9
#endif
#ifndef CONFIG_FIRMPROF_TIMER_HZ
#define CONFIG_FIRMPROF_TIMER_HZ 25000000
#endif

#define NR_IRQS 31
#define RISCV_IRQ_MTIMER 23
#define TICK_PER_SEC 100
#ifndef PATH_MAX
#define PATH_MAX 256
#endif

struct tcb_s {
    int pid;
    size_t adj_stack_size;
    void *stack_base_ptr;
    char name[CONFIG_TASK_NAME_SIZE + 1];
};
extern struct tcb_s *g_running_tasks[CONFIG_SMP_NCPUS];

typedef uint32_t cpu_set_t;
int up_cpu_index(void);
int nxsched_get_affinity(int pid, size_t size, cpu_set_t *cores);
int nxsched_set_affinity(int pid, size_t size, const cpu_set_t *cores);
int kthread_create(const char *name, int priority, int stack, int (*entry)(int, char **),
                   char *const arguments[]);
#define up_clean_dcache(start, end) ((void)0)

typedef int (*xcpt_t)(int irq, void *context, void *argument);
extern struct irq_info_s {
    xcpt_t handler;
} g_irqvector[NR_IRQS];

typedef int sem_t, mutex_t;
#define SEM_INITIALIZER(count) (count)
#define NXMUTEX_INITIALIZER 0
int nxsem_post(sem_t *semaphore);
int nxsem_wait_uninterruptible(sem_t *semaphore);
int nxsem_tickwait_uninterruptible(sem_t *semaphore, uint32_t ticks);
int nxmutex_lock(mutex_t *mutex);
int nxmutex_unlock(mutex_t *mutex);

struct file {
    void *f_priv;
};
int file_open(struct file *file, const char *path, int flags, ...);
ssize_t file_write(struct file *file, const void *bytes, size_t size);
int file_truncate(struct file *file, off_t size);
int file_close(struct file *file);
