/* ESP-IDF 4.4 to 5.x, on the Xtensa and RISC-V chips. docs/esp-idf.md is the guide. */
#ifndef FIRMPROF_OS_ESP_IDF_PORT_H
#define FIRMPROF_OS_ESP_IDF_PORT_H

#include "esp_idf_version.h"
#include "esp_private/esp_clk.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"

#if ESP_IDF_VERSION < ESP_IDF_VERSION_VAL(4, 4, 0)
#error "firmprof needs ESP-IDF 4.4 or later"
#endif
#ifdef CONFIG_SECURE_ENABLE_TEE
#error "firmprof needs machine mode: turn CONFIG_SECURE_ENABLE_TEE off"
#endif

/* The sampler compares names with it, so it cannot be a string in flash. */
__attribute__((section(".dram1.firmprof_idle"))) static const char firmprof_idle_name[] = "IDLE";
#undef configIDLE_TASK_NAME
#define configIDLE_TASK_NAME firmprof_idle_name

#include "../freertos/tcb.h"

#define FIRMPROF_OS_SOURCE "os/esp_idf/control.c"
#define FIRMPROF_CPU_HZ ((uint32_t)esp_clk_cpu_freq())

#if ESP_IDF_VERSION >= ESP_IDF_VERSION_VAL(5, 2, 0) || defined(CONFIG_FREERTOS_SMP)
extern void *volatile firmprof_current_tcbs[FIRMPROF_CORES] __asm__("pxCurrentTCBs");
#else
extern void *volatile firmprof_current_tcbs[FIRMPROF_CORES] __asm__("pxCurrentTCB");
#endif

/* Each CPU's header gives the timer, firmprof_os_attach_timer and firmprof_os_is_exit, and these:
 * where the calling core's handlers start their stack, and the bytes above a task's first frame. */
FIRMPROF_INLINE uint32_t firmprof_handler_stack_top(void);
FIRMPROF_INLINE uint32_t firmprof_task_preamble(void);

#undef FIRMPROF_DEFAULT_TIMER
#ifdef __XTENSA__
#include "xtensa.h"
#else
#include "riscv.h"
#endif

FIRMPROF_INLINE void firmprof_describe_current(struct firmprof_task *task)
{
    const void *tcb = firmprof_current_tcbs[firmprof_arch_core()];
    if (tcb) {
        firmprof_freertos_describe(tcb, task);
        task->stack.size -= firmprof_task_preamble();
    }
}

FIRMPROF_INLINE uint32_t firmprof_os_current_task(void)
{
    struct firmprof_task task = {0, {0, 0}, NULL};
    firmprof_describe_current(&task);
    return firmprof_id_if_caller(&task);
}

FIRMPROF_INLINE void firmprof_os_task(const struct firmprof_registers *registers,
                                      struct firmprof_task *task)
{
    task->stack.start = firmprof_handler_stack_top() - configISR_STACK_SIZE;
    task->stack.size = configISR_STACK_SIZE;
    if (!firmprof_is_on_stack(task, firmprof_interrupted_sp(registers)))
        firmprof_describe_current(task);
}

#endif
