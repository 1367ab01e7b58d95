"""The debug registers of a Cortex-M3 in front of one in QEMU, for a real server to drive."""
from .jtag import CORE_REGISTERS, DebugPort

DHCSR, DCRSR, DCRDR, DEMCR = range(0xE000EDF0, 0xE000EE00, 4)
DFSR, DWT_PCSR = 0xE000ED30, 0xE000101C
C_HALT, S_REGRDY, S_HALT, TRCENA = 2, 1 << 16, 1 << 17, 1 << 24
PSP, BLOCK = 18, 1024


class DebugCore(DebugPort):
    """`psp_at` is as for gdb_server.Server. Without `has_pcsr`, DWT_PCSR reads as 0."""

    def __init__(self, emulator, psp_at=None, has_pcsr=True):
        super().__init__(b"", 0)
        self.emulator, self.psp_at, self.has_pcsr = emulator, psp_at, has_pcsr
        self.system = {**CORE_REGISTERS, DHCSR: 0, DEMCR: 0}
        self.blocks, self.registers, self.halts = {}, None, 0

    def unnoticed(self, action):
        """Hardware can be read while it runs, but QEMU cannot."""
        running = self.emulator.running
        self.emulator.halt()
        result = action()
        if running:
            self.emulator.resume()
        return result

    def read_registers(self):
        return [int.from_bytes(bytes.fromhex(word.decode()), "little")
                for word in self.unnoticed(self.emulator.registers)]

    def read(self, address):
        if address == DHCSR:
            return self.system[DHCSR] | S_REGRDY | S_HALT * (not self.emulator.running)
        if address == DWT_PCSR and self.has_pcsr and self.system[DEMCR] & TRCENA:
            return self.read_registers()[15] if self.emulator.running else 0xFFFFFFFF
        if address >= 0xE0000000:
            return self.system.get(address, 0)
        start, offset = address - address % BLOCK, address % BLOCK
        if start not in self.blocks:
            self.blocks[start] = self.unnoticed(lambda: self.emulator.read(start, BLOCK)) or b""
        return int.from_bytes(self.blocks[start][offset:offset + 4], "little")

    def write(self, address, value):
        assert address >= 0xE0000000, "the firmware's memory was written"
        if address == DHCSR:
            self.system[DHCSR] = value & 0xF
            if not value & C_HALT:
                self.emulator.resume()
            elif self.emulator.running:
                self.emulator.halt()
                self.system[DFSR], self.halts = 1, self.halts + 1
                self.blocks, self.registers = {}, self.read_registers()
        elif address == DCRSR:
            assert not value >> 16, "a register was written"
            self.system[DCRDR] = (self.registers[value] if value < len(self.registers)
                                  else self.read(self.psp_at) if value == PSP else 0)
        else:
            self.system[address] = 0 if address == DFSR else value

    def transfer(self, address, write, data):
        return self.write(address & ~3, data) or 0 if write else self.read(address & ~3)
