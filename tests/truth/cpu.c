#include "cpu.h"

#include <stdlib.h>
#include <string.h>

#include "functions.h"

typedef enum {
    CORTEX_M,
    ARMV7A,
    RISCV,
    XTENSA,
    XTENSA_CALL0
} Family;

/* GDB's register numbers. */
enum {
    ARM_STATUS = 25,
    DE212_AR0 = 1,
    DE212_AR_COUNT = 32,
    DE212_WINDOW_BASE = 37
};

static const struct {
    const char *name;
    QemuRegisterReader *read;
    unsigned register_count, sp;
} families[] = {
    [CORTEX_M] = {"cortex-m", arm_cpu_gdb_read_register, 15, 13},
    [ARMV7A] = {"armv7a", arm_cpu_gdb_read_register, 15, 13},
    [RISCV] = {"riscv", riscv_cpu_gdb_read_register, 32, 2},
    [XTENSA] = {"xtensa", xtensa_cpu_gdb_read_register, 16, 1},
    [XTENSA_CALL0] = {"xtensa-call0", xtensa_cpu_gdb_read_register, 16, 1},
};

static Family family;
static GByteArray *scratch;

bool cpu_select(const char *name)
{
    scratch = g_byte_array_new();
    for (family = 0; family < G_N_ELEMENTS(families); family++)
        if (g_strcmp0(name, families[family].name) == 0)
            return families[family].read != NULL;
    return false;
}

static uint32_t gdb_register(QemuCpu *cpu, unsigned number)
{
    uint32_t value;
    scratch->len = 0;
    families[family].read(cpu, scratch, (int)number);
    memcpy(&value, scratch->data, sizeof value);
    return value;
}

unsigned cpu_register_count(void)
{
    return families[family].register_count;
}

uint32_t cpu_register(QemuCpu *cpu, unsigned number)
{
    if (family == XTENSA)
        number = DE212_AR0 + (4 * gdb_register(cpu, DE212_WINDOW_BASE) + number) % DE212_AR_COUNT;
    return gdb_register(cpu, number);
}

uint32_t cpu_sp(QemuCpu *cpu)
{
    return cpu_register(cpu, families[family].sp);
}

static Decoded decode_thumb(uint32_t encoding)
{
    uint32_t first = encoding & 0xFFFF, second = encoding >> 16;
    if (first < 0xE800) {
        if ((first & 0xFF83) == 0x4780) /* blx, blxns */
            return (Decoded){FLOW_CALL, 2, 0};
        bool returns = (first & 0xFF80) == 0x4700 || (first & 0xFF00) == 0xBD00; /* bx, pop */
        return (Decoded){returns ? FLOW_RETURN : FLOW_OTHER, 2, 0};
    }
    if ((first & 0xF800) == 0xF000 && (second & 0xC000) == 0xC000) /* bl, blx */
        return (Decoded){FLOW_CALL, 4, 0};
    if ((first == 0xF3DE && (second & 0xFF00) == 0x8F00) || /* subs pc, lr */
        (((first & 0xFFD0) == 0xE810 || (first & 0xFFD0) == 0xE990) && second == 0xC000)) /* rfe */
        return (Decoded){FLOW_EXCEPTION_RETURN, 4, 0};
    bool pops_pc = (first == 0xE8BD && second & 0x8000) || (first == 0xF85D && second >> 12 == 15);
    return (Decoded){pops_pc ? FLOW_RETURN : FLOW_OTHER, 4, 0};
}

static Flow decode_arm(uint32_t word)
{
    if (word >> 28 == 15) {
        if ((word & 0x0E000000) == 0x0A000000) /* blx label */
            return FLOW_CALL;
        return (word & 0x0E50FFFF) == 0x08100A00 ? FLOW_EXCEPTION_RETURN : FLOW_OTHER; /* rfe */
    }
    if ((word & 0x0F000000) == 0x0B000000 || (word & 0x0FFFFFF0) == 0x012FFF30) /* bl, blx */
        return FLOW_CALL;
    if ((word & 0x0C10F000) == 0x0010F000 || /* subs pc, movs pc */
        (word & 0x0E508000) == 0x08508000)   /* ldm {..., pc}^ */
        return FLOW_EXCEPTION_RETURN;
    return FLOW_OTHER;
}

static Decoded decode_riscv(uint32_t word)
{
    if ((word & 3) != 3) {
        bool c_jal = (word & 0xE003) == 0x2001;
        bool c_jalr = (word & 0xF07F) == 0x9002 && (word & 0x0F80);
        return (Decoded){c_jal || c_jalr ? FLOW_CALL : FLOW_OTHER, 2, 0};
    }
    if ((word & 0x77) == 0x67 && (word & 0x0F80)) /* jal or jalr that links */
        return (Decoded){FLOW_CALL, 4, 0};
    return (Decoded){word == 0x30200073 ? FLOW_EXCEPTION_RETURN : FLOW_OTHER, 4, 0}; /* mret */
}

