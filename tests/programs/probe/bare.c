/* A whole Cortex-M firmware with no library. With HANDLER, SysTick takes a fifth of the time; with
 * PROCESS_STACK, main runs on that stack, which the handler leaves where a server can see it. */
#include "load.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

static uint64_t main_stack[256], process_stack[128];
volatile uint32_t process_stack_pointer;

CALLER(service, spin(969))

FRAME static void tick_handler(void)
{
    uint32_t psp;
    __asm__ volatile("mrs %0, psp" : "=r"(psp));
    process_stack_pointer = psp;
    service();
    NO_TAIL_CALL();
}

FRAME int main(void)
{
#ifdef HANDLER
    REGISTER(0xE000E014) = 23324; /* 29,155 instructions, and the handler takes 5,831 */
    REGISTER(0xE000E010) = 7;
    /* QEMU tends to halt where a timer expires. A fast one spreads those places evenly. */
    REGISTER(0x40000008) = 498;
    REGISTER(0x40000000) = 1;
#endif
    for (;;) {
        level1();
#ifdef EXTRA
        EXTRA;
#endif
    }
}

FRAME void start(void)
{
#ifdef PROCESS_STACK
    __asm__ volatile("msr psp, %0\n\tmsr control, %1\n\tisb" ::"r"(process_stack + 120), "r"(2));
#endif
    (void)process_stack;
    main();
    NO_TAIL_CALL();
}

__attribute__((section(".vectors"), used)) static void *const vectors[16] = {
    main_stack + 256, start, [15] = tick_handler};
