/* Records that the application, not the sampler, puts into the stream. */
#ifndef FIRMPROF_CORE_NOTE_H
#define FIRMPROF_CORE_NOTE_H

#include "drain.h"
#include "packet.h"

#define FIRMPROF_NOTE_MAX_BYTES 112

/* With interrupts masked. Returns false if the ring is full. */
FIRMPROF_INLINE bool firmprof_put_note(struct firmprof_core *core, enum firmprof_note kind,
                                       const uint8_t *bytes, size_t size)
{
    if (!firmprof_packet_reserve(core, 3 + size))
        return false;
    uint8_t *at = core->encoder.at;
    *at++ = FIRMPROF_RECORD_NOTE;
    *at++ = (uint8_t)kind;
    *at++ = (uint8_t)size;
    while (size--)
        *(volatile uint8_t *)at++ = *bytes++; /* or the compiler uses memcpy or the FPU */
    core->encoder.at = at;
    return true;
}

/* Writes a note of at most FIRMPROF_NOTE_MAX_BYTES to the calling core's stream, from any context.
 * Returns 0, FIRMPROF_ERROR_FULL or FIRMPROF_ERROR_NOT_RUNNING. */
FIRMPROF_FUNCTION static inline int firmprof_note(enum firmprof_note kind, const uint8_t *bytes,
                                                  size_t size)
{
    uint32_t mask = firmprof_arch_mask();
    struct firmprof_core *core = firmprof_this_core();
    int result = !core->running                               ? FIRMPROF_ERROR_NOT_RUNNING
                 : firmprof_put_note(core, kind, bytes, size) ? FIRMPROF_OK
                                                              : FIRMPROF_ERROR_FULL;
    if (result == FIRMPROF_OK)
        firmprof_drain_in_sampler(core);
    firmprof_arch_unmask(mask);
    return result;
}

#endif
