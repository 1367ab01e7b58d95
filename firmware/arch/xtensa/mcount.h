/* -pg on Xtensa. After its prologue a function copies a0 to a10 and calls _mcount. */
#ifndef FIRMPROF_ARCH_XTENSA_MCOUNT_H
#define FIRMPROF_ARCH_XTENSA_MCOUNT_H

FIRMPROF_INLINE bool firmprof_arch_was_preemptible(uint32_t mask)
{
    return !(mask & 15); /* PS.INTLEVEL */
}

#ifdef __XTENSA_CALL0_ABI__

/* The arguments are still in a2 to a7, and a nested function's static chain in a8. */
/* clang-format off */
__asm__(
    ".pushsection " FIRMPROF_SAMPLER_SECTION ".mcount, \"ax\"\n"
    ".balign 4\n"
    ".global _mcount\n"
    ".type _mcount, @function\n"
    "_mcount:\n"
    "addi  a1, a1, -32\n"
    "s32i  a0, a1, 28\n"
    ".irp  n, 2, 3, 4, 5, 6, 7, 8\n"
    "s32i  a\\n, a1, 4 * (\\n - 2)\n"
    ".endr\n"
    "mov   a2, a10\n"
    "mov   a3, a0\n"
    "call0 firmprof_count_call\n"
    ".irp  n, 2, 3, 4, 5, 6, 7, 8\n"
    "l32i  a\\n, a1, 4 * (\\n - 2)\n"
    ".endr\n"
    "l32i  a0, a1, 28\n"
    "addi  a1, a1, 32\n"
    "ret\n"
    ".size _mcount, . - _mcount\n"
    ".popsection");
/* clang-format on */

#else

/* The window keeps the arguments. A return address has the window's size in its top two bits. */
FIRMPROF_IN_MCOUNT void _mcount(uintptr_t site)
{
    uintptr_t callee = (uintptr_t)__builtin_return_address(0);
    firmprof_count_call(site << 2 >> 2 | callee >> 30 << 30, callee);
}

#endif
#endif
