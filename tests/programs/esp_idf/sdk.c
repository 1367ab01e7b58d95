/* The stand-in's drivers, and the start of an application. */
#include <board.h>
#include <sdk.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../kernel/cpu.h"

#define UART_FIFO_BYTES 128
#define UART_US_A_BYTE 22 /* 460,800 baud */

void app_main(void *unused);

int esp_clk_cpu_freq(void)
{
    return 31250000;
}

SemaphoreHandle_t xSemaphoreCreateBinary(void)
{
    return calloc(1, sizeof(bool));
}

void xSemaphoreGive(SemaphoreHandle_t semaphore)
{
    *semaphore = true;
}

void xSemaphoreTake(SemaphoreHandle_t semaphore, TickType_t ticks)
{
    while (!*semaphore && ticks--)
        vTaskDelay(1);
    *semaphore = false;
}

struct pinned {
    StaticTask_t block;
    TaskFunction_t entry;
    void *argument;
    BaseType_t core;
    StackType_t stack[];
};

__attribute__((noinline)) static void pinned(void *argument)
{
    const struct pinned *task = argument;
    vTaskCoreAffinitySet(NULL, 1u << task->core);
    task->entry(task->argument);
    for (;;)
        vTaskDelay(portMAX_DELAY);
}

BaseType_t xTaskCreatePinnedToCore(TaskFunction_t entry, const char *name, uint32_t bytes,
                                   void *argument, UBaseType_t priority, TaskHandle_t *handle,
                                   BaseType_t core)
{
    struct pinned *task = malloc(sizeof *task + bytes);
    (void)handle;
    *task = (struct pinned){.entry = entry, .argument = argument, .core = core};
    xTaskCreateStatic(pinned, name, bytes / 4, task, priority, task->stack, &task->block);
    return pdPASS;
}

int sdk_clock_holds;

int esp_pm_lock_create(int kind, int argument, const char *name, esp_pm_lock_handle_t *lock)
{
    (void)kind, (void)argument, (void)name;
    *lock = &sdk_clock_holds;
    return ESP_OK;
}

int esp_pm_lock_acquire(esp_pm_lock_handle_t lock)
{
    ++*lock;
    return ESP_OK;
}

int esp_pm_lock_release(esp_pm_lock_handle_t lock)
{
    --*lock;
    return ESP_OK;
}

static void send(const uint8_t *bytes, size_t size)
{
    while (size)
        if (board_uart_put(*bytes))
            bytes++, size--;
}

static uint32_t uart_empty_at;

uint32_t uart_ll_get_txfifo_len(int uart)
{
    (void)uart;
    uint32_t now = board_microseconds();
    if (uart_empty_at < now)
        uart_empty_at = now;
    return UART_FIFO_BYTES - (uart_empty_at - now + UART_US_A_BYTE - 1) / UART_US_A_BYTE;
}

/* Takes whole lines, and fails the test where the real one would spin. */
ssize_t write(int file, const void *bytes, size_t size)
{
    (void)file;
    if (uart_ll_get_txfifo_len(0) <= size)
        exit(5);
    uart_empty_at += (size + 1) * UART_US_A_BYTE;
    send(bytes, size - 1);
    send((const uint8_t *)"\r\n", 2);
    return (ssize_t)size;
}

/* The host sees nothing until it is flushed. */
static uint8_t trace[4096];
static size_t traced;

bool esp_apptrace_host_is_connected(int destination)
{
    return destination == ESP_APPTRACE_DEST_JTAG;
}

int esp_apptrace_write(int destination, const void *bytes, uint32_t size, uint32_t wait_us)
{
    (void)destination, (void)wait_us;
    if (size > sizeof trace - traced)
        return -1;
    memcpy(trace + traced, bytes, size);
    traced += size;
    return ESP_OK;
}

int esp_apptrace_flush(int destination, uint32_t wait_us)
{
    (void)destination, (void)wait_us;
    send(trace, traced);
    traced = 0;
    return ESP_OK;
}

sdk_timer sdk_timers[2];
const struct sdk_signals timer_group_periph_signals = {{{{SDK_ALARM, SDK_ALARM}}}};

int gptimer_new_timer(const gptimer_config_t *config, gptimer_handle_t *timer)
{
    static unsigned taken;
    if (taken == 2 || config->resolution_hz != BOARD_HZ)
        return -1;
    *timer = &sdk_timers[taken++];
    return ESP_OK;
}

int gptimer_set_alarm_action(gptimer_handle_t timer, const gptimer_alarm_config_t *config)
{
    if (config)
        timer->reload = config->reload_count;
    return ESP_OK;
}

static void (*alarm_handlers[2])(void *);

/* Binds to the calling core, once. */
int esp_intr_alloc(int source, int flags, void (*handler)(void *), void *argument,
                   intr_handle_t *handle)
{
    (void)argument;
    if (source != SDK_ALARM || !(flags & ESP_INTR_FLAG_LEVEL3) || alarm_handlers[cpu_core()])
        return -1;
    alarm_handlers[cpu_core()] = handler;
    *handle = &alarm_handlers[cpu_core()];
    sdk_timer_update(&sdk_timers[cpu_core()]);
    __asm__ volatile("csrs mie, %0" ::"r"(1u << SDK_ALARM));
    return ESP_OK;
}

void _global_interrupt_handler(intptr_t sp, int cause)
{
    (void)sp;
    if (cause == SDK_ALARM)
        alarm_handlers[cpu_core()](NULL);
    else
        sdk_tick_hook();
}

int main(void)
{
    xTaskCreatePinnedToCore(app_main, "main", 2048, NULL, 3, NULL, 0);
    vTaskStartScheduler();
}
