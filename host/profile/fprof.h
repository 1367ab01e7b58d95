/* The .fprof file, which docs/fprof-format.md specifies. */
#pragma once

#include "base/error.h"
#include "profile/profile.h"

bool fprof_recognise(const uint8_t *bytes, size_t size);

/* Told how many bytes have been read so far. */
typedef void (*FprofProgress)(void *data, size_t offset);

/* Fills an empty profile. A file cut short gives what came before the cut and sets
 * facts.truncated. Returns the size of the sound part, or 0 on failure. `progress` may be NULL. */
size_t fprof_read(Profile *profile, const uint8_t *bytes, size_t size, FprofProgress progress,
                  void *data, GError **error);

typedef struct FprofWriter FprofWriter;

/* Follows an empty profile as it is filled, and drains its timeline into `path`.
 *
 * A file already there stays until a flush has data to put in its place, and is then kept as
 * PATH.old until this recording has finished.
 *
 * With `append` it is read into the profile and continued instead: the caller then offsets its
 * times by facts.duration, adds to the facts' counts, and checks facts.identity. */
FprofWriter *fprof_writer_open(Profile *profile, const char *path, bool append, GError **error);

/* Writes whatever is new. */
bool fprof_writer_flush(FprofWriter *writer, GError **error);

/* Flushes if a second has passed or much is waiting; cheap enough to call after every read. */
bool fprof_writer_poll(FprofWriter *writer, GError **error);

/* Flushes and marks the file as ended. Fails, leaving `path` as it was, if nothing was recorded. */
bool fprof_writer_finish(FprofWriter *writer, GError **error);

void fprof_writer_free(FprofWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FprofWriter, fprof_writer_free)
