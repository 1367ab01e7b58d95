#include "input/gdb/halted.h"

#define RAM_GRAIN 1024u
#define SUSPECT_ZEROS 256u

/* OpenOCD answers a failed read with zeros. */
static bool read_soundly(Remote *remote, uint32_t address, uint8_t *bytes, uint32_t size)
{
    return remote_read(remote, address, bytes, size) &&
           (size < SUSPECT_ZEROS || bytes[0] || memcmp(bytes, bytes + 1, size - 1) != 0);
}

static bool fetch(HaltedMemory *memory, uint32_t address, uint32_t needed, uint32_t ahead)
{
    uint32_t start = address & ~3u,
             most = MIN(HALTED_PIECE_BYTES, (uint32_t)memory->remote->largest_read);
    uint32_t least = MIN((address - start + needed + 3) & ~3u, most);
    uint32_t size = ahead > start ? CLAMP((ahead - start + 3) & ~3u, least, most) : least;
    uint8_t bytes[HALTED_PIECE_BYTES];
    if (size == least || !read_soundly(memory->remote, start, bytes, size)) {
        /* What was read ahead may lie past the end of the RAM. */
        size = CLAMP(RAM_GRAIN - start % RAM_GRAIN, least, size);
        if (!remote_read(memory->remote, start, bytes, size))
            return false;
    }
    unsigned at = memory->count++ % HALTED_PIECES;
    memory->pieces[at].address = start;
    memory->pieces[at].size = size;
    memcpy(memory->pieces[at].bytes, bytes, size);
    return true;
}

/* Returns how many of the bytes were at hand. */
static uint32_t copy_held(const HaltedMemory *memory, uint32_t address, uint8_t *bytes,
                          uint32_t size)
{
    for (unsigned i = 0; i < MIN(memory->count, HALTED_PIECES); i++) {
        uint32_t offset = address - memory->pieces[i].address;
        if (offset < memory->pieces[i].size) {
            size = MIN(size, memory->pieces[i].size - offset);
            memcpy(bytes, memory->pieces[i].bytes + offset, size);
            return size;
        }
    }
    return 0;
}

bool halted_read(HaltedMemory *memory, uint32_t address, void *bytes, uint32_t size, uint32_t ahead)
{
    for (uint32_t done = 0, count; done < size; done += count) {
        count = copy_held(memory, address + done, (uint8_t *)bytes + done, size - done);
        if (!count && !fetch(memory, address + done, size - done, ahead))
            return false;
    }
    return true;
}

bool halted_words(HaltedMemory *memory, uint32_t address, uint32_t *words, uint32_t count,
                  uint32_t ahead)
{
    if (!halted_read(memory, address, words, 4 * count, ahead))
        return false;
    for (uint32_t i = 0; i < count; i++)
        words[i] = GUINT32_FROM_LE(words[i]);
    return true;
}

uint32_t halted_word(HaltedMemory *memory, uint32_t address, uint32_t ahead)
{
    uint32_t word;
    return halted_words(memory, address, &word, 1, ahead) ? word : 0;
}
