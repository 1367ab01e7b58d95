/* Reads any INPUT, told apart by content. */
#pragma once

#include "image/modules.h"
#include "profile/profile.h"

typedef enum {
    LOAD_TIMELINE = 1 << 0, /* keep each sample, not only their sums */
    LOAD_NAMELESS = 1 << 1, /* names do not matter, so do not warn of unresolved addresses */
} LoadFlags;

/* "-" is standard input. `modules` may be empty, and the profile does not refer to it. */
Profile *profile_load(const char *path, Modules *modules, unsigned flags, GError **error);

/* Into a profile of the caller's, which is empty, such as one that a writer follows. */
bool profile_load_into(Profile *profile, const char *path, Modules *modules, unsigned flags,
                       GError **error);

/* The same for a file already in memory, which `path` only names. */
bool profile_load_bytes(Profile *profile, const char *path, const uint8_t *bytes, size_t size,
                        Modules *modules, unsigned flags, GError **error);

/* The same for a mapped file, whose memory is given back as it is read. */
bool profile_load_mapped(Profile *profile, const char *path, GMappedFile *file, Modules *modules,
                         unsigned flags, GError **error);
