"""What `place` promises for real programs, against what the relinked firmware does.
PLACE_BOARDS and PLACE_WORKLOADS choose among them."""
import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from device import print_table
from harness import build_workload, run
from harness.placing import relink

BUDGETS = [4096, 16384]


def measure(folder: Path, workload: str, board: str) -> list[list[str]]:
    build = partial(build_workload, workload, board)
    first = run(board, build(folder / "first.elf"), truth=False)
    rows = []
    for budget in BUDGETS:
        placed = relink(first, build, budget)
        rows.append([f"{workload} {board}", str(budget), str(placed.stated_bytes),
                     str(placed.bytes), f"{placed.stated_share:.1%}", f"{placed.share:.1%}"])
    return rows


def main() -> None:
    rows = [["", "budget", "stated bytes", "linked bytes", "stated share", "share in RAM"]]
    for workload in os.environ.get("PLACE_WORKLOADS", "duktape").split():
        for board in os.environ.get("PLACE_BOARDS", "cortex-m0 cortex-m7 rv32 xtensa").split():
            with TemporaryDirectory() as folder:
                rows += measure(Path(folder), workload, board)
    print_table("Placement in RAM", rows)
