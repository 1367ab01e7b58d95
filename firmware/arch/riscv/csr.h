/* Machine-mode control and status registers. */
#ifndef FIRMPROF_ARCH_RISCV_CSR_H
#define FIRMPROF_ARCH_RISCV_CSR_H

#include "../../contract/base.h"

#define FIRMPROF_CSR_READ(name)                                                                    \
    __extension__({                                                                                \
        uint32_t csr_;                                                                             \
        __asm__ volatile("csrr %0, " #name : "=r"(csr_));                                          \
        csr_;                                                                                      \
    })

/* `how` is csrw to write, csrs to set bits or csrc to clear them. */
#define FIRMPROF_CSR(how, name, value)                                                             \
    __asm__ volatile(#how " " #name ", %0" ::"r"(value) : "memory")

#endif
