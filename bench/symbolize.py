"""`symbolize` beside addr2line and llvm-symbolizer, on the whole of libstdc++ and newlib linked
for Cortex-M3. Times are CPU seconds."""
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import FIRMPROF
from harness.linking import ARM, address_lines, functions
from harness.program import execute
from harness.timing import cost

TARGET_ADDRESSES = 100_000
PEERS = ["arm-none-eabi-addr2line", "llvm-symbolizer"]


def link_libraries(folder: Path) -> Path:
    elf = folder / "libraries.elf"
    execute([*ARM, "--specs=nosys.specs", "-Wl,--whole-archive", "-lstdc++", "-lm", "-lc",
             "-Wl,--no-whole-archive,--unresolved-symbols=ignore-all,-z,muldefs", "-o", elf])
    return elf


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        elf = link_libraries(folder)
        print(f"ELF of {elf.stat().st_size / 1e6:.1f} MB (target: at least 15)")
        code = sorted({address for _, start, size in functions(elf)
                       for address in range(start, start + size, 2)})
        addresses = folder / "addresses"
        for count in (10, TARGET_ADDRESSES, 10 * TARGET_ADDRESSES):
            addresses.write_text(address_lines(random.Random(1).choices(code, k=count)))
            runs = 1 if count > TARGET_ADDRESSES else 5
            seconds, memory = cost([FIRMPROF, "symbolize", "--elf", elf], addresses, runs)
            print(f"\n{count:,} addresses\n  {'firmprof':24}{seconds:7.3f} s {memory:6.1f} MB")
            targets = (" (target: 3)", " (target: 50%)") if count == TARGET_ADDRESSES else ("", "")
            for peer in PEERS:
                peer_seconds, peer_memory = cost([peer, "-afiC", "-e", elf], addresses, runs)
                print(f"  {peer:24}{peer_seconds:7.3f} s {peer_memory:6.1f} MB   firmprof is "
                      f"{peer_seconds / seconds:.1f} times as fast{targets[0]}, in "
                      f"{memory / peer_memory:.0%} of the memory{targets[1]}", flush=True)
