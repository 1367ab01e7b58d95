"""The probes' servers, scripted in front of QEMU; and what goes wrong with them."""
import re
import signal
import time

import pytest
from elftools.elf.elffile import ELFFile

from harness import Symbols, firmprof, info, refusal, samples
from harness.gdb_server import DIALECTS, Emulator, Server
from harness.links import free_port, outcome, recording, sends, serving
from harness.probe import CHAIN, build_bare, sample, target


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    return build_bare(tmp_path_factory.mktemp("servers") / "bare.elf", "bare.c", "-DHANDLER",
                      "-DPROCESS_STACK")


@pytest.fixture
def emulator(elf):
    with target("cortex-m3", elf) as address:
        client = Emulator(address)
        client.resume()
        yield client


def record(address, elf, tmp_path, *arguments):
    return ["record", "--gdb", address, "--elf", elf, "-o", tmp_path / "run.fprof", *arguments]


def after(halts, reply, prefix=b"g"):
    return lambda server, request: (
        reply if server.halts >= halts and request.startswith(prefix) else None)


@pytest.mark.parametrize("name", DIALECTS)
def test_dialect(name, elf, emulator, tmp_path):
    server = Server(emulator, DIALECTS[name], Symbols(elf).addresses["process_stack_pointer"])
    with server.listening() as address:
        found = sample(address, elf, tmp_path / "run.fprof", count=120)
    assert emulator.running
    assert all(one["complete"] and not one["core"] for one in found)
    assert sum(one["names"][2:] == [*CHAIN, "main", "start"] for one in found) > 60
    handled = [one for one in found if "service" in one["names"]]
    assert handled and all(one["interrupt"] == 15 for one in handled)
    for one in handled:
        assert one["beneath"][-2:] == (["main", "start"] if DIALECTS[name].xpsr else [])


@pytest.mark.parametrize("name", ["openocd", "black-magic"])
@pytest.mark.parametrize("source, flags", [("bare.c", []), ("kernel.c", []),
                                           ("kernel.c", ["-DNUTTX"])])
def test_round_trips(name, source, flags, tmp_path):
    elf = build_bare(tmp_path / "firmware.elf", source, *flags)
    with target("cortex-m3", elf) as behind:
        server = Server(Emulator(behind), DIALECTS[name])
        server.emulator.resume()
        with server.listening() as address:
            sample(address, elf, tmp_path / "run.fprof", count=200)
    assert server.replies <= 4 * 200


