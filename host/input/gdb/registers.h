/* A core's registers: where the server keeps those that a walk needs, and reading them. */
#pragma once

#include "common/cpu.h"
#include "image/image.h"
#include "input/gdb/remote.h"

/* The general registers come first, under the CPU's own numbers. */
typedef enum {
    REGISTER_PC = 64,
    REGISTER_STATUS, /* xPSR, CPSR or PS */
    REGISTER_PSP,
    REGISTER_MEPC,
    REGISTER_WINDOW_BASE,
    REGISTER_WINDOW_START,
    REGISTER_COUNT
} Register;

/* A stopped thread of execution. */
typedef struct {
    uint32_t pc, status;
    uint32_t psp;            /* 0 if it must be asked for */
    uint32_t r[REGISTER_PC]; /* on Xtensa, numbered from the current a0 */
    uint32_t live, quads;    /* Xtensa's windows, as the walker takes them; 0 if hidden */
} Registers;

static inline unsigned registers_sp_number(enum firmprof_cpu cpu)
{
    return cpu == FIRMPROF_CPU_RISCV ? 2 : cpu >= FIRMPROF_CPU_XTENSA_CALL0 ? 1 : 13;
}

typedef struct {
    enum firmprof_cpu cpu;
    bool big_endian;
    struct {
        bool known;
        uint32_t number, offset; /* for `p`, and in the reply to `g` */
    } slots[REGISTER_COUNT];
} Layout;

/* From the selected core's description, or else the usual one for the image's CPU. Fails the
 * connection if the core is of another kind than the image. */
Layout layout_read(Remote *remote, const Image *image, enum firmprof_cpu cpu);

/* Of the selected core. False if the server does not have them now. */
bool registers_read(Remote *remote, const Layout *layout, Registers *registers);
bool registers_read_one(Remote *remote, const Layout *layout, Register which, uint32_t *value);
