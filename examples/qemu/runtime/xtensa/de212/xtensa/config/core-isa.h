/* What firmprof needs to know of the de212 core, under the names that every Xtensa SDK uses. */
#define XCHAL_NUM_AREGS 32
#define XCHAL_HAVE_LOOPS 1
#define XCHAL_HAVE_MAC16 1
#define XCHAL_NUM_TIMERS 3
#define XCHAL_TIMER1_INTERRUPT 10
#define XCHAL_INT10_LEVEL 3
#define XCHAL_TIMER2_INTERRUPT 13
#define XCHAL_INT13_LEVEL 5
#define XCHAL_DEBUGLEVEL 6
#define XCHAL_HAVE_DEBUG_ERI 1
