#include "profile/fprof.h"
#include "input/importer.h"

static bool recognise(Input *input)
{
    return fprof_recognise(input->bytes, input->size);
}

static void advance(void *input, size_t offset)
{
    input_advance(input, offset);
}

static bool load(Input *input, GError **error)
{
    if (!fprof_read(input->profile, input->bytes, input->size, advance, input, error))
        return false;
    return input->profile->sites.count > 1 || input->profile->tallies.count > 1 ||
           input->profile->counter_runs.count > 1 ||
           fail(error, "the file is cut short or damaged before its first sample; record again");
}

const Importer importer_fprof = {".fprof file", RECOGNISED_BY_MAGIC, recognise, load};
