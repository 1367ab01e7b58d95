#include "table/sites.h"

#include "table/isa/isa.h"

/* Between a sleep and its unmasking there are barriers, and perhaps a hook. */
#define MAX_WAKE_BYTES 48

/* A pipeline may run this many instructions between an unmasking and the interrupt. */
#define UNMASK_DELAY 3

/* How far around an address, or into a callee, to look for an unmasking. */
#define UNMASK_SEARCH_BYTES 512

/* An instruction's results, or FLOW_INVALID if there is none. */
static Step decode(const Image *image, const Isa *isa, uint32_t address)
{
    uint32_t start = isa->has_modes ? address & ~1u : address;
    const Section *section = image_section_at(image, start);
    Step step = {.image = image, .address = address, .zcmp = true};
    if (!section || !section->bytes)
        return (Step){.flow = FLOW_INVALID};
    Machine machine;
    machine_enter(&machine, isa->register_count, isa->sp);
    step.machine = &machine;
    step.word = isa_word(section->bytes + (start - section->address),
                         section->size - (start - section->address));
    isa->execute(&step);
    step.machine = NULL;
    return step;
}

/* The address with its mode, judged by the instruction before it. */
static uint32_t with_mode(const Image *image, enum firmprof_cpu cpu, uint32_t address)
{
    if (cpu != FIRMPROF_CPU_ARMV7A)
        return address | (cpu == FIRMPROF_CPU_CORTEX_M);
    address &= ~1u;
    const Symbol *function = image_function_at(image, address - 2);
    char kind = image_mapping_at(image, address - 2);
    return address | (kind ? kind == 't' : function && function->thumb);
}

/* The distance between the places near `address` at which an instruction could start. */
static uint32_t stride_at(enum firmprof_cpu cpu, uint32_t address)
{
    return isa_of(cpu)->has_modes && !(address & 1) ? 4 : 1u << firmprof_cpu_shift(cpu);
}

bool site_follows_call(const Image *image, enum firmprof_cpu cpu, uint32_t address, uint32_t callee)
{
    const Isa *isa = isa_of(cpu);
    if (!isa || !image_bytes(image, address - 2, 1))
        return true;
    address = with_mode(image, cpu, address);
    for (uint32_t size = 2; size <= 4; size += 1u << firmprof_cpu_shift(cpu)) {
        Step step = decode(image, isa, address - size);
        if (step.flow == FLOW_CALL && step.size == size)
            return true;
    }
    if (!isa->has_modes)
        return false;
    const Symbol *helper = image_function_at(image, callee & ~1u);
    const uint8_t *older = image_bytes(image, address - 8, 4);
    return (helper && g_str_has_prefix(helper->name, THUMB_SWITCH_HELPER)) ||
           (!(address & 1) && older &&
            bits(isa_word(older, 4), 27, 0) == 0x1A0E00F); /* mov lr, pc */
}

static bool leads_from_sleep(const Image *image, const Isa *isa, uint32_t address, uint32_t pc)
{
    Step step = decode(image, isa, address);
    if (step.role != ROLE_SLEEP)
        return false;
    /* An interrupt can be taken here: after the sleep or the first unmasking, and any barriers. */
    bool open = true, unmasked = false;
    for (address += step.size; address < pc; address += step.size) {
        step = decode(image, isa, address);
        if (step.flow != FLOW_NEXT && step.flow != FLOW_CALL && step.flow != FLOW_BRANCH)
            return false;
        if (step.role == ROLE_UNMASK && !unmasked)
            open = unmasked = true;
        else if (step.role != ROLE_BARRIER)
            open = false;
    }
    return open && address == pc;
}

bool site_wakes_from_sleep(const Image *image, enum firmprof_cpu cpu, uint32_t pc)
{
    const Isa *isa = isa_of(cpu);
    if (!isa)
        return false;
    pc = with_mode(image, cpu, pc);
    uint32_t stride = stride_at(cpu, pc);
    for (uint32_t back = stride; back <= MIN(pc, MAX_WAKE_BYTES); back += stride)
        if (leads_from_sleep(image, isa, pc - back, pc))
            return true;
    return false;
}

static bool reaches(const Image *image, const Isa *isa, uint32_t from, uint32_t to, unsigned steps)
{
    if (from == to || !steps)
        return from == to;
    Step step = decode(image, isa, from);
    bool jumps =
        (step.flow == FLOW_JUMP || step.flow == FLOW_BRANCH) && step.target.kind == VALUE_CONSTANT;
    bool goes_on = step.role != ROLE_SLEEP &&
                   (step.flow == FLOW_NEXT || step.flow == FLOW_BRANCH || step.flow == FLOW_CALL);
    return (jumps && reaches(image, isa, step.target.n, to, steps - 1)) ||
           (goes_on && reaches(image, isa, from + step.size, to, steps - 1));
}

/* Whether the function at `entry`, or one that it ends by jumping to, may unmask. */
static bool may_unmask(const Image *image, enum firmprof_cpu cpu, Value entry, unsigned jumps)
{
    const Symbol *function = image_function_at(image, entry.n & ~(uint32_t)isa_of(cpu)->has_modes);
    if (entry.kind != VALUE_CONSTANT || !function || !image_bytes(image, function->address, 1))
        return true;
    for (uint32_t at = 0; at < MIN(function->size, UNMASK_SEARCH_BYTES);
         at += stride_at(cpu, entry.n)) {
        Step step = decode(image, isa_of(cpu), entry.n + at);
        bool leaves = step.flow == FLOW_JUMP && step.target.kind == VALUE_CONSTANT &&
                      step.target.n - entry.n >= function->size &&
                      image_bytes(image, step.target.n, 1);
        if (step.role == ROLE_UNMASK ||
            (leaves && jumps && may_unmask(image, cpu, step.target, jumps - 1)))
            return true;
    }
    return false;
}

bool site_follows_unmask(const Image *image, enum firmprof_cpu cpu, uint32_t address)
{
    const Isa *isa = isa_of(cpu);
    const Symbol *function = image_function_at(image, address);
    if (!isa || !function || !image_bytes(image, address, 1))
        return true;
    uint32_t before = (uint32_t)MIN(address - function->address, UNMASK_SEARCH_BYTES);
    uint32_t after =
        (uint32_t)MIN(function->address + function->size - address, UNMASK_SEARCH_BYTES);
    address = with_mode(image, cpu, address + 2) - 2;
    for (uint32_t at = 0; at < before + after; at += stride_at(cpu, address)) {
        uint32_t here = address - before + at;
        Step step = decode(image, isa, here);
        if (step.role == ROLE_UNMASK
                ? reaches(image, isa, here + step.size, address, UNMASK_DELAY)
                : step.flow == FLOW_CALL &&
                      reaches(image, isa, here + step.size, address, UNMASK_DELAY - 1) &&
                      may_unmask(image, cpu, step.target, 1))
            return true;
    }
    return false;
}
