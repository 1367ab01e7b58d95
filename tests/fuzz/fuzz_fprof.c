/* A .fprof file, through the reader and then through a view. */
#include "profile/fprof/layout.h"
#include "support.h"

static void load(const uint8_t *bytes, size_t size)
{
    g_autoptr(Profile) profile = profile_new();
    profile->keep_timeline = true;
    if (fprof_read(profile, bytes, size, NULL, NULL, NULL))
        fuzz_show(profile, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    load(data, size);

    /* Again with the first block's checksum made right, so that changes reach the parser. */
    uint32_t header[4];
    const size_t start = FPROF_MAGIC_BYTES + sizeof header, end_block = 14;
    if (size < start + end_block)
        return 0;
    uint32_t length = (uint32_t)(size - start - end_block);
    header[0] = GUINT32_TO_LE(FPROF_VERSION);
    header[1] = GUINT32_TO_LE(length);
    header[2] = ~header[1];
    header[3] = GUINT32_TO_LE(fprof_checksum(data + start, length));
    g_autofree uint8_t *repaired = g_memdup2(data, size);
    memcpy(repaired + FPROF_MAGIC_BYTES, header, sizeof header);
    load(repaired, size);
    return 0;
}
