/* firmprof's options on the emulated boards. Each board's timer is set in boards/. */
#include "runtime.h"

#ifndef FIRMPROF_FILE_NAME
#define FIRMPROF_FILE_NAME board_capture_path()
#endif

#if defined(__XTENSA__) && !defined(FIRMPROF_ARCH_SEMIHOSTING)
#define FIRMPROF_ARCH_SEMIHOSTING "xtensa/simcall.h"
#endif
