/* A file or a pipe: a stream in any of its forms, or any other INPUT. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/contents.h"
#include "base/text.h"
#include "input/link/port.h"
#include "input/link/replay.h"
#include "input/load.h"

/* A pipe's bytes are kept until they show what they are. */
#define FIRST_LOOK_BYTES (256u << 10)
#define MOST_KEPT_BYTES (1u << 30)

static const SourceOption options[] = {
    {"from", "FILE",
     "Read a raw stream, terminal log, RAM dump or other profile; - is standard input", NULL},
    {0},
};

typedef struct {
    Capture *capture;
    Input input; /* its bytes are set once all are there */
    Replay replay;
    GMappedFile *file;
    Port *pipe;
    GByteArray *kept;
    size_t looked_at;
    int64_t look_due;
} Reading;

static void free_reading(void *self)
{
    Reading *reading = self;
    receiver_free(reading->replay.receiver);
    g_clear_pointer(&reading->file, g_mapped_file_unref);
    g_clear_pointer(&reading->kept, g_byte_array_unref);
    port_close(reading->pipe);
    g_free(reading);
}

static void *open_reading(Capture *capture, GError **error)
{
    const char *path = settings_text(capture->settings, "from");
    Reading *reading = g_new0(Reading, 1);
    reading->capture = capture;
    reading->input = (Input){path, .progress.due = INT64_MAX};
    reading->replay.input = &reading->input;

    struct stat status;
    bool flows = !(g_str_equal(path, "-") ? fstat(STDIN_FILENO, &status) : stat(path, &status)) &&
                 (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
    if (flows && (reading->pipe = port_open_file(path, error))) {
        reading->kept = g_byte_array_new();
        reading->look_due = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
    } else if (!flows && (reading->file = contents_map(path, error))) {
        reading->input.bytes = (const uint8_t *)g_mapped_file_get_contents(reading->file);
        reading->input.size = g_mapped_file_get_length(reading->file);
        reading->input.mapped = capture->replay = true;
    } else {
        g_clear_pointer(&reading, free_reading);
    }
    return reading;
}

static bool begin_stream(Reading *reading, GError **error)
{
    reading->replay.receiver = receiver_new(reading->capture, ORIGIN_FILE);
    return capture_require_elf(reading->capture, error);
}

static bool load_other(Reading *reading, GError **error)
{
    Capture *capture = reading->capture;
    Profile *profile = capture->profile;
    const Input *input = &reading->input;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Profile) trial = profile_new();
    bool whole = !profile->facts.origin && capture->sample_limit == UINT64_MAX &&
                 capture->duration_limit == UINT64_MAX;
    Profile *into = whole ? profile : trial;
    if (profile_load_bytes(into, input->path, input->bytes, input->size, capture->modules, 0,
                           &cause))
        return whole ||
               fail(error, "--append, --samples and --duration need a device's stream, not a %s",
                    into->facts.origin);
    if (into->facts.origin || input->size < SELFMAG || !memcmp(input->bytes, ELFMAG, SELFMAG)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    /* Nothing knows the file: the receiver can say what it holds instead of packets. */
    capture->replay = true;
    reading->replay.receiver = receiver_new(capture, ORIGIN_FILE);
    return true;
}

static SourceStep step_whole(Reading *reading, GError **error)
{
    Replay *replay = &reading->replay;
    if (!replay->receiver) {
        replay->kind = replay_recognise(reading->input.bytes, reading->input.size);
        if (!(replay->kind == SAVED_NOTHING ? load_other(reading, error)
                                            : begin_stream(reading, error)))
            return SOURCE_FAILED;
    }
    return replay->receiver ? replay_step(replay, error) : SOURCE_ENDED;
}

static void end_pipe(Reading *reading)
{
    g_clear_pointer(&reading->pipe, port_close);
    reading->input.bytes = reading->kept->data;
    reading->input.size = reading->kept->len;
}

/* Starts to decode as soon as the pipe proves to carry a stream. */
static bool look_at_pipe(Reading *reading, GError **error)
{
    GByteArray *kept = reading->kept;
    if (kept->len > MOST_KEPT_BYTES)
        return fail(error, "a pipe gave 1 GB with no stream in it; save it to a file first");
    if (g_get_monotonic_time() < reading->look_due &&
        kept->len < 2 * reading->looked_at + FIRST_LOOK_BYTES)
        return true;
    reading->look_due = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
    reading->looked_at = kept->len;
    if (replay_recognise(kept->data, kept->len) != SAVED_STREAM ||
        text_wide_encoding(kept->data, kept->len))
        return true;
    g_autoptr(GByteArray) start = g_steal_pointer(&reading->kept);
    return begin_stream(reading, error) &&
           receiver_take(reading->replay.receiver, start->data, start->len, error);
}

static SourceStep step(void *self, GError **error)
{
    Reading *reading = self;
    if (!reading->pipe)
        return step_whole(reading, error);

    uint8_t buffer[65536];
    gssize size = port_read(reading->pipe, buffer, sizeof buffer, SOURCE_STEP_MS);
    if (reading->kept) {
        if (size == PORT_CLOSED) {
            end_pipe(reading);
            return SOURCE_MORE;
        }
        g_byte_array_append(reading->kept, buffer, (guint)size);
        return look_at_pipe(reading, error) ? SOURCE_MORE : SOURCE_FAILED;
    }
    Receiver *receiver = reading->replay.receiver;
    if (size == PORT_CLOSED || receiver_full(receiver))
        return SOURCE_ENDED;
    return receiver_take(receiver, buffer, (size_t)size, error) && receiver_poll(receiver, error)
               ? SOURCE_MORE
               : SOURCE_FAILED;
}

static bool finish(void *self, GError **error)
{
    Reading *reading = self;
    /* Ctrl-C or the time limit came before the pipe had been looked at. */
    SourceStep left = reading->pipe && reading->kept ? SOURCE_MORE : SOURCE_ENDED;
    if (left == SOURCE_MORE)
        end_pipe(reading);
    while (left == SOURCE_MORE)
        left = step_whole(reading, error);
    if (left == SOURCE_FAILED)
        return false;
    if (!reading->replay.receiver || receiver_finish(reading->replay.receiver, error))
        return true;
    g_prefix_error(error, "%s: ",
                   g_str_equal(reading->input.path, "-") ? "standard input" : reading->input.path);
    return false;
}

const Source source_from = {options, open_reading, step, finish, free_reading};
