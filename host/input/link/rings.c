#include "input/link/rings.h"

#include "common/link.h"
#include "common/stream.h"
#include "input/stream/packet.h"

#define MOST_SLOTS 16384

typedef struct {
    struct firmprof_ring_label label;
    struct firmprof_ring_ends ends;
} Head;

static Head decode_head(const uint8_t *bytes, bool big_endian)
{
    Head head;
    memory_decode_words(&head, bytes, sizeof head, big_endian);
    return head;
}

static bool is_labelled(const Head *head)
{
    const struct firmprof_ring_label *label = &head->label;
    return label->magic == FIRMPROF_RING_MAGIC && label->inverse_magic == ~FIRMPROF_RING_MAGIC &&
           label->slots >= 4 && label->slots <= MOST_SLOTS && label->slot_bytes >= 64 &&
           label->slot_bytes <= FIRMPROF_PACKET_MAX && label->slot_bytes % 4 == 0;
}

GArray *rings_find(const uint8_t *bytes, size_t size, uint32_t address)
{
    GArray *rings = g_array_new(FALSE, FALSE, sizeof(Ring));
    size = MIN(size, UINT32_MAX - address);
    for (size_t at = 0; at + sizeof(Head) <= size && rings->len < FIRMPROF_MAX_CORES; at++) {
        uint32_t word;
        memcpy(&word, bytes + at, sizeof word);
        bool big_endian = GUINT32_FROM_BE(word) == FIRMPROF_RING_MAGIC;
        if (!big_endian && GUINT32_FROM_LE(word) != FIRMPROF_RING_MAGIC)
            continue;
        Head head = decode_head(bytes + at, big_endian);
        Ring ring = {address + (uint32_t)at, head.label.slots, head.label.slot_bytes,
                     .big_endian = big_endian};
        if (is_labelled(&head) && (size_t)ring.slots * ring.slot_bytes <= size - at - sizeof head)
            g_array_append_val(rings, ring);
    }
    return rings;
}

static bool read_head(Ring *ring, TargetMemory memory, bool *present, GError **error)
{
    uint8_t bytes[sizeof(Head)];
    if (!memory.read(memory.probe, ring->address, bytes, sizeof bytes, error))
        return false;
    Head head = decode_head(bytes, ring->big_endian);
    *present = is_labelled(&head) && head.label.slots == ring->slots &&
               head.label.slot_bytes == ring->slot_bytes;
    ring->written = head.ends.written;
    ring->flags = head.label.flags;
    if (!ring->flags && memory.write_word)
        ring->next = head.ends.read;
    else if (ring->written - ring->next > ring->slots)
        ring->next = ring->written - MIN(ring->written, ring->slots);
    return true;
}

/* A slot that the device is overwriting fails the packet's check, or has a later number. */
static bool read_slot(Ring *ring, TargetMemory memory, GByteArray *packets, GError **error)
{
    uint8_t slot[FIRMPROF_PACKET_MAX];
    uint32_t offset = (uint32_t)sizeof(Head) + ring->next % ring->slots * ring->slot_bytes;
    if (!memory.read(memory.probe, ring->address + offset, slot, ring->slot_bytes, error))
        return false;
    Cursor bytes = cursor_over(slot, ring->slot_bytes);
    Packet packet;
    if (packet_next(&bytes, false, &packet) && packet.sequence == (uint16_t)ring->next)
        g_byte_array_append(packets, packet.bytes, (guint)packet.size);
    ring->next++;
    if (ring->flags || !memory.write_word)
        return true;
    return memory.write_word(memory.probe, ring->address + offsetof(Head, ends.read_slot),
                             ring->next % ring->slots, error) &&
           memory.write_word(memory.probe, ring->address + offsetof(Head, ends.read), ring->next,
                             error);
}

bool rings_read(GArray *rings, TargetMemory memory, GByteArray *packets, GError **error)
{
    Ring *first = (Ring *)(void *)rings->data;
    for (guint i = 0; i < rings->len; i++) {
        bool present;
        if (!read_head(&first[i], memory, &present, error))
            return false;
        if (!present || first[i].written - first[i].next > first[i].slots)
            g_array_set_size(rings, 0);
    }
    for (bool any = true; any;) {
        any = false;
        for (guint i = 0; i < rings->len; i++) {
            if (first[i].next == first[i].written)
                continue;
            if (!read_slot(&first[i], memory, packets, error))
                return false;
            any = true;
        }
    }
    return true;
}

static bool read_image(void *image, uint32_t address, uint8_t *bytes, size_t size, GError **error)
{
    (void)error;
    memcpy(bytes, (const uint8_t *)image + address, size);
    return true;
}

void rings_read_image(GArray *rings, const uint8_t *bytes, GByteArray *packets)
{
    rings_read(rings, (TargetMemory){read_image, NULL, (void *)bytes}, packets, NULL);
}

bool rings_frozen(const GArray *rings)
{
    for (guint i = 0; i < rings->len; i++)
        if (!(g_array_index(rings, Ring, i).flags & FIRMPROF_RING_FROZEN))
            return false;
    return rings->len > 0;
}
