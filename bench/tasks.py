"""What a sample costs with eight busy tasks, each running the JavaScript workload, beside the same
workload with no scheduler. All counts are instructions in QEMU, not cycles."""
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from device import Row, chosen, costs, print_table
from harness import ROOT, Run, build, build_workload, run
from harness.kernel import VECTORED, with_kernel


def row(name: str, result: Run) -> Row:
    grade = result.grade
    tasks = [sample["task"] for sample in result.samples]
    switches = sum(task != last for last, task in zip(tasks, tasks[1:]))
    return [name, str(grade.total), f"{100 * switches / len(tasks):.0f}",
            f"{mean(len(s['stack']) for s in result.truth.samples):.1f}",
            f"{100 * len(grade.exact) / grade.total:.2f}", str(len(grade.wrong)),
            f"{sum(costs(result)) / grade.total:.0f}", str(max(costs(result))),
            f"{result.capture.stat().st_size / grade.total:.2f}"]


def measure(board: str, folder: Path) -> list[Row]:
    tasks = build(board, folder / "tasks.elf", "-O2", "-idirafter/usr/include",
                  *with_kernel(board, folder), VECTORED, "tasks/interpreters.c",
                  ROOT / "examples" / "workloads" / "duktape" / "engine.c")
    alone = build_workload("duktape", board, folder / "alone.elf")
    return [row(f"8 tasks on {board}", run(board, tasks, timeout=900)),
            row(f"no tasks on {board}", run(board, alone, timeout=900))]


def main() -> None:
    with TemporaryDirectory() as folder:
        print_table("Eight busy tasks, switched and sampled at 1 kHz", [
            ["", "samples", "new task %", "depth", "exact %", "wrong", "mean instr", "worst instr",
             "wire B"],
            ["target", "", "", "", ">= 99.9", "0", "<= 900", "", "<= 20"],
            *(line for board in chosen("DEVICE_BOARDS", ["cortex-m3", "rv32"])
              for line in measure(board, Path(folder)))])
