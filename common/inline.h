#ifndef FIRMPROF_COMMON_INLINE_H
#define FIRMPROF_COMMON_INLINE_H

/* Code that the sampler runs is always inlined, so it lands in its caller's section, and is never
 * instrumented, so it cannot recurse into the call counter. */
#define FIRMPROF_INLINE static inline __attribute__((always_inline, no_instrument_function, unused))

/* Rarely run, so compiled for size. */
#define FIRMPROF_COLD __attribute__((cold))

/* Makes the compiler forget what it knows of a variable. In a hot loop, that stops it from trading
 * a moving pointer for an index and several bases, or working ahead for a branch not taken. */
#define FIRMPROF_OPAQUE(variable) __asm__ volatile("" : "+r"(variable))

/* Thumb-1 reaches only 124 bytes past a pointer, so there a member gets a pointer of its own. */
#if defined(__thumb__) && !defined(__thumb2__)
#define FIRMPROF_THUMB1 1
#define FIRMPROF_NEAR(pointer) FIRMPROF_OPAQUE(pointer)
#else
#define FIRMPROF_THUMB1 0
#define FIRMPROF_NEAR(pointer) ((void)0)
#endif

#define FIRMPROF_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define FIRMPROF_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
