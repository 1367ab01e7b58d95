"""Writes gmon.out files, and reads what GNU gprof makes of one."""
import re
import struct

from .program import execute


def gmon_bytes(histograms, arcs=(), layout="gnu", order="<", address="I", rate=1000):
    """`histograms` are (low, high, bins) and `arcs` (from, self, calls). `layout` is gnu, bsd or
    old-bsd, and `order` and `address` are struct's letters."""
    def pack(letters, *values):
        return struct.pack(order + letters.replace("A", address), *values)

    if layout == "gnu":
        return b"".join([
            b"gmon" + pack("I12x", 1),
            *(pack(f"BAAII15sc{len(bins)}H", 0, low, high, len(bins), rate, b"seconds", b"s", *bins)
              for low, high, bins in histograms),
            *(pack("BAAI", 1, *arc) for arc in arcs)])
    (low, high, bins), = histograms
    extension = pack("II12s", 0x51879, rate, b"uninitialise") if layout == "bsd" else b""
    body = extension + pack(f"{len(bins)}H", *bins)
    header = pack("AAI", low, high, len(pack("AAI", 0, 0, 0)) + len(body))
    return header + body + b"".join(pack("AAA", *arc) for arc in arcs)


def hexdump(data, name="/tmp/gmon.out", block=64):
    """The lines of a NuttX console."""
    lines = [f"nsh> hexdump {name}"]
    for start in range(0, len(data), block):
        lines.append(f"{name} at {start:08x}:")
        for offset in range(0, min(block, len(data) - start), 16):
            row = data[start + offset:start + offset + 16]
            text = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
            lines.append(f"{offset:04x}: {row.hex(' '):48}{text}")
    return lines + ["nsh> \x1b[K"]


def gprof(elf, gmon, program="arm-none-eabi-gprof"):
    """The flat profile, as {name: (self seconds, calls)}."""
    text = execute([program, "-b", "-p", elf, gmon]).stdout
    row = r"^ *[\d.]+ +[\d.]+ +([\d.]+) +(?:(\d+) +[\d.]+ +[\d.]+ +)?(\S+)$"
    rows = re.findall(row, text, re.M)
    return {name: (float(seconds), int(calls or 0)) for seconds, calls, name in rows}
