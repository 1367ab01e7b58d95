#include "../../kernel/defaults.h"
#include "sdkconfig.h"

#define configISR_STACK_SIZE 1536

#if SDK_VERSION >= 0x50200
#define pxCurrentTCB pxCurrentTCBs
#define SDK_CURRENT_TASKS "pxCurrentTCBs"
#else
#define pxCurrentTCBs pxCurrentTCB
#define SDK_CURRENT_TASKS "pxCurrentTCB"
#endif
