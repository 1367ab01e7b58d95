/* The exact reference for the tests: a QEMU plug-in that keeps the true call stack and counts
 * instructions. It shares no code with firmprof and reads no unwind data. It needs -icount, under
 * which the cores take turns. docs/testing.md describes its options. */
#include <string.h>

#include "core.h"
#include "functions.h"
#include "log.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int qemu_plugin_version = 1;

static GPtrArray *blocks;

static void on_translate(QemuPlugin plugin, QemuBlock *translated)
{
    (void)plugin;
    size_t length = qemu_plugin_tb_n_insns(translated);
    if (!length)
        return;
    Block *block = g_malloc0(sizeof *block + length * sizeof(Instruction));
    block->length = (uint32_t)length;
    block->runs = g_new0(uint64_t, length + 1);
    for (size_t i = 0; i < length; i++) {
        QemuInstruction *instruction = qemu_plugin_tb_get_insn(translated, i);
        uint32_t address = (uint32_t)qemu_plugin_insn_vaddr(instruction);
        block->instructions[i] = (Instruction){address, functions_entry(address)};
        qemu_plugin_register_vcpu_insn_exec_inline(instruction, QEMU_INLINE_ADD, &core_instructions,
                                                   1);
    }
    const QemuInstruction *last = qemu_plugin_tb_get_insn(translated, length - 1);
    memcpy(&block->last_encoding, qemu_plugin_insn_data(last),
           MIN(qemu_plugin_insn_size(last), sizeof block->last_encoding));
    g_ptr_array_add(blocks, block);
    qemu_plugin_register_vcpu_tb_exec_cb(translated, core_run_block, QEMU_NO_REGISTERS, block);
}

static void on_exit_of_qemu(QemuPlugin plugin, void *unused)
{
    (void)plugin;
    (void)unused;
    core_finish();
    log_close(blocks);
}

static const char *option(int argc, char **argv, const char *name)
{
    size_t length = strlen(name);
    for (int i = 0; i < argc; i++)
        if (strncmp(argv[i], name, length) == 0 && argv[i][length] == '=')
            return argv[i] + length + 1;
    return NULL;
}

/* An absent option is NO_ADDRESS; an absent symbol is an error. */
static bool find_symbol(const char *name, uint32_t *address)
{
    *address = name ? functions_named(name) : NO_ADDRESS;
    return !name || *address != NO_ADDRESS;
}

static int refuse(const char *reason)
{
    fprintf(stderr, "truth: %s\n", reason);
    return 1;
}

EXPORTED int qemu_plugin_install(QemuPlugin plugin, const void *info, int argc, char **argv)
{
    (void)info;
    const char *elf = option(argc, argv, "elf");
    LogOptions log = {
        .path = option(argc, argv, "out"),
        .counts = option(argc, argv, "counts") != NULL,
        .calls = option(argc, argv, "calls") != NULL,
        .first = option(argc, argv, "first") != NULL,
    };
    if (!cpu_select(option(argc, argv, "cpu")))
        return refuse("cpu= must name this emulator's CPU family");
    if (!elf || !functions_load(elf))
        return refuse("elf= must name an image with symbols");
    if (!find_symbol(option(argc, argv, "from"), &log.from) ||
        !find_symbol(option(argc, argv, "to"), &log.to))
        return refuse("from= and to= must name symbols of the image");
    if (!log_open(&log))
        return refuse("out= must name a file to write");

    core_set_sampler(functions_named("firmprof_timer_interrupt"));
    blocks = g_ptr_array_new();
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translate);
    qemu_plugin_register_atexit_cb(plugin, on_exit_of_qemu, NULL);
    return 0;
}
