#include "input/gdb/registers.h"

#include "common/windows.h"
#include "input/gdb/server.h"

#define MOST_INCLUDES 32
#define PS_WINDOWS_ENABLED (1u << 18)

typedef struct {
    uint32_t number, bytes;
    int meaning; /* a Register, or -1 */
} Described;

typedef struct {
    Remote *remote;
    enum firmprof_cpu cpu;
    GArray *registers; /* Described */
    GString *kinds;    /* the names of its architecture and features */
    unsigned files;
    uint32_t next_number;
} Description;

static int numbered(const char *name, const char *prefix, unsigned count)
{
    guint64 number;
    return g_str_has_prefix(name, prefix) && g_ascii_string_to_unsigned(name + strlen(prefix), 10,
                                                                        0, count - 1, &number, NULL)
               ? (int)number
               : -1;
}

static int listed(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && g_str_equal(name, names[i]))
            return (int)i;
    return -1;
}

static int meaning_of(enum firmprof_cpu cpu, const char *name)
{
    static const char *const special[] = {"pc", "xpsr", "psp", "mepc", "windowbase", "windowstart"};
    static const char *const arm[] = {[13] = "sp", "lr"};
    static const char *const riscv[] = {"zero", "ra", "sp",  "gp",  "tp", "t0", "t1", "t2",
                                        "fp",   "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
                                        "a6",   "a7", "s2",  "s3",  "s4", "s5", "s6", "s7",
                                        "s8",   "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
    int index = listed(name, special, G_N_ELEMENTS(special));
    if (index >= 0)
        return REGISTER_PC + index;
    if (g_str_equal(name, "cpsr") || g_str_equal(name, "ps"))
        return REGISTER_STATUS;
    if (cpu == FIRMPROF_CPU_RISCV)
        return g_str_equal(name, "s0")
                   ? 8
                   : MAX(listed(name, riscv, G_N_ELEMENTS(riscv)), numbered(name, "x", 32));
    if (cpu >= FIRMPROF_CPU_XTENSA_CALL0)
        return numbered(name, "ar", 64);
    if (cpu == FIRMPROF_CPU_OTHER)
        return -1;
    return g_str_equal(name, "r15")
               ? REGISTER_PC
               : MAX(listed(name, arm, G_N_ELEMENTS(arm)), numbered(name, "r", 15));
}

static const char *attribute(const char **names, const char **values, const char *wanted)
{
    for (; *names; names++, values++)
        if (g_str_equal(*names, wanted))
            return *values;
    return "";
}

static void read_file(Description *description, const char *name);

static void start_element(GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, void *data, GError **error)
{
    (void)context, (void)error;
    Description *description = data;
    g_autofree char *name = g_ascii_strdown(attribute(names, values, "name"), -1);
    if (g_str_equal(element, "xi:include")) {
        read_file(description, attribute(names, values, "href"));
    } else if (g_str_equal(element, "feature")) {
        g_string_append_printf(description->kinds, " %s", name);
    } else if (g_str_equal(element, "reg")) {
        const char *number = attribute(names, values, "regnum");
        Described added = {*number ? (uint32_t)strtoul(number, NULL, 0) : description->next_number,
                           (uint32_t)strtoul(attribute(names, values, "bitsize"), NULL, 0) / 8,
                           meaning_of(description->cpu, name)};
        description->next_number = added.number + 1;
        g_array_append_val(description->registers, added);
    }
}

static void read_file(Description *description, const char *name)
{
    g_autofree char *text =
        description->files++ < MOST_INCLUDES ? server_description(description->remote, name) : NULL;
    static const GMarkupParser parser = {.start_element = start_element};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&parser, 0, description, NULL);
    if (text)
        g_markup_parse_context_parse(context, text, -1, NULL);
}

static void place(Layout *layout, unsigned which, uint32_t number, uint32_t offset)
{
    if (!layout->slots[which].known) {
        layout->slots[which].known = true;
        layout->slots[which].number = number;
        layout->slots[which].offset = offset;
    }
}

/* `count` registers, from `which` on, where all before them are words. */
static void place_words(Layout *layout, unsigned which, uint32_t number, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        place(layout, which + i, number + i, 4 * (number + i));
}

static bool word_at(const Layout *layout, const char *hex, size_t length, size_t offset,
                    uint32_t *value)
{
    uint8_t bytes[4];
    if (offset + 4 > length / 2 || wire_decode_hex(hex + 2 * offset, bytes, 4) != 4)
        return false;
    memory_decode_words(value, bytes, 4, layout->big_endian);
    return true;
}

/* GDB has each Xtensa core's layout compiled in, so servers need not describe it. It starts with
 * the PC, 32 or 64 registers, three for loops if the core has those, and SAR. */
static void guess_xtensa(Layout *layout, const char *all)
{
    static const struct {
        unsigned count, base;
    } cores[] = {{64, 69}, {64, 66}, {32, 37}, {32, 34}};
    for (size_t i = 0, length = strlen(all); i < G_N_ELEMENTS(cores); i++) {
        uint32_t base, start, ps, quads = cores[i].count / 4;
        size_t at = 4 * (size_t)cores[i].base;
        if (word_at(layout, all, length, at, &base) &&
            word_at(layout, all, length, at + 4, &start) &&
            word_at(layout, all, length, at + 16, &ps) && base < quads && start &&
            !(start >> quads) && ps < 2 * PS_WINDOWS_ENABLED) {
            place_words(layout, REGISTER_PC, 0, 1);
            place_words(layout, 0, 1, cores[i].count);
            place_words(layout, REGISTER_WINDOW_BASE, cores[i].base, 2);
            place_words(layout, REGISTER_STATUS, cores[i].base + 4, 1);
            return;
        }
    }
    if (layout->cpu == FIRMPROF_CPU_XTENSA_CALL0) { /* the ESP8266's lx106 */
        place_words(layout, 0, 0, 16);
        place_words(layout, REGISTER_PC, 16, 1);
        place_words(layout, REGISTER_STATUS, 21, 1);
    }
}

