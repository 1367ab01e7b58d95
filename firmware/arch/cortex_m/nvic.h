/* The interrupt controller, for timers. Word accesses only, as Armv6-M demands. */
#ifndef FIRMPROF_ARCH_CORTEX_M_NVIC_H
#define FIRMPROF_ARCH_CORTEX_M_NVIC_H

#include "../../contract/base.h"

enum {
    FIRMPROF_NVIC_ENABLE = 0x000,
    FIRMPROF_NVIC_DISABLE = 0x080,
    FIRMPROF_NVIC_PEND = 0x100,
    FIRMPROF_NVIC_UNPEND = 0x180,
    FIRMPROF_NVIC_PRIORITY = 0x300
};

#define FIRMPROF_NVIC(offset) FIRMPROF_REGISTER(0xE000E100u + (offset))

FIRMPROF_INLINE void firmprof_nvic_set(uint32_t bank, uint32_t irq)
{
    FIRMPROF_NVIC(bank + irq / 32 * 4) = 1u << irq % 32;
}

/* Priority 0 is above every BASEPRI, so an RTOS's critical sections are seen through. */
FIRMPROF_INLINE void firmprof_nvic_enable(uint32_t irq)
{
    FIRMPROF_NVIC(FIRMPROF_NVIC_PRIORITY + irq / 4 * 4) &= ~(0xFFu << irq % 4 * 8);
    firmprof_nvic_set(FIRMPROF_NVIC_UNPEND, irq);
    firmprof_nvic_set(FIRMPROF_NVIC_ENABLE, irq);
}

FIRMPROF_INLINE void firmprof_nvic_disable(uint32_t irq)
{
    firmprof_nvic_set(FIRMPROF_NVIC_DISABLE, irq);
    __asm__ volatile("dsb\n\tisb" ::: "memory");
}

#endif
