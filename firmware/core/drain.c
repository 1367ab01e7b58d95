#include "drain.h"

#include "packet.h"

FIRMPROF_IN_SAMPLER static void firmprof_drain(struct firmprof_ring *ring)
{
    const uint8_t *packet;
    while ((packet = firmprof_ring_peek(ring)) &&
           firmprof_transport_send(packet, firmprof_packet_size(packet)))
        firmprof_ring_pop(ring);
}

FIRMPROF_FUNCTION void firmprof_poll(void)
{
    for (unsigned core = 0; !FIRMPROF_TRANSPORT_IN_SAMPLER && core < FIRMPROF_CORES; core++)
        firmprof_drain(&firmprof_cores[core].ring);
}

FIRMPROF_FUNCTION static void firmprof_drain_with_key(struct firmprof_core *core, uint32_t flag)
{
    firmprof_packet_key(core, flag);
    firmprof_drain_in_sampler(core);
}
