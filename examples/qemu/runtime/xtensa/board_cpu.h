/* The inline part of board.h on Xtensa. */

static inline uint32_t board_mask(void)
{
    uint32_t state;
    __asm__ volatile("rsil %0, 15" : "=r"(state)::"memory");
    return state;
}

static inline void board_unmask(uint32_t state)
{
    __asm__ volatile("wsr %0, ps\n\trsync" ::"r"(state) : "memory");
}

/* Xtensa has no masked sleep: the interrupt is served before the mask comes back. */
static inline void board_sleep(void)
{
    uint32_t state;
    __asm__ volatile("rsr %0, ps\n\twaiti 0\n\twsr %0, ps\n\trsync" : "=r"(state)::"memory");
}
