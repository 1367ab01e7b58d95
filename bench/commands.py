"""Every command, export and text input that has no benchmark of its own, at a size and at ten
times that size, beside a peer where there is one. Times are CPU seconds."""
import random
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Callable, Iterator

from flame_graph import FLAMEGRAPH
from gmon import write_profile
from harness import FIRMPROF, ROOT, Run, firmprof, profile
from harness.fprof import Fprof
from harness.gmon import hexdump
from harness.linking import ARM, functions
from harness.links import text_lines
from harness.program import execute
from harness.timing import cost

EXPORTS = ["callgrind", "folded", "html", "jsonl", "pprof", "speedscope", "svg"]
# A title, and a command. A peer's title starts with spaces, and it follows the command it rivals.
Jobs = Iterator[tuple[str, list[object]]]
PROGRAM = """#include <firmprof.h>
static unsigned seed = 1;
static inline unsigned draw(void) { return (seed = seed * 1664525 + 1013904223) >> 24; }
#define STEP(name, a, b) __attribute__((noipa)) unsigned name(unsigned depth) { \\
    unsigned a(unsigned), b(unsigned), n = draw(); \\
    return depth ? n + (n < 200 ? a(depth - 1) : b(depth - 1)) : n; }
%s
int main(void) {
    firmprof_start(10000);
    for (unsigned i = 0; i < %d; i++)
        step_0(draw() / 8);
    firmprof_stop();
    return 0;
}
"""


