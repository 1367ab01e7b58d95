/* Numbers as people read them. The text is held by value, so `words_share(x).text` needs no
 * freeing and lasts to the end of its statement. */
#pragma once

#include "profile/view.h"

typedef struct {
    char text[32];
} Words;

G_GNUC_PRINTF(1, 2) Words words(const char *format, ...);

Words words_count(uint64_t count);

/* "12.34%" for 0.1234. */
Words words_share(double share);

/* "±0.4" for 0.004. */
Words words_margin(double margin);

/* "12.34 ms". */
Words words_time(double nanoseconds);

/* A value of the view's metric: a time, or a bare number. */
Words words_amount(const View *view, double value);

bool view_is_in_time(const View *view);