static Decoded decode_xtensa(uint32_t word)
{
    if (word & 8)
        return (Decoded){FLOW_OTHER, 2, 0};
    if ((word & 15) == 5 || (word & 0xFFF0CF) == 0x0000C0) /* calln, callxn */
        return (Decoded){FLOW_CALL, 3, 0};
    if ((word & 0xFFF0FF) == 0x003010) /* rfi */
        return (Decoded){FLOW_EXCEPTION_RETURN, 3, word >> 8 & 15};
    bool returns = (word & 0xFFF0FF) == 0x003000; /* rfe, rfde, rfwo, rfwu */
    return (Decoded){returns ? FLOW_EXCEPTION_RETURN : FLOW_OTHER, 3, 0};
}

static uint32_t word_at(QemuCpu *cpu, uint32_t address)
{
    uint32_t word = 0;
    cpu_memory_rw_debug(cpu, address, &word, sizeof word, false);
    return word;
}

bool cpu_jumps_to(QemuCpu *cpu, uint32_t from, uint32_t to)
{
    uint32_t word = family == XTENSA ? word_at(cpu, from) : 0;
    return (word & 0x3F) == 6 && from + 4 + (uint32_t)((int32_t)(word << 8) >> 14) == to;
}

Decoded cpu_decode(QemuCpu *cpu, uint32_t address, uint32_t encoding)
{
    if (family == CORTEX_M || (family == ARMV7A && gdb_register(cpu, ARM_STATUS) & 0x20))
        return decode_thumb(encoding);
    if (family == ARMV7A) /* any branch after `mov lr, pc` is a call */
        return (Decoded){word_at(cpu, address - 4) == 0xE1A0E00F ? FLOW_CALL : decode_arm(encoding),
                         4, 0};
    return family == RISCV ? decode_riscv(encoding) : decode_xtensa(encoding);
}

bool cpu_numbers_exceptions(void)
{
    return family == CORTEX_M;
}

uint32_t cpu_exception_number(QemuCpu *cpu)
{
    return gdb_register(cpu, ARM_STATUS) & 0x1FF;
}

Preempted cpu_preempted(QemuCpu *cpu)
{
    uint32_t exc_return = cpu_register(cpu, 14), sp = cpu_sp(cpu), frame[8];
    if (exc_return & 8 || cpu_memory_rw_debug(cpu, sp, frame, sizeof frame, false))
        return (Preempted){0};
    uint32_t bytes = (exc_return & 16 ? 32u : 104u) + (frame[7] & 1u << 9 ? 4u : 0u);
    return (Preempted){frame[7] & 0x1FF, frame[6], sp + bytes};
}

/* A special register, from the text of the monitor's "info registers". */
static uint32_t dumped_register(QemuCpu *cpu, const char *label)
{
    char text[8192] = "";
    FILE *stream = fmemopen(text, sizeof text - 1, "w");
    cpu_dump_state(cpu, stream, 0);
    fclose(stream);
    const char *found = strstr(text, label);
    if (!found)
        g_error("truth: QEMU shows no register \"%s\"", label);
    return (uint32_t)strtoul(found + strlen(label), NULL, 16);
}

static bool is_arm_jump(QemuCpu *cpu, uint32_t address)
{
    uint32_t word = word_at(cpu, address);
    return word >> 24 == 0xEA || word >> 12 == 0xE59FF; /* b, ldr pc */
}

bool cpu_at_vector(QemuCpu *cpu, uint32_t address)
{
    if (address % 4)
        return false;
    if (family == ARMV7A) {
        /* The mode that each of the eight vectors is entered in, as ARM code with IRQs masked. */
        static const uint8_t modes[8] = {0, 0x1B, 0x13, 0x17, 0x17, 0, 0x12, 0x11};
        /* Ordinary code may run in that mode too, but is not in a table of jumps. */
        return (gdb_register(cpu, ARM_STATUS) & 0xBF) == (0x80u | modes[address / 4 % 8]) &&
               is_arm_jump(cpu, address) && is_arm_jump(cpu, (address & ~31u) + 4) &&
               is_arm_jump(cpu, (address & ~31u) + 24);
    }
    if (family == RISCV) {
        uint32_t base = dumped_register(cpu, " mtvec ");
        uint32_t cause = dumped_register(cpu, " mcause ");
        return address == (base & ~3u) + (base & 1 && cause >> 31 ? 4 * (cause & 0xFF) : 0);
    }
    uint32_t offset = address - dumped_register(cpu, "VECBASE=");
    bool in_table =
        family == XTENSA ? offset < 0x400 && offset % 64 == 0 : offset < 0x80 && offset % 32 == 16;
    return in_table && dumped_register(cpu, " PS=") & 0x10;
}

uint32_t cpu_returned_to(QemuCpu *cpu, Decoded from)
{
    if (family == RISCV)
        return dumped_register(cpu, " mepc ");
    char label[] = {'E', 'P', 'C', (char)('0' + from.level), '=', 0};
    return from.level ? dumped_register(cpu, label) : NO_ADDRESS;
}
