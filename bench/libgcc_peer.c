/* Walks each sampled stack once more with libgcc's unwinder, on an MPS2 board, and prints it.
 * Link with --wrap=firmprof_timer_interrupt: the sampler is then followed at once by PendSV, which
 * finds the same interrupted state. The sampling timer stands still meanwhile. */
#include <stdint.h>
#include <unistd.h>
#include <unwind.h>

#define WORD(address) (*(volatile uint32_t *)(address))
#define MAX_DEPTH 96

/* libgcc's phase2_vrs. */
typedef struct {
    uint32_t flags, r[16];
} Registers;

typedef struct {
    uint32_t depth, lr, addresses[MAX_DEPTH];
} Trace;

/* The body of _Unwind_Backtrace, which otherwise starts from its own caller's registers. */
_Unwind_Reason_Code __gnu_Unwind_Backtrace(_Unwind_Trace_Fn step, void *argument, Registers *from);

__attribute__((constructor)) static void raise_pendsv_priority(void)
{
    WORD(0xE000ED20) &= ~0x00FF0000u;
}

__attribute__((naked)) void __wrap_firmprof_timer_interrupt(void)
{
    __asm__ volatile("ldr r0, =0xE000ED04\n"
                     "mov r1, #1 << 28\n"
                     "str r1, [r0]\n"
                     "b   __real_firmprof_timer_interrupt\n"
                     ".ltorg\n");
}

static _Unwind_Reason_Code step(struct _Unwind_Context *context, void *argument)
{
    Trace *trace = argument;
    if (!trace->depth)
        _Unwind_SetGR(context, 14, trace->lr);
    trace->addresses[trace->depth++] = _Unwind_GetGR(context, 15) & ~1u;
    return trace->depth == MAX_DEPTH ? _URC_END_OF_STACK : _URC_NO_REASON;
}

/* The walk's cost is counted up to here. */
__attribute__((noinline, used)) void peer_report(const Trace *trace)
{
    char line[9 * MAX_DEPTH + 1], *at = line;
    for (uint32_t i = 0; i < trace->depth; i++) {
        for (int shift = 28; shift >= 0; shift -= 4)
            *at++ = "0123456789abcdef"[trace->addresses[i] >> shift & 15];
        *at++ = ' ';
    }
    *at++ = '\n';
    write(STDOUT_FILENO, line, (size_t)(at - line));
}

/* `saved` holds r4 to r11, two spare words, and the exception frame. */
__attribute__((used)) void peer_sample(const uint32_t *saved)
{
    const uint32_t control = WORD(FIRMPROF_TIMER_BASE), *frame = saved + 10, pc = frame[6];
    WORD(FIRMPROF_TIMER_BASE) = control & ~1u;

    Registers registers = {0};
    for (int i = 0; i < 8; i++)
        registers.r[4 + i] = saved[i];
    registers.r[13] = (uintptr_t)(frame + 8 + (frame[7] >> 9 & 1));
    registers.r[14] = pc + 2; /* it starts from LR, and looks two bytes back */

    Trace trace = {.lr = frame[5]};
    __gnu_Unwind_Backtrace(step, &trace, &registers);
    trace.addresses[0] = pc;
    trace.depth += !trace.depth;
    peer_report(&trace);
    WORD(FIRMPROF_TIMER_BASE) = control;
}

__attribute__((naked)) void PendSV_Handler(void)
{
    __asm__ volatile("push {r4-r12, lr}\n"
                     "mov  r0, sp\n"
                     "bl   peer_sample\n"
                     "pop  {r4-r12, pc}\n");
}
