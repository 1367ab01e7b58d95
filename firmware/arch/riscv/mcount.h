/* -pg on RISC-V is an ordinary call, with the call site as its argument. */
#ifndef FIRMPROF_ARCH_RISCV_MCOUNT_H
#define FIRMPROF_ARCH_RISCV_MCOUNT_H

FIRMPROF_INLINE bool firmprof_arch_was_preemptible(uint32_t mask)
{
    return mask != 0; /* mstatus.MIE */
}

#if defined(__clang__) && __clang_major__ < 20
FIRMPROF_LINK_HINT("_mcount", "this Clang passes no call site: use "
                              "-finstrument-functions-after-inlining in place of -pg");
#else
FIRMPROF_IN_MCOUNT void _mcount(uintptr_t site)
{
    firmprof_count_call(site, (uintptr_t)__builtin_return_address(0));
}
#endif

#endif
