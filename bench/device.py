"""What sampling costs the device and how true its stacks are, on three real programs at -O2 and
1 kHz. All counts are instructions in QEMU, not cycles.

DEVICE_BOARDS and DEVICE_WORKLOADS, each a list with spaces, choose a part of the whole."""
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Sequence

from elftools.elf.elffile import ELFFile

from harness import (ARM_BOARDS, BOARDS, WORKLOADS, Run, build_workload, footprint, info, profile,
                     run)

HERE = Path(__file__).resolve().parent
Row = Sequence[str]

# Heading, target and format. The targets are for Cortex-M3 and M4F; other CPUs may take 1.5 times
# Cortex-M3's instructions, bytes and table.
COLUMNS = [
    ("samples", "", "d"), ("depth", "", ".1f"), ("exact %", ">= 99.9", ".2f"),
    ("incomplete", "", "d"), ("wrong", "0", "d"), ("mean instr", "<= 650", ".0f"),
    ("worst instr", "", "d"), ("wire B", "<= 13", ".2f"), ("table %", "<= 5", ".2f"),
    ("code B", "<= 4096", "d"), ("RAM B", "<= 2048", "d"),
]
# Instructions with which libgcc_peer.c calls itself, on the way into the sampler.
PEER_TRIGGER = 4


def print_table(title: str, rows: Sequence[Row]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    print(f"\n{title}")
    for name, *cells in rows:
        print("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]), flush=True)


def costs(result: Run) -> list[int]:
    """With semihosting, framing, the checksum and sending all happen in the sampler's interrupt."""
    return [sample["instructions"] for sample in result.truth.samples]


def table_percent(elf: Path) -> float:
    facts = info(elf)
    return float(100 * facts["table_bytes"] / facts["code_bytes"])


def measure(board: str, workload: str, folder: Path) -> Row:
    elf = folder / f"{board}-{workload}.elf"
    link_map = elf.with_suffix(".map")
    result = run(board, build_workload(workload, board, elf, f"-Wl,-Map={link_map}"), timeout=900)
    grade, size = result.grade, footprint(link_map)
    figures = [
        grade.total, mean(len(sample["stack"]) for sample in result.truth.samples),
        100 * len(grade.exact) / grade.total, len(grade.incomplete), len(grade.wrong),
        sum(costs(result)) / grade.total, max(costs(result)),
        result.capture.stat().st_size / grade.total, table_percent(elf), size.code, size.ram]
    return [f"{workload} on {board}",
            *(format(figure, column[2]) for figure, column in zip(figures, COLUMNS))]


def interrupt_stack(board: str, folder: Path) -> Row:
    """Single steps, so that the reference sees the stack pointer at every instruction. That tells
    nothing on windowed Xtensa, whose entry rotates other frames' registers into its place."""
    result = profile(board, folder, "stacks/rich.c", "stacks/objects.cpp", "-fno-exceptions",
                     "-fno-rtti", qemu=["-singlestep"])
    return [board, str(max(sample["stack_bytes"] for sample in result.truth.samples))]


def libgcc_table_percent(elf: Path) -> float:
    with open(elf, "rb") as file:
        size = sum(section["sh_size"] for section in ELFFile(file).iter_sections()
                   if section.name in (".ARM.exidx", ".ARM.extab"))
    return float(100 * size / info(elf)["code_bytes"])


def against_libgcc(workload: str, folder: Path) -> list[Row]:
    elf = build_workload(workload, "cortex-m3", folder / f"peer-{workload}.elf", "-funwind-tables",
                         HERE / "libgcc_peer.c", "-Wl,--wrap=firmprof_timer_interrupt")
    result = run("cortex-m3", elf, between=("__gnu_Unwind_Backtrace", "peer_report"), timeout=900)
    stacks = [[int(word, 16) for word in line.split()] for line in result.output.splitlines()]
    # Start-up code has no tables for libgcc, so a stack that reaches main counts as exact.
    wanted = [true["stack"][:-2] for true in result.truth.samples]
    exact = sum(stack[:len(true)] == true for stack, true in zip(stacks, wanted, strict=True))
    own = [cost - PEER_TRIGGER for cost in costs(result)]
    peer = [span["instructions"] for span in result.truth.spans]

    def row(name: str, right: int, counts: list[int], table: float) -> Row:
        return [f"{workload}: {name}", str(len(counts)), f"{100 * right / len(counts):.2f}",
                f"{mean(counts):.0f}", str(max(counts)), f"{table:.2f}"]

    return [row("firmprof, all included", len(result.grade.exact), own, table_percent(elf)),
            row("libgcc, walk alone", exact, peer, libgcc_table_percent(elf))]


def chosen(variable: str, default: list[str]) -> list[str]:
    return os.environ.get(variable, "").split() or default


def main() -> None:
    boards, workloads = chosen("DEVICE_BOARDS", BOARDS), chosen("DEVICE_WORKLOADS", WORKLOADS)
    # Only Arm's toolchain has a C++ library.
    cases = [(board, workload) for workload in workloads for board in boards
             if workload != "json" or board in ARM_BOARDS]
    with TemporaryDirectory() as name, ThreadPoolExecutor(os.cpu_count()) as pool:
        folder = Path(name)
        print_table("Stacks, cost, wire and size", [
            ["", *(column[0] for column in COLUMNS)],
            ["target", *(column[1] for column in COLUMNS)],
            *pool.map(lambda case: measure(case[0], case[1], folder), cases)])
        print_table("Interrupt stack, besides any frame that the CPU pushes", [
            ["", "bytes"], ["target", "<= 128"],
            *(interrupt_stack(board, folder) for board in boards if board != "xtensa")])
        if "cortex-m3" in boards:
            print_table("Against _Unwind_Backtrace: cortex-m3, -funwind-tables, the same samples", [
                ["", "samples", "exact %", "mean instr", "worst instr", "table %"],
                *(row for workload in workloads for row in against_libgcc(workload, folder))])
