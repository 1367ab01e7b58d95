/* The timer's handler. The vector of FIRMPROF_TIMER_LEVEL puts a0 in that level's EXCSAVE and jumps
 * here.
 *
 * With windows it may have interrupted a window handler, where no spill is safe and a1 is no stack
 * pointer. So it copies every physical register, runs on a stack of its own with no other window
 * live, and copies them back. */
#ifndef FIRMPROF_ARCH_XTENSA_ENTRY_H
#define FIRMPROF_ARCH_XTENSA_ENTRY_H

#include "../assembly.h"

#define FIRMPROF_LEVEL FIRMPROF_ASM(FIRMPROF_TIMER_LEVEL)

/* clang-format off */
__asm__(
    /* The frame: a struct firmprof_registers, special registers, then the general ones. */
    ".set .Lps, 16\n"
    ".set .Lepc1, 20\n"
    ".set .Lsar, 24\n"
    ".set .Lwindowstart, 28\n"
    ".set .Llbeg, 32\n"
    ".set .Llend, 36\n"
    ".set .Llcount, 40\n"
    ".set .Lacclo, 44\n"
    ".set .Lacchi, 48\n"
    ".set .La, 64\n"

    ".macro firmprof_specials operation\n"
    "\\operation sar\n"
    "\\operation epc1\n"
#if XCHAL_HAVE_LOOPS
    "\\operation lbeg\n"
    "\\operation lend\n"
    "\\operation lcount\n"
#endif
#if XCHAL_HAVE_MAC16
    "\\operation acclo\n"
    "\\operation acchi\n"
#endif
    ".endm\n"
    ".macro firmprof_save name\n"
    "rsr   a2, \\name\n"
    "s32i  a2, a0, .L\\name\n"
    ".endm\n"
    ".macro firmprof_restore name\n"
    "l32i  a2, a0, .L\\name\n"
    "wsr   a2, \\name\n"
    ".endm\n"

#ifdef __XTENSA_WINDOWED_ABI__
    ".set .Lregisters, " FIRMPROF_ASM(XCHAL_NUM_AREGS) "\n"
    FIRMPROF_ASM_STACKS(".La + 4 * .Lregisters")

    /* Moves a4 to a15 of the window that starts .Lbase registers on, as far as there are any. */
    ".macro firmprof_hidden operation\n"
    ".irp n, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
    ".if .Lbase + \\n < .Lregisters\n"
    "\\operation a\\n, a0, .La + 4 * (.Lbase + \\n)\n"
    ".endif\n"
    ".endr\n"
    ".endm\n"
    ".set .Lturns, (.Lregisters - 5) / 12\n"
    ".set .Llast_turn, .Lregisters / 4 - 3 * .Lturns\n"
#else
    ".set .Lblock, .La + 64\n"
#endif

    ".pushsection " FIRMPROF_SAMPLER_SECTION ".entry, \"ax\", @progbits\n"
    ".literal_position\n"
    ".balign 4\n"
    ".global firmprof_timer_interrupt\n"
    ".type firmprof_timer_interrupt, @function\n"
    "firmprof_timer_interrupt:\n"
#ifdef __XTENSA_WINDOWED_ABI__
#if FIRMPROF_CORES > 1
    "rsr   a0, prid\n"
    "bbci  a0, " FIRMPROF_ASM(FIRMPROF_XTENSA_CORE_BIT) ", 1f\n"
    "movi  a0, firmprof_sampler_stacks + .Lblock + .Lstack\n"
    "j     2f\n"
#endif
    "1: movi a0, firmprof_sampler_stacks + .Lstack\n"
    "2:\n"
#else
    "addi  a0, a1, -.Lblock\n"
#endif
    ".irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
    "s32i  a\\n, a0, .La + 4 * \\n\n"
    ".endr\n"
    "rsr   a2, excsave" FIRMPROF_LEVEL "\n"
    "s32i  a2, a0, .La\n"
    "firmprof_specials firmprof_save\n"
#if XCHAL_HAVE_LOOPS
    "movi  a2, 0\n"
    "wsr   a2, lcount\n"
#endif
    "firmprof_save ps\n"
#if FIRMPROF_TIMER_LEVEL == 1
    "addi  a2, a2, -0x10\n" /* the trap set EXCM */
#else
    "rsr   a2, eps" FIRMPROF_LEVEL "\n"
#endif
    "s32i  a2, a0, 4\n"
    "rsr   a2, epc" FIRMPROF_LEVEL "\n"
    "s32i  a2, a0, 0\n"
    "addi  a2, a0, .La\n"
    "s32i  a2, a0, 12\n"
    "mov   a1, a0\n"

#ifdef __XTENSA_WINDOWED_ABI__
    ".set .Lbase, 0\n"
    ".rept .Lturns\n"
    "mov   a12, a0\n"
    "rotw  3\n"
    ".set .Lbase, .Lbase + 12\n"
    "firmprof_hidden s32i\n"
    ".endr\n"
    "rotw  .Llast_turn\n"
    "firmprof_save windowstart\n"
    "rsr   a3, windowbase\n"
    "slli  a4, a2, .Lregisters / 4\n"
    "or    a2, a2, a4\n"
    "ssr   a3\n"
    "srl   a2, a2\n"
    "s32i  a2, a0, 8\n"
    "movi  a2, 1\n"
    "ssl   a3\n"
    "sll   a2, a2\n"
    "wsr   a2, windowstart\n"
    "movi  a0, 1\n"
    "movi  a2, 0x4002F\n" /* windows on, user vector, every level masked */
    "wsr   a2, ps\n"
    "rsync\n"
    "mov   a6, a1\n"
    "movi  a4, firmprof_sample\n"
    "callx4 a4\n"
#else
    "movi  a2, 0x2F\n" /* user vector, every level masked */
    "wsr   a2, ps\n"
    "rsync\n"
    "mov   a2, a1\n"
    "movi  a0, firmprof_sample\n"
    "callx0 a0\n"
#endif

    "mov   a0, a1\n"
    "firmprof_restore ps\n"
    "rsync\n"
    "firmprof_specials firmprof_restore\n"
#ifdef __XTENSA_WINDOWED_ABI__
    "firmprof_restore windowstart\n"
    "rsync\n"
    /* Hands the frame's address on to each window, then loads them on the way back. */
    ".rept .Lturns\n"
    "mov   a12, a0\n"
    "rotw  3\n"
    ".endr\n"
    ".rept .Lturns\n"
    "firmprof_hidden l32i\n"
    "rotw  -3\n"
    ".set .Lbase, .Lbase - 12\n"
    ".endr\n"
    ".irp n, 12, 13, 14, 15\n"
    "l32i  a\\n, a0, .La + 4 * \\n\n"
    ".endr\n"
#endif
    ".irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0\n"
    "l32i  a\\n, a0, .La + 4 * \\n\n"
    ".endr\n"
#if FIRMPROF_TIMER_LEVEL == 1
    "rfe\n"
#else
    "rfi   " FIRMPROF_LEVEL "\n"
#endif
    ".size firmprof_timer_interrupt, . - firmprof_timer_interrupt\n"
#ifdef FIRMPROF_TIMER_HANDLER /* such as xt_highint5 */
    ".global " FIRMPROF_ASM(FIRMPROF_TIMER_HANDLER) "\n"
    ".set " FIRMPROF_ASM(FIRMPROF_TIMER_HANDLER) ", firmprof_timer_interrupt\n"
#endif
    ".popsection\n");
/* clang-format on */

#endif
