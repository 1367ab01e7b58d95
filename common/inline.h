#ifndef FIRMPROF_COMMON_INLINE_H
#define FIRMPROF_COMMON_INLINE_H

/* Code that the sampler runs is always inlined, so it lands in its caller's section, and is never
 * instrumented, so it cannot recurse into the call counter. */
#define FIRMPROF_INLINE static inline __attribute__((always_inline, no_instrument_function, unused))

#define FIRMPROF_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define FIRMPROF_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
