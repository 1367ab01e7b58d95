/* The device's stream: raw, within a terminal's log, or in a RAM dump. */
#include "input/link/replay.h"

static bool recognise(Input *input)
{
    return replay_recognise(input->bytes, input->size) != SAVED_NOTHING;
}

static bool load(Input *input, GError **error)
{
    Capture capture = {
        .modules = input->modules,
        .profile = input->profile,
        .resolver = input->resolver,
        .sample_limit = UINT64_MAX,
        .duration_limit = UINT64_MAX,
        .replay = true,
    };
    g_autoptr(Receiver) receiver = receiver_new(&capture, ORIGIN_FILE);
    Replay replay = {input, receiver, .kind = replay_recognise(input->bytes, input->size)};
    SourceStep step = SOURCE_MORE;
    while (step == SOURCE_MORE)
        step = replay_step(&replay, error);
    return step == SOURCE_ENDED && receiver_finish(receiver, error);
}

const Importer importer_stream = {"device stream", RECOGNISED_BY_SCAN, recognise, load};
