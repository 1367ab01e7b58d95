/* Espressif's semihosting call, made only while a debugger is attached. */
#ifndef FIRMPROF_ARCH_XTENSA_SEMIHOSTING_H
#define FIRMPROF_ARCH_XTENSA_SEMIHOSTING_H

#include "config.h"

/* 1 on a core that cannot read its debug module promises that a debugger is always there. */
#ifndef FIRMPROF_DEBUGGER_ATTACHED
#define FIRMPROF_DEBUGGER_ATTACHED 0
#endif

FIRMPROF_INLINE bool firmprof_debugger_attached(void)
{
#if !FIRMPROF_DEBUGGER_ATTACHED && defined(XCHAL_HAVE_DEBUG_ERI) && XCHAL_HAVE_DEBUG_ERI
    register uint32_t a2 __asm__("a2") = 0x10200C; /* the debug control register */
    /* rer a2, a2, which not every assembler knows */
    __asm__ volatile(".byte 0x20, 0x62, 0x40" : "+r"(a2));
    return a2 & 1;
#else
    return FIRMPROF_DEBUGGER_ATTACHED;
#endif
}

/* Returns the host's answer, or -1 if there is no host. */
FIRMPROF_INLINE int32_t firmprof_semihost(uint32_t operation, const void *arguments)
{
    if (!firmprof_debugger_attached())
        return -1;
    /* At the debug level and above, `break` does nothing. */
    uint32_t state;
    register uint32_t a2 __asm__("a2") = operation;
    register const void *a3 __asm__("a3") = arguments;
    __asm__ volatile("rsil %0, %3\n\tbreak 1, 14\n\twsr %0, ps\n\trsync"
                     : "=&r"(state), "+r"(a2), "+r"(a3)
                     : "n"(XCHAL_DEBUGLEVEL - 1)
                     : "memory");
    return (int32_t)a2;
}

#endif
