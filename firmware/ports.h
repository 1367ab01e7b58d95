/* Binds the four contracts to the ports that the options chose. A port's path is relative to this
 * folder, or to the include path. */
#ifndef FIRMPROF_PORTS_H
#define FIRMPROF_PORTS_H

#include "contract/arch.h"
#include "contract/os.h"
#include "contract/timer.h"
#include "contract/transport.h"

#include FIRMPROF_ARCH
#include FIRMPROF_OS
#include FIRMPROF_TIMER
#include FIRMPROF_TRANSPORT

#endif
