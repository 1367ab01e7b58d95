#include "input/gdb/kernel.h"

#include "common/windows.h"

#define LARGEST_BLOCK 4096
#define USUAL_STACK_BYTES 1024

Member kernel_member(Kernel *kernel, const Type *block, const char *path)
{
    uint64_t offset;
    Type type;
    if (!types_member(block, path, &offset, &type) || offset > LARGEST_BLOCK)
        return (Member){0};
    Member member = {(uint32_t)offset, (uint32_t)MIN(type.size, TASK_NAME_BYTES - 1)};
    Member *span = &kernel->span;
    uint32_t end = MAX(span->offset + span->size, member.offset + member.size);
    span->offset = span->size ? MIN(span->offset, member.offset) : member.offset;
    span->size = end - span->offset;
    return member;
}

uint32_t kernel_value(const Kernel *kernel, const uint8_t *bytes, Member member)
{
    if (!member.size)
        return 0;
    Cursor cursor = cursor_over(bytes + (member.offset - kernel->span.offset), member.size);
    return (uint32_t)cursor_integer(&cursor, MIN(member.size, 4), false);
}

bool kernel_read_task(const Kernel *kernel, Unwinder *unwinder, uint32_t block, KernelTask *task)
{
    uint8_t bytes[LARGEST_BLOCK + TASK_NAME_BYTES];
    if (!block || block % 4 ||
        !halted_read(&unwinder->memory, block + kernel->span.offset, bytes, kernel->span.size, 0))
        return false;
    *task = (KernelTask){.block = block};
    if (kernel->name.size)
        strncpy(task->name, (char *)bytes + (kernel->name.offset - kernel->span.offset),
                MIN(kernel->name.size, TASK_NAME_BYTES - 1));
    kernel->describe(kernel, bytes, task);
    return true;
}

bool kernel_read_ahead(const Kernel *kernel, Unwinder *unwinder, uint32_t block)
{
    uint32_t start = block + kernel->span.offset, low = MIN(start, kernel->asked.start);
    uint32_t high = MAX(start + kernel->span.size, kernel->asked.start + kernel->asked.size);
    return high - low <= MIN(KERNEL_NEARBY_BYTES, unwinder->memory.remote->largest_read) &&
           halted_read(&unwinder->memory, low, &(uint8_t){0}, 1, high);
}

uint32_t kernel_stack_ahead(const KernelTask *task)
{
    uint32_t known = MAX(task->stack.top, task->stack.highest);
    return known > task->saved ? known : task->saved + USUAL_STACK_BYTES;
}

void kernel_xtensa_registers(const uint32_t *words, Registers *registers)
{
    *registers =
        (Registers){words[0], words[1] & ~(uint32_t)FIRMPROF_PS_EXCM, .live = 1, .quads = 8};
    memcpy(registers->r, words + 2, 16 * sizeof *words);
}
