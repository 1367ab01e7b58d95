/* What a transport provides. It may also define these as 1:
 *   FIRMPROF_TRANSPORT_IN_SAMPLER  the sampler may send, so that nobody need call firmprof_poll
 *   FIRMPROF_TRANSPORT_IMMEDIATE   besides, every send takes all, from any core at once
 *   FIRMPROF_TRANSPORT_BLOCKS      sending takes locks, so only the application may poll
 *   FIRMPROF_TRANSPORT_LINES       it carries text lines, each offered in a call of its own
 *   FIRMPROF_TRANSPORT_READABLE    firmprof_read may take its place
 *   FIRMPROF_TRANSPORT_OVERWRITES  the rings keep the latest packets until firmprof_freeze
 *   FIRMPROF_TRANSPORT_FLUSHES     it has firmprof_transport_flush(void), called once all is sent
 *                                  and no core is being sampled */
#ifndef FIRMPROF_CONTRACT_TRANSPORT_H
#define FIRMPROF_CONTRACT_TRANSPORT_H

#include "base.h"

/* Called by each firmprof_start. Returns whether anything can be sent. */
FIRMPROF_INLINE bool firmprof_transport_open(void);

/* Offers the rest of a packet or line, and returns how many bytes were taken; the others are
 * offered again later. Only one context at a time is in here, unless the transport is immediate. */
FIRMPROF_INLINE size_t firmprof_transport_send(const uint8_t *bytes, size_t size);

#endif
