/* What the programs with tasks share. They run on FreeRTOS too. */
#pragma once

#include <board.h>
#include <firmprof.h>
#include <stdlib.h>

#include "FreeRTOS.h"
#include "task.h"

#define KEEP __attribute__((noinline))
/* After a call, so that it is not a tail call. */
#define STAY() __asm__ volatile("" ::: "memory")

#ifndef RATE
#define RATE 1000
#endif
#ifndef STACK_WORDS
#define STACK_WORDS 256
#endif
#define TICKS(milliseconds) ((milliseconds)*configTICK_RATE_HZ / 1000)

typedef struct {
    StaticTask_t block;
    StackType_t stack[STACK_WORDS];
} Task;

static inline TaskHandle_t spawn(Task *task, TaskFunction_t entry, const char *name,
                                 UBaseType_t priority, void *argument)
{
    return xTaskCreateStatic(entry, name, STACK_WORDS, argument, priority, task->stack,
                             &task->block);
}

/* Two instructions a round, of 32 ns each. */
__attribute__((always_inline)) static inline void spin(uint32_t microseconds)
{
    uint32_t rounds = microseconds * 1000 / 64;
#ifdef __riscv
    __asm__ volatile("1: addi %0, %0, -1\n\tbnez %0, 1b" : "+r"(rounds));
#else
    __asm__ volatile(".syntax unified\n1: subs %0, #1\n\tbne 1b" : "+l"(rounds)::"cc");
    if (configNUMBER_OF_CORES > 1)
        __asm__ volatile("yield"); /* or QEMU may give one core all the time */
#endif
}

static inline size_t write_to_uart(void *context, const void *bytes, size_t size)
{
    size_t taken = 0;
    (void)context;
    while (taken < size && board_uart_put(((const uint8_t *)bytes)[taken]))
        taken++;
#ifdef WAIT_US_A_BYTE
    for (size_t byte = 0; byte < taken; byte++)
        spin(WAIT_US_A_BYTE);
#endif
    return taken;
}

static inline void begin(void)
{
#ifdef OVER_UART
    firmprof_set_writer(write_to_uart, NULL);
#endif
    if (firmprof_start(RATE) != FIRMPROF_OK || firmprof_start(RATE) != FIRMPROF_ERROR_RUNNING)
        exit(2);
}

/* The tick must outlive the run; and the reference logs a sample when its task goes on. */
static inline _Noreturn void finish(void)
{
    if (firmprof_stop() != FIRMPROF_OK || firmprof_stop() != FIRMPROF_ERROR_NOT_RUNNING)
        exit(3);
    vTaskDelay(20);
    exit(0);
}
