/* Getting the stream off the device. Part of firmprof.h. */
#ifndef FIRMPROF_LINK_H
#define FIRMPROF_LINK_H

#ifdef __cplusplus
extern "C" {
#endif

/* Hands finished packets to the transport, for as long as it takes them. */
void firmprof_poll(void);

#ifdef __cplusplus
}
#endif

#endif
