/* What the reference uses of QEMU. No binary package ships the headers. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The plug-in interface, version 1. */
typedef uint64_t QemuPlugin;
typedef struct QemuBlock QemuBlock;
typedef struct QemuInstruction QemuInstruction;
enum {
    QEMU_NO_REGISTERS = 0,
    QEMU_INLINE_ADD = 0
};

void qemu_plugin_register_vcpu_tb_trans_cb(QemuPlugin, void (*)(QemuPlugin, QemuBlock *));
void qemu_plugin_register_vcpu_tb_exec_cb(QemuBlock *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_insn_exec_inline(QemuInstruction *, int, void *, uint64_t);
void qemu_plugin_register_atexit_cb(QemuPlugin, void (*)(QemuPlugin, void *), void *);
size_t qemu_plugin_tb_n_insns(const QemuBlock *);
QemuInstruction *qemu_plugin_tb_get_insn(const QemuBlock *, size_t);
const void *qemu_plugin_insn_data(const QemuInstruction *);
size_t qemu_plugin_insn_size(const QemuInstruction *);
uint64_t qemu_plugin_insn_vaddr(const QemuInstruction *);

/* That version has no access to registers, but QEMU exports its debugger's to loadable modules.
 * Each emulator has one of the three readers. Registers are exact at the start of a block. */
typedef struct QemuCpu QemuCpu;
typedef int QemuRegisterReader(QemuCpu *, GByteArray *, int number);
QemuRegisterReader arm_cpu_gdb_read_register __attribute__((weak));
QemuRegisterReader riscv_cpu_gdb_read_register __attribute__((weak));
QemuRegisterReader xtensa_cpu_gdb_read_register __attribute__((weak));
QemuCpu *qemu_get_cpu(int index);
void cpu_dump_state(QemuCpu *, FILE *, int flags);
int cpu_memory_rw_debug(QemuCpu *, uint64_t address, void *bytes, size_t size, bool write);
