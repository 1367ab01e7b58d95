/* Runs a source into a profile, and into a file if asked, until a limit, its end or Ctrl-C. */
#pragma once

#include "input/source.h"
#include "profile/fprof.h"

typedef struct {
    Settings *settings;
    char **modules; /* as --elf gives them; may be NULL */
    char *output;   /* a .fprof file, or NULL */
    gboolean append;
    double duration; /* seconds, or 0 */
    gint64 samples;  /* or 0 */
} RecordingPlan;

typedef void (*MomentWatcher)(void *data, const Moment *moment);

typedef struct {
    Capture capture;
    uint64_t earlier_samples, earlier_lost; /* of the file that is appended to */
    int64_t began;                          /* on the monotonic clock */

    /* Private. */
    const RecordingPlan *plan;
    const Source *source;
    void *state;
    FprofWriter *writer;
    GError *failure;
    MomentWatcher watcher;
    void *watcher_data;
} Recording;

/* From here on SIGINT, SIGTERM and SIGHUP end the recording instead of the program. The plan must
 * outlive it. The caller may then set capture.show_log. */
Recording *recording_open(const RecordingPlan *plan, GError **error);

/* Shows `watcher` each moment that a step adds. */
void recording_watch(Recording *recording, MomentWatcher watcher, void *data);

/* Takes about SOURCE_STEP_MS at most. Returns false once the recording is over. */
bool recording_step(Recording *recording);

/* Completes the file, even if it then reports a failure of the source. */
bool recording_finish(Recording *recording, GError **error);

void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

/* Whether one of those signals has come. */
bool recording_interrupted(void);
