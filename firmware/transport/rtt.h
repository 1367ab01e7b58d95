/* An RTT channel, which a probe empties while the core runs. The sampler fills it by itself. */
#ifndef FIRMPROF_TRANSPORT_RTT_H
#define FIRMPROF_TRANSPORT_RTT_H

#include "../../common/link.h"
#include "../contract/arch.h"
#include "../contract/transport.h"
#include "opening.h"

/* The channel's buffer: at 1,000 samples a second, 1 KB lasts for about 90 ms. */
#ifndef FIRMPROF_RTT_BYTES
#define FIRMPROF_RTT_BYTES 1024
#endif

/* If the application has RTT already, define FIRMPROF_RTT_CHANNEL as a free channel to the host. */

/* Placement of the buffer and control block, which a probe cannot see through a data cache. */
#ifndef FIRMPROF_RTT_ATTRIBUTES
#define FIRMPROF_RTT_ATTRIBUTES
#endif

#define FIRMPROF_TRANSPORT_IN_SAMPLER 1
#define FIRMPROF_RTT_MODE_TRIM 1u

/* The host tells the channel by this symbol. */
FIRMPROF_RTT_ATTRIBUTES __attribute__((aligned(4))) uint8_t firmprof_rtt_buffer[FIRMPROF_RTT_BYTES];

static bool firmprof_rtt_ready;

#ifdef FIRMPROF_RTT_CHANNEL

int SEGGER_RTT_ConfigUpBuffer(unsigned channel, const char *name, void *buffer, unsigned size,
                              unsigned mode);
unsigned SEGGER_RTT_WriteNoLock(unsigned channel, const void *bytes, unsigned size);

#if FIRMPROF_RTT_CHANNEL < 1
#error "FIRMPROF_RTT_CHANNEL must be at least 1: channel 0 is the application's terminal"
#endif

FIRMPROF_INLINE bool firmprof_rtt_set_up(void)
{
    return SEGGER_RTT_ConfigUpBuffer(FIRMPROF_RTT_CHANNEL, "firmprof", firmprof_rtt_buffer,
                                     FIRMPROF_RTT_BYTES, FIRMPROF_RTT_MODE_TRIM) >= 0;
}

FIRMPROF_INLINE size_t firmprof_transport_send(const uint8_t *bytes, size_t size)
{
    return SEGGER_RTT_WriteNoLock(FIRMPROF_RTT_CHANNEL, bytes, (unsigned)size);
}

#else

/* Under the name that debuggers look for. If the linker finds two, define FIRMPROF_RTT_CHANNEL. */
FIRMPROF_RTT_ATTRIBUTES struct {
    struct firmprof_rtt_header header;
    struct firmprof_rtt_channel up, down; /* some tools insist on a channel each way */
} _SEGGER_RTT;

FIRMPROF_INLINE bool firmprof_rtt_set_up(void)
{
    /* Its section may not have been cleared. */
    for (size_t i = 0; i < sizeof _SEGGER_RTT; i++)
        ((volatile char *)&_SEGGER_RTT)[i] = 0;
    _SEGGER_RTT.header.up_count = _SEGGER_RTT.header.down_count = 1;
    _SEGGER_RTT.up.name = (uint32_t)(uintptr_t) "firmprof";
    _SEGGER_RTT.up.buffer = (uint32_t)(uintptr_t)firmprof_rtt_buffer;
    _SEGGER_RTT.up.size = FIRMPROF_RTT_BYTES;
    _SEGGER_RTT.up.mode = FIRMPROF_RTT_MODE_TRIM;
    firmprof_arch_fence();

    /* Last, and from a reversed copy, so that a search finds only the finished block. */
    static const char reversed[] = "TTR REGGES";
    for (size_t i = 0; i < sizeof reversed - 1; i++)
        _SEGGER_RTT.header.id[sizeof reversed - 2 - i] = reversed[i];
    return true;
}

FIRMPROF_INLINE size_t firmprof_transport_send(const uint8_t *bytes, size_t size)
{
    uint32_t write = _SEGGER_RTT.up.write, read = _SEGGER_RTT.up.read;
    if (write >= FIRMPROF_RTT_BYTES || read >= FIRMPROF_RTT_BYTES)
        return 0;
    /* Up to the wrap; the rest is offered again at once. One byte always stays free. */
    size_t room = read > write ? read - write - 1 : FIRMPROF_RTT_BYTES - write - !read;
    if (size > room)
        size = room;
    volatile uint8_t *to = firmprof_rtt_buffer + write;
    for (const uint8_t *end = bytes + size; bytes != end;)
        *to++ = *bytes++;
    firmprof_arch_fence();
    _SEGGER_RTT.up.write = write + size == FIRMPROF_RTT_BYTES ? 0 : (uint32_t)(write + size);
    return size;
}

#endif

/* Once, since setting a channel up again would empty it. */
FIRMPROF_INLINE bool firmprof_transport_open(void)
{
    uint32_t mask = firmprof_opening_begin();
    if (!firmprof_rtt_ready)
        firmprof_rtt_ready = firmprof_rtt_set_up();
    firmprof_opening_end(mask);
    return firmprof_rtt_ready;
}

#endif
