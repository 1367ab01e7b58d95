/* The timer's vector. It fills a struct firmprof_registers: in static RAM on one core, to spare
 * the interrupt stack, and on the stack where cores would share it. */
#ifndef FIRMPROF_ARCH_CORTEX_M_ENTRY_H
#define FIRMPROF_ARCH_CORTEX_M_ENTRY_H

#if FIRMPROF_CORES == 1
__attribute__((used)) struct firmprof_registers firmprof_saved_registers;
#endif

FIRMPROF_IN_SAMPLER __attribute__((naked, used)) void firmprof_timer_interrupt(void)
{
    /* clang-format off */
    __asm__ volatile(
        ".syntax unified\n"
        "mrs   r1, msp\n"
        "mov   r3, lr\n"
        "lsls  r2, r3, #29\n" /* EXC_RETURN bit 2: the frame is on the process stack */
        "bpl   1f\n"
        "mrs   r1, psp\n"
        "1:\n"
#if FIRMPROF_CORES == 1
        "ldr   r0, =firmprof_saved_registers\n"
#else
        "sub   sp, #40\n"
        "mov   r0, sp\n"
#endif
#if __ARM_ARCH_ISA_THUMB >= 2
        "stm   r0, {r1, r4-r11, lr}\n"
#else
        "str   r3, [r0, #36]\n"
        "stm   r0!, {r1, r4-r7}\n"
        "mov   r1, r8\n"
        "mov   r2, r9\n"
        "mov   r3, r10\n"
        "stm   r0!, {r1-r3}\n"
        "mov   r1, r11\n"
        "str   r1, [r0]\n"
        "subs  r0, #32\n"
#endif
#if FIRMPROF_CORES == 1
        "ldr   r1, =firmprof_sample\n"
        "bx    r1\n"
        ".ltorg\n"
#else
        "bl    firmprof_sample\n"
        "add   sp, #36\n"
        "pop   {pc}\n"
#endif
    );
    /* clang-format on */
}

/* Your timer's vector, such as TIM7_IRQHandler, if the start-up code leaves it weak. */
#ifdef FIRMPROF_TIMER_HANDLER
void FIRMPROF_TIMER_HANDLER(void) __attribute__((alias("firmprof_timer_interrupt")));
#endif

#endif
