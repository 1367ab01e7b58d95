"""Every ready-made timer gives known shares of a known time, and never takes one that is in use."""
import re
import shutil
import subprocess

import pytest

from harness import FIRMPROF, PROGRAMS, ROOT, Run, build, profile, run, share
from harness.needs import need
from harness.program import execute

RP2040JS = "1.4.3"
RP2040 = PROGRAMS / "ports" / "rp2040"
ERROR_TIMER = 4
PROGRAM = ["ports/timer.c", "-DFIRMPROF_TABLE_BYTES=4096"]


def timer(name, **options):
    return [f"-DFIRMPROF_TIMER=FIRMPROF_TIMER_{name}",
            *(f"-DFIRMPROF_TIMER_{option}={value}" for option, value in options.items())]


def stm32(**options):
    return timer("STM32", BASE="0x40070000", IRQ=20, HZ=4000000, **options)


def taking(statement):
    return f"-DTAKE_THE_TIMER={statement}"


def poke(address, value):
    return taking(f"*(volatile unsigned *){address} = {value}")


# Cells longer than a narrow timer reaches, and masked spans longer than a 16-bit one could tell.
SLOW = ["-DRATE=50", "-DMASKED_US=25000", "-DROUNDS=100"]
LONG_MASKS = "-DMASKED_US=100000"
NEARLY_A_TURN = ["-DMASKED_US=62000"]


def assert_known_answer(result):
    samples = result.samples
    for name, part in {"heavy": 0.5, "light": 0.3, "masked": 0.2}.items():
        assert share(samples, result.under(name)) == pytest.approx(part, abs=0.025)
    assert sum(sample["weight"] for sample in samples) == pytest.approx(
        int(result.output) * 1000, rel=0.005)
    assert sum(sample["complete"] for sample in samples) == len(samples)
    late = [sample for sample in samples if sample["state"] == "masked"]
    assert late and all(map(result.under("masked"), late))


@pytest.mark.parametrize("board, flags", [
    ("cortex-m3", timer("SYSTICK")),
    ("cortex-m0", [*timer("SYSTICK"), *SLOW]),
    ("cortex-m33", [*timer("SYSTICK", HANDLER="SysTick_Handler", HZ=20000000), LONG_MASKS]),
    ("cortex-m3", [*timer("SYSTICK"), "-DMASKED_US=650000", "-DROUNDS=1"]),
    ("cortex-m3", [LONG_MASKS]),
    ("microbit", []),
    ("microbit", SLOW),
    ("microbit", NEARLY_A_TURN),
    ("microbit", [*timer("NRF", BASE="0x4000A000", BITS=32), LONG_MASKS]),
    ("rv32", [LONG_MASKS]),
    ("cortex-a7", [LONG_MASKS]),
    ("cortex-a7", ["-DFIRMPROF_TIMER_PHYSICAL=1", "-DFIRMPROF_TIMER_FIQ=1"]),
    ("xtensa", [LONG_MASKS]),
    ("xtensa-call0", timer("CCOMPARE")),
], ids=lambda value: value if isinstance(value, str) else " ".join(value))
def test_timer_in_qemu(board, flags, tmp_path):
    assert_known_answer(profile(board, tmp_path, *PROGRAM, *flags, truth=False))


@pytest.mark.parametrize("masked_us, warns", [(100000, True), (3000, False)])
def test_a_span_that_may_outlast_the_timer_is_reported(masked_us, warns, tmp_path):
    result = profile("microbit", tmp_path, *PROGRAM, f"-DMASKED_US={masked_us}", "-DROUNDS=2",
                     truth=False)
    assert ("timer wraps every 66 ms" in " ".join(result.report().split())) == warns


@pytest.fixture(scope="module")
def packages():
    folder = FIRMPROF.parent / f"rp2040js-{RP2040JS}"
    if not (folder / "node_modules").exists() and shutil.which("npm"):
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder,
                        f"rp2040js@{RP2040JS}"])
    need((folder / "node_modules").exists(), "the RP2040 emulator comes from npm")
    return folder


