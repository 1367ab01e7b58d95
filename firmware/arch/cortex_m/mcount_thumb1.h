/* -pg on Armv6-M and Armv8-M Baseline. GCC saves r8 to r11 by way of LR before it pushes LR for
 * mcount, so that word may be one of them. The call site is then found by undoing the prologue. */
#ifndef FIRMPROF_ARCH_CORTEX_M_MCOUNT_THUMB1_H
#define FIRMPROF_ARCH_CORTEX_M_MCOUNT_THUMB1_H

struct firmprof_mcount_frame {
    uint32_t r0_to_r7[8];
    uint32_t callee, pushed;
    uint32_t stack[]; /* as the prologue left it */
};

enum {
    FIRMPROF_LONGEST_PROLOGUE = 24 /* halfwords */
};

FIRMPROF_IN_MCOUNT uint32_t firmprof_mcount_site(const struct firmprof_mcount_frame *frame)
{
    const uint16_t *code = (const uint16_t *)(frame->callee & ~1u) - 3; /* at the push of LR */
    const uint32_t *sp = frame->stack;
    bool borrowed = false;
    for (unsigned left = FIRMPROF_LONGEST_PROLOGUE; left; left--) {
        uint32_t instruction = *--code;
        if ((instruction & 0xFE00) == 0xB400) { /* push */
            for (uint32_t list = instruction & 0x1FF; list; list &= list - 1)
                sp++;
            if (instruction & 0x100 && borrowed)
                return sp[-1];
        } else if ((instruction & 0xFFE7) == 0x46C6) { /* mov lr, r8 to r11 */
            borrowed = true;
        } else if ((instruction & 0xFF80) == 0xB080) { /* sub sp, #n */
            sp += instruction & 0x7F;
        } else if ((instruction & 0xFFE7) == 0x44A5) { /* add sp, r4 to r7 */
            sp += -frame->r0_to_r7[instruction >> 3 & 7] / 4;
        } else if (instruction >= 0xB000 || (instruction & 0xFF00) == 0x4700) {
            break; /* a branch or a return: no prologue has one */
        }
    }
    return frame->pushed;
}

FIRMPROF_IN_MCOUNT __attribute__((naked)) void __gnu_mcount_nc(void)
{
    /* clang-format off */
    __asm__ volatile(
        ".syntax unified\n"
        "push  {r0-r7, lr}\n"
        "ldr   r0, [sp, #36]\n"
        "cmp   r0, r8\n"
        "beq   1f\n"
        "cmp   r0, r9\n"
        "beq   1f\n"
        "cmp   r0, r10\n"
        "beq   1f\n"
        "cmp   r0, r11\n"
        "bne   2f\n"
        "1:\n"
        "mov   r0, sp\n"
        "bl    firmprof_mcount_site\n"
        "2:\n"
        "ldr   r1, [sp, #32]\n"
        "bl    firmprof_count_call\n"
        "ldr   r0, [sp, #32]\n"
        "mov   r12, r0\n"
        "ldr   r0, [sp, #36]\n"
        "mov   lr, r0\n"
        "pop   {r0-r7}\n"
        "add   sp, #8\n"
        "bx    r12\n");
    /* clang-format on */
}

#endif
