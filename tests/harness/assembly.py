"""Links small assembly programs, and asks what the table says at their labels."""
import json

from elftools.elf.elffile import ELFFile

from .program import FIRMPROF, execute
from .symbols import Symbols

TOOLS = {
    "cortex-m": ["arm-none-eabi-gcc", "-mcpu=cortex-m33", "-mfloat-abi=hard"],
    "armv7a": ["arm-none-eabi-gcc", "-mcpu=cortex-a7"],
    "riscv": ["riscv64-unknown-elf-gcc", "-march=rv32imac_zicsr", "-mabi=ilp32"],
    "xtensa": ["xtensa-lx106-elf-gcc"],
}
# `here` names an address with a symbol that the analysis takes for neither code nor data.
PRELUDE = r"""
.macro function name
    .balign 4
    .global \name
    .type \name, %function
\name:
.endm
.macro end_function name
    .size \name, . - \name
.endm
.macro here name
    .pushsection .places, ""
at_\name: .4byte .Lhere\@
    .popsection
.Lhere\@:
.endm
"""


def link(cpu, elf, source, *flags):
    """The program starts at `start`, which is added unless the source has it."""
    modes = {"cortex-m": ".syntax unified\n.thumb", "armv7a": ".syntax unified\n.arm"}
    start = "" if "function start" in source else "function start; .4byte 0; end_function start"
    execute([*TOOLS[cpu], "-nostdlib", "-g", "-Wl,-e,start", *flags, "-o", elf, "-xassembler", "-"],
            input="\n".join([PRELUDE, modes.get(cpu, ""), source, start, ""]))
    return elf


def inspect(elf, *addresses):
    return json.loads(execute([FIRMPROF.with_name("inspect"), elf, *addresses]).stdout)


def places(elf):
    """What is known at each `here`, by name."""
    with open(elf, "rb") as file:
        words = ELFFile(file).get_section_by_name(".places").data()
    offsets = {name: at for name, at in Symbols(elf).addresses.items() if name.startswith("at_")}
    addresses = [int.from_bytes(words[at:at + 4], "little") for at in offsets.values()]
    return {name[3:]: facts for name, facts in zip(offsets, inspect(elf, *addresses)["at"])}
