/* Stands in for an application's RTT: the documented control block and two calls, in trim mode. */
#include <stdint.h>
#include <string.h>

#define CHANNELS 3

struct channel {
    const char *name;
    char *buffer;
    unsigned size;
    volatile unsigned write, read, mode;
};

struct {
    char id[16];
    int up_count, down_count;
    struct channel up[CHANNELS], down[1];
} _SEGGER_RTT;

int SEGGER_RTT_ConfigUpBuffer(unsigned channel, const char *name, void *buffer, unsigned size,
                              unsigned mode)
{
    if (channel >= CHANNELS)
        return -1;
    _SEGGER_RTT.up_count = CHANNELS;
    _SEGGER_RTT.down_count = 1;
    _SEGGER_RTT.up[channel] = (struct channel){name, buffer, size, 0, 0, mode};
    memcpy(_SEGGER_RTT.id, "SEGGER RTT", sizeof "SEGGER RTT");
    return 0;
}

unsigned SEGGER_RTT_WriteNoLock(unsigned number, const void *bytes, unsigned size)
{
    struct channel *channel = &_SEGGER_RTT.up[number];
    unsigned done = 0, write = channel->write;
    for (; done < size && (write + 1) % channel->size != channel->read; done++) {
        channel->buffer[write] = ((const char *)bytes)[done];
        write = (write + 1) % channel->size;
    }
    __sync_synchronize();
    channel->write = write;
    return done;
}
