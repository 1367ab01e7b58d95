#include "input/link/fetcher.h"

#include "common/link.h"
#include "input/link/rings.h"

#define MOST_CHANNELS 32
#define LARGEST_OBJECT (64u << 20)
#define SEARCH_INTERVAL_US G_TIME_SPAN_SECOND

struct Fetcher {
    TargetMemory memory;
    Receiver *receiver;
    bool big_endian;
    const Symbol *rtt_block, *rtt_buffer, *cores;
    uint32_t channel; /* the address of its descriptor, once found */
    GArray *rings;
    int64_t search_due;
    bool was_frozen;
};

Fetcher *fetcher_new(const Image *image, TargetMemory memory, Receiver *receiver, GError **error)
{
    const Symbol *cores = image ? image_symbol(image, "firmprof_cores") : NULL;
    if (!cores || cores->size > LARGEST_OBJECT) {
        fail(error, "--elf must name firmware that contains the firmprof library");
        return NULL;
    }
    if (image_symbol(image, "firmprof_host_file")) {
        fail(error,
             "%s writes its samples by semihosting: read that file with --from, or build it with "
             "FIRMPROF_TRANSPORT_RTT",
             image->path);
        return NULL;
    }
    const Symbol *buffer = image_symbol(image, "firmprof_rtt_buffer");
    Fetcher fetcher = {memory,
                       receiver,
                       image->big_endian,
                       buffer ? image_symbol(image, "_SEGGER_RTT") : NULL,
                       buffer,
                       cores,
                       .rings = g_array_sized_new(FALSE, FALSE, sizeof(Ring), 1)};
    return g_memdup2(&fetcher, sizeof fetcher);
}

void fetcher_free(Fetcher *fetcher)
{
    if (fetcher)
        g_array_unref(fetcher->rings);
    g_free(fetcher);
}

/* Any address and size. */
static bool append_memory(const Fetcher *fetcher, uint32_t address, uint32_t size, GByteArray *to,
                          GError **error)
{
    uint32_t before = address % 4, span = (before + size + 3) / 4 * 4;
    g_autofree uint8_t *words = g_malloc(span);
    if (size && !fetcher->memory.read(fetcher->memory.probe, address - before, words, span, error))
        return false;
    if (size)
        g_byte_array_append(to, words + before, size);
    return true;
}

/* Looks at the channel at `address`, and keeps that address if it is firmprof's. */
static bool read_channel(Fetcher *fetcher, uint32_t address, struct firmprof_rtt_channel *channel,
                         GError **error)
{
    uint8_t bytes[sizeof *channel];
    if (!fetcher->memory.read(fetcher->memory.probe, address, bytes, sizeof bytes, error))
        return false;
    memory_decode_words(channel, bytes, sizeof bytes, fetcher->big_endian);
    bool ours = channel->buffer == fetcher->rtt_buffer->address &&
                channel->size == fetcher->rtt_buffer->size && channel->size <= LARGEST_OBJECT &&
                channel->write < channel->size && channel->read < channel->size;
    fetcher->channel = ours ? address : 0;
    return true;
}

static bool find_channel(Fetcher *fetcher, struct firmprof_rtt_channel *channel, GError **error)
{
    struct firmprof_rtt_header header;
    uint8_t bytes[sizeof header];
    uint32_t address = (uint32_t)fetcher->rtt_block->address;
    if (!fetcher->memory.read(fetcher->memory.probe, address, bytes, sizeof bytes, error))
        return false;
    if (memcmp(bytes, FIRMPROF_RTT_ID, sizeof FIRMPROF_RTT_ID) != 0)
        return true;
    memory_decode_words(&header, bytes, sizeof bytes, fetcher->big_endian);
    address += (uint32_t)sizeof header;
    for (uint32_t i = 0; i < MIN(header.up_count, MOST_CHANNELS) && !fetcher->channel; i++)
        if (!read_channel(fetcher, address + i * (uint32_t)sizeof *channel, channel, error))
            return false;
    return true;
}

static bool fetch_rtt(Fetcher *fetcher, GByteArray *bytes, GError **error)
{
    struct firmprof_rtt_channel channel = {0};
    if (!(fetcher->channel ? read_channel(fetcher, fetcher->channel, &channel, error)
                           : find_channel(fetcher, &channel, error)))
        return false;
    uint32_t read = channel.read, write = channel.write;
    if (!fetcher->channel || read == write)
        return true;
    bool wraps = write < read;
    uint32_t read_field = fetcher->channel + offsetof(struct firmprof_rtt_channel, read);
    if (append_memory(fetcher, channel.buffer + read, (wraps ? channel.size : write) - read, bytes,
                      error) &&
        append_memory(fetcher, channel.buffer, wraps ? write : 0, bytes, error) &&
        fetcher->memory.write_word(fetcher->memory.probe, read_field, write, error))
        return true;
    g_byte_array_set_size(bytes, 0); /* they will be read again */
    return false;
}

static bool is_known(const GArray *rings, uint32_t address)
{
    for (guint i = 0; i < rings->len; i++)
        if (g_array_index(rings, Ring, i).address == address)
            return true;
    return false;
}

/* Cores start one by one, so the search goes on while there is room for another ring. */
static bool find_rings(Fetcher *fetcher, GError **error)
{
    GArray *known = fetcher->rings;
    const Ring *ring = &g_array_index(known, Ring, 0);
    if (known->len &&
        (g_get_monotonic_time() < fetcher->search_due ||
         (uint64_t)(known->len + 1) * ring->slots * ring->slot_bytes > fetcher->cores->size))
        return true;
    fetcher->search_due = g_get_monotonic_time() + SEARCH_INTERVAL_US;

    uint32_t address = (uint32_t)fetcher->cores->address;
    g_autoptr(GByteArray) memory = g_byte_array_new();
    if (!append_memory(fetcher, address, (uint32_t)fetcher->cores->size, memory, error))
        return false;
    g_autoptr(GArray) found = rings_find(memory->data, memory->len, address);
    for (guint i = 0; i < found->len; i++)
        if (!is_known(known, g_array_index(found, Ring, i).address))
            g_array_append_val(known, g_array_index(found, Ring, i));
    return true;
}

FetchResult fetcher_fetch(Fetcher *fetcher, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GError) cause = NULL;
    bool readable = fetcher->rtt_block
                        ? fetch_rtt(fetcher, bytes, &cause)
                        : find_rings(fetcher, &cause) &&
                              rings_read(fetcher->rings, fetcher->memory, bytes, &cause);
    if (!receiver_take(fetcher->receiver, bytes->data, bytes->len, error))
        return FETCH_FAILED;
    if (!readable) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FETCH_UNREADABLE;
    }
    /* Other cores close their last packets a moment after the freeze. */
    bool was_frozen = fetcher->was_frozen;
    fetcher->was_frozen = rings_frozen(fetcher->rings);
    if (bytes->len)
        return FETCH_SOME;
    if (!fetcher->channel && !fetcher->rings->len)
        return FETCH_NOT_STARTED;
    return was_frozen && fetcher->was_frozen ? FETCH_FROZEN : FETCH_NOTHING;
}
