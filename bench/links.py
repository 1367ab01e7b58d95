"""What slow and faulty links cost, and the host's speed and memory over 10 million samples.

The long stream is one emulated run of Duktape with about a million samples, ten times over."""
import os
import random
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Callable

from harness import FIRMPROF, Run, build_workload, info, profile, run, samples, share
from harness.links import is_subsequence, sends, serving, text_lines, transport
from harness.terminal import in_terminal
from harness.timing import cost
from long_capture import million_samples

BOARD = "cortex-m3"
Sample = dict[str, Any]


def show(what: str, figure: str, target: str = "") -> None:
    print(f"{what:<58}{figure:>30}  {target}", flush=True)


def duktape(folder: Path, name: str, *flags: str) -> Run:
    elf = build_workload("duktape", BOARD, folder / f"{name}.elf", *flags)
    return run(BOARD, elf, truth=False, timeout=1800)


def per_second(listed: list[Sample], counted: Callable[[Sample], bool]) -> float:
    return float(1e9 * sum(map(counted, listed)) / sum(sample["weight"] for sample in listed))


def throughput(folder: Path) -> Run:
    for name, target in [("TEXT", ""), ("BINARY", ">= 850, none lost")]:
        result = duktape(folder, name, *transport(name), "-DWORKLOAD_ROUNDS=20")
        rate = per_second(result.samples, lambda sample: bool(sample["complete"]))
        show(f"Full stacks a second at 115,200 baud, {name.lower()}",
             f"{rate:.0f}, {info(result.fprof)['lost']} lost", target)
    return result


def damage(result: Run) -> None:
    sent, chance = [sample["stack"] for sample in result.samples], random.Random(1)
    stream, path = result.capture.read_bytes(), result.capture.with_suffix(".damaged")
    for form, data in [("binary", stream), ("text", b"".join(text_lines(stream)))]:
        costs, invented = [], 0
        for trial in range(100):
            at = chance.randrange(len(data))
            change = bytes([data[at] ^ chance.randrange(1, 256)]) if trial % 2 else b""
            path.write_bytes(data[:at] + change + data[at + 1:])
            got = [sample["stack"] for sample in samples(path, "--elf", result.elf)]
            costs.append(len(sent) - len(got))
            invented += not is_subsequence(got, sent)
        show(f"Samples that one bad byte costs, {form}, 100 trials",
             f"mean {sum(costs) / len(costs):.0f}, worst {max(costs)}, {invented} false",
             "<= 100, none false")


def tenth(folder: Path) -> None:
    work = ["links/phases.c", "-DROUNDS=100"]
    full = profile(BOARD, folder, *work, *transport("BINARY", 2000000), truth=False)
    baud = round(full.capture.stat().st_size * 1e9 / full.samples[-1]["time"])
    result = profile(BOARD, folder, *work, *transport("BINARY", baud), truth=False)
    weights = [sample["weight"] for sample in result.samples]
    effective = sum(weights) ** 2 / sum(weight ** 2 for weight in weights)
    show(f"A tenth of the link ({baud} baud): samples, effective, lost",
         f"{len(weights)}, {effective:.0f}, {info(result.fprof)['lost']}")
    for phase, true in [("deep_phase", 0.3), ("shallow_phase", 0.2), ("idle_phase", 0.5)]:
        show(f"  share of {phase}", f"{100 * share(result.samples, result.under(phase)):.1f}%",
             f"{100 * true:.0f} ± {196 * (true * (1 - true) / effective) ** 0.5:.1f} (95%)")


def cpu_seconds(process: str) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def watch_top(result: Run, count: int, folder: Path) -> None:
    """Measures while the link is quiet, when top does nothing but refresh twice a second."""
    stream = result.capture.read_bytes()
    for copies in (1, 10):
        with serving(sends(stream * copies, then_waits=True)) as address, in_terminal(
                folder, FIRMPROF, "top", "--tcp", address, "--elf", result.elf) as top:
            top.shows(f"In all: {copies * count} samples")
            shell = top.tmux("display", "-p", "#{pane_pid}").strip()
            child = Path(f"/proc/{shell}/task/{shell}/children").read_text().strip()
            before = cpu_seconds(child)
            time.sleep(5)
            spent = cpu_seconds(child) - before
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{child}/status").read_text())[0]
            show(f"top after {copies * count:,} samples: CPU a second, memory",
                 f"{spent * 200:.0f} ms, {int(peak) / 1024:.0f} MB", "flat")


def long_run(folder: Path) -> None:
    result = million_samples()
    count, long = info(result.fprof)["samples"], folder / "long.raw"
    long.write_bytes(result.capture.read_bytes() * 10)
    for path, size in [(result.capture, count), (long, 10 * count)]:
        commands: dict[str, list[object]] = {
            "record": ["-o", folder / "out.fprof", "--from"], "report": []}
        for name, arguments in commands.items():
            seconds, megabytes = cost([FIRMPROF, name, "--elf", result.elf, *arguments, path],
                                      runs=1)
            show(f"{name}, {size:,} samples: CPU, memory", f"{seconds:.2f} s, {megabytes:.0f} MB",
                 "memory flat")
    show(f"gzip on the same {long.stat().st_size / 1e6:.0f} MB",
         f"{cost(['gzip', '-c', long], runs=1)[0]:.2f} s", "more than report")
    watch_top(result, count, folder)


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        damage(throughput(folder))
        tenth(folder)
        long_run(folder)
