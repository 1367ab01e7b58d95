/* The flight recorder: nothing leaves the device until firmprof_freeze. */
#ifndef FIRMPROF_TRANSPORT_RECORDER_H
#define FIRMPROF_TRANSPORT_RECORDER_H

#include "binary.h"

#define FIRMPROF_TRANSPORT_OVERWRITES 1

#endif
