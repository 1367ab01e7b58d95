/* The library's options, from NuttX's configuration. */
#include <nuttx/config.h>

#if !defined(CONFIG_BUILD_FLAT)
#error "firmprof needs CONFIG_BUILD_FLAT"
#elif !defined(CONFIG_DEBUG_SYMBOLS)
#error "firmprof needs CONFIG_DEBUG_SYMBOLS, which adds nothing to the device's image"
#elif CONFIG_TASK_NAME_SIZE == 0
#error "firmprof needs task names: set CONFIG_TASK_NAME_SIZE"
#elif CONFIG_ARCH_INTERRUPTSTACK < 512
#error "firmprof needs CONFIG_ARCH_INTERRUPTSTACK of 512 or more, or it would use each task's stack"
#elif defined(CONFIG_PROFILE_MINI)
#error "firmprof replaces CONFIG_PROFILE_MINI: choose CONFIG_PROFILE_NONE"
#endif

#include <nuttx/arch.h>

#define FIRMPROF_RING_BYTES CONFIG_FIRMPROF_RING_BYTES
#define FIRMPROF_MAX_DEPTH CONFIG_FIRMPROF_MAX_DEPTH
#define FIRMPROF_GPROF_RATE CONFIG_FIRMPROF_RATE

#ifdef CONFIG_SMP
#define FIRMPROF_CORES CONFIG_SMP_NCPUS
#ifndef __riscv
#define FIRMPROF_CORE_NUMBER ((unsigned)up_cpu_index())
#endif
#endif

#if defined(CONFIG_FIRMPROF_TIMER_RP2)
#define FIRMPROF_TIMER FIRMPROF_TIMER_RP2
#elif defined(CONFIG_FIRMPROF_TIMER_STM32)
#define FIRMPROF_TIMER FIRMPROF_TIMER_STM32
#define FIRMPROF_TIMER_CLOCK_ON                                                                    \
    FIRMPROF_REGISTER(CONFIG_FIRMPROF_TIMER_RCC_REGISTER) |= 1u << CONFIG_FIRMPROF_TIMER_RCC_BIT
#elif defined(CONFIG_FIRMPROF_TIMER_NRF)
#define FIRMPROF_TIMER FIRMPROF_TIMER_NRF
#elif defined(CONFIG_FIRMPROF_TIMER_CMSDK)
#define FIRMPROF_TIMER FIRMPROF_TIMER_CMSDK
#elif defined(CONFIG_FIRMPROF_TIMER_MTIMER)
#define FIRMPROF_TIMER "os/nuttx/riscv_tick.h"
#else
#define FIRMPROF_TIMER CONFIG_FIRMPROF_TIMER_HEADER
#endif

#ifdef CONFIG_FIRMPROF_TIMER_BASE
#if CONFIG_FIRMPROF_TIMER_BASE == 0
#error "set CONFIG_FIRMPROF_TIMER_BASE to the sampling timer's address"
#endif
#define FIRMPROF_TIMER_BASE CONFIG_FIRMPROF_TIMER_BASE
#endif
#ifdef CONFIG_FIRMPROF_TIMER_HZ
#if CONFIG_FIRMPROF_TIMER_HZ == 0
#error "set CONFIG_FIRMPROF_TIMER_HZ to the sampling timer's clock"
#endif
#define FIRMPROF_TIMER_HZ CONFIG_FIRMPROF_TIMER_HZ
#endif
#ifdef CONFIG_FIRMPROF_TIMER_IRQ
#if CONFIG_FIRMPROF_TIMER_IRQ < 0
#error "set CONFIG_FIRMPROF_TIMER_IRQ to the sampling timer's interrupt"
#endif
#define FIRMPROF_TIMER_IRQ CONFIG_FIRMPROF_TIMER_IRQ
#endif
#if defined(CONFIG_FIRMPROF_TIMER_RCC_REGISTER) && CONFIG_FIRMPROF_TIMER_RCC_REGISTER == 0
#error "set CONFIG_FIRMPROF_TIMER_RCC_REGISTER to the register that enables the timer's clock"
#endif

#if defined(CONFIG_FIRMPROF_SEMIHOSTING)
#define FIRMPROF_TRANSPORT FIRMPROF_TRANSPORT_SEMIHOSTING
#elif defined(CONFIG_FIRMPROF_RTT)
#define FIRMPROF_TRANSPORT FIRMPROF_TRANSPORT_RTT
#else
#define FIRMPROF_TRANSPORT "os/nuttx/output.h"
#endif
