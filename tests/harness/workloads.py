"""The real programs of examples/workloads."""
from .boards import build
from .program import ROOT

WORKLOADS = ["duktape", "stb", "json"]


def build_workload(name, board, elf, *flags, **options):
    """At -O2, unless the flags say otherwise."""
    sources = sorted((ROOT / "examples" / "workloads" / name).glob("*.c*"))
    return build(board, elf, "-O2", "-idirafter/usr/include", *flags, *sources, **options)
