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

#define FIRMPROF_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define FIRMPROF_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
