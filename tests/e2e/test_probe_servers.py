"""The probes' servers, scripted in front of QEMU; and what goes wrong with them."""
import re
import signal
import time

import pytest

from harness import Symbols, firmprof, info, refusal, samples
from harness.debug_core import DEMCR, TRCENA, DebugCore
from harness.gdb_server import DIALECTS, Emulator, Server
from harness.jtag import openocd_on
from harness.links import free_port, outcome, recording, sends, serving, wait_until
from harness.probe import CHAIN, build_bare, build_unprepared, sample, target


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


def assert_stacks(found, has_psp=True):
    assert all(one["complete"] and not one["core"] for one in found)
    assert sum(one["names"][2:] == [*CHAIN, "main", "start"] for one in found) > len(found) / 3
    handled = [one for one in found if "service" in one["names"]]
    for one in handled:
        assert one["interrupt"] == 15
        assert one["beneath"][-2:] == (["main", "start"] if has_psp else [])
    return handled


@pytest.mark.parametrize("name", DIALECTS)
def test_dialect(name, elf, emulator, tmp_path):
    server = Server(emulator, DIALECTS[name], Symbols(elf).addresses["process_stack_pointer"])
    with server.listening() as address:
        found = sample(address, elf, tmp_path / "run.fprof", count=120)
    assert emulator.running
    assert assert_stacks(found, has_psp=DIALECTS[name].xpsr)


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


@pytest.mark.parametrize("padding, most", [(4, 3.3), (600, 4.3)])
def test_round_trips_for_a_waiting_task(padding, most, tmp_path):
    """The padding puts the pointer to the current task out of reach of the block's request."""
    elf = build_bare(tmp_path / "firmware.elf", "kernel.c", f"-DPADDING={padding}")
    with target("cortex-m3", elf) as behind:
        server = Server(Emulator(behind), DIALECTS["openocd"])
        server.emulator.resume()
        with server.listening() as address:
            found = sample(address, elf, tmp_path / "run.fprof", "--task", "blocked", count=200)
    assert server.replies <= most * 200
    assert found[-1]["names"] == ["spin", "await_event", "blocked"]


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


def test_a_slow_halt_is_asked_for_once(elf, emulator, tmp_path):
    server = Server(emulator, DIALECTS["openocd"], mischief=lambda server, request: time.sleep(
        0.3 * (request == b"\x03" and server.halts == 3)))
    with server.listening() as address:
        sample(address, elf, tmp_path / "run.fprof", count=3)
    assert server.halts == 3 and emulator.running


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
        assert message in refusal(*record(address, elf, tmp_path))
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


def test_hidden_xtensa_windows_invent_no_callers(tmp_path):
    names = ["pc", *(f"ar{number}" for number in range(64)), "windowbase", "windowstart", "ps"]

    def as_probe_rs(server, request):
        if request.startswith(b"qXfer"):
            return ("l<target>%s</target>" % "".join(
                f"<reg name='{name}' bitsize='32'/>" for name in names)).encode()
        if request == b"g":
            words = re.findall(rb".{8}", server.emulator.ask(b"g"))
            base = 4 * int(words[37][:2], 16)
            window = (words[1:33] * 2)[base:base + 16]
            return b"".join([words[0], *window, b"0" * 8 * 49, words[38], words[41]])

    elf = build_unprepared("xtensa", tmp_path / "board.elf")
    with target("xtensa", elf) as behind:
        with Server(Emulator(behind), DIALECTS["probe-rs"], mischief=as_probe_rs).listening() as at:
            found = sample(at, elf, tmp_path / "run.fprof", count=40)
    assert {len(one["stack"]) for one in found} == {1}
    assert not any(one["complete"] for one in found if not one["interrupt"])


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


def test_the_real_openocd(elf, emulator, tmp_path):
    core, port = DebugCore(emulator, Symbols(elf).addresses["process_stack_pointer"]), free_port()
    with openocd_on(core, gdb_port=port):
        assert_stacks(sample(f"127.0.0.1:{port}", elf, tmp_path / "run.fprof", count=25))
        wait_until(lambda: emulator.running)
        assert len(sample(f"127.0.0.1:{port}", elf, tmp_path / "run.fprof", count=2)) == 2
        wait_until(lambda: emulator.running)
    assert emulator.running


def test_pcsr(elf, emulator, tmp_path):
    core, output = DebugCore(emulator), tmp_path / "run.fprof"
    with openocd_on(core) as address:
        command = ["record", "--openocd", address, "--pcsr", "--elf", elf, "-o", output]
        firmprof(*command, "--samples", 40)
        assert core.halts == 0 and core.system[DEMCR] & TRCENA
        core.system[DEMCR] = 0
        firmprof(*command, "--samples", 40, "--append")
        assert core.system[DEMCR] == 0
        core.has_pcsr = False
        assert "no DWT_PCSR" in refusal(*command, "--duration", 0.2)
        core.has_pcsr, emulator.running = True, False
        assert "the core is halted" in refusal(*command, "--duration", 0.2)
    symbols = Symbols(elf)
    names = [symbols.stack(one["stack"]) for one in samples(output)]
    assert len(names) == 80 and names.count(["spin"]) > 50 and info(output)["halts"] == 0