def run_rp2040(packages, folder, flags, bits=16, status=0):
    elf = build(RP2040 / "board", folder / "firmware.elf", *PROGRAM, "-DRATE=200", *flags)
    image, capture = folder / "firmware.bin", folder / "firmware.capture"
    execute(["arm-none-eabi-objcopy", "-O", "binary", elf, image])
    result = execute(["node", RP2040 / "run.mjs", packages, image, capture, bits], status,
                     timeout=40)
    return Run("rp2040", elf, capture, status, result.stdout, None)


@pytest.mark.parametrize("flags, bits", [
    (timer("RP2"), 16), ([*stm32(), "-DMASKED_US=64000"], 16),
    ([*stm32(BITS=32), LONG_MASKS], 32)],
    ids=["rp2040", "stm32-16", "stm32-32"])
def test_timer_in_rp2040js(flags, bits, packages, tmp_path):
    assert_known_answer(run_rp2040(packages, tmp_path, flags, bits))


@pytest.mark.parametrize("flags", [
    [*timer("RP2"), poke("0x40054038", 4)], [*stm32(), poke("0x40070000", 1)], stm32(BITS=32)],
    ids=["alarm in use", "TIM in use", "TIM too narrow"])
def test_refusal_in_rp2040js(flags, packages, tmp_path):
    run_rp2040(packages, tmp_path, flags, status=ERROR_TIMER)


@pytest.mark.parametrize("board, arguments", [
    ("cortex-m3", [*timer("SYSTICK"), taking(
        "((volatile unsigned *)0xE000E010)[1] = 999, *(volatile unsigned *)0xE000E010 = 5")]),
    ("cortex-m3", [*timer("SYSTICK"), "ports/own_systick.c"]),
    ("cortex-m3", [*timer("SYSTICK"), taking("extern uint32_t SystemCoreClock; "
                                             "SystemCoreClock = 0")]),
    ("microbit", timer("NRF", BASE="0x40008000")),
    ("rv32", [taking('board_mask(); __asm__("csrs mie, %0" :: "r"(0x80))')]),
    ("cortex-a7", ["-DFIRMPROF_TIMER_PHYSICAL=1", taking("board_timer(0, 9999999, abort)")]),
    ("xtensa-call0", [*timer("CCOMPARE"), taking("board_timer(0, 9999999, abort)")]),
], ids=["SysTick runs", "SysTick has a handler", "clock unknown", "nRF", "RISC-V",
        "generic", "CCOMPARE"])
def test_refusal_in_qemu(board, arguments, tmp_path):
    profile(board, tmp_path, *PROGRAM, *arguments, truth=False, status=ERROR_TIMER)


@pytest.mark.parametrize("flags", [
    ["-mcpu=cortex-m33", *timer("RP2"), "-DFIRMPROF_CORES=2",
     "-DFIRMPROF_CORE_NUMBER=*(volatile unsigned *)0xD0000000"],
    ["-mcpu=cortex-m4", *timer("NRF", BASE="0x4001A000", HANDLER="TIMER3_IRQHandler")],
    ["-mcpu=cortex-r5", "-mfloat-abi=hard", "-mfpu=vfpv3-d16", "-DFIRMPROF_TIMER=\"timer/none.h\""],
], ids=["RP2350", "nRF52", "Cortex-R5"])
def test_compiles(flags, tmp_path):
    execute(["arm-none-eabi-gcc", "-std=c99", "-O2", "-mthumb", "-ffreestanding", "-Wall",
             "-Wextra", "-Wconversion", "-Werror", *flags,
             "-c", ROOT / "firmware" / "firmprof.c", "-o", tmp_path / "firmprof.o"])


def test_timer_of_the_porting_guide(tmp_path):
    guide = (ROOT / "docs" / "porting.md").read_text()
    (tmp_path / "my_timer.h").write_text(re.search(r"```c\n(/\* my_timer.h.*?)```", guide, re.S)[1])
    elf = build("cortex-m3", tmp_path / "firmware.elf", *PROGRAM, f"-I{tmp_path}",
                '-DFIRMPROF_TIMER="my_timer.h"')
    assert_known_answer(run("cortex-m3", elf, truth=False))