static void guess(Layout *layout, const char *all)
{
    enum {
        ARM_WITH_FPA_BYTES = 168
    };
    if (layout->cpu >= FIRMPROF_CPU_XTENSA_CALL0) {
        guess_xtensa(layout, all);
    } else if (layout->cpu != FIRMPROF_CPU_OTHER) {
        unsigned count = layout->cpu == FIRMPROF_CPU_RISCV ? 32 : 15;
        place_words(layout, 0, 0, count);
        place_words(layout, REGISTER_PC, count, 1);
        if (layout->cpu != FIRMPROF_CPU_RISCV)
            place(layout, REGISTER_STATUS, 25,
                  strlen(all) / 2 == ARM_WITH_FPA_BYTES ? ARM_WITH_FPA_BYTES - 4 : 64);
    }
}

static int by_number(const void *a, const void *b)
{
    uint32_t left = ((const Described *)a)->number, right = ((const Described *)b)->number;
    return (left > right) - (left < right);
}

static const char *other_kind(const char *kinds, const Image *image, enum firmprof_cpu cpu)
{
    if (strstr(kinds, ".m-profile"))
        return cpu == FIRMPROF_CPU_CORTEX_M ? NULL : "a Cortex-M";
    if (strstr(kinds, ".arm.core"))
        return image->machine == EM_ARM ? NULL : "an Arm";
    return strstr(kinds, ".riscv.cpu") && image->machine != EM_RISCV ? "a RISC-V" : NULL;
}

Layout layout_read(Remote *remote, const Image *image, enum firmprof_cpu cpu)
{
    g_autoptr(GArray) registers = g_array_new(FALSE, FALSE, sizeof(Described));
    g_autoptr(GString) kinds = g_string_new(NULL);
    read_file(&(Description){remote, cpu, registers, .kinds = kinds}, "target.xml");
    g_array_sort(registers, by_number);

    Layout layout = {cpu, .big_endian = image->big_endian};
    uint32_t offset = 0;
    for (guint i = 0; i < registers->len; i++) {
        Described described = g_array_index(registers, Described, i);
        if (described.meaning >= 0 && described.bytes == 4)
            place(&layout, (unsigned)described.meaning, described.number, offset);
        offset += described.bytes;
    }
    if (!registers->len || (cpu >= FIRMPROF_CPU_XTENSA_CALL0 && !layout.slots[1].known)) {
        layout = (Layout){cpu, .big_endian = image->big_endian};
        guess(&layout, remote_ask(remote, "g"));
    }

    const char *kind = other_kind(kinds->str, image, cpu);
    if (kind)
        remote_fail(remote,
                    "the target is %s core, but %s is for another; give the ELF that was flashed",
                    kind, image->path);
    else if (!layout.slots[REGISTER_PC].known)
        remote_fail(remote,
                    "%s shows no 32-bit PC for the CPU of %s; give the ELF that was flashed",
                    remote->address, image->path);
    return layout;
}

bool registers_read_one(Remote *remote, const Layout *layout, Register which, uint32_t *value)
{
    const char *reply =
        layout->slots[which].known ? remote_ask(remote, "p%x", layout->slots[which].number) : "";
    return word_at(layout, reply, strlen(reply), 0, value);
}

static void turn_windows(const Layout *layout, const uint32_t *values, Registers *registers)
{
    uint32_t count = layout->slots[32].known ? 64 : 32;
    uint32_t base = values[REGISTER_WINDOW_BASE] % (count / 4);
    /* probe-rs shows only the current window, and zeros for the callers' and for the base. */
    bool shown = count == 32 || base;
    for (uint32_t i = 0; i < count; i++) {
        registers->r[i] = values[(4 * base + i) % count];
        shown |= i >= 16 && values[i];
    }
    registers->quads = shown ? count / 4 : 0;
    registers->live = firmprof_windows_live(values[REGISTER_WINDOW_START], base, count / 4);
}

bool registers_read(Remote *remote, const Layout *layout, Registers *registers)
{
    const char *all = remote_ask(remote, "g");
    size_t length = strlen(all);
    uint32_t values[REGISTER_COUNT] = {0};
    bool present[REGISTER_COUNT];
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        present[i] = layout->slots[i].known &&
                     word_at(layout, all, length, layout->slots[i].offset, &values[i]);

    /* The reply may stop short of these. */
    static const Register needed[] = {REGISTER_PC, REGISTER_STATUS, REGISTER_WINDOW_BASE,
                                      REGISTER_WINDOW_START};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        if (layout->slots[needed[i]].known && !present[needed[i]] &&
            (!length || !registers_read_one(remote, layout, needed[i], &values[needed[i]])))
            return false;

    *registers =
        (Registers){values[REGISTER_PC], values[REGISTER_STATUS], .psp = values[REGISTER_PSP]};
    memcpy(registers->r, values, sizeof registers->r);
    if (layout->slots[REGISTER_WINDOW_BASE].known)
        turn_windows(layout, values, registers);
    return true;
}
