/* A Cortex-M core: vectors, reset and faults. */
#include "board.h"
#include "cortex_m.h"
#include "runtime.h"
#include "semihosting.h"

extern char __StackTop[];

__attribute__((weak, used)) uint32_t SystemCoreClock = BOARD_HZ;

__attribute__((noinline)) intptr_t board_semihost(uintptr_t operation, uintptr_t *arguments)
{
    register uintptr_t r0 __asm__("r0") = operation;
    register uintptr_t *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
    return (intptr_t)r0;
}

_Noreturn void board_power_off(void)
{
    REGISTER(0xE000ED0C) = 0x05FA0004; /* a reset, which ends QEMU under -no-reboot */
    for (;;)
        board_sleep();
}

/* With no semihosting, the board's own calls are stepped over. Any other fault ends the run. */
__attribute__((used)) void board_fault(uint32_t *frame)
{
    const uint16_t *pc = (const uint16_t *)frame[6];
    if ((uintptr_t)pc - ((uintptr_t)board_semihost & ~1u) < 32 && *pc == 0xBEAB) {
        frame[0] = UINT32_MAX;
        frame[6] += 2;
        return;
    }
    board_crash();
}

__attribute__((naked, used)) void board_unexpected(void)
{
    __asm__ volatile(".syntax unified\n"
                     "mrs  r0, msp\n"
                     "mov  r1, lr\n"
                     "lsls r1, r1, #29\n"
                     "bpl  1f\n"
                     "mrs  r0, psp\n"
                     "1: ldr r1, =board_fault\n"
                     "bx   r1\n"
                     ".ltorg\n");
}

void board_enable_irq(uint32_t irq, uint32_t priority)
{
    volatile uint32_t *priorities = &REGISTER(0xE000E400 + irq / 4 * 4);
    *priorities = (*priorities & ~(0xFFu << irq % 4 * 8)) | priority << irq % 4 * 8;
    REGISTER(0xE000E100 + irq / 32 * 4) = 1u << irq % 32;
}

void board_enable_fpu(void)
{
#ifdef __ARM_FP
    REGISTER(0xE000ED88) |= 0xFu << 20;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
#endif
}

void board_init(void)
{
    /* Every handler starts at the sampler's priority, where it could not see them. The chip's get
     * the next one, which keeps them above any that the program sets. */
    REGISTER(0xE000E400) = 0xFE;
    uint32_t levels = REGISTER(0xE000E400) & 0xFE;
    for (uint32_t irq = 0; irq < 32; irq += 4)
        REGISTER(0xE000E400 + irq) = (levels & -levels) * 0x01010101u;
    REGISTER(0xE000ED1C) = 0x40000000;
    REGISTER(0xE000ED20) = 0xC0C00000;
    board_chip_init();
}

__attribute__((used)) _Noreturn void Reset_Handler(void)
{
    board_enable_fpu();
    board_run();
}

#define DEFAULT __attribute__((weak, alias("board_unexpected")))
DEFAULT void NMI_Handler(void);
DEFAULT void HardFault_Handler(void);
DEFAULT void MemManage_Handler(void);
DEFAULT void BusFault_Handler(void);
DEFAULT void UsageFault_Handler(void);
DEFAULT void SecureFault_Handler(void);
DEFAULT void SVC_Handler(void);
DEFAULT void DebugMon_Handler(void);
DEFAULT void PendSV_Handler(void);
DEFAULT void SysTick_Handler(void);

__attribute__((used, section(".vectors"))) void (*const board_vectors[16])(void) = {
    (void (*)(void))(uintptr_t)__StackTop,
    Reset_Handler,
    NMI_Handler,
    HardFault_Handler,
    MemManage_Handler,
    BusFault_Handler,
    UsageFault_Handler,
    SecureFault_Handler,
    [11] = SVC_Handler,
    DebugMon_Handler,
    [14] = PendSV_Handler,
    SysTick_Handler,
};
