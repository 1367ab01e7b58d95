/* What the CPU ports' entry code shares. */
#ifndef FIRMPROF_ARCH_ASSEMBLY_H
#define FIRMPROF_ARCH_ASSEMBLY_H

#include "../contract/base.h"

/* A macro's value as text for the assembler. */
#define FIRMPROF_ASM_TOKENS(tokens) #tokens
#define FIRMPROF_ASM(macro) FIRMPROF_ASM_TOKENS(macro)

/* On RV32 and windowed Xtensa: the sampler's own stack on each core. */
#ifndef FIRMPROF_STACK_BYTES
#ifdef __OPTIMIZE__
#define FIRMPROF_STACK_BYTES 384
#else
#define FIRMPROF_STACK_BYTES 4096
#endif
#endif

/* clang-format off */
/* Reserves a block for each core: .Lstack bytes of stack, then `frame` bytes; .Lblock in all. */
#define FIRMPROF_ASM_STACKS(frame)                                                                 \
    ".set .Lstack, (" FIRMPROF_ASM(FIRMPROF_STACK_BYTES) " + 15) & ~15\n"                          \
    ".set .Lblock, .Lstack + " frame "\n"                                                          \
    ".pushsection .bss.firmprof_sampler_stacks, \"aw\", @nobits\n"                                 \
    ".balign 16\n"                                                                                 \
    ".global firmprof_sampler_stacks\n"                                                            \
    ".type firmprof_sampler_stacks, @object\n"                                                     \
    "firmprof_sampler_stacks: .space .Lblock * " FIRMPROF_ASM(FIRMPROF_CORES) "\n"                 \
    ".size firmprof_sampler_stacks, . - firmprof_sampler_stacks\n"                                 \
    ".popsection\n"
/* clang-format on */

#endif
