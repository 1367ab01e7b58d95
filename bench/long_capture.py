"""Millions of samples of Duktape on Cortex-M3, emulated once for the benchmarks that need them."""
import hashlib
from functools import cache

from harness import ROOT, Run, build_workload, run
from harness.boards import SCRIPTS
from harness.program import execute

BOARD = "cortex-m3"


@cache
def million_samples(millions: int = 1) -> Run:
    """The capture is named after all that decides it: the prepared image, the emulator and its
    options. The image is built, and the .fprof recorded, afresh."""
    folder = ROOT / "build" / "long-capture" / str(millions)
    folder.mkdir(parents=True, exist_ok=True)
    elf = build_workload("duktape", BOARD, folder / "duktape.elf",
                         "-DWORKLOAD_RATE=10000", f"-DWORKLOAD_ROUNDS={140 * millions}")
    key = hashlib.sha256(execute(["qemu-system-arm", "--version"], text=False).stdout)
    for path in elf, SCRIPTS / "run", SCRIPTS / "board.sh", SCRIPTS / "boards" / BOARD:
        key.update(path.read_bytes())
    capture = folder / f"{key.hexdigest()[:16]}.capture"
    if not capture.exists():
        for stale in *folder.glob("*.capture"), *folder.glob("*.fprof"):
            stale.unlink()
        run(BOARD, elf, truth=False, timeout=1800).capture.rename(capture)
    return Run(BOARD, elf, capture, status=0, output="", truth=None)
