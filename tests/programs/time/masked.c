/* A quarter of the time passes in critical sections: 15% in spans of several sampling periods and
 * 10% in short ones. With BASEPRI, they mask the application's interrupts only; with
 * INTENABLE, Xtensa's one by one. */
#include "../spin.h"

#ifdef BASEPRI
#define board_mask() set_basepri(0x20)
#define board_unmask(state) set_basepri(state)

static inline uint32_t set_basepri(uint32_t level)
{
    __asm__ volatile("msr basepri, %0\n\tisb" ::"r"(level) : "memory");
    return 0;
}
#elif defined(INTENABLE)
#define board_mask() swap_enabled(0)
#define board_unmask(state) swap_enabled(state)

static inline uint32_t swap_enabled(uint32_t enabled)
{
    __asm__ volatile("xsr %0, intenable\n\trsync" : "+r"(enabled) : : "memory");
    return enabled;
}
#endif

FRAME static void guarded_work(uint32_t microseconds)
{
    work(microseconds);
}

#define SECTION(name, microseconds)                                                                \
    FRAME static void name(void)                                                                   \
    {                                                                                              \
        uint32_t state = board_mask();                                                             \
        guarded_work(microseconds);                                                                \
        board_unmask(state);                                                                       \
        NO_TAIL_CALL();                                                                            \
    }

SECTION(long_section, 4500)
SECTION(short_section, 300)

FRAME static void open_work(void)
{
    work(2250);
}

int main(void)
{
    calibrate();
    start_sampling(1000);
    for (int round = 0; round < 100; round++) {
        long_section();
        for (int i = 0; i < 10; i++) {
            open_work();
            short_section();
        }
    }
    return firmprof_stop();
}
