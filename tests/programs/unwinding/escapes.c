/* Code that leaves its frame by no ordinary way. */
#include <setjmp.h>
#include <stdint.h>

#include "common.h"

static jmp_buf place;
static volatile int sink;

NOINLINE static void work(void)
{
    sink = sink + 1;
}

NOINLINE static void descend(int depth)
{
    if (depth == 0)
        longjmp(place, 1);
    if (depth > 0)
        descend(depth - 1);
    work();
}

/* Neither has CFI. Each calls `function`, which is also given a frame's worth of stale words. */
void with_pushes(void (*function)(void));
void on_stack(void (*function)(void), void *top);

#define FUNCTION(name, code)                                                                       \
    __asm__(".pushsection .text." #name ", \"ax\"\n.balign 4\n.global " #name "\n.type " #name     \
            ", %function\n" #name ":\n" code "\n.size " #name ", . - " #name "\n.popsection")
#if defined __arm__
FUNCTION(with_pushes, "push {r4, lr}; mov r4, lr; push {r3, r4}; blx r0; add sp, #8; pop {r4, pc}");
FUNCTION(on_stack, "push {r4, lr}; mov r4, sp; mov sp, r1; blx r0; mov sp, r4; pop {r4, pc}");
#elif defined __riscv
FUNCTION(with_pushes, "addi sp, sp, -32; sw ra, 4(sp); sw a0, 28(sp); jalr a0; lw ra, 4(sp);"
                      "addi sp, sp, 32; ret");
FUNCTION(on_stack, "addi sp, sp, -16; sw ra, 12(sp); sw s1, 8(sp); mv s1, sp; mv sp, a1; jalr a0;"
                   "mv sp, s1; lw ra, 12(sp); lw s1, 8(sp); addi sp, sp, 16; ret");
#elif defined __XTENSA__
FUNCTION(with_pushes, "addi sp, sp, -32; s32i a0, sp, 4; s32i a2, sp, 28; callx0 a2;"
                      "l32i a0, sp, 4; addi sp, sp, 32; ret");
FUNCTION(on_stack,
         "addi sp, sp, -16; s32i a0, sp, 12; s32i a12, sp, 8; mov a12, sp; mov sp, a3;"
         "callx0 a2; mov sp, a12; l32i a0, sp, 12; l32i a12, sp, 8; addi sp, sp, 16; ret");
#endif

NOINLINE static void on_other_stack(void)
{
    work();
    sink = 0;
}

int main(void)
{
    _Alignas(16) uint8_t other_stack[256];
    link_library();
    if (!setjmp(place))
        descend(opaque(3));
    with_pushes(work);
    on_stack(on_other_stack, other_stack + sizeof other_stack);
    return sink;
}
