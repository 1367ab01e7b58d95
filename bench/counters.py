"""What FIRMPROF_SAMPLE_COUNTERS adds to a sample of the JavaScript workload, and how near the
samples' total comes to the emulator's count. Costs are instructions in QEMU, not cycles.

The two builds are sampled at different stacks, so the difference of their whole costs has a
standard error of several instructions. The walk, which is the same code in both, causes most of
that: the first figure leaves it out.

QEMU has no DWT and no Xtensa monitor, so those boards send cycles alone, in as many bytes. RV32's
cost includes the 8 or so instructions with which the board scales QEMU's minstret.

DEVICE_BOARDS, a list with spaces, chooses other boards."""
import re
from pathlib import Path
from statistics import mean, variance
from tempfile import TemporaryDirectory

from device import Row, chosen, costs, print_table
from harness import Run, build_workload, footprint, run


def walk_instructions(result: Run) -> int:
    walk = re.compile(r"firmprof_(sample_stack|walk|find_stack|target_)")
    return sum(count for address, count in result.truth.counts.items()
               if walk.match(result.symbols.stack([address])[0]))


def figures(board: str, folder: Path, counters: int) -> tuple[Run, list[float]]:
    elf = folder / f"{board}-{counters}.elf"
    link_map = elf.with_suffix(".map")
    build_workload("duktape", board, elf, f"-DFIRMPROF_SAMPLE_COUNTERS={counters}",
                   f"-Wl,-Map={link_map}")
    result = run(board, elf, between=("firmprof_start", "firmprof_stop"), counts=True, timeout=900)
    size = footprint(link_map)
    count, cost = len(result.samples), mean(costs(result))
    return result, [cost - walk_instructions(result) / count,
                    result.capture.stat().st_size / count, size.code, size.ram, cost]


def measure(board: str, folder: Path) -> Row:
    (base, plain), (result, counted) = (figures(board, folder, counters) for counters in (0, 1))
    added = [more - less for more, less in zip(counted, plain)]
    total = sum(sample.get("instructions", 0) for sample in result.samples)
    error = f"{100 * (total / result.truth.instructions - 1):+.3f}" if total else "-"
    noise = sum(variance(costs(each)) / len(each.samples) for each in (base, result)) ** 0.5
    return [board, str(len(result.samples)), f"{added[0]:.1f}", f"{added[4]:.1f} ±{noise:.1f}",
            f"{added[1]:.2f}",
            f"{added[2]:.0f}", f"{added[3]:.0f}", error, f"{plain[2]:.0f}", f"{plain[3]:.0f}"]


def main() -> None:
    boards = chosen("DEVICE_BOARDS", ["cortex-m3", "cortex-a7", "rv32", "xtensa"])
    with TemporaryDirectory() as name:
        print_table("Counters in samples, against the same build without", [
            ["", "samples", "+ instr", "with the walk", "+ wire B", "+ code B", "+ RAM B",
             "total off by %", "code B without", "RAM B without"],
            ["target", "", "<= 60", "", "<= 6", "", "", "< 1", "<= 4096 on M3", "<= 2048 on M3"],
            *(measure(board, Path(name)) for board in boards)])
