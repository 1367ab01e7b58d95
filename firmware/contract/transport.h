/* What a transport provides. It also defines FIRMPROF_TRANSPORT_IN_SAMPLER: 1 if each core's
 * sampler may write to it, 0 if only firmprof_poll may. */
#ifndef FIRMPROF_CONTRACT_TRANSPORT_H
#define FIRMPROF_CONTRACT_TRANSPORT_H

#include "base.h"

/* Called by each firmprof_start. Returns whether anything can be sent. */
FIRMPROF_INLINE bool firmprof_transport_open(void);

/* Offers a whole packet, again and again until this returns true. Never waits for the link. */
FIRMPROF_INLINE bool firmprof_transport_send(const uint8_t *packet, size_t size);

#endif
