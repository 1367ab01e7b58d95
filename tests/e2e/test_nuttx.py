"""The NuttX port and its command, against stand-in headers."""
import re

import pytest

from harness import PROGRAMS, ROOT, assert_share, build, run
from harness.program import execute

STAND_INS = f"-I{PROGRAMS / 'nuttx'}"
COMPILERS = {
    "arm": ["arm-none-eabi-gcc", "-mcpu=cortex-m3"],
    "riscv": ["riscv64-unknown-elf-gcc", "-march=rv32imac", "-misa-spec=2.2", "-mabi=ilp32",
              "--specs=picolibc.specs"],
}


def compile_port(cpu, *flags, source="firmprof.c", status=0):
    return execute([*COMPILERS[cpu], "-D__NuttX__", STAND_INS, "-Ifirmware/os/nuttx/config", *flags,
                    "-Wall", "-Wextra", "-Wconversion", "-Werror", "-Wfatal-errors",
                    "-fsyntax-only", f"firmware/{source}"], status, cwd=ROOT).stderr


def test_the_command_records_a_task_that_is_renamed(tmp_path):
    elf = build("cortex-m3", tmp_path / "nsh.elf", STAND_INS, "-DFIRMPROF_OS=FIRMPROF_OS_NUTTX",
                '-DFIRMPROF_TRANSPORT="os/nuttx/output.h"', "nuttx/shell.c")
    result = run("cortex-m3", elf, qemu=["-serial", f"file:{tmp_path / 'uart'}"], truth=False)
    for complaint in ("not running", "cannot open", "usage:", "that rate", "already running"):
        assert complaint in result.output

    result.capture = tmp_path / "uart"
    assert 780 < len(result.samples) < 820
    assert_share(result.samples, lambda sample: sample["task"] == "renamed", 0.75)
    assert {(sample["complete"], result.functions(sample)[-1])
            for sample in result.samples} == {(True, "main")}


@pytest.mark.parametrize("cpu", COMPILERS)
@pytest.mark.parametrize("flags", [[], ["-DCONFIG_SMP", "-DCONFIG_ARCH_RAMVECTORS"]])
def test_the_port_compiles(cpu, flags):
    assert not compile_port(cpu, *flags)
    assert not compile_port(cpu, *flags, source="os/nuttx/gprof_main.c")


@pytest.mark.parametrize("cpu, setting, named", [
    ("arm", "CONFIG_BUILD_PROTECTED", "CONFIG_BUILD_FLAT"),
    ("arm", "CONFIG_DEBUG_NONE", "CONFIG_DEBUG_SYMBOLS"),
    ("arm", "CONFIG_TASK_NAME_SIZE=0", "CONFIG_TASK_NAME_SIZE"),
    ("arm", "CONFIG_ARCH_INTERRUPTSTACK=0", "CONFIG_ARCH_INTERRUPTSTACK"),
    ("arm", "CONFIG_PROFILE_MINI", "CONFIG_PROFILE_NONE"),
    ("arm", "CONFIG_FIRMPROF_TIMER_HZ=0", "CONFIG_FIRMPROF_TIMER_HZ"),
    ("riscv", "CONFIG_SCHED_TICKLESS", "CONFIG_SCHED_TICKLESS"),
])
def test_a_missing_prerequisite_is_named(cpu, setting, named):
    assert re.search(f"#error.*{named}", compile_port(cpu, f"-D{setting}", status=1))
