/* Finds the very ELF that was profiled: another build's would mislead. */
#pragma once

#include "image/image.h"
#include "profile/profile.h"

/* NULL for anything else, such as a map. Takes FILE@ADDRESS, as --elf does. */
Image *profiled_open(const char *argument);

/* Fails if `image` is another build. One without the library, such as a ROM, has no identity. */
bool profiled_check(const Profile *profile, const Image *image, GError **error);

/* Where to look for `module`: the --elf arguments, then its recorded path, then beside the input.
 * `elves` and `module` may be NULL. */
char **profiled_paths(char **elves, const char *module, const char *input);
