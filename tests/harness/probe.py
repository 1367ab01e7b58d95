"""Firmware for the probe sampler, running behind QEMU's GDB server."""
from contextlib import contextmanager
from pathlib import Path

from .boards import build
from .grading import effective_count
from .links import emulating, free_port, wait_until
from .program import PROGRAMS, execute, firmprof, samples
from .symbols import Symbols

SOURCES = PROGRAMS / "probe"
CHAIN = [f"level{number}" for number in range(8, 0, -1)]


def build_bare(elf, source, *flags):
    """For the cortex-m3 board, with nothing of firmprof's in it."""
    execute(["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", "-O2", "-g", "-nostdlib", *flags,
             SOURCES / source, "-T", SOURCES / "bare.ld", "-Wl,-e,start", "-o", elf])
    return Path(elf)


def build_unprepared(board, elf, *flags):
    """The boards link the library, so its block is hidden: the ELF alone must tell the CPU."""
    build(board, elf, SOURCES / "board.c", *flags, env={"FIRMPROF_PREPARE": "0"})
    Path(elf).write_bytes(Path(elf).read_bytes().replace(b"firmprof_table\0", b"anything_else_\0"))
    return Path(elf)


@contextmanager
def target(board, elf, *qemu):
    """Gives the server's address. Without -singlestep QEMU halts only between blocks of code."""
    port = free_port()
    with emulating(board, elf, "-singlestep", "-gdb", f"tcp:127.0.0.1:{port}", *qemu):
        # Connecting, to see whether it listens, would halt the target.
        wait_until(lambda: f"0100007F:{port:04X} 00000000:0000 0A" in
                   Path("/proc/net/tcp").read_text())
        yield f"127.0.0.1:{port}"


def sample(address, elf, output, *arguments, count=500, rate=1500):
    """Records, and gives the samples with `names` and `beneath`: their stacks' functions."""
    for _ in range(4):
        firmprof("record", "--gdb", address, "--elf", elf, "-o", output, "--samples", count,
                 "--rate", rate, *arguments, timeout=100)
        found = samples(output)
        # A busy host can make the weights of a long run too uneven to judge shares by.
        if not 500 < count <= len(found) or effective_count(found) > 0.85 * len(found):
            break
    symbols = Symbols(elf)
    for one in found:
        one["names"] = symbols.stack(one["stack"])
        one["beneath"] = symbols.stack(one.get("interrupted", []))
    return found
