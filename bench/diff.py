"""How often `diff --max-increase 5%` is right, over seeded pairs of runs in QEMU. An inconclusive
comparison of one build with itself counts as a false alarm. DIFF_PAIRS sets the number of pairs."""
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from device import print_table
from harness.comparing import LOOPS, try_pairs

TARGETS = {"false alarms": "<= 5%", "planted caught": ">= 95%", "uniform caught": ">= 95%",
           "interval misses": "<= 5%", "false findings": "<= 5%"}


def main() -> None:
    pairs = int(os.environ.get("DIFF_PAIRS", 100))
    rows = [["", *TARGETS], ["target", *TARGETS.values()]]
    with TemporaryDirectory() as folder:
        for loop in LOOPS:
            counts = try_pairs(Path(folder), loop, pairs)
            rows.append([loop, *(f"{counts[name]}/{pairs}" for name in TARGETS)])
    print_table("The gate on one run a side, at 1 kHz on Cortex-M3", rows)
