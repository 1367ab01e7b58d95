/* Between the scheduler and each CPU's part of it. */
#pragma once

#include <stdint.h>

#include "task.h"

/* Gives the stack pointer to resume, once `saved_sp` is put away. */
StackType_t *kernel_switch(StackType_t *saved_sp);
void kernel_tick(void);

/* A context that enters `entry` with the stack empty at `top`. */
StackType_t *cpu_first_context(StackType_t *top, TaskFunction_t entry, void *argument);

/* Starts the calling core's tick, and switches to its first task. */
_Noreturn void cpu_start(void);
void cpu_yield(void);

/* Holds off the kernel's interrupts; where the CPU can, not the sampler's. */
uint32_t cpu_mask(void);
void cpu_unmask(uint32_t state);
unsigned cpu_core(void);

/* Lets the emulator run another core. */
void cpu_relax(void);