@pytest.mark.parametrize("name", ["openocd", "black-magic"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_halt(name, number, elf, emulator, tmp_path):
    def mischief(server, request):
        if server.halts == 10 and request == b"g":
            process.send_signal(number)
            time.sleep(0.1)

    with Server(emulator, DIALECTS[name], mischief=mischief).listening() as address:
        with recording(*record(address, elf, tmp_path)[1:]) as process:
            outcome(process)
    assert emulator.running and info(tmp_path / "run.fprof")["samples"] == 10


@pytest.mark.parametrize("reply, message",
                         [(b"ignore", "does not answer"), (b"drop", "was closed")])
def test_a_failing_server_keeps_the_samples(reply, message, elf, emulator, tmp_path):
    with Server(emulator, DIALECTS["openocd"], mischief=after(21, reply)).listening() as address:
        assert message in refusal(*record(address, elf, tmp_path), timeout=20)
    assert emulator.running or reply == b"drop"
    assert len(samples(tmp_path / "run.fprof")) == 20


@pytest.mark.parametrize("zeros", [False, True])
def test_failed_reads_invent_nothing(zeros, elf, emulator, tmp_path):
    def mischief(server, request):
        if server.halts and request.startswith(b"m"):
            return b"00" * int(request.split(b",")[1], 16) if zeros else b"E01"

    with Server(emulator, DIALECTS["openocd"], mischief=mischief).listening() as address:
        found = sample(address, elf, tmp_path / "run.fprof", count=40)
    for one in filter(lambda one: not one["interrupt"], found):
        assert not one["complete"] and len(one["stack"]) <= 2
    assert emulator.running


@pytest.mark.parametrize("mischief, message", [
    (after(0, b"E01", b"m"), "no readable code"), (after(0, b"aa" * 16, b"m"), "code differs"),
    (after(0, b"E01"), "no registers"), (after(5, b"X1d", b"c"), "lost the target"),
    (after(0, b"T05", b"c"), "keeps stopping by itself")])
def test_refusals_leave_it_running(mischief, message, elf, emulator, tmp_path):
    with Server(emulator, DIALECTS["openocd"], mischief=mischief).listening() as address:
        assert message in refusal(*record(address, elf, tmp_path, "--duration", 1))
    assert emulator.running or "stopping" in message or "lost" in message


def test_a_black_magic_probe_with_no_target(elf, emulator, tmp_path):
    def mischief(server, request):
        if request.startswith(b"qRcmd"):
            server.send(b"O" + b"Target voltage: 0.0V\n".hex().encode())
            return b"E01"

    with Server(emulator, DIALECTS["black-magic"], mischief=mischief).listening() as device:
        (tmp_path / "usb-Black_Magic_Probe_1-if00").symlink_to(device)
        message = refusal(*record(tmp_path / "*Black_Magic_Probe*-if00", elf, tmp_path))
    assert "finds no target" in message and "0.0V" in message
    assert "no probe matches" in refusal(*record(tmp_path / "*-if02", elf, tmp_path))


def test_no_server(elf, tmp_path):
    assert "cannot connect" in refusal(*record(f"127.0.0.1:{free_port()}", elf, tmp_path))

    def chatter(connection):
        connection.sendall(b"Open On-Chip Debugger\r\n> ")
        while connection.recv(4096):
            pass

    with serving(chatter, sends(b"")) as address:
        assert "does not answer" in refusal(*record(address, elf, tmp_path), timeout=15)
        assert "was closed" in refusal(*record(address, elf, tmp_path))
    assert not (tmp_path / "run.fprof").exists()


def test_slow_halts_lower_the_usual_rate(elf, emulator, tmp_path):
    server = Server(emulator, DIALECTS["openocd"],
                    mischief=lambda server, request: time.sleep(0.01 * (request == b"g")))
    with server.listening() as address:
        firmprof(*record(address, elf, tmp_path, "--samples", 30))
    facts = info(tmp_path / "run.fprof")
    assert 30 * 10 ** 7 <= facts["halt_time"] < 0.35 * facts["duration"]


class Tcl:
    """OpenOCD's Tcl server, as far as --pcsr uses it."""

    def __init__(self, elf, values):
        with open(elf, "rb") as file:
            self.code = ELFFile(file).get_section_by_name(".text").data()
        self.values, self.demcr, self.read = values, [0], 0

    def run(self, script):
        if match := re.match(r"lmap \w+ \[lrepeat (\d+) 0\] \{read_memory 0xe000101c 32 1", script):
            self.read += (count := int(match[1]))
            return [self.values[at % len(self.values)] * (self.demcr[-1] >> 24)
                    for at in range(self.read - count, self.read)]
        verb, address, _, number = script.split()
        if verb == "write_memory":
            self.demcr.append(int(number, 0))
            return []
        start = int(address, 0)
        return [self.demcr[-1]] if start == 0xE000EDFC else [
            int.from_bytes(self.code[at:at + 4], "little")
            for at in range(start, start + 4 * int(number), 4)]

    def __call__(self, connection):
        while request := connection.recv(4096).decode():
            script = re.search(r"\[catch \{(.*)\} \w+\]", request)[1]
            words = ["1", "read_memory"] if "target names" in script else map(hex, self.run(script))
            connection.sendall(f"0 {' '.join(words)}\x1a".encode())


def test_pcsr(elf, tmp_path):
    at, output = Symbols(elf).addresses, tmp_path / "run.fprof"
    tcl = Tcl(elf, [at["spin"], at["spin"] + 2, at["spin"], at["level3"], 0xFFFFFFFF])
    arguments = ["--pcsr", "--elf", elf, "-o", output]
    with serving(tcl, Tcl(elf, [0]), Tcl(elf, [0xFFFFFFFF])) as address:
        firmprof("record", "--openocd", address, *arguments, "--samples", 400)
        for message in ("no DWT_PCSR", "the core is halted"):
            assert message in refusal("record", "--openocd", address, *arguments, "--duration", 0.2)
    assert firmprof("export", output, "-f", "folded", "--metric", "samples").stdout == (
        "level3 100\nspin 300\n")
    assert info(output)["halts"] == 0 and info(output)["lost"] >= 99
    assert tcl.demcr == [0, 1 << 24, 0]
