#include <stdint.h>

extern uint32_t _sidata[], _sdata[], _edata[], _ebss[], _estack[];
int main(void);

static void Default_Handler(void)
{
    *(volatile uint32_t *)0xE000ED0C = 0x05FA0004; /* a reset, which ends the emulation */
}

void TIMER1_IRQHandler(void) __attribute__((weak, alias("Default_Handler")));

_Noreturn void Reset_Handler(void)
{
    for (volatile uint32_t *word = _sdata; word != _ebss; word++)
        *word = word < _edata ? _sidata[word - _sdata] : 0;
    main();
    for (;;)
        Default_Handler();
}

__attribute__((used, section(".isr_vector"))) static void (*const vectors[])(void) = {
    (void (*)(void))(uintptr_t)_estack, Reset_Handler, Default_Handler, Default_Handler,
    [16 + 9] = TIMER1_IRQHandler};
