"""report on a long raw stream beside gzip, and what each export costs.

Each stream is one unbroken run of Duktape on Cortex-M3, so new stacks turn up to its end."""
from pathlib import Path

from harness import FIRMPROF, info
from harness.timing import cost
from long_capture import million_samples

FORMATS = ["folded", "svg", "callgrind", "pprof", "speedscope", "jsonl", "html", "gmon"]
TARGET_SAMPLES = 10_000_000


def compare(stream: Path, elf: Path) -> None:
    samples = info(stream, "--elf", elf)["samples"]
    seconds, memory = cost([FIRMPROF, "report", stream, "--elf", elf], runs=3)
    peer_seconds, _ = cost(["gzip", "-c", stream], runs=3)
    print(f"{samples:,} samples, {stream.stat().st_size / 1e6:.1f} MB: report {seconds:.3f} s in "
          f"{memory:.0f} MB; gzip {peer_seconds:.3f} s; {peer_seconds / seconds:.1f} times as fast"
          + " (target: over 1)" * (samples >= TARGET_SAMPLES), flush=True)


def main() -> None:
    for millions in TARGET_SAMPLES // 10**6, 1:
        result = million_samples(millions)
        compare(result.capture, result.elf)

    samples = info(result.fprof)["samples"]
    print(f"\nFrom a .fprof of {samples:,} samples, "
          f"{result.fprof.stat().st_size / samples:.1f} bytes each")
    for command in ["report"], *(["export", "--format", format] for format in FORMATS):
        seconds, memory = cost([FIRMPROF, *command, result.fprof], runs=1)
        print(f"  {command[-1]:12}{seconds:7.3f} s {memory:6.0f} MB", flush=True)
