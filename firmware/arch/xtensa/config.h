/* What differs between Xtensa cores. It comes from the core's own header if there is one. */
#ifndef FIRMPROF_ARCH_XTENSA_CONFIG_H
#define FIRMPROF_ARCH_XTENSA_CONFIG_H

#include "../../contract/base.h"

#if __has_include(<xtensa/config/core-isa.h>)
#include <xtensa/config/core-isa.h>
#endif

#if !defined(XCHAL_NUM_AREGS) || !defined(XCHAL_HAVE_LOOPS) || !defined(XCHAL_HAVE_MAC16)
#error "put the core's xtensa/config/core-isa.h on the include path"
#endif
#ifdef __XTENSA_EB__
#error "big-endian Xtensa needs FIRMPROF_ARCH set to \"arch/other/arch.h\""
#endif

#define FIRMPROF_PASTE(left, middle, right) left##middle##right
#define FIRMPROF_JOIN(left, middle, right) FIRMPROF_PASTE(left, middle, right)

/* The CCOMPARE register to sample with. The second is usually at the highest level that waits for a
 * window handler to end, so that a spill's time goes to the instruction that caused it. */
#ifndef FIRMPROF_TIMER_NUMBER
#if XCHAL_NUM_TIMERS >= 2
#define FIRMPROF_TIMER_NUMBER 1
#else
#define FIRMPROF_TIMER_NUMBER 0
#endif
#endif

/* The sampling timer's interrupt, and the level whose vector leads to firmprof_timer_interrupt. */
#ifndef FIRMPROF_TIMER_IRQ
#define FIRMPROF_TIMER_IRQ FIRMPROF_JOIN(XCHAL_TIMER, FIRMPROF_TIMER_NUMBER, _INTERRUPT)
#endif
#ifndef FIRMPROF_TIMER_LEVEL
#define FIRMPROF_TIMER_LEVEL FIRMPROF_JOIN(XCHAL_INT, FIRMPROF_TIMER_IRQ, _LEVEL)
#endif

/* The bit of PRID that tells two cores apart. */
#ifndef FIRMPROF_XTENSA_CORE_BIT
#define FIRMPROF_XTENSA_CORE_BIT 13
#endif
#if FIRMPROF_CORES > 2
#error "FIRMPROF_CORES must be 1 or 2 on Xtensa"
#endif

#endif
