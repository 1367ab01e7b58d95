/* For a CPU that firmprof has no port for. docs/porting.md is the guide. */
#ifndef FIRMPROF_OTHER_H
#define FIRMPROF_OTHER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* You define these. They hold off the calling core's interrupts, the timer's too, and nest: unmask
 * takes what mask returned. */
uint32_t firmprof_platform_mask(void);
void firmprof_platform_unmask(uint32_t state);

/* Your timer's handler calls this with the interrupted address, whose low 32 bits are recorded. */
void firmprof_sample_pc(uintptr_t pc);

#ifdef __cplusplus
}
#endif

#endif
