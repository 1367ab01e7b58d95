/* Compile with `-include firmprof_instrument.h` beside GCC's -finstrument-functions, and the calls
 * to the exit hook, which has nothing to do, are left out. Clang keeps them. */
#ifndef FIRMPROF_INSTRUMENT_H
#define FIRMPROF_INSTRUMENT_H
#ifndef __ASSEMBLER__

#ifdef __cplusplus
extern "C" {
#endif

extern __inline__ __attribute__((gnu_inline, always_inline, no_instrument_function)) void
__cyg_profile_func_exit(void *callee, void *site)
{
    (void)callee;
    (void)site;
    __asm__ volatile(""); /* a tail call would hide its caller */
}

#ifdef __cplusplus
}
#endif

#endif
#endif
