/* What firmprof needs to know of the lx106 core, under the names that every Xtensa SDK uses. */
#define XCHAL_NUM_AREGS 16
#define XCHAL_HAVE_LOOPS 0
#define XCHAL_HAVE_MAC16 0
#define XCHAL_NUM_TIMERS 1
#define XCHAL_TIMER0_INTERRUPT 6
#define XCHAL_INT6_LEVEL 1
#define XCHAL_DEBUGLEVEL 2
