/* Getting the stream off the device. Part of firmprof.h; docs/recording.md is the guide.
 * Any task, core or interrupt may call these: if one is draining already, another does nothing. */
#ifndef FIRMPROF_LINK_H
#define FIRMPROF_LINK_H

#ifdef __cplusplus
extern "C" {
#endif

/* Hands finished packets to the transport, for as long as it takes them. Returns 1 if more is
 * waiting, else 0. */
int firmprof_poll(void);

/* For the binary and text transports and the flight recorder. */

/* Returns how many of the bytes it has taken; the others are offered again by a later poll. With
 * the text transport each call brings one line: on a shared console, take all of it or none. */
typedef size_t firmprof_writer(void *context, const void *bytes, size_t size);

/* Sets what firmprof_poll writes to, or NULL. Call it while nothing polls. */
void firmprof_set_writer(firmprof_writer *writer, void *context);

/* Moves up to `size` bytes of the stream into `buffer`, and returns how many. Text comes in whole
 * lines if `size` is at least 81. */
size_t firmprof_read(void *buffer, size_t size);

/* For the flight recorder. */

/* Holds the latest samples of every core, for a RAM dump, firmprof_read or firmprof_poll. */
void firmprof_freeze(void);

/* Goes on recording. The samples taken while frozen count as lost. */
void firmprof_thaw(void);

#ifdef __cplusplus
}
#endif

#endif
