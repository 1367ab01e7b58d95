"""The probe sampler beside GDB, on one firmware of depth 12 behind QEMU's server: samples a second,
round trips a sample, and shares beside the emulator's count.

For firmprof and the GDB loop alike, the target runs about half a millisecond between halts."""
import select
import socket
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Callable, Sequence

from harness import Symbols, firmprof, info, reference, share
from harness.gdb_server import Emulator
from harness.links import serving, wait_until
from harness.probe import build_bare, sample, target

BOARD = "cortex-m3"
SPINS = {"heavy_caller": 2000, "light_caller": 1000, "service": 969}
SPIN_INSTRUCTIONS = 6

LOOP = """
import random, threading, time
gdb.execute("set trust-readonly-sections on")  # which spares it most of its reads
began = time.monotonic()
for _ in range({count}):
    threading.Timer(random.uniform(0.00025, 0.00075), gdb.post_event,
                    [lambda: gdb.execute("interrupt")]).start()
    gdb.execute("continue", to_string=True)
    gdb.execute("bt")
print("seconds", time.monotonic() - began)
"""

# Takes so many samples from a server, and gives their file and the seconds.
Sampler = Callable[[str, Path, int], tuple[Path, float]]


def gdb(address: str, elf: Path, command: str) -> str:
    return subprocess.run(
        ["gdb-multiarch", "-nx", "-batch", elf, "-ex", f"target extended-remote {address}", "-ex",
         command, "-ex", "detach"], check=True, capture_output=True, text=True, timeout=300).stdout


def gdb_for_each(address: str, elf: Path, count: int) -> tuple[Path, float]:
    began, log = time.monotonic(), elf.with_suffix(".log")
    log.write_text("".join(gdb(address, elf, "bt") for _ in range(count)))
    return log, time.monotonic() - began


def gdb_loop(address: str, elf: Path, count: int) -> tuple[Path, float]:
    """Its start is not timed, though firmprof's is."""
    script, log = elf.with_suffix(".py"), elf.with_suffix(".log")
    script.write_text(LOOP.format(count=count))
    log.write_text(output := gdb(address, elf, f"source {script}"))
    return log, float(output.split("seconds")[1].split()[0])


def ours(address: str, elf: Path, count: int, options: Sequence[str] = ()) -> tuple[Path, float]:
    began, output = time.monotonic(), elf.with_suffix(".fprof")
    firmprof("record", "--gdb", address, "--elf", elf, "-o", output, "--rate", 1000, "--samples",
             count, *options, timeout=300)
    return output, time.monotonic() - began


def speed(sampler: Sampler, elf: Path, count: int) -> float:
    with target(BOARD, elf) as address:
        path, seconds = sampler(address, elf, count)
    assert info(path)["samples"] == count
    return count / seconds


def round_trips(sampler: Sampler, elf: Path, count: int) -> float:
    """Every packet from the server, those of connecting too."""
    packets = 0

    def relay(client: socket.socket) -> None:
        nonlocal packets
        host, port = behind.split(":")
        with socket.create_connection((host, int(port))) as server, suppress(ConnectionError):
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(65536):
                packets += data.count(b"$") if ready is server else 0
                (client if ready is server else server).sendall(data)

    with target(BOARD, elf) as behind, serving(*[relay] * count) as address:
        sampler(address, elf, count)
    return packets / count


def side_by_side(folder: Path) -> None:
    elf = build_bare(folder / "bare.elf", "bare.c")
    rows: list[tuple[str, Sampler, int, str]] = [
        ("firmprof", ours, 4000, "<= 4 round trips"),
        ("GDB running a Python loop", gdb_loop, 800, "firmprof >= 2 times"),
        ("GDB started for each sample", gdb_for_each, 30, "firmprof >= 40 times")]
    print(f"{'':<32}{'samples/s':>10}{'firmprof is':>13}{'round trips':>13}")
    rates = [[speed(sampler, elf, count) for _, sampler, count, _ in rows] for _ in range(3)]
    best = [max(column) for column in zip(*rates)]
    for (name, sampler, count, goal), rate in zip(rows, best):
        print(f"{name:<32}{rate:>10.1f}{best[0] / rate:>12.1f}x"
              f"{round_trips(sampler, elf, count // 8):>13.2f}  {goal}", flush=True)
    for kernel in ("FreeRTOS", "NuttX"):
        elf = build_bare(folder / "kernel.elf", "kernel.c", f"-D{kernel.upper()}")
        for options in ((), ("--task", "sensor")):
            trips = round_trips(partial(ours, options=options), elf, 500)
            print(f"{' '.join([f'firmprof, {kernel}', *options]):<55}{trips:>13.2f}", flush=True)


def shares(folder: Path, count: int = 5000) -> None:
    elf, log = build_bare(folder / "handler.elf", "bare.c", "-DHANDLER"), folder / "truth"
    with target(BOARD, elf, *reference.arguments(BOARD, elf, log, calls=True)) as address:
        found = sample(address, elf, folder / "shares.fprof", count=count, rate=1000)
        with suppress(ConnectionError):
            Emulator(address).ask(b"k")
        wait_until(lambda: '"span"' in log.read_text())
    truth, addresses = reference.Truth(log), Symbols(elf).addresses
    print(f"\n{f'Shares, {count} samples':<32}{'sampled':>10}{'emulator':>13}{'95% margin':>13}")
    for name, spins in SPINS.items():
        calls = sum(made for (_, callee), made in truth.calls.items() if callee == addresses[name])
        true = calls * spins * SPIN_INSTRUCTIONS / truth.instructions
        print(f"{name:<32}{share(found, lambda one: name in one['names']):>10.1%}{true:>13.1%}"
              f"{1.96 * (true * (1 - true) / count) ** 0.5:>13.1%}")


def main() -> None:
    with TemporaryDirectory() as name:
        side_by_side(Path(name))
        shares(Path(name))
