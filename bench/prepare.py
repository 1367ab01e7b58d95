"""`prepare` runs in every build, so it must take less time than the link before it."""
import resource
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Callable

from harness import ROOT, firmprof, info
from harness.program import execute

GCC = ["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb"]
BLOCK = """#include "common/table.h"
const union { struct firmprof_table header; char bytes[1 << %d]; } firmprof_table =
    {{FIRMPROF_TABLE_MAGIC, 1}};
int main(void) { return 0; }
"""


def seconds(action: Callable[[], object], before: Callable[[], object]) -> tuple[float, float]:
    """The least wall time and CPU time of five runs."""
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    runs = []
    for _ in range(5):
        before()
        wall, used = time.perf_counter(), cpu()
        action()
        runs.append((time.perf_counter() - wall, cpu() - used))
    return min(wall for wall, _ in runs), min(used for _, used in runs)


def measure(folder: Path, engine: Path, copies: int) -> None:
    """A few large objects are the quickest kind of program to link."""
    block, linked, elf = folder / "block.o", folder / "linked.elf", folder / "prepared.elf"
    execute([*GCC, "-g", f"-I{ROOT}", "-xc", "-c", "-", "-o", block],
            input=BLOCK % (14 + copies.bit_length()))
    objects = [shutil.copy(engine, folder / f"{number}.o") for number in range(copies)]
    link = [*GCC, "--specs=nosys.specs", block, *objects, "-lm", "-o", linked]
    linking = seconds(lambda: execute(link), lambda: None)
    preparing = seconds(lambda: firmprof("prepare", elf), lambda: shutil.copy(linked, elf))
    print(f"{info(elf)['code_bytes'] / 1e6:5.1f} MB of code: "
          f"prepare {1000 * preparing[0]:5.0f} ms ({1000 * preparing[1]:.0f} ms of CPU), "
          f"GNU ld {1000 * linking[0]:5.0f} ms ({1000 * linking[1]:.0f} ms of CPU)")


def main() -> None:
    print("Copies of Duktape for Cortex-M3, -O2 -g. Target: prepare is faster than the link.")
    with TemporaryDirectory() as name:
        engine = Path(name) / "engine.o"
        execute([*(["ccache"] if shutil.which("ccache") else []), *GCC, "-O2", "-g",
                 "-ffunction-sections", "-fdata-sections", "-c",
                 ROOT / "examples/workloads/duktape/engine.c", "-o", engine])
        execute(["arm-none-eabi-objcopy", "--keep-global-symbol=none", engine])
        for copies in (1, 5, 50):
            measure(Path(name), engine, copies)
