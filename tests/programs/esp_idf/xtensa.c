/* The Xtensa board has no scheduler, so main's stack poses as a task's. */
#include <sdk.h>

extern char __heap_end[], __StackTop[];

static StaticTask_t block = {
    .uxDummy5 = 1, .pxDummy6 = __heap_end, .ucDummy7 = "main", .pxDummy8 = __StackTop};
TaskHandle_t pxCurrentTCBs[1] = {&block};
char port_IntStack[configISR_STACK_SIZE];

int esp_clk_cpu_freq(void)
{
    return BOARD_HZ;
}
