/* A link that nobody read, such as an RTT channel, holds the first moments after the boot and then
 * one long loss. Holding the first packets back for a while lets a recording begin after that. */
#pragma once

#include <glib.h>

#include "input/stream/packet.h"

typedef struct Backlog Backlog;

Backlog *backlog_new(void);
void backlog_free(Backlog *backlog);

void backlog_add(Backlog *backlog, const Packet *packet);

/* Whether it is clear by now which packets are current. */
bool backlog_settled(const Backlog *backlog);

/* Those packets, owned by the backlog. */
Cursor backlog_packets(const Backlog *backlog);
