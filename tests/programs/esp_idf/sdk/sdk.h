/* Stands in for ESP-IDF under the names that the port uses; the other headers here lead to this
 * one. On QEMU's RISC-V machine, each hart's mtimecmp plays the chip's alarms. */
#pragma once

#include <stdbool.h>

#include "../../kernel/freertos/task.h"

#define ESP_IDF_VERSION_VAL(major, minor, patch) ((major) << 16 | (minor) << 8 | (patch))
#define ESP_IDF_VERSION SDK_VERSION

/* As in the SDK, what touches a register is always inlined, and so needs no flash. */
#define SDK_INLINE __attribute__((always_inline)) static inline

enum {
    ESP_OK,
    pdPASS = 1
};

int esp_clk_cpu_freq(void);

/* The kernel's additions. */
typedef volatile bool *SemaphoreHandle_t;
SemaphoreHandle_t xSemaphoreCreateBinary(void);
void xSemaphoreGive(SemaphoreHandle_t semaphore);
void xSemaphoreTake(SemaphoreHandle_t semaphore, TickType_t ticks);
BaseType_t xTaskCreatePinnedToCore(TaskFunction_t entry, const char *name, uint32_t bytes,
                                   void *argument, UBaseType_t priority, TaskHandle_t *handle,
                                   BaseType_t core);

/* Power management. */
typedef int *esp_pm_lock_handle_t;
extern int sdk_clock_holds;
#define ESP_PM_CPU_FREQ_MAX 0
int esp_pm_lock_create(int kind, int argument, const char *name, esp_pm_lock_handle_t *lock);
int esp_pm_lock_acquire(esp_pm_lock_handle_t lock);
int esp_pm_lock_release(esp_pm_lock_handle_t lock);

/* The console and the trace channel. */
#define UART_LL_GET_HW(number) (number)
uint32_t uart_ll_get_txfifo_len(int uart);
#define ESP_APPTRACE_DEST_JTAG 1
bool esp_apptrace_host_is_connected(int destination);
int esp_apptrace_write(int destination, const void *bytes, uint32_t size, uint32_t wait_us);
int esp_apptrace_flush(int destination, uint32_t wait_us);

#ifdef __XTENSA__
typedef struct {
    long exit, pc, ps, a0, a1_to_a15[15];
} XtExcFrame;
void xt_set_interrupt_handler(int number, void (*handler)(void *), void *argument);
#else
#include "riscv.h"
#endif
