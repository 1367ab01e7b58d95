"""The boards run ordinary programs, and the CPU ports hold in their less common set-ups."""
import shutil

import pytest

from harness import PROGRAMS, ROOT, Run, assert_share, build, info, profile, run
from harness.program import execute, firmprof

SCRIPTS = ROOT / "examples" / "qemu"
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Werror"]


@pytest.mark.parametrize("board, compiler, flags", [
    ("microbit", "gcc", []),
    ("cortex-m33-dual", "clang", []),
    ("cortex-a7", "gcc", ["-mthumb"]),
    ("cortex-a7", "clang", ["-DFIRMPROF_TIMER_FIQ=1"]),
    ("rv32", "gcc", ["-msave-restore", "-flto"]),
    ("rv32-dual", "clang", []),
    ("xtensa", "gcc", ["-flto"]),
    ("xtensa-call0", "gcc", ["-Os"]),
])
def test_ordinary_program(board, compiler, flags, tmp_path):
    result = profile(board, tmp_path, "ports/ordinary.c", *flags, compiler=compiler)
    slow, fast, nested = map(int, result.output.split("interrupts:")[1].split())
    assert slow == pytest.approx(400, rel=0.02) and fast == pytest.approx(1081, rel=0.02)
    assert nested > 100
    result.assert_stacks(exact=0.995)
    assert_share(result.samples, result.under("slow_tick"), 0.15, slack=0.03)


@pytest.mark.parametrize("board", ["microbit", "rv32", "xtensa", "xtensa-call0"])
def test_freestanding_cpp(board, tmp_path):
    result = profile(board, tmp_path, "ports/classes.cpp", "-fno-exceptions", "-fno-rtti")
    assert result.output == "130000\n"
    result.assert_stacks(at_least=100)


def test_compact_library_agrees_with_the_build_machine(tmp_path):
    execute(["cc", "-O1", PROGRAMS / "ports" / "arithmetic.c", "-lm", "-o", tmp_path / "native"])
    result = profile("xtensa", tmp_path, "ports/arithmetic.c", truth=False)
    assert result.output.splitlines() == execute([tmp_path / "native"]).stdout.splitlines()


@pytest.mark.parametrize("board", ["rv32", "xtensa"])
def test_paths_with_spaces(board, tmp_path):
    """The project, the program and the outputs all lie in such a folder."""
    folder = tmp_path / "my projects, old"
    for part in ("common", "firmware", "examples/qemu", "build/qemu"):
        if (ROOT / part).exists():
            shutil.copytree(ROOT / part, folder / part)
    source = shutil.copy(PROGRAMS / "ports" / "classes.cpp", folder / "my program.cpp")
    elf, capture = folder / "my firmware.elf", folder / "my capture"
    execute([folder / "examples/qemu/build", board, elf, "-I", folder, source])
    execute([folder / "examples/qemu/run", board, elf, capture], timeout=60)
    assert "main" in firmprof("report", capture, "--elf", elf).stdout


@pytest.mark.parametrize("arguments, words", [
    (["build", "cortex-m9", "a.elf", "a.c"], "there are: cortex-a7"),
    (["build", "rv32"], "usage"),
    (["run", "rv32", "missing.elf", "capture"], "no file")])
def test_bad_usage(arguments, words):
    assert words in execute([SCRIPTS / arguments[0], *arguments[1:]], status=2).stderr


@pytest.mark.parametrize("board, flags, qemu", [
    ("rv32", [], ["-semihosting-config", "enable=off"]),
    ("cortex-a7", [], ["-semihosting-config", "enable=off"]),
    ("xtensa", ['-DFIRMPROF_ARCH_SEMIHOSTING="../arch/xtensa/semihosting.h"'], [])])
def test_semihosting_with_no_debugger(board, flags, qemu, tmp_path):
    profile(board, tmp_path, "ports/no_host.c", *flags, truth=False,
            qemu=[*qemu, "-serial", f"file:{tmp_path / 'uart'}"])
    assert (tmp_path / "uart").read_text() == "5"  # FIRMPROF_ERROR_TRANSPORT


@pytest.mark.parametrize("board", ["cortex-m33-dual", "rv32-dual"])
def test_cores_start_together(board, tmp_path):
    """Without -icount each core has a thread of its own, so they really race."""
    elf = build(board, tmp_path / "firmware.elf", "ports/together.c")
    for attempt in range(8):
        capture = tmp_path / f"{attempt}.capture"
        execute([SCRIPTS / "run", board, elf, capture, "-accel", "tcg,thread=multi"], timeout=60)
        result = Run(board, elf, capture, 0, "", None)
        assert {sample["core"] for sample in result.samples} == {0, 1}
        facts = info(result.fprof)
        assert (facts["lost"], facts["damaged_packets"], facts["resets"]) == (0, 0, 0)


def test_entry_for_64_registers_changes_none(tmp_path):
    """No emulated little-endian core has 64. On one with 32, the window only goes round twice."""
    header = "xtensa/config/core-isa.h"
    (tmp_path / header).parent.mkdir(parents=True)
    (tmp_path / header).write_text(
        (SCRIPTS / "runtime/xtensa/de212" / header).read_text().replace("AREGS 32", "AREGS 64"))
    (tmp_path / "board").write_text(f'. "$here/boards/xtensa"\noptions=(-I"{tmp_path}" '
                                    '"${options[@]}")\n')
    elf = build(tmp_path / "board", tmp_path / "firmware.elf", "ports/ordinary.c")
    assert len(run("xtensa", elf, truth=False).samples) > 1500


@pytest.mark.parametrize("compiler", [
    ["cc", "-no-pie"],
    ["arm-none-eabi-gcc", "-mcpu=cortex-a7", "-mbig-endian", "-mno-unaligned-access",
     "-ffreestanding", "-nostdlib", "-Wl,-Ttext=0x40200000"]], ids=["64-bit", "big-endian"])
def test_portable_port(compiler, tmp_path):
    elf, capture = tmp_path / "program", tmp_path / "program.capture"
    execute([*compiler, "-O2", "-g", *STRICT, f"-I{ROOT}/firmware/include", f"-I{PROGRAMS}/ports",
             '-DFIRMPROF_ARCH="arch/other/arch.h"', '-DFIRMPROF_TIMER="fake_timer.h"',
             "-DFIRMPROF_TRANSPORT=FIRMPROF_TRANSPORT_BINARY", PROGRAMS / "ports" / "hosted.c",
             ROOT / "firmware" / "firmprof.c", "-o", elf])
    if compiler[0] == "cc":
        capture.write_bytes(execute([elf], text=False).stdout)
    else:
        execute([SCRIPTS / "run", "cortex-a7", elf, capture, "-serial", f"file:{capture}"],
                timeout=60)
    folded = firmprof("export", capture, "--elf", elf, "--format", "folded", "--metric", "samples")
    counts = {stack.split(";")[-1]: int(count)
              for stack, count in (line.rsplit(" ", 1) for line in folded.stdout.splitlines())}
    assert counts == pytest.approx({"heavy": 750, "light": 250}, abs=55)
