"""report on a long raw stream beside gzip, and what each export costs.

The stream is a million samples of Duktape on Cortex-M3, and then that capture repeated, as if the
device had been reset: far more than gzip's window, with no stack that the first lacks."""
from pathlib import Path
from tempfile import TemporaryDirectory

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
          + " (target: over 1, in the same memory)" * (samples >= TARGET_SAMPLES), flush=True)


def main() -> None:
    with TemporaryDirectory() as name:
        result = million_samples()
        samples = info(result.fprof)["samples"]
        compare(result.capture, result.elf)
        long = Path(name) / "long.capture"
        long.write_bytes(result.capture.read_bytes() * -(-TARGET_SAMPLES // samples))
        compare(long, result.elf)

        print(f"\nFrom a .fprof of {samples:,} samples, "
              f"{result.fprof.stat().st_size / samples:.1f} bytes each")
        for command in ["report"], *(["export", "--format", format] for format in FORMATS):
            seconds, memory = cost([FIRMPROF, *command, result.fprof], runs=1)
            print(f"  {command[-1]:12}{seconds:7.3f} s {memory:6.0f} MB", flush=True)
