"""Relinks firmware with the fragment that `place` wrote, and measures what came of it."""
import re
from dataclasses import dataclass

from .boards import run
from .program import execute, firmprof


@dataclass
class Placed:
    """What the fragment promised, and what the next link and run showed."""
    text: str
    stated_share: float
    stated_bytes: int
    share: float
    bytes: int
    functions: list
    run: object


def relink(first, build, budget, *options):
    """`first` is a Run, and `build(elf, *flags)` builds its program."""
    folder = first.elf.parent / f"placed-{budget}"
    folder.mkdir(exist_ok=True)
    text = firmprof("place", first.fprof, "--budget", budget, "-o", folder / "ramfunc.ld",
                    *options).stdout
    share, size = re.match(r"Covers ([\d.]+)% .* at most (\d+) of", text).groups()
    second = run(first.board, build(folder / "firmware.elf", f"-L{folder}"), truth=False)
    rows = [line.split() for line in execute(["readelf", "-sW", second.elf]).stdout.splitlines()]
    symbols = [(int(row[1], 16), row[3], row[7]) for row in rows
               if len(row) == 8 and row[0][:-1].isdigit()]
    start, end = (next(address for address, _, name in symbols if name == f"__ramfunc_{edge}")
                  for edge in ("start", "end"))
    work = [sample for sample in second.samples
            if not any(name.startswith("firmprof_") for name in second.functions(sample) if name)]
    inside = sum(sample["weight"] for sample in work if start <= sample["stack"][0] < end)
    return Placed(text, float(share) / 100, int(size),
                  inside / sum(sample["weight"] for sample in work), end - start,
                  [name for address, kind, name in symbols
                   if kind == "FUNC" and start <= address < end], second)
