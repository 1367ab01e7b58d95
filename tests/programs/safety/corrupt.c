/* Gets sampled with garbage in its callers' frames, and then with garbage in SP, LR and the frame
 * pointers too. At the end it works normally for a while. */
#include <setjmp.h>

#include "../spin.h"

#define ROUNDS 1500
#define ARENA_WORDS 512
#define VICTIM_WORDS 96

static uint32_t state = SEED;
static uint32_t arena[ARENA_WORDS] __attribute__((aligned(16)));
static uint32_t return_addresses[3];

/* Much of it is plausible, or every walk would stop at its first step. */
static uint32_t garbage(void)
{
    static const uint32_t special[] = {0, 1, 0xFFFFFFFC, 0xFFFFFFFF, 0xFFFFFFF9, 0xFEFFFFFF};
    extern char __StackTop[];
    uint32_t random = next_random(&state), detail = random >> 8;
    switch (random % 8) {
    case 0:
        return random;
    case 1:
        return special[detail % 6];
    case 2:
        return (uintptr_t)arena + detail % sizeof arena;
    case 3:
        return (uintptr_t)__StackTop - 32 + detail % 64;
    case 4:
        return return_addresses[0] + detail % 8192;
    default:
        return return_addresses[detail % 3];
    }
}

FRAME static void note_caller(unsigned slot)
{
    return_addresses[slot] = (uintptr_t)__builtin_return_address(0);
}

FRAME static void with_frame_pointer(void)
{
    volatile char *bytes = __builtin_alloca(4 + state % 16);
    note_caller(1);
    spin(200);
    bytes[0] = 0;
}

/* Runs deep enough below `frames` that a register window never holds one of them. */
FRAME static void scramble(volatile uint32_t *frames, unsigned depth)
{
    static uint32_t saved[VICTIM_WORDS];
    note_caller(0);
    if (depth) {
        scramble(frames, depth - 1);
        NO_TAIL_CALL();
        return;
    }
    for (unsigned i = 0; i < VICTIM_WORDS; i++)
        saved[i] = frames[i];
    for (unsigned n = 1 + state % 40; n; n--)
        frames[next_random(&state) % VICTIM_WORDS] = garbage();
    with_frame_pointer();
    for (unsigned i = 0; i < VICTIM_WORDS; i++)
        frames[i] = saved[i];
}

FRAME static void build_frames(unsigned depth)
{
    uint32_t *own = __builtin_alloca(16 + state % 4);
    note_caller(2);
    if (depth)
        build_frames(depth - 1);
    else
        scramble(own, 10);
    __asm__ volatile("" ::"r"(own) : "memory");
}

/* With register windows, the CPU itself would fault on a wild stack pointer. */
#ifndef __XTENSA_WINDOWED_ABI__
static jmp_buf sane;

FRAME static void stranded(void)
{
    spin(200);
    with_frame_pointer();
    longjmp(sane, 1);
}

FRAME static void jump_with(uintptr_t sp, uint32_t link, uint32_t frame_pointer)
{
#if defined(__arm__)
#define WILD "mov sp, %0\n mov lr, %1\n mov r7, %2\n mov r11, %2\n bx %3"
#define TAKEN "r7", "lr", "r11"
#elif defined(__riscv)
#define WILD "mv sp, %0\n mv ra, %1\n mv s0, %2\n jr %3"
#define TAKEN "ra", "s0"
#else
#define WILD "mov a1, %0\n mov a0, %1\n mov a15, %2\n jx %3"
#define TAKEN "a15"
#endif
    __asm__ volatile(WILD ::"r"(sp), "r"(link), "r"(frame_pointer), "r"(stranded)
                     : TAKEN, "memory");
}

FRAME static void run_wild(void)
{
    for (unsigned n = 0; n < 32; n++)
        arena[ARENA_WORDS / 2 + next_random(&state) % (ARENA_WORDS / 2)] = garbage();
    /* An interrupt needs memory below SP, so SP is wrong but never unmapped. */
    uintptr_t sp = (uintptr_t)&arena[ARENA_WORDS / 2 + next_random(&state) % (ARENA_WORDS / 2)];
#ifdef UNKNOWN_RAM
    if (state % 4 == 0)
        sp = UNKNOWN_RAM;
#endif
    if (!setjmp(sane))
        jump_with(sp, garbage(), garbage());
}
#endif

FRAME static void recovered(void)
{
    spin(100000);
    NO_TAIL_CALL();
}

int main(void)
{
    start_sampling(8000);
    for (unsigned round = 0; round < ROUNDS; round++) {
        build_frames(16);
#ifndef __XTENSA_WINDOWED_ABI__
        run_wild();
#endif
    }
    recovered();
    return firmprof_stop();
}
