"""Small programs that are linked to be named, not run."""
import re
from pathlib import Path

from elftools.elf.elffile import ELFFile

from .program import PROGRAMS, execute, firmprof

ARM = ["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb"]
NAMES = [PROGRAMS / "names" / "main.c", PROGRAMS / "names" / "other.c"]


def link(elf, *arguments, compiler=ARM, address=0x10000):
    """Links sources and flags, from the function `start` on, with a map beside the ELF."""
    elf = Path(elf)
    execute([*compiler, "-nostdlib", "-static", "-ffunction-sections", *arguments, "-o", elf,
             f"-Wl,-e,start,-Ttext={address:#x},-Map={elf.with_suffix('.map')}"], cwd=elf.parent)
    return elf


def assemble(elf, text, *arguments, **options):
    source = Path(elf).with_suffix(".s")
    source.write_text(text + "\n")
    return link(elf, source, *arguments, **options)


def padded_functions(elf, sizes, **options):
    """An image for any CPU of functions, given as {name: bytes}, that follow each other."""
    text = "".join(f".globl {name}\n.type {name}, %function\n{name}: .fill {size}, 1, 0\n"
                   f".size {name}, {size}\n" for name, size in sizes.items())
    return assemble(elf, ".text\n" + text, **options)


def functions(elf):
    """(name, address, size) of each function symbol, by address."""
    with open(elf, "rb") as file:
        image = ELFFile(file)
        mask = ~1 if image["e_machine"] == "EM_ARM" else ~0
        found = [(symbol.name, symbol["st_value"] & mask, symbol["st_size"])
                 for symbol in image.get_section_by_name(".symtab").iter_symbols()
                 if symbol["st_info"]["type"] == "STT_FUNC"]
    return sorted(found, key=lambda function: function[1])


def parse_frames(text):
    """What `addr2line -afi` prints, as a list of (function, "file:line") for each address."""
    blocks = re.split(r"^0x[0-9a-f]+\n", text, flags=re.M)[1:]
    return [list(zip(lines[::2], lines[1::2])) for lines in map(str.splitlines, blocks)]


def address_lines(addresses):
    return "".join(f"{address:#x}\n" for address in addresses)


def symbolize(addresses, *modules, options=()):
    arguments = [word for module in modules for word in ("--elf", module)]
    return parse_frames(
        firmprof("symbolize", *arguments, *options, input=address_lines(addresses)).stdout)
