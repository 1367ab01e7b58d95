"""A GDB server that behaves as each probe's is documented to, in front of a Cortex-M3 in QEMU."""
import os
import re
import select
import socket
import threading
import time
import tty
from contextlib import contextmanager
from dataclasses import dataclass

from .links import serving

CORE = [*(f"r{number}" for number in range(13)), "sp", "lr", "pc"]
SYSTEM = ["msp", "psp", "primask"]


def framed(payload, start=b"$"):
    return start + payload + b"#%02x" % (sum(payload) % 256)


def run_length(payload):
    def encode(match):
        repeats = len(match[0]) - 1
        kept = 5 if repeats in (6, 7) else repeats  # which would give # and $
        return match[1] + b"*" + bytes([kept + 29]) + match[1] * (repeats - kept)
    return re.sub(rb"(.)\1{3,97}", encode, payload, flags=re.S)


class Emulator:
    """A client of QEMU's own server."""

    def __init__(self, address):
        host, port = address.split(":")
        self.socket = socket.create_connection((host, int(port)), timeout=20)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.buffer, self.running = b"", False
        self.socket.sendall(framed(b"qAttached"))
        while self.reply().startswith(b"T"):
            pass
        self.ask(b"qXfer:features:read:target.xml:0,100")  # after which `g` has no FPA registers

    def reply(self):
        while not (match := re.search(rb"\$([^#]*)#..", self.buffer)):
            received = self.socket.recv(65536)
            if not received:
                raise ConnectionError("QEMU has ended")
            self.buffer += received
        self.buffer = self.buffer[match.end():]
        return match[1]

    def ask(self, request):
        self.socket.sendall(framed(request))
        return self.reply()

    def halt(self):
        if self.running:
            self.socket.sendall(b"\x03")
            self.reply()
        self.running = False

    def resume(self):
        if not self.running:
            self.socket.sendall(framed(b"c"))
        self.running = True

    def read(self, address, size):
        """None if that fails."""
        parts = [self.ask(b"m%x,%x" % (at, min(1024, address + size - at)))
                 for at in range(address, address + size, 1024)]
        return None if any(len(part) % 2 for part in parts) else bytes.fromhex(
            b"".join(parts).decode())

    def registers(self):
        """r0 to r15 and xPSR, as hexadecimal."""
        return re.findall(rb".{8}", self.ask(b"g"))[:17]


@dataclass(frozen=True)
class Dialect:
    packet_size: int
    no_ack: bool = True
    xpsr: tuple = ("xpsr", 16)  # its name and number; None for no description at all
    stop: bytes = b"T02"
    threads: bytes = b""
    zeros_for_errors: bool = False
    keeps_alive: bool = False
    compresses: bool = False
    longest_reply: int = 1 << 20
    pyocd: bool = False         # drops an early interrupt, and sees no end while the target runs
    keeps_interrupt: bool = False  # one that came during a halt stops the target after its resume
    needs_vcont: bool = False
    scan: bytes = b""           # the monitor command without which there is no target
    damages: bool = False


DIALECTS = {
    "openocd": Dialect(0x4000, xpsr=("xPSR", 16), zeros_for_errors=True, keeps_alive=True,
                       keeps_interrupt=True),
    "openocd-rtos": Dialect(0x4000, stop=b"T02thread:20000a10;", threads=b"20000a10,20000b20"),
    "pyocd": Dialect(0x800, stop=b"T0207:00000000;thread:1;", threads=b"1", pyocd=True),
    "j-link": Dialect(0x4000, xpsr=("xpsr", 25), stop=b"T05thread:0000DEAD;", threads=b"0000DEAD",
                      longest_reply=256),
    "probe-rs": Dialect(0x1000, stop=b"S02", threads=b"p01.01", compresses=True, needs_vcont=True),
    "black-magic": Dialect(0x400, stop=b"T02thread:1;", threads=b"1", scan=b"swd_scan"),
    "old-black-magic": Dialect(0x400, no_ack=False, scan=b"swdp_scan"),
    "plain": Dialect(0x100, no_ack=False, xpsr=None, stop=b"S02", damages=True),
}