def write(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def wander(folder: Path, scale: int) -> Run:
    """Firmware that walks a random call graph, so that few of its stacks repeat."""
    dice, count = random.Random(scale), 300 * scale
    steps = "\n".join(f"STEP(step_{n}, step_{(n + 1) % count}, step_{dice.randrange(count)})"
                      for n in range(count))
    source = write(folder / "wander.c", [PROGRAM % (steps, 60_000 * scale)])
    return profile("cortex-m3", folder, "-O1", source, truth=False, timeout=600)


def views(path: Path) -> Jobs:
    yield "info", [FIRMPROF, "info", path]
    yield "report", [FIRMPROF, "report", path]
    yield "report --callers", [FIRMPROF, "report", path, "--callers"]
    yield "diff", [FIRMPROF, "diff", path, path]
    for format in EXPORTS:
        yield f"export {format}", [FIRMPROF, "export", path, "--format", format]


def exported(path: Path, format: str) -> Path:
    firmprof("export", path, "--format", format, "-o", path.with_suffix(f".{format}"))
    return path.with_suffix(f".{format}")


def linking(run: Run) -> Jobs:
    folder, flags = run.elf.parent, [*ARM, "-O1", "-g", "-ffunction-sections"]
    execute([*flags, f"-I{ROOT}/firmware/include", "-c", "wander.c"], cwd=folder)
    execute([*flags, f"-I{ROOT}/firmware/include", f"-I{ROOT}/firmware", "-DFIRMPROF_SIZED_BY_LINK",
             "-c", ROOT / "firmware" / "firmprof.c"], cwd=folder)
    link = [*flags, "--specs=nosys.specs", "-Wl,--unresolved-symbols=ignore-all",
            folder / "wander.o", folder / "firmprof.o", "-o", folder / "linked.elf"]
    yield "link", [FIRMPROF, "link", *link]
    yield "  one link alone", link


def text_inputs(run: Run) -> Jobs:
    folder, code = run.elf.parent, functions(run.elf)
    report = [FIRMPROF, "report", "--elf", run.elf]
    (folder / "terminal.log").write_bytes(b"".join(
        line + b"sensor: 21.5 C\r\n" for line in text_lines(run.capture.read_bytes())))
    yield "report, terminal log", [*report, folder / "terminal.log"]

    folded = exported(run.fprof, "folded")
    yield "svg, folded stacks", [FIRMPROF, "export", folded, "--format", "svg"]
    yield "  flamegraph.pl", ["perl", FLAMEGRAPH, folded]
    yield "report, GDB log", [FIRMPROF, "report", write(folder / "gdb.log", [
        f"#{depth:<2} 0x08001234 in {name} (depth={depth}) at src/{name}.c:12"
        for line in folded.read_text().splitlines()
        for depth, name in enumerate(reversed(line.rsplit(" ", 1)[0].split(";")))])]

    write_profile(folder / "gmon.out", run.elf, 10 * len(code))
    yield "report, hexdump", [*report, write(folder / "nsh.log",
                                             hexdump((folder / "gmon.out").read_bytes()))]
    rows = [f"{start:#010x}\t{start % 997}\t{size}\t1" for _, start, size in code]
    table = write(folder / "profile.out", ["FUNCTION_PC\tCALL_COUNT\tTICKS\tDEPTH", *rows])
    yield "rockbox", [FIRMPROF, "rockbox", table, run.elf.with_suffix(".map"), run.elf, "1_p"]


def firmware(folder: Path, scale: int) -> Jobs:
    run = wander(folder, scale)
    fprof, elf = run.fprof, ["--elf", run.elf]
    yield "info, ELF", [FIRMPROF, "info", run.elf]
    yield "record --from", [FIRMPROF, "record", "--from", run.capture, *elf, "-o", folder / "again"]
    yield "  gzip", ["gzip", "-c", run.capture]
    yield from views(fprof)
    yield "export gmon", [FIRMPROF, "export", fprof, "--format", "gmon"]
    yield "place", [FIRMPROF, "place", fprof, *elf, "--budget", 4096 * scale]

    pprof = [execute(["go", "tool", "-n", "pprof"]).stdout.strip(), "-symbolize=none"]
    proto = exported(fprof, "pprof")
    yield "report --functions", [FIRMPROF, "report", fprof, "--functions"]
    yield "  pprof -top", [*pprof, "-top", proto]
    yield "diff --format json", [FIRMPROF, "diff", fprof, fprof, "--format", "json"]
    yield "  pprof -diff_base", [*pprof, "-top", "-diff_base", proto, proto]
    yield "annotate --lines", [FIRMPROF, "annotate", fprof, "step_0", "--lines"]
    yield "  callgrind_annotate", ["callgrind_annotate", exported(fprof, "callgrind")]
    yield "annotate", [FIRMPROF, "annotate", fprof, "step_0", *elf]
    yield "  pprof -list", [*pprof, "-list", "^step_0$", proto]
    yield from linking(run)
    yield from text_inputs(run)


def many_functions(folder: Path, scale: int) -> Jobs:
    made = Fprof()
    for n in range(5000 * scale):
        made.add(f"main module_{n % 50}@src/{n % 50}.c:3 handle_{n}@src/{n // 9}.c:{n}", 1 + n % 7)
    return views(made.save(folder / "functions.fprof"))


def many_tasks(folder: Path, scale: int) -> Jobs:
    made = Fprof()
    for n in range(5000 * scale):
        made.add(f"worker serve step_{n % 10}", 1 + n % 7, task=f"connection {n // 10}")
    return views(made.save(folder / "tasks.fprof"))


def recursion(folder: Path, scale: int) -> Jobs:
    made, dice = Fprof(), random.Random(1)
    for n in range(1000):
        made.add(["main", *(f"parse_{dice.randrange(3)}" for _ in range(n * scale // 20))])
    return views(made.save(folder / "recursion.fprof"))


def compare(title: str, jobs: Callable[[Path, int], Jobs]) -> None:
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        print(f"\n{title}\n{'':24}{'small':>19}{'ten times':>19}  growth", flush=True)
        for (name, small), (_, large) in zip(jobs(Path(first), 1), jobs(Path(second), 10)):
            costs = cost(small, runs=3), cost(large, runs=1)
            print(f"{name:24}" + "".join(f"{time:9.3f} s{memory:5.0f} MB" for time, memory in costs)
                  + f"{costs[1][0] / costs[0][0]:8.1f}", flush=True)


def main() -> None:
    compare("Cortex-M3 firmware of 300 functions, about 7,000 samples", firmware)
    compare("5,000 functions", many_functions)
    compare("500 tasks", many_tasks)
    compare("1,000 recursive stacks, up to 50 deep; then up to 500", recursion)
