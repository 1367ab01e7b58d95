"""What counting a call costs on Cortex-M3, and whether the counts are exact. A cost is the
instructions that QEMU ran with the flag, less those without it, for each call: so it includes the
call site, sending the counts, and whatever the flag keeps the compiler from optimising. "In
hooks" is the part that ran in the library; a call site adds 2 under -pg, and else at least 3."""
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Callable

from device import print_table
from harness import Run, build, build_workload, footprint, info, run
from harness.calls import by_name, exported_calls, hook_calls, true_calls

BOARD = "cortex-m3"
# The flag, what goes with it, its target, and the peer whose figure the target halves. The boards'
# build includes firmprof_instrument.h; defining its guard shows the cost without it.
FLAGS: list[tuple[str, str, list[str], int, str]] = [
    ("-pg", "", [], 25, "NuttX 51"),
    ("-finstrument-functions", " and header", [], 27, "Rockbox 55"),
    ("-finstrument-functions", " alone", ["-DFIRMPROF_INSTRUMENT_H"], 27, "Rockbox 55")]
PROGRAMS: dict[str, Callable[..., Path]] = {
    "a loop": lambda elf, *flags: build(BOARD, elf, *flags, "calls/loop.c"),
    "Duktape": lambda elf, *flags: build_workload("duktape", BOARD, elf, *flags),
}


def measure(program: str, elf: Path, *flags: str) -> Run:
    PROGRAMS[program](elf, f"-Wl,-Map={elf.with_suffix('.map')}", *flags)
    return run(BOARD, elf, calls=True, counts=True, between=("firmprof_start", "_exit"),
               timeout=900)


def outside_sampler(result: Run) -> int:
    return int(sum(span["instructions"] - span["sampler"] for span in result.truth.spans))


def in_sampler(result: Run) -> float:
    """Instructions a sample."""
    return float(sum(span["sampler"] for span in result.truth.spans) / len(result.truth.samples))


def in_library(result: Run) -> int:
    executed = result.symbols.by_function(result.truth.counts)
    return int(sum(count for name, count in executed.items()
                   if name.startswith(("firmprof_", "__gnu_mcount", "__cyg_profile"))))


def miscounted(result: Run, flag: str) -> int:
    """Inlined functions make no call for the emulator to see, so there the sum is compared."""
    counted: dict[object, int] = by_name(exported_calls(result.fprof), result.symbols)
    if flag != "-pg":
        return abs(sum(counted.values()) - int(sum(hook_calls(result).values())))
    true = by_name(true_calls(result), result.symbols)
    return int(sum(((counted - true) + (true - counted)).values()))


def main() -> None:
    rows = [["", "calls", "miscounted", "dropped", "instr a call", "in hooks", "target",
             "peer, as published", "RAM B"]]
    with TemporaryDirectory() as folder:
        elf = Path(folder) / "firmware.elf"
        for program in PROGRAMS:
            plain = measure(program, elf.with_name("plain.elf"))
            for flag, label, extra, target, peer in FLAGS:
                result = measure(program, elf, flag, *extra)
                calls = sum(hook_calls(result).values())
                sweeps = (in_sampler(result) - in_sampler(plain)) * len(result.truth.samples)
                cost = outside_sampler(result) - outside_sampler(plain) + sweeps
                sampling = in_library(plain) / len(plain.truth.samples) * len(result.truth.samples)
                hooks = in_library(result) - sampling
                rows.append([
                    f"{program}, {flag}{label}", str(calls), str(miscounted(result, flag)),
                    str(info(result.fprof)["dropped_calls"]), f"{cost / calls:.1f}",
                    f"{hooks / calls:.1f}", f"<= {target}", peer,
                    str(footprint(elf.with_suffix(".map")).ram)])
    print_table("Counting calls", rows)
