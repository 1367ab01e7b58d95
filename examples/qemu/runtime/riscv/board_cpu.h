/* The inline part of board.h on RISC-V. The trap table is vectored. A program may define its
 * entries board_exception and board_software_interrupt, which are entered as the trap left them. */

static inline uint32_t board_mask(void)
{
    uint32_t state;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(state)::"memory");
    return state & 8;
}

static inline void board_unmask(uint32_t state)
{
    __asm__ volatile("csrs mstatus, %0" ::"r"(state) : "memory");
}

static inline void board_sleep(void)
{
    __asm__ volatile("wfi" ::: "memory");
}
