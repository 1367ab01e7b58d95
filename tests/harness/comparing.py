"""Seeded runs of tests/programs/diff/loop.c, and the gate's verdicts on pairs of them."""
import json
from collections import Counter

from .boards import build, run
from .program import firmprof

# QEMU writes each run's seed to this unused word of RAM, so that one build serves every seed.
SEED_ADDRESS = 0x20300000
LOOPS = {"busy": ["-DTICK_US=0", "-DITERATIONS=400"],
         "idling": ["-DTICK_US=9973", "-DITERATIONS=1200"]}
STAGES = {"read_sensors", "filter", "control", "checksum"}


def diff(*arguments, status=None):
    result = firmprof("diff", *arguments, "--format", "json", status=status)
    assert result.returncode < 2, result.stderr
    found = json.loads(result.stdout)
    assert result.returncode == (found["verdict"] not in ("pass", "none"))
    return found


def responsible(comparison):
    return [culprit["name"] for gate in comparison["gates"] for culprit in gate["responsible"]]


def build_loop(elf, *flags):
    return build("cortex-m3", elf, "diff/loop.c", f"-DFIRMPROF_SEED=*(uint32_t *){SEED_ADDRESS}",
                 *flags)


def run_loop(elf, seed):
    loader = f"loader,addr={SEED_ADDRESS},data={seed},data-len=4"
    return run("cortex-m3", elf, elf.with_suffix(f".{seed}.capture"), ["-device", loader],
               truth=False).capture


def try_pairs(folder, loop, pairs):
    """Counts, over seeded pairs, what `--max-increase 5%` makes of each kind of NEW."""
    builds = {kind: build_loop(folder / f"{loop}-{kind}.elf", *LOOPS[loop], *flags)
              for kind, flags in [("same", []), ("planted", ["-DPLANTED=1"]),
                                  ("uniform", ["-DUNIFORM=1"])]}
    counts = Counter()
    for pair in range(pairs):
        base = run_loop(builds["same"], 4 * pair + 1)
        same, planted, uniform = (
            diff(base, run_loop(elf, 4 * pair + 2 + i), "--elf", builds["same"], "--elf", elf,
                 "--max-increase", "5%") for i, elf in enumerate(builds.values()))
        growth = same["busy"]["growth"]
        counts["false alarms"] += same["verdict"] != "pass"
        counts["interval misses"] += not growth["low"] <= 0 <= growth["high"]
        counts["false findings"] += any(row["significant"] for row in same["functions"])
        counts["planted caught"] += responsible(planted)[:1] == ["filter"]
        counts["uniform caught"] += len(STAGES & set(responsible(uniform))) >= 2
    return counts
