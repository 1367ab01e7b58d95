/* The interrupt controller, GICv1 or GICv2, for timers. The sampler neither acknowledges nor ends
 * its interrupt there: the line is level-sensitive, and falls when the timer is armed again. */
#ifndef FIRMPROF_ARCH_ARMV7A_GIC_H
#define FIRMPROF_ARCH_ARMV7A_GIC_H

#include "../assembly.h"

#if !defined(FIRMPROF_GIC_DISTRIBUTOR) || !defined(FIRMPROF_GIC_CPU)
#error                                                                                             \
    "define FIRMPROF_GIC_DISTRIBUTOR and FIRMPROF_GIC_CPU as the addresses of the GIC's two parts"
#endif

/* 1: the timer raises an FIQ, which sees through IRQ handlers and masks. Every other interrupt must
 * be in group 1. */
#ifndef FIRMPROF_TIMER_FIQ
#define FIRMPROF_TIMER_FIQ 0
#endif

enum {
    FIRMPROF_GICD_GROUP = 0x080,
    FIRMPROF_GICD_ENABLE = 0x100,
    FIRMPROF_GICD_DISABLE = 0x180,
    FIRMPROF_GICD_PRIORITY = 0x400,
    FIRMPROF_GICC_FIQ_ENABLE = 1 << 3
};

#define FIRMPROF_GICD_BITS(bank, irq)                                                              \
    FIRMPROF_REGISTER((FIRMPROF_GIC_DISTRIBUTOR) + (bank) + (irq) / 32 * 4)

FIRMPROF_INLINE void firmprof_gic_enable(uint32_t irq)
{
    *(volatile uint8_t *)(uintptr_t)((FIRMPROF_GIC_DISTRIBUTOR) + FIRMPROF_GICD_PRIORITY + irq) = 0;
    if (FIRMPROF_TIMER_FIQ) {
        FIRMPROF_GICD_BITS(FIRMPROF_GICD_GROUP, irq) &= ~(1u << irq % 32);
        FIRMPROF_REGISTER(FIRMPROF_GIC_CPU) |= FIRMPROF_GICC_FIQ_ENABLE;
    }
    FIRMPROF_GICD_BITS(FIRMPROF_GICD_ENABLE, irq) = 1u << irq % 32;
}

FIRMPROF_INLINE void firmprof_gic_disable(uint32_t irq)
{
    FIRMPROF_GICD_BITS(FIRMPROF_GICD_DISABLE, irq) = 1u << irq % 32;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
}

/* The application's IRQ vector. With it, firmprof_irq_vector takes its place in the vector table,
 * and passes on every other interrupt with all registers as they were. */
#ifdef FIRMPROF_IRQ_HANDLER
__attribute__((used)) const uint32_t firmprof_gic_filter[2] = {
    (FIRMPROF_GIC_CPU) + 0x18, /* the highest pending interrupt */
    FIRMPROF_TIMER_IRQ,
};

FIRMPROF_IN_SAMPLER FIRMPROF_ARM_ASSEMBLY void firmprof_irq_vector(void)
{
    /* clang-format off */
    __asm__ volatile(
        "push  {r0, r1}\n"
        "ldr   r0, =firmprof_gic_filter\n"
        "ldm   r0, {r0, r1}\n"
        "ldr   r0, [r0]\n"
        "cmp   r0, r1\n"
        "pop   {r0, r1}\n"
        "beq   firmprof_timer_interrupt\n"
        "ldr   pc, =" FIRMPROF_ASM(FIRMPROF_IRQ_HANDLER) "\n"
        ".ltorg\n");
    /* clang-format on */
}
#endif

#endif
