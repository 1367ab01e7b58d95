"""An image's functions, read without firmprof."""
from bisect import bisect_right
from collections import Counter

from elftools.elf.elffile import ELFFile


class Symbols:
    def __init__(self, path):
        self.addresses, self.sizes, functions = {}, {}, {}
        with open(path, "rb") as file:
            elf = ELFFile(file)
            for symbol in elf.get_section_by_name(".symtab").iter_symbols():
                address = symbol["st_value"]
                if symbol["st_info"]["type"] == "STT_FUNC":
                    address &= ~1 if elf["e_machine"] == "EM_ARM" else ~0
                    # Of several names for one function, a weak one is the least telling.
                    if symbol["st_info"]["bind"] != "STB_WEAK" or address not in functions:
                        functions[address] = symbol.name.split(".")[0]
                self.addresses[symbol.name] = address
                self.sizes[symbol.name] = symbol["st_size"]
        self._starts = sorted(functions)
        self._names = ["?"] + [functions[start] for start in self._starts]

    def name(self, address):
        """The function at or before an address, without a clone's suffix."""
        return self._names[bisect_right(self._starts, address)]

    def stack(self, addresses):
        """A return address may lie just past the end of the function that made the call."""
        return [self.name(address - (depth > 0)) for depth, address in enumerate(addresses)]

    def by_function(self, counts):
        """Sums counts by address into counts by name."""
        totals = Counter()
        for address, count in counts.items():
            totals[self.name(address)] += count
        return totals
