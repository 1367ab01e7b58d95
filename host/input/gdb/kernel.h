/* An RTOS's tasks, read from a halted target. Where things lie comes from the ELF's DWARF. */
#pragma once

#include "image/types.h"
#include "input/gdb/unwind.h"

#define TASK_NAME_BYTES 64
#define KERNEL_NEARBY_BYTES 480 /* one request to any server */

typedef struct {
    uint32_t block;  /* the address of its control block */
    uint32_t number; /* its pid, where it has one */
    char name[TASK_NAME_BYTES];
    StackBounds stack;
    uint32_t saved; /* where its registers are while it does not run */
    bool idle;
    bool alive; /* false if it may have ended */
    bool ready; /* it is alive, and may be running */
} KernelTask;

/* A member of the control block; `size` is 0 if this build has none. */
typedef struct {
    uint32_t offset, size;
} Member;

typedef struct Kernel Kernel;
struct Kernel {
    /* The block's address, or 0. */
    uint32_t (*current)(const Kernel *kernel, Unwinder *unwinder, unsigned core);
    /* Fills in all but `block` and `name`. */
    void (*describe)(const Kernel *kernel, const uint8_t *bytes, KernelTask *task);
    /* Appends the address of each task's block. */
    void (*list)(const Kernel *kernel, Unwinder *unwinder, GArray *blocks);
    bool (*saved_registers)(Unwinder *unwinder, const KernelTask *task, Registers *registers);

    Member name;
    Member span;                 /* holds every member that is read */
    struct firmprof_range asked; /* holds all that `current` reads */
};

/* NULL if the image has no such kernel. Free with g_free. */
Kernel *kernel_freertos(const Image *image);
Kernel *kernel_nuttx(const Image *image);

/* One request. */
bool kernel_read_task(const Kernel *kernel, Unwinder *unwinder, uint32_t block, KernelTask *task);

/* Reads what `current` needs together with a block, if they lie so close that one request will do.
 * Returns whether it did. */
bool kernel_read_ahead(const Kernel *kernel, Unwinder *unwinder, uint32_t block);

/* For the kernels: finds a member of the block, and has kernel_read_task read it. */
Member kernel_member(Kernel *kernel, const Type *block, const char *path);

/* From the bytes that `describe` is given; 0 for a member that is absent. */
uint32_t kernel_value(const Kernel *kernel, const uint8_t *bytes, Member member);

/* Where to stop reading ahead from the saved registers, which are usually on the task's stack. */
uint32_t kernel_stack_ahead(const KernelTask *task);

/* Takes a PC, PS and a0 to a15 from a frame whose windows are all spilled. */
void kernel_xtensa_registers(const uint32_t *words, Registers *registers);
