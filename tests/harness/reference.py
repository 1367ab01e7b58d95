"""Loads the plug-in of tests/truth into QEMU, and reads what it saw."""
import base64
import json
from collections import Counter

from .program import FIRMPROF, ROOT

FAMILIES = {"cortex-m": "cortex-m", "cortex-a": "armv7a", "microbit": "cortex-m", "rv32": "riscv",
            "xtensa-call0": "xtensa-call0", "xtensa": "xtensa"}


def arguments(board, elf, log, counts=False, calls=False, first=False, between=None):
    """QEMU's arguments. `between` names two functions: all but the samples is then counted only
    from each entry of the first to the next entry of the second."""
    plugin = FIRMPROF.with_name("libtruth.so")
    if not plugin.exists():
        plugin = ROOT / "build" / "libtruth.so"
    cpu = next(family for prefix, family in FAMILIES.items() if board.startswith(prefix))
    options = [f"file={plugin}", f"cpu={cpu}", f"elf={elf}", f"out={log}"]
    options += [f"{name}=on" for name, wanted in
                {"counts": counts, "calls": calls, "first": first}.items() if wanted]
    if between:
        options += [f"from={between[0]}", f"to={between[1]}"]
    return ["-plugin", ",".join(option.replace(",", ",,") for option in options)]


class Truth:
    """What really ran.

    samples: each entry to the sampler: stack, interrupt, thread, core, instructions, stack_bytes
    spans: instructions, and how many of them were the sampler's, for each span counted
    counts: executions by address
    calls, tail_calls: counts by (return address, callee)
    first: each instruction's first execution: stack, interrupt; and with -singlestep, registers
        and memory (the bytes from the stack pointer up)
    """

    def __init__(self, log):
        self.samples, self.spans, self.first = [], [], []
        self.counts, self.calls, self.tail_calls = Counter(), Counter(), Counter()
        lists = {"sample": self.samples, "span": self.spans, "first": self.first}
        with open(log, encoding="ascii") as lines:
            for entry in map(json.loads, lines):
                kind = entry.pop("kind")
                if kind == "count":
                    self.counts[entry["address"]] += entry["count"]
                elif kind == "arc":
                    for name in ("calls", "tail_calls"):
                        if entry[name]:
                            getattr(self, name)[entry["site"], entry["callee"]] = entry[name]
                else:
                    if "memory" in entry:
                        entry["memory"] = base64.b64decode(entry["memory"])
                    lists[kind].append(entry)
        self.samples.sort(key=lambda sample: (sample["core"], sample["sequence"]))

    @property
    def instructions(self):
        return sum(span["instructions"] for span in self.spans)
