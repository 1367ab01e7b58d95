/* gprof's interface, as NuttX and the BSDs have it. docs/from-gprof.md is the guide. */
#ifndef FIRMPROF_COMPAT_SYS_GMON_H
#define FIRMPROF_COMPAT_SYS_GMON_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts profiling. The range is not needed: every address is covered. */
void monstartup(unsigned long lowpc, unsigned long highpc);

/* Stops with 0, and otherwise starts, or goes on from where it stopped. */
void moncontrol(int mode);

/* Stops, writes the file that $GMON_OUT_PREFIX names or else gmon.out, and forgets the profile. */
void _mcleanup(void);

/* Counts one call. */
void mcount_internal(uintptr_t frompc, uintptr_t selfpc);

/* Clears `buffer`, then counts each sample in its bin ((pc - offset) / 2 * scale) / 65536. A null
 * buffer or a scale of 0 stops. Returns 0, or -1 with errno set to EINVAL or EBUSY. */
int profil(unsigned short *buffer, size_t bytes, size_t offset, unsigned int scale);

/* The command `gprof start|stop|dump [file]`, for a shell to register. Returns its exit status. */
int firmprof_gprof(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
