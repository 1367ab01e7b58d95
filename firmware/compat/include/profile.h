/* Rockbox's profiler interface. docs/from-rockbox.md is the guide. */
#ifndef FIRMPROF_COMPAT_PROFILE_H
#define FIRMPROF_COMPAT_PROFILE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Starts profiling the calling thread, and no other. */
void profile_thread(void);

/* The same, given the calling thread's number. */
void profstart(int current_thread);

void profstop(void);

/* The scheduler calls these around each switch. */
void profile_thread_stopped(int current_thread);
void profile_thread_started(int current_thread);

#ifdef __cplusplus
}
#endif

#endif
