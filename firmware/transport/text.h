/* The stream as lines of text, for a console that also carries the log. */
#ifndef FIRMPROF_TRANSPORT_TEXT_H
#define FIRMPROF_TRANSPORT_TEXT_H

#include "binary.h"

#define FIRMPROF_TRANSPORT_LINES 1

#endif
