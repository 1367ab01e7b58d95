/* The inline part of board.h on Armv7-A. The program runs in System mode, and board_timer's
 * handlers in Supervisor mode. */

static inline uint32_t board_mask(void)
{
    uint32_t state;
    __asm__ volatile("mrs %0, cpsr\n\tcpsid if" : "=r"(state)::"memory");
    return state;
}

static inline void board_unmask(uint32_t state)
{
    __asm__ volatile("msr cpsr_c, %0" ::"r"(state) : "memory");
}

static inline void board_sleep(void)
{
    __asm__ volatile("wfi" ::: "memory");
}
