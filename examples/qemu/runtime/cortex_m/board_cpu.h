/* The inline part of board.h on Cortex-M. SysTick and the other exceptions are the program's:
 * define their handlers under the CMSIS names. */

static inline uint32_t board_mask(void)
{
    uint32_t state;
    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(state)::"memory");
    return state;
}

static inline void board_unmask(uint32_t state)
{
    __asm__ volatile("msr primask, %0\n\tisb" ::"r"(state) : "memory");
}

static inline void board_sleep(void)
{
    __asm__ volatile("wfi" ::: "memory");
}
