#include "image/disassembly.h"

#include <inttypes.h>

#include "base/lines.h"
#include "base/text.h"

/* The usual toolchains first. The ESP8266's knows no register windows. */
static const char *usual_programs(enum firmprof_cpu cpu)
{
    switch (cpu) {
    case FIRMPROF_CPU_CORTEX_M:
    case FIRMPROF_CPU_ARMV7A:
        return "arm-none-eabi-objdump arm-zephyr-eabi-objdump arm-linux-gnueabihf-objdump "
               "llvm-objdump objdump";
    case FIRMPROF_CPU_RISCV:
        return "riscv64-unknown-elf-objdump riscv32-unknown-elf-objdump riscv32-esp-elf-objdump "
               "riscv-none-elf-objdump riscv64-zephyr-elf-objdump llvm-objdump objdump";
    case FIRMPROF_CPU_XTENSA_CALL0:
        return "xtensa-lx106-elf-objdump xtensa-esp32-elf-objdump";
    case FIRMPROF_CPU_XTENSA_WINDOWED:
        return "xtensa-esp32s3-elf-objdump xtensa-esp32-elf-objdump xtensa-esp32s2-elf-objdump";
    default:
        return "objdump llvm-objdump";
    }
}

static void clear_instruction(void *instruction)
{
    g_free(((Instruction *)instruction)->text);
}

/* Takes the lines of the form "  8000124: ldr r0, [r1]". */
static void parse(const char *listing, GArray *instructions)
{
    g_autoptr(Lines) lines = lines_decode(listing, strlen(listing));
    for (size_t i = 0; i < lines->count; i++) {
        const char *at = g_strdelimit(lines->at[i], "\t", ' ');
        uint64_t address = 0;
        if (!text_hex(&at, &address) || !text_starts_with(at, ": "))
            continue;
        at = text_skip_blanks(at + 1);
        int length = (int)strcspn(at, " ");
        g_autofree char *text =
            g_strdup_printf("%-7.*s %s", length, at, text_skip_blanks(at + length));
        Instruction instruction = {address, text_printable(g_strchomp(text))};
        g_array_append_val(instructions, instruction);
    }
}

static GArray *run(const char *program, const Image *image, const Symbol *function, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(image->path, NULL);
    g_autofree char *start = g_strdup_printf("--start-address=0x%" PRIx64, function->address);
    g_autofree char *stop =
        g_strdup_printf("--stop-address=0x%" PRIx64, function->address + function->size);
    const char *argv[] = {program, "-d", "-z", "-C", "--no-show-raw-insn", start, stop, path, NULL};
    g_autofree char *listing = NULL;
    g_autofree char *complaint = NULL;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &listing,
                      &complaint, NULL, error))
        return NULL;
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(Instruction));
    g_array_set_clear_func(instructions, clear_instruction);
    parse(listing, instructions);
    if (instructions->len)
        return g_steal_pointer(&instructions);
    g_autofree char *cause = text_printable(g_strstrip(complaint));
    fail(error, "%s cannot disassemble %s%s%s", program, image->path, *cause ? ": " : "", cause);
    return NULL;
}

GArray *disassemble(const Image *image, enum firmprof_cpu cpu, const Symbol *function,
                    const char *objdump, GError **error)
{
    if (objdump)
        return run(objdump, image, function, error);
    g_auto(GStrv) programs = g_strsplit(usual_programs(cpu), " ", 0);
    for (char **program = programs; *program; program++) {
        GArray *instructions = run(*program, image, function, NULL);
        if (instructions)
            return instructions;
    }
    fail(error, "no objdump for this CPU, such as %s, is on the PATH; name one with --objdump",
         programs[0]);
    return NULL;
}
