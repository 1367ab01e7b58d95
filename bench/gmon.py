"""`report` on a gmon.out beside GNU gprof, each printing every function with its callers and
callees. Times are CPU seconds."""
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import FIRMPROF
from harness.gmon import gmon_bytes
from harness.linking import functions, padded_functions
from harness.timing import cost
from symbolize import link_libraries

TARGET_ARCS = 10_000
BIN_BYTES = 4


def write_profile(path: Path, elf: Path, arc_count: int) -> None:
    """Calls go one way, so that gprof has no cycles to work out. One bin in 20 has samples."""
    chance = random.Random(1)
    code = [(start, size) for _, start, size in functions(elf) if size >= 16]
    arcs: set[tuple[int, int]] = set()
    while len(arcs) < arc_count:
        (caller, size), (callee, _) = sorted(chance.sample(code, 2))
        arcs.add((caller + chance.randrange(4, size, 2), callee + 6))
    low = code[0][0] - code[0][0] % BIN_BYTES
    bins = [chance.randrange(1, 500) * (chance.random() < 0.05)
            for _ in range(low, sum(code[-1]), BIN_BYTES)]
    path.write_bytes(gmon_bytes([(low, low + BIN_BYTES * len(bins), bins)],
                                [(*arc, chance.randrange(1, 10**6)) for arc in sorted(arcs)]))


def compare(title: str, elf: Path, arc_count: int) -> None:
    path = elf.with_suffix(".gmon")
    write_profile(path, elf, arc_count)
    runs = 1 if arc_count > TARGET_ARCS else 5
    peer, peer_memory = cost(["arm-none-eabi-gprof", "-b", elf, path], runs=runs)
    print(f"{arc_count:,} arcs, {title}\n  {'gprof':24}{peer:7.3f} s {peer_memory:6.1f} MB")
    variants: list[list[str]] = [[], ["--limit=0"]]
    for options in variants:
        seconds, memory = cost([FIRMPROF, "report", path, "--elf", elf, *options], runs=runs)
        print(f"  {' '.join(['report', *options]):24}{seconds:7.3f} s {memory:6.1f} MB   "
              f"{peer / seconds:.1f} times as fast" +
              (" (target: 2)" if arc_count == TARGET_ARCS else ""), flush=True)


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for arc_count in (100, TARGET_ARCS, 10 * TARGET_ARCS):
            sizes = {"start": 16, **{f"function_{i}": 128 for i in range(arc_count // 5)}}
            compare(f"{len(sizes) - 1:,} functions without debug information",
                    padded_functions(folder / "plain.elf", sizes), arc_count)
        compare("libstdc++ and newlib with debug information", link_libraries(folder), TARGET_ARCS)
