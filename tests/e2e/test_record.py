"""`firmprof record`: sources, damage, endings and diagnoses."""
import fcntl
import os
import random
import re
import resource
import select
import signal
import socket
import termios
import time
import tty

import pytest

from harness import FIRMPROF, PROGRAMS, build, firmprof, info, profile, refusal, samples
from harness.links import (emulating, free_port, is_subsequence, outcome, packets, recording, sends,
                           serving, text_lines, transport, wait_until)
from harness.program import execute


@pytest.fixture(scope="module")
def device(tmp_path_factory):
    return profile("cortex-m3", tmp_path_factory.mktemp("device"), "links/phases.c", "-DROUNDS=3",
                   *transport("BINARY", 1000000), truth=False)


@pytest.fixture(scope="module")
def stream(device):
    return device.capture.read_bytes()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "my run.fprof"


@pytest.fixture
def into(device, out):
    return ["--elf", device.elf, "-o", out]


def stacks(listed):
    return [sample["stack"] for sample in listed]


def decode(device, data, folder):
    (folder / "input").write_bytes(data)
    return samples(folder / "input", "--elf", device.elf)


def count(path):
    """The samples that a recording holds so far."""
    ready = firmprof("info", path, status=None).returncode == 0
    return info(path)["samples"] if ready else 0


class Terminal:
    """A pseudo-terminal under a fixed name, as udev gives a board."""

    def __init__(self, name):
        self.name = name
        self.device, self.host = os.openpty()
        tty.setraw(self.host)
        os.set_blocking(self.device, False)
        name.symlink_to(os.ttyname(self.host))

    def send(self, data):
        while data:
            assert select.select([], [self.device], [], 10)[1], "nobody reads the port"
            data = data[os.write(self.device, data):]

    def baud(self):
        tcgets2 = 0x802C542A
        return int.from_bytes(fcntl.ioctl(self.host, tcgets2, bytes(44))[40:], "little")

    def unplug(self):
        self.name.unlink()
        os.close(self.device)
        os.close(self.host)


def test_qemu_on_a_socket(device, into, out):
    port = free_port()
    with emulating("cortex-m3", device.elf, "-serial", f"tcp:127.0.0.1:{port},server=on") as qemu:
        qemu.stderr.readline()
        firmprof("record", "--tcp", f"127.0.0.1:{port}", *into)
    assert samples(out) == device.samples


def test_qemu_on_a_pseudo_terminal_with_a_log(tmp_path, out):
    elf = build("cortex-m3", tmp_path / "console.elf", "links/console.c", "-DSTAY",
                *transport("TEXT", 0))
    monitor = tmp_path / "monitor"
    with emulating("cortex-m3", elf, "-serial", "pty", "-S", "-monitor",
                   f"unix:{monitor},server=on,wait=off") as qemu:
        terminal = re.search(r"/dev/pts/\d+", qemu.stdout.readline().decode())[0]
        with recording("--serial", terminal, "--elf", elf, "-o", out) as recorder:
            time.sleep(1.5)  # QEMU looks for a listener once a second
            with socket.socket(socket.AF_UNIX) as control:
                control.connect(str(monitor))
                control.sendall(b"cont\n")
                log = [recorder.stdout.readline().decode() for _ in range(201)]
                control.sendall(b"quit\n")
                outcome(recorder)
    assert log == [f"log line {number}\n" for number in range(200)] + ["done\n"]
    facts = info(out)
    assert facts["samples"] > 900 and facts["lost"] == 0


