"""RTT and the rings through the real OpenOCD, whose simulated probe reads QEMU's memory."""
import mmap
import signal
from contextlib import ExitStack, contextmanager

import pytest

from harness import Symbols, build, firmprof, info, refusal, samples
from harness.jtag import openocd
from harness.links import (emulating, free_port, outcome, recording, sends, serving, transport,
                           wait_until)
from harness.program import execute

RAM, RAM_BYTES = 0x80000000, 512 << 20
SLOW_WORK = ["links/phases.c", "-DRATE=400", "-DPHASE_US=10000", "-DROUNDS=100000"]


@contextmanager
def board(elf, in_real_time=True):
    """Gives the memory of the running firmware, and its emulator."""
    path = elf.with_suffix(".ram")
    with open(path, "w+b") as file:
        file.truncate(RAM_BYTES)
        memory = mmap.mmap(file.fileno(), RAM_BYTES)
    pace = ["-icount", "shift=5,align=on"] if in_real_time else []
    with emulating("rv32", elf, "-machine", "memory-backend=ram", "-object",
                   f"memory-backend-file,id=ram,size={RAM_BYTES},mem-path={path},share=on",
                   *pace) as qemu:
        yield memory, qemu
    path.unlink()


def address_of(elf, name):
    listed = execute(["riscv64-unknown-elf-nm", elf]).stdout.split()
    return int(listed[listed.index(name) - 2], 16)


def assert_current(path, elf, count):
    facts, symbols = info(path), Symbols(elf)
    assert (facts["samples"], facts["damaged_packets"]) == (count, 0)
    assert all("main" in symbols.stack(sample["stack"]) for sample in samples(path))


@pytest.fixture(scope="module")
def rtt(tmp_path_factory):
    return build("rv32", tmp_path_factory.mktemp("rtt") / "rtt.elf", *SLOW_WORK, *transport("RTT"))


@pytest.mark.parametrize("flags", [
    transport("RTT"),
    [*transport("RTT"), "-DFIRMPROF_RTT_CHANNEL=2", "links/own_rtt.c"],
    transport("BINARY", 0),
], ids=["our RTT", "the application's RTT", "a ring that nobody drains"])
def test_records_through_the_tcl_port(flags, tmp_path):
    elf, out = build("rv32", tmp_path / "firmware.elf", *SLOW_WORK, *flags), tmp_path / "run.fprof"
    with board(elf) as (memory, _), openocd(memory, RAM) as address:
        firmprof("record", "--openocd", address, "--elf", elf, "-o", out, "--samples", 600,
                 timeout=60)
    assert_current(out, elf, 600)


def test_openocds_own_rtt_server_reads_our_block(rtt, tmp_path):
    out, port, block = tmp_path / "run.fprof", free_port(), address_of(rtt, "_SEGGER_RTT")
    with board(rtt) as (memory, _):
        wait_until(lambda: memory[block - RAM:block - RAM + 10] == b"SEGGER RTT")
        with openocd(memory, RAM, f"rtt setup {block - 100} 200 {{SEGGER RTT}}", "rtt start",
                     "rtt polling_interval 10", f"rtt server start {port} 0"):
            firmprof("record", "--tcp", f"127.0.0.1:{port}", "--elf", rtt, "-o", out,
                     "--samples", 400, timeout=60)
    assert_current(out, rtt, 400)


def test_fetches_a_frozen_flight_recorder(tmp_path):
    dump, out = tmp_path / "ram.bin", tmp_path / "run.fprof"
    elf = build("rv32", tmp_path / "recorder.elf", "links/deadline.c", f'-DDUMP="{dump}"',
                "-DLEAD_US=100000", "-DFIRMPROF_RING_BYTES=4096", *transport("RECORDER", 0))
    with board(elf, in_real_time=False) as (memory, qemu):
        outcome(qemu)
        with openocd(memory, RAM) as address:
            firmprof("record", "--openocd", address, "--elf", elf, "-o", out, timeout=60)
    assert samples(out) == samples(dump, "--elf", elf)


def test_outlives_a_restart_of_openocd(rtt, tmp_path):
    out, port = tmp_path / "run.fprof", free_port()
    with board(rtt) as (memory, _), ExitStack() as stack:
        with openocd(memory, RAM, port=port) as address:
            recorder = stack.enter_context(recording("--openocd", address, "--elf", rtt, "-o", out))
            wait_until(out.exists)
        assert b"OpenOCD has gone" in recorder.stderr.readline()
        with openocd(memory, RAM, port=port):
            before = info(out)["samples"]
            wait_until(lambda: info(out)["samples"] > before + 500)
            recorder.send_signal(signal.SIGINT)
            outcome(recorder)
    assert info(out)["resets"] == 0


def test_says_what_is_wrong(rtt, tmp_path):
    into = ["--elf", rtt, "-o", tmp_path / "run.fprof", "--duration", 0.2]
    with openocd(bytearray(16), RAM) as address:
        assert "no RTT channel" in refusal("record", "--openocd", address, *into)
        into[1] = build("rv32", tmp_path / "semihosting.elf", *SLOW_WORK)
        assert "by semihosting" in refusal("record", "--openocd", address, *into)
    with serving(sends(b"+$OK#9a")) as address:
        assert "Tcl port" in refusal("record", "--openocd", address, *into)
