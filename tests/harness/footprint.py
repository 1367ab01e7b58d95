"""What the device library takes of an image, from the linker's map."""
import re
from dataclasses import dataclass

INPUT_SECTION = re.compile(r"^ (\S+)\s+0x\w+\s+0x(\w+) \S*/firmprof\.o$", re.MULTILINE)


@dataclass
class Footprint:
    code: int  # constants included, the table not
    ram: int


def footprint(link_map):
    """Link with -Wl,-Map=FILE to get the map."""
    kept = link_map.read_text().split("Linker script and memory map")[1]
    sections = [(name, int(size, 16)) for name, size in INPUT_SECTION.findall(kept)
                if name != ".rodata.firmprof_table"]

    def total(pattern):
        return sum(size for name, size in sections if re.match(pattern, name))

    result = Footprint(total(r"\.(text|literal|s?rodata)"), total(r"\.s?(data|bss)|COMMON"))
    assert result.code and result.ram, f"{link_map} does not mention the library"
    return result