@pytest.mark.parametrize("form", ["binary", "text"])
def test_one_bad_byte_or_a_late_start_costs_at_most_100_samples(form, device, stream, tmp_path):
    data = stream if form == "binary" else b"".join(text_lines(stream))
    sent, chance = stacks(device.samples), random.Random(1)
    breaks = [match.start() for match in re.finditer(b"\n" if form == "text" else b"\xF7", data)]
    for trial in range(30):
        at = chance.choice(breaks) if trial % 2 else chance.randrange(len(data))
        change = [b"", bytes([data[at] ^ 1 << chance.randrange(8)]), b"A"][trial % 3]
        got = stacks(decode(device, data[:at] + change + data[at + 1:], tmp_path))
        assert len(sent) - len(got) <= 100 and is_subsequence(got, sent), at
    for start in chance.sample(range(len(stream) // 2), 8):
        whole = len(decode(device, stream[:start + 300], tmp_path)) if start > 300 else 0
        got = stacks(decode(device, data[start * len(data) // len(stream):], tmp_path))
        assert got == sent[-len(got):] and len(got) >= len(sent) - whole - 100, start


def test_damage_is_counted(device, stream, tmp_path):
    parts = packets(stream)
    decode(device, b"".join(parts[:20] + parts[21:40] + parts[41:]), tmp_path)
    facts = info(tmp_path / "input", "--elf", device.elf)
    assert facts["damaged_packets"] == 2
    assert facts["samples"] + facts["lost"] == len(device.samples)


SAVED_LOGS = {
    "timestamps": lambda lines: b"".join(b"[12:00:%02d.123] %s" % (i % 60, line)
                                         for i, line in enumerate(lines)),
    "colour": lambda lines: b"".join(b"\x1B[0;32m%s\x1B[0m\r\n" % line.strip() for line in lines),
    "doubled CR": lambda lines: b"".join(lines).replace(b"\n", b"\r\r\n"),
    "CR alone": lambda lines: b"".join(lines).replace(b"\n", b"\r"),
    "title": lambda lines: b"\xEF\xBB\xBF=~=~= PuTTY log =~=~=\r\n\r\n$ " + b" \n".join(lines)[:-1],
    "PowerShell": lambda lines: b"".join(lines).decode().replace("\n", "\r\n").encode("utf-16"),
    "boot noise": lambda lines: b"\0\xF7\xFF\xF7\x1A" * 20000 + b"".join(lines),
}


@pytest.mark.parametrize("form", SAVED_LOGS)
def test_saved_logs(form, device, stream, tmp_path, into, out):
    log = SAVED_LOGS[form](text_lines(stream))
    assert decode(device, log, tmp_path) == device.samples
    firmprof("record", "--from", "-", *into, input=log, text=False, env={"PATH": ""})
    assert samples(out) == device.samples


@pytest.mark.parametrize("cut", [b"~", b"~fp"])
def test_a_line_cut_within_its_mark_is_not_log_text(cut, stream, into):
    log = b"".join(text_lines(stream)) + b"done\n" + cut
    assert firmprof("record", "--from", "-", *into, input=log, text=False).stdout == b"done\n"


def test_any_other_input(device, tmp_path, out):
    folded = tmp_path / "stacks.txt"
    folded.write_text("main;a 3\nmain;b 4\n")
    firmprof("record", "--from", folded, "-o", out)
    assert firmprof("export", out, "--format", "folded").stdout == folded.read_text()
    assert "need a device's stream" in refusal("record", "--from", folded, "-o", out, "--append")
    firmprof("record", "--from", device.fprof, "-o", out)
    assert samples(out) == device.samples


def test_limits_and_append(device, into, out):
    firmprof("record", "--from", device.capture, *into, "--samples", 123)
    assert samples(out) == device.samples[:123]
    firmprof("record", "--from", device.capture, *into, "--duration", 0.5, "--append")
    both = samples(out)
    assert 500 <= len(both) - 123 < 600
    assert stacks(both[123:]) == stacks(device.samples[:len(both) - 123])
    assert both[123]["time"] > both[122]["time"]


def test_a_reset_and_an_unplugged_cable(device, stream, tmp_path, into, out):
    first = b"".join(packets(stream)[:60])
    before = len(decode(device, first, tmp_path))
    terminal = Terminal(tmp_path / "tty")
    with recording("--serial", terminal.name, *into) as recorder:
        terminal.send(first + b"\xF7\x10")
        wait_until(lambda: count(out) == before)
        terminal.unplug()
        assert b"waiting for it to come back" in recorder.stderr.readline()
        terminal = Terminal(terminal.name)
        terminal.send(b"booting\r\n" + stream)
        wait_until(lambda: count(out) == before + len(device.samples))
        terminal.unplug()
        outcome(recorder)
    assert info(out)["resets"] == 1


def test_a_live_recording_leaves_out_what_a_dead_link_held(tmp_path, out):
    late = profile("cortex-m3", tmp_path, "links/late_reader.c", *transport("BINARY", 0),
                   qemu=["-serial", f"file:{tmp_path}/firmware.capture"], truth=False)
    assert info(late.fprof)["lost"] > 50
    with serving(sends(late.capture.read_bytes())) as address:
        firmprof("record", "--tcp", address, "--elf", late.elf, "-o", out)
    joined = samples(out)
    assert info(out)["lost"] == 0 and joined[-1]["time"] < 3e9
    assert len(joined) > 400, "the rate did not recover"


def test_a_server_that_drops_the_connection(device, stream, into, out):
    with serving(sends(stream[:5000]), sends(stream[5000:])) as address:
        firmprof("record", "--tcp", address, *into)
    assert samples(out) == device.samples


def test_the_serial_lines_are_left_alone_unless_asked(device, stream, tmp_path, into, out):
    library = tmp_path / "modem.so"
    execute(["cc", "-shared", "-fPIC", PROGRAMS / "links/modem_lines.c", "-o", library])
    env = {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    for asked, changes in [([], []), (["--reset"], ["DTR=0 RTS=1", "DTR=0 RTS=0", "DTR=1 RTS=0",
                                                    "DTR=1 RTS=1"])]:
        terminal = Terminal(tmp_path / "tty")
        modes = termios.tcgetattr(terminal.host)
        modes[2] |= termios.HUPCL
        termios.tcsetattr(terminal.host, termios.TCSANOW, modes)
        with recording("--serial", terminal.name, "--baud", 921600, *asked, *into, "--samples",
                       len(device.samples), env=env) as recorder:
            wait_until(lambda: terminal.baud() == 921600)
            terminal.send(stream)
            assert re.findall("DTR=. RTS=.", outcome(recorder)[1]) == changes
        assert not termios.tcgetattr(terminal.host)[2] & termios.HUPCL
        assert samples(out) == device.samples
        terminal.unplug()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_keeps_the_samples(ending, device, stream, into, out):
    with serving(sends(stream, then_waits=True)) as address:
        with recording("--tcp", address, *into) as recorder:
            wait_until(lambda: count(out) == len(device.samples))
            recorder.send_signal(ending)
            outcome(recorder, -9 if ending == signal.SIGKILL else 0)
    assert samples(out) == device.samples
    assert info(out)["truncated"] == (ending == signal.SIGKILL)


def test_a_full_disk_keeps_what_was_written(device, stream, into, out):
    def slowly(connection):
        connection.sendall(stream)
        wait_until(lambda: count(out))
        connection.sendall(stream * 200)

    limit = 3 * device.fprof.stat().st_size
    with serving(slowly) as address:
        message = refusal("record", "--tcp", address, *into, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (limit, limit)))
    assert "cannot write" in message
    assert samples(out)[:len(device.samples)] == device.samples


def test_a_failure_never_destroys_a_recording(device, stream, tmp_path, into, out):
    other = profile("cortex-m3", tmp_path, "links/phases.c", "-DROUNDS=1", truth=False)
    out.write_bytes(earlier := device.fprof.read_bytes())
    for append in ([], ["--append"]):
        message = refusal("record", "--from", other.capture, *into, *append)
        assert len(set(re.findall("[0-9a-f]{16}", message))) == 2
        assert samples(out) == device.samples
    out.write_bytes(earlier)

    # The board is flashed anew in the middle.
    with serving(sends(stream + other.capture.read_bytes())) as address:
        assert "the firmware changed" in refusal("record", "--tcp", address, *into)
    assert samples(out) == device.samples
    assert out.with_suffix(".fprof.old").read_bytes() == earlier
    assert "overwrite" in refusal("record", "--from", device.capture, *into[:3], device.elf)


def wrong_baud(data):
    """What a receiver makes of a line that is sent at a third of its speed."""
    frames = [[0, *(byte >> i & 1 for i in range(8)), 1] for byte in data]
    bits = [bit for frame in frames for bit in frame for _ in range(3)]
    received, at = bytearray(), 0
    while at + 10 < len(bits):
        if not bits[at]:
            received.append(sum(bit << i for i, bit in enumerate(bits[at + 1:at + 9])))
        at += 1 if bits[at] else 10
    return bytes(received)


@pytest.mark.parametrize("cause, arrives", [
    ("no bytes", lambda stream: b""),
    ("baud rate is probably wrong", lambda stream: wrong_baud(stream[:500])),
    ("baud rate is probably wrong", lambda stream: wrong_baud(b"".join(text_lines(stream)[:8]))),
    ("log text, but no packets", lambda stream: b"I (31) boot: ready\r\n" * 20),
    ("none is intact", lambda stream: b"\n".join(line[:40] for line in text_lines(stream)[:20])),
    ("timer never fired", lambda stream: packets(stream)[0]),
])
def test_says_why_nothing_useful_arrives(cause, arrives, stream, tmp_path, into, out):
    terminal = Terminal(tmp_path / "tty")
    terminal.send(arrives(stream))
    assert cause in refusal("record", "--serial", terminal.name, "--duration", 0.15, *into)
    terminal.unplug()
    assert not out.exists()


def test_says_so_while_it_waits_and_shows_progress(tmp_path, into):
    watcher, errors = os.openpty()
    with serving(sends(b"hello \x1B]0;title\x07there, with no packets\n", True)) as address:
        with recording("--tcp", address, *into, stderr=errors) as recorder:
            shown = b""
            while b"but no packets" not in shown:
                shown += os.read(watcher, 4096)
            assert b"Recording for 1 s: 0 samples" in shown
            assert b"\x1B" not in recorder.stdout.readline()


@pytest.mark.parametrize("arguments, message", [
    ([], "one of --from"),
    (["--tcp", "127.0.0.1:1", "--baud", "9600"], "--baud does not go with --tcp"),
    (["--tcp", "nonsense"], "HOST:PORT"),
    (["--serial", "/dev/null"], "no serial port"),
    (["--serial", "/dev/null", "--baud", "fast"], "--baud takes a number"),
    (["--serial", "/no/such/port"], "cannot open"),
    (["--from", FIRMPROF], "this is an ELF"),
    (["--from", __file__], "log text, but no packets"),
    (["--from", __file__, "--duration", "-1"], "--duration"),
])
def test_bad_usage(arguments, message, into):
    assert message in refusal("record", *arguments, *into)


def test_a_refused_connection_is_reported_soon(into):
    began = time.monotonic()
    assert "cannot connect" in refusal("record", "--tcp", f"127.0.0.1:{free_port()}", *into)
    assert time.monotonic() - began < 10
