"""A million samples of Duktape on Cortex-M3, emulated once for the benchmarks that need them."""
import hashlib
from functools import cache

from harness import ROOT, Run, build_workload, run
from harness.boards import SCRIPTS
from harness.program import execute

BOARD = "cortex-m3"
FOLDER = ROOT / "build" / "long-capture"


@cache
def million_samples() -> Run:
    """The capture is named after all that decides it: the prepared image, the emulator and its
    options. The image is built, and the .fprof recorded, afresh."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    elf = build_workload("duktape", BOARD, FOLDER / "duktape.elf",
                         "-DWORKLOAD_RATE=10000", "-DWORKLOAD_ROUNDS=140")
    key = hashlib.sha256(execute(["qemu-system-arm", "--version"], text=False).stdout)
    for path in elf, SCRIPTS / "run", SCRIPTS / "board.sh", SCRIPTS / "boards" / BOARD:
        key.update(path.read_bytes())
    capture = FOLDER / f"{key.hexdigest()[:16]}.capture"
    if not capture.exists():
        for stale in *FOLDER.glob("*.capture"), *FOLDER.glob("*.fprof"):
            stale.unlink()
        run(BOARD, elf, truth=False, timeout=1800).capture.rename(capture)
    return Run(BOARD, elf, capture, status=0, output="", truth=None)
