/* firmprof's options on the emulated boards. Each board's timer is set in boards/. */
#include "runtime.h"

#ifndef FIRMPROF_FILE_NAME
#define FIRMPROF_FILE_NAME board_capture_path()
#endif

#if defined(__XTENSA__) && !defined(FIRMPROF_ARCH_SEMIHOSTING)
#define FIRMPROF_ARCH_SEMIHOSTING "xtensa/simcall.h"
#endif

#ifdef __riscv
#include "riscv/instructions.h"
#define FIRMPROF_RISCV_INSTRUCTIONS board_instructions()
#endif

/* QEMU's Cortex-A7 lacks the register that lists its events, and has only cycles and instructions.
 */
#define FIRMPROF_PMU_EVENTS 0x20101u
