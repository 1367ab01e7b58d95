"""Every sampled stack, compared with the emulator's."""
import re

import pytest

from harness import ARM_BOARDS, BOARDS, build_workload, profile, run

# A size given beforehand saves the second link.
RICH = ["stacks/rich.c", "stacks/objects.cpp", "-DFIRMPROF_TABLE_BYTES=16384"]
LEVELS = {"O0": ["-O0"], "Os": ["-Os"], "O2": ["-O2"], "lto": ["-O2", "-flto"]}
# These overwrite their own return address, so that the true stack is nowhere on the device.
DESTROYERS = ("longjmp", "_Unwind_RaiseException", "___Unwind_RaiseException", "_Unwind_Resume",
              "___Unwind_Resume", "__cxa_end_cleanup")
CHAIN = ("leaf", "chain5", "chain4", "chain3", "chain2", "chain1")


def profile_rich(board, folder, *flags, compiler="gcc", libc=None, excused=()):
    """Only Arm's toolchain has a C++ library, and so exceptions."""
    source_flags = [] if board in ARM_BOARDS else ["-fno-exceptions", "-fno-rtti"]
    result = profile(board, folder, *RICH, *flags, *source_flags, compiler=compiler, libc=libc)
    result.assert_stacks(exact=0.999, at_least=2000, excused=(*DESTROYERS, *excused))
    return result


def matrix():
    """Each Arm board meets each C library with both compilers."""
    for row, board in enumerate(BOARDS):
        for compiler in ["gcc"] if board.startswith("xtensa") else ["gcc", "clang"]:
            for column, level in enumerate(LEVELS):
                libc = ["newlib", "picolibc"][(row + column + (compiler == "gcc")) % 2]
                yield board, compiler, level, libc if board in ARM_BOARDS else None


def inner_frames(result, outermost):
    """The distinct stacks from `leaf` out to a function."""
    stacks = (result.functions(sample) for sample in result.samples if sample["complete"])
    return {tuple(names[:names.index(outermost) + 1]) for names in stacks
            if names[0] == "leaf" and outermost in names}


def test_duktape(tmp_path):
    result = run("cortex-m3", build_workload("duktape", "cortex-m3", tmp_path / "duktape.elf"))
    result.assert_stacks(exact=0.999, at_least=2000)
    assert result.grade.unrecorded == 0


@pytest.mark.parametrize("board, compiler, level, libc", list(matrix()))
def test_every_board_and_toolchain(board, compiler, level, libc, tmp_path):
    """Symptoms: traces stop in library assembly or at a veneer; tail calls give a false caller;
    recursion is folded; an unwinder takes EXC_RETURN for code under nested handlers."""
    result = profile_rich(board, tmp_path, *LEVELS[level], compiler=compiler, libc=libc)
    assert inner_frames(result, "chain1") == {CHAIN}
    assert inner_frames(result, "recursion") == {("leaf", *["recurse"] * 5, "recursion")}
    for sample, true in result.grade.exact:
        assert (sample["interrupt"] is not None) == true["interrupt"]
    assert any(map(result.under("urgent_handler"), result.samples))


@pytest.mark.parametrize("level", ["O0", "Os", "O2"])
@pytest.mark.parametrize("board, compiler", [
    ("cortex-m0", "gcc"), ("cortex-m3", "gcc"), ("cortex-m3", "clang"), ("rv32", "gcc")])
def test_frame_pointers_change_nothing(board, compiler, level, tmp_path):
    """Symptom: frame-pointer walking does not work for GCC's Thumb code. The six-deep chain must
    be the same with the opposite of each level's default."""
    omit = level == "O0" or compiler == "clang"
    # With no frame pointer, Clang does not save LR in a function that never returns.
    result = profile_rich(board, tmp_path, *LEVELS[level],
                          "-fomit-frame-pointer" if omit else "-fno-omit-frame-pointer",
                          compiler=compiler, excused=["give_up"] if compiler == "clang" else [])
    assert inner_frames(result, "chain1") == {CHAIN}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_save_and_restore_helpers(compiler, tmp_path):
    """Symptom: RISC-V traces show the top function twice, or are cut short from a leaf."""
    result = profile_rich("rv32", tmp_path, "-Os", "-msave-restore", compiler=compiler)
    sampled = {result.functions(sample)[0] for sample, _ in result.grade.exact}
    for helper in ("__riscv_save", "__riscv_restore"):
        assert any(name.startswith(helper) for name in sampled)


def test_recursion_is_counted_once(tmp_path):
    """Symptom: a recursive function's inclusive time passes 100%."""
    result = profile_rich("cortex-m3", tmp_path, "-O2")
    table = result.report("--focus", "recursion").split("Functions by self cost")[1]
    row = next(line for line in table.splitlines() if line.endswith(" recurse"))
    inner, outer = (sum(sample["weight"] for sample in filter(result.under(name), result.samples))
                    for name in ("recurse", "recursion"))
    assert inner > 0.8 * outer
    assert float(re.findall(r"([\d.]+)%", row)[1]) == pytest.approx(100 * inner / outer, abs=0.01)


@pytest.mark.parametrize("mode", ["-marm", "-mthumb"])
def test_arm_and_thumb_mixed(mode, tmp_path):
    """The program in either instruction set, over libraries in the board's own."""
    profile_rich("cortex-a7", tmp_path, "-O2", mode)


def test_alloca_with_a_spilled_caller(tmp_path):
    result = profile("xtensa", tmp_path, "stacks/moving_sp.c", counts=True)
    assert result.symbols.by_function(result.truth.counts)["board_alloca"] > 10000
    result.assert_stacks()
