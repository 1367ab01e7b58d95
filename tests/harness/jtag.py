"""A debug probe and an Arm JTAG debug port in software, so that the real OpenOCD can reach a
buffer of memory through its remote_bitbang driver."""
import socket
from contextlib import contextmanager

from .links import free_port, serving, started, wait_until

IDCODE = 0x4BA00477
DPACC, APACC, READ_ID = 0xA, 0xB, 0xE

# CPUID and DHCSR of a running Cortex-M3: OpenOCD offers RTT only on such targets.
CORE_REGISTERS = {0xE000ED00: 0x412FC231, 0xE000EDF0: 0x01000001}

# The next state when TMS is low, and when it is high.
STATES = {"reset": ("idle", "reset"), "idle": ("idle", "select DR"),
          "select DR": ("capture DR", "select IR"), "select IR": ("capture IR", "reset")}
for path in ("DR", "IR"):
    STATES |= {f"{state} {path}": (f"{low} {path}", f"{high} {path}") for state, low, high in [
        ("capture", "shift", "exit1"), ("shift", "shift", "exit1"), ("exit1", "pause", "update"),
        ("pause", "pause", "exit2"), ("exit2", "shift", "update")]}
    STATES[f"update {path}"] = ("idle", "select DR")


class DebugPort:
    """Its one access port reaches `memory`, which lies at `base`."""

    def __init__(self, memory, base):
        self.memory, self.base = memory, base
        self.control = self.select = self.mode = self.address = self.result = 0

    def transfer(self, address, write, data):
        size, lane, at = 1 << (self.mode & 3), 8 * (address & 3), address - self.base
        if not 0 <= at <= len(self.memory) - size:
            return CORE_REGISTERS.get(address, 0)
        if write:
            self.memory[at:at + size] = (data >> lane).to_bytes(4, "little")[:size]
        return int.from_bytes(self.memory[at:at + size], "little") << lane

    def access_port(self, register, write, data):
        if register == 0x00:
            self.mode = data & 0x13 if write else self.mode
            return self.mode | 0x40
        if register == 0x04:
            self.address = data if write else self.address
            return self.address
        if register == 0x0C:
            address = self.address
            self.address += (self.mode >> 4) << (self.mode & 3)
            return self.transfer(address, write, data)
        if register < 0x20:
            return self.transfer(self.address & ~15 | register & 15, write, data)
        return 0x24770011 if register == 0xFC else 0

    def update(self, instruction, request):
        write, register, data = not request & 1, request << 1 & 0xC, request >> 3
        if instruction == APACC:
            self.result = self.access_port(self.select & 0xF0 | register, write, data)
        elif register == 4:
            self.control = data & 0x50000000 if write else self.control
            self.result = self.control | self.control << 1
        elif register == 8 and write:
            self.select = data

    def __call__(self, connection):
        state, instruction, shifter, width, clock = "reset", READ_ID, 0, 1, 0
        while commands := connection.recv(65536):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
            answers = bytearray()
            for command in commands:
                if command == ord("R"):
                    answers.append(ord("0") + (shifter & 1))
                if not ord("0") <= command <= ord("7"):
                    continue
                rises, clock = command & 4 and not clock, command & 4
                if not rises:
                    continue
                if state.startswith("shift"):
                    shifter = shifter >> 1 | (command & 1) << width - 1
                state = STATES[state][command >> 1 & 1]
                if state == "capture DR":
                    shifter, width = ((self.result << 3 | 2, 35) if instruction in (DPACC, APACC)
                                      else (IDCODE, 32) if instruction == READ_ID else (0, 1))
                elif state == "capture IR":
                    shifter, width = 1, 4
                elif state == "update DR" and instruction in (DPACC, APACC):
                    self.update(instruction, shifter)
                elif state in ("update IR", "reset"):
                    instruction = shifter if state == "update IR" else READ_ID
            connection.sendall(answers)


def listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def openocd_on(debug_port, *commands, port=None, gdb_port="disabled"):
    """Runs OpenOCD, and gives the address of its Tcl server."""
    port = port or free_port()
    with serving(debug_port) as probe:
        script = [
            "bindto 127.0.0.1", f"gdb_port {gdb_port}", "telnet_port disabled", f"tcl_port {port}",
            "adapter driver remote_bitbang", "remote_bitbang host 127.0.0.1",
            f"remote_bitbang port {probe.split(':')[1]}", "transport select jtag",
            f"jtag newtap chip cpu -irlen 4 -expected-id {IDCODE:#x}",
            "dap create chip.dap -chain-position chip.cpu",
            "target create chip.core cortex_m -dap chip.dap -ap-num 0", "init", *commands]
        with started("openocd", "-c", "; ".join(script), stdout=None, stderr=None):
            wait_until(lambda: listens(port))
            yield f"127.0.0.1:{port}"


def openocd(memory, base, *commands, port=None):
    return openocd_on(DebugPort(memory, base), *commands, port=port)
