/* Turns the device's packets into a profile, one packet at a time. */
#pragma once

#include "input/resolve.h"
#include "input/stream/packet.h"
#include "table/table.h"

typedef struct Decoder Decoder;

/* All three must outlive it; `modules` may be empty. A profile that holds data is continued. */
Decoder *decoder_new(Profile *profile, Resolver *resolver, Modules *modules);
void decoder_free(Decoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_free)

/* Passes over the rest of a packet once the profile holds this many samples. */
void decoder_limit(Decoder *decoder, uint64_t samples);

/* Damage and gaps are counted, not errors. Fails on a stream from another build or version. */
bool decoder_packet(Decoder *decoder, const Packet *packet, GError **error);

/* Fails, with the likely cause, if the packets held nothing to show. */
bool decoder_finish(Decoder *decoder, GError **error);

/* The identity that a device running this image sends. */
uint64_t decoder_identity(const Image *image, const TableBlock *block, bool prepared);

/* Whether every run that was seen has been ended by firmprof_stop. */
bool decoder_stopped(const Decoder *decoder);
