/* What the compiler calls: the hooks of -finstrument-functions, and this CPU's mcount for -pg. */

#include "calls.h"

#define FIRMPROF_IN_MCOUNT FIRMPROF_IN_PART("mcount") __attribute__((used))
#define FIRMPROF_IN_INSTRUMENT FIRMPROF_IN_PART("instrument") __attribute__((used))

/* Has the linker print `text` if an object refers to `symbol`. */
#define FIRMPROF_LINK_HINT(symbol, text)                                                           \
    __asm__(".pushsection .gnu.warning." symbol "\n.asciz \"firmprof: " text "\"\n.popsection")

FIRMPROF_IN_BSS("places") static uint32_t firmprof_places[FIRMPROF_CORES][FIRMPROF_CALL_SLOTS];

void __cyg_profile_func_enter(void *callee, void *site);
void __cyg_profile_func_exit(void *callee, void *site);

#ifdef FIRMPROF_ARCH_MCOUNT
#include FIRMPROF_ARCH_MCOUNT
#else
#define firmprof_arch_was_preemptible(mask) ((void)(mask), true)
#endif

#ifdef FIRMPROF_ARCH_ENTERS
FIRMPROF_IN_INSTRUMENT void firmprof_count_entry(uint32_t key, uint32_t site, uint32_t place)
{
    firmprof_count(key, site, place, firmprof_places);
}
#else
FIRMPROF_IN_INSTRUMENT void __cyg_profile_func_enter(void *callee, void *site)
{
    uint32_t from = (uint32_t)(uintptr_t)site;
    uint32_t place = (uint32_t)(uintptr_t)__builtin_return_address(0);
    firmprof_count(firmprof_arc_key(from, (uint32_t)(uintptr_t)callee, place), from, place,
                   firmprof_places);
}
#endif

/* Time comes from the sampler, so an exit needs no work, and longjmp upsets nothing. */
FIRMPROF_IN_INSTRUMENT void __cyg_profile_func_exit(void *callee, void *site)
{
    (void)callee;
    (void)site;
}
