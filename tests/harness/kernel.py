"""The tests' own scheduler, which stands in for FreeRTOS."""
from pathlib import Path

from .program import PROGRAMS

KERNEL = PROGRAMS / "kernel"
# For RV32, where the reference cannot follow mtvec as it changes under a running kernel.
VECTORED = "-DTIMER_ENTRY=firmprof_trap_handler"


def with_kernel(board, folder, **settings):
    """The flags and sources that add the scheduler to a build. `settings` go into a
    FreeRTOSConfig.h in `folder`."""
    lines = [f"#define {name} {value}\n" for name, value in settings.items()]
    (Path(folder) / "FreeRTOSConfig.h").write_text("".join(lines) + '#include "defaults.h"\n')
    cpu = "riscv.c" if board.startswith("rv32") else "cortex_m.c"
    return [f"-I{folder}", f"-I{KERNEL}", f"-I{KERNEL / 'freertos'}", KERNEL / "kernel.c",
            KERNEL / cpu]