class Server:
    """`mischief(server, request)` may give another reply, or b"drop" or b"ignore". `psp_at` is
    where the firmware leaves its process stack pointer, which QEMU 7.2 does not show."""

    def __init__(self, emulator, dialect, psp_at=None, mischief=None):
        self.emulator, self.dialect = emulator, dialect
        self.psp_at, self.mischief = psp_at, mischief
        self.requests, self.faults, self.replies, self.halts = [], [], 0, 0
        self.scanned = self.attached = not dialect.scan
        self.spare_interrupt, self.ended = False, threading.Event()

    def description(self):
        status, number = self.dialect.xpsr
        core = "".join(f'<reg name="{name}" bitsize="32"/>\n' for name in CORE)
        system = "".join(f'<reg name="{name}" bitsize="32"/>' for name in SYSTEM)
        features = (f'<feature name="org.gnu.gdb.arm.m-profile">{core}<!-- * -->'
                    f'<reg name="{status}" bitsize="32" regnum="{number}"/>{system}</feature>')
        return ('<?xml version="1.0"?>\n<!DOCTYPE target SYSTEM "gdb-target.dtd">\n<target '
                f'version="1.0"><architecture>arm</architecture>{features}</target>').encode()

    def read(self, request):
        address, size = (int(word, 16) for word in request[1:].split(b","))
        if 2 * size > self.dialect.packet_size:
            self.faults.append(f"a read of {size} bytes")
            return b"E02"
        found = self.emulator.read(address, min(size, self.dialect.longest_reply))
        if found is None:
            return b"00" * size if self.dialect.zeros_for_errors else b"E01"
        return found.hex().upper().encode() if self.dialect.longest_reply < size else (
            found.hex().encode())

    def psp(self):
        return self.emulator.read(self.psp_at, 4).hex().encode() if self.psp_at else b"x" * 8

    def answer_halted(self, request):
        dialect = self.dialect
        if request == b"?":
            return dialect.stop
        if request == b"g":
            words = self.emulator.registers()
            if dialect.pyocd:
                return b"".join([*words, b"0" * 8, self.psp(), b"0" * 8])
            return b"".join(words if dialect.xpsr else [*words[:16], b"0" * 200, words[16]])
        if request[:1] == b"p":
            wanted = dialect.xpsr and int(request[1:], 16) == dialect.xpsr[1] + 2
            return b"" if dialect.pyocd else self.psp() if wanted else b"x" * 8
        if request[:1] == b"m":
            return self.read(request)
        if request[:1] == b"M":
            return self.emulator.ask(request)
        if request == b"vCont;c" or (request == b"c" and not dialect.needs_vcont):
            if self.spare_interrupt:
                self.spare_interrupt = False
                time.sleep(0.1)
                return dialect.stop
            self.emulator.resume()
            return b"OK" if b"QNonStop:1" in self.requests else None
        if request == b"D":
            self.detach()
            return b"OK"
        if dialect.xpsr and (match := re.match(rb"qXfer:.*:target.xml:(\w+),(\w+)", request)):
            start, size = int(match[1], 16), min(int(match[2], 16), 300)
            text = self.description()
            return ((b"m" if start + size < len(text) else b"l")
                    + text[start:start + size].replace(b"*", b"}\x0a"))
        if request[:1] not in b"qvQ!":
            self.faults.append(f"the request {request}")
        return {b"vCont?": b"vCont;c;C;s;S" * dialect.needs_vcont, b"qsThreadInfo": b"l",
                b"qfThreadInfo": dialect.threads and b"m" + dialect.threads}.get(request, b"")

    def detach(self):
        """Only the Black Magic Probe is sure to resume."""
        if self.dialect.scan:
            self.emulator.resume()
            self.attached = False

    def answer(self, request):
        dialect = self.dialect
        if request.startswith(b"qSupported"):
            return b"qXfer:features:read+;%s%sPacketSize=%x" % (
                b"QStartNoAckMode+;" * dialect.no_ack,
                b"qXfer:threads:read+;QNonStop+;" * dialect.pyocd, dialect.packet_size)
        if request in (b"QStartNoAckMode", b"QNonStop:1", b"!"):
            return b"OK"
        if request.startswith(b"qRcmd,"):
            if bytes.fromhex(request[6:].decode()) != dialect.scan:
                return b""
            self.send(b"O" + b"Target voltage: 3.3V\n".hex().encode())
            self.scanned = True
            return b"OK"
        if request == b"vAttach;1" and self.scanned:
            self.emulator.halt()
            self.attached = True
            return b"T05"
        if not self.attached:
            return b"W00" if request == b"?" else b"EFF"
        if self.emulator.running:
            self.faults.append(f"{request} while the target ran")
            return None
        return self.answer_halted(request)

    def send(self, payload):
        self.replies += 1
        self.last = packet = framed(run_length(payload) if self.dialect.compresses else payload)
        if self.dialect.damages and self.replies % 7 == 0:
            packet = packet[:-2] + b"zz"
        if self.dialect.keeps_alive and self.replies % 3 == 0:
            packet = framed(b"O") + framed(b"oocd_keepalive:01", b"%") + packet
        os.write(self.descriptor, packet)

    def take(self, token):
        """False to drop the connection."""
        if token == b"-":
            os.write(self.descriptor, self.last)
        elif token == b"\x04":
            self.detach()
        elif token == b"\x03":
            self.halts += 1
            self.spare_interrupt = self.dialect.keeps_interrupt and not self.emulator.running
            if self.mischief:
                self.mischief(self, token)
            if self.emulator.running and not (self.dialect.pyocd and self.halts == 5):
                self.emulator.halt()
                self.send(self.dialect.stop)
        elif token != b"+":
            request = token[1:-3]
            self.requests.append(request)
            if token != framed(request):
                self.faults.append(f"the checksum of {token}")
            refused = self.dialect.damages and len(self.requests) % 11 == 0 and request != b"c"
            if self.acknowledges:
                os.write(self.descriptor, b"-" if refused else b"+")
            reply = self.mischief and self.mischief(self, request)
            if refused or reply in (b"drop", b"ignore"):
                return reply != b"drop"
            reply = self.answer(request) if reply is None else reply
            if reply is not None:
                self.send(reply)
            self.acknowledges &= request != b"QStartNoAckMode"
        return True

    def serve(self, descriptor):
        self.descriptor, self.acknowledges, buffer = descriptor, True, b""
        if self.attached:
            self.emulator.halt()
        try:
            while select.select([descriptor], [], [])[0] and (more := os.read(descriptor, 65536)):
                buffer += more
                while match := re.match(rb"[-+\x03\x04]|\$[^#]*#..", buffer):
                    buffer = buffer[match.end():]
                    if not self.take(match[0]):
                        return
        except OSError:
            pass
        finally:
            self.ended.set()

    @contextmanager
    def listening(self):
        """Gives the address for one session, and waits until that has been served."""
        if self.dialect.scan:
            master, device = os.openpty()
            tty.setraw(device)
            threading.Thread(target=self.serve, args=[master], daemon=True).start()
            try:
                yield os.ttyname(device)
            finally:
                os.close(device)
                self.ended.wait(10)
                os.close(master)
        else:
            with serving(lambda connection: self.serve(connection.fileno())) as address:
                yield address
                assert self.ended.wait(10)
        assert not self.dialect.pyocd or b"QNonStop:1" in self.requests
        assert not self.faults, self.faults
