"""The walk at every distinct instruction that a program executes, against the true stack.

Windowed Xtensa has no rules to check: its walk follows the hardware's own frames."""
import os

import pytest

from harness import ARM_BOARDS, WORKLOADS, build, build_workload
from harness.instructions import grade_every_instruction

BOARDS = [*ARM_BOARDS, "rv32", "xtensa-call0"]
# One board for each instruction set that both compilers know.
FAMILIES = ["cortex-m0", "cortex-m3", "cortex-a7", "rv32"]
UNWINDER = ["_Unwind_R", "__cxa_end_cleanup", "restore_core_regs"]

BUILDS = [
    *((board, "gcc", None, "-O2") for board in BOARDS),
    *((board, "gcc", None, level)
      for board in [*FAMILIES, "xtensa-call0"] for level in ("-O0", "-Os", "-O2 -flto")),
    *((board, "clang", None, level) for board in FAMILIES for level in ("-O0", "-Os", "-O2 -flto")),
    *((board, "gcc", "picolibc", "-Os") for board in ARM_BOARDS),
    *((board, "clang", None, "-O2") for board in ("cortex-m4f", "cortex-m7", "cortex-m33")),
    *((board, "gcc", None, "-Os -g0") for board in FAMILIES),
    *((board, "gcc", None, "-O2 -pg") for board in ("cortex-m0", "cortex-m3")),
    ("cortex-m0", "gcc", None, "-O2 -fno-omit-frame-pointer"),
    ("cortex-m3", "gcc", None, "-Os -mpure-code -mlong-calls"),
    ("cortex-m4f", "clang", None, "-Oz -fomit-frame-pointer"),
    ("cortex-a7", "gcc", None, "-O2 -mthumb"),
    ("cortex-a7", "clang", None, "-Oz -mthumb"),
    ("rv32", "gcc", None, "-Os -msave-restore"),
    ("rv32", "gcc", None, "-O2 -mcmodel=medany -mno-relax -fno-omit-frame-pointer"),
    ("rv32", "clang", None, "-Oz -msave-restore -mllvm -enable-machine-outliner"),
]


def walk(board, folder, source, flags="-O2", **tools):
    elf = build(board, folder / "a.elf", *flags.split(), f"unwinding/{source}", **tools)
    return grade_every_instruction(board, elf)


def assert_exact_except_under(run, grade, *causes, exact=1.0):
    """No stack is wrong, and one may be cut short only where code has destroyed the way back."""
    grade.incomplete = [(walked, true) for walked, true in grade.incomplete
                        if not any(cause in run.functions(walked)[-1] for cause in causes)]
    grade.check(run.symbols, exact, at_least=100)


@pytest.mark.parametrize("board, compiler, libc, flags", BUILDS)
def test_c(board, compiler, libc, flags, tmp_path):
    run, grade = walk(board, tmp_path, "frames.c", flags, compiler=compiler, libc=libc)
    grade.check(run.symbols, exact=0.999, at_least=4000)


@pytest.mark.parametrize("board, compiler, libc, flags", [
    ("cortex-m0", "gcc", "newlib", "-Os"), ("cortex-m3", "gcc", "newlib", "-O0"),
    ("cortex-m4f", "clang", "newlib", "-O2"), ("cortex-m7", "gcc", "picolibc", "-O2 -flto"),
    ("cortex-m33", "clang", "newlib", "-Oz"), ("cortex-a7", "gcc", "newlib", "-O2"),
])
def test_cpp(board, compiler, libc, flags, tmp_path):
    run, grade = walk(board, tmp_path, "objects.cpp", flags, compiler=compiler, libc=libc)
    grade.check(run.symbols, exact=0.999, at_least=1500)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("board", ["cortex-m0", "cortex-m3", "cortex-a7"])
def test_cpp_exceptions(board, compiler, tmp_path):
    run, grade = walk(board, tmp_path, "exceptions.cpp", compiler=compiler)
    assert_exact_except_under(run, grade, *UNWINDER)


@pytest.mark.parametrize("board", [*FAMILIES, "xtensa-call0"])
def test_longjmp_and_other_stacks(board, tmp_path):
    run, grade = walk(board, tmp_path, "escapes.c")
    assert any("on_other_stack" in run.functions(walked) for walked, _ in grade.incomplete)
    assert_exact_except_under(run, grade, "longjmp", "on_stack")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("board", ["cortex-m0", "cortex-m3", "rv32"])
def test_interrupt_attribute(board, compiler, tmp_path):
    run, grade = walk(board, tmp_path, "interrupt.c", compiler=compiler)
    assert ["work", "handler"] in [run.functions(walked) for walked, _ in grade.exact]
    grade.check(run.symbols, exact=1.0, at_least=100)


@pytest.mark.skipif(not os.environ.get("FIRMPROF_LONG_TESTS"), reason="set FIRMPROF_LONG_TESTS=1")
@pytest.mark.parametrize("workload", WORKLOADS)
@pytest.mark.parametrize("board", BOARDS)
def test_workload(board, workload, tmp_path):
    if workload == "json" and board not in ARM_BOARDS:
        pytest.skip("Debian has a C++ library for Arm only")
    elf = build_workload(workload, board, tmp_path / "a.elf", "-DWORKLOAD_RATE=1",
                         "-DWORKLOAD_ROUNDS=1")
    run, grade = grade_every_instruction(board, elf, timeout=900)
    print(f"{len(grade.exact)} of {grade.total} exact")
    # The sampler, which is never sampled, may run on a stack that the reference does not record.
    assert_exact_except_under(run, grade, *UNWINDER, "firmprof_", exact=0.999)
