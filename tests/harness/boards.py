"""Builds firmware for the emulated boards and runs it."""
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Optional

from . import grading, program, reference
from .needs import installed
from .program import PROGRAMS, ROOT
from .symbols import Symbols

CORTEX_M_BOARDS = ["cortex-m0", "cortex-m3", "cortex-m4f", "cortex-m7", "cortex-m33"]
ARM_BOARDS = [*CORTEX_M_BOARDS, "cortex-a7"]
BOARDS = [*ARM_BOARDS, "rv32", "xtensa", "xtensa-call0"]
# One board for each CPU port.
FAMILY_BOARDS = ["cortex-m0", "cortex-m3", "cortex-a7", "rv32", "xtensa", "xtensa-call0"]

RARE_COMPILERS = {"rv32": "riscv64-unknown-elf-gcc", "xtensa": "xtensa-lx106-elf-gcc"}
SCRIPTS = ROOT / "examples" / "qemu"


def build(board, elf, *arguments, compiler=None, libc=None, env=None, status=0):
    """Builds and prepares `elf` from flags and sources. A source that is not an absolute path
    lies in tests/programs."""
    words = [word if str(word).startswith("-") else PROGRAMS / word for word in arguments]
    chosen = {"FIRMPROF_COMPILER": compiler, "FIRMPROF_LIBC": libc}
    env = {name: value for name, value in chosen.items() if value} | (env or {})
    for family, tool in RARE_COMPILERS.items():
        if str(board).startswith(family):
            installed([tool])
    program.execute([SCRIPTS / "build", board, elf, *words], status, env, cwd=ROOT)
    return Path(elf)


@dataclass
class Run:
    """A finished run. What is derived from it is computed on first use."""
    board: str
    elf: Path
    capture: Path
    status: int
    output: str
    truth: Optional[reference.Truth]

    @cached_property
    def fprof(self):
        return program.record(self.capture, self.elf)

    @cached_property
    def samples(self):
        return program.samples(self.fprof)

    @cached_property
    def symbols(self):
        return Symbols(self.elf)

    @cached_property
    def grade(self):
        return grading.grade(self.samples, self.truth.samples, self.symbols)

    def report(self, *arguments):
        return program.firmprof("report", self.fprof, *arguments).stdout

    def functions(self, sample):
        """The symbols on a sample's stack, innermost first."""
        return self.symbols.stack(sample["stack"])

    def under(self, name):
        """Selects the samples that have a function on their stack, for `assert_share`."""
        return lambda sample: name in self.functions(sample)

    def assert_stacks(self, exact=0.999, at_least=500, excused=()):
        """No stack is wrong, and at least the share `exact` of them is whole. Those under an
        `excused` function may be incomplete."""
        self.grade.check(self.symbols, exact, at_least, excused)


def run(board, elf, capture=None, qemu=(), truth=True, status=0, timeout=60, **options):
    """Runs `elf` until main returns `status`. The options are those of `reference.arguments`."""
    elf = Path(elf)
    capture = Path(capture or elf.with_suffix(".capture"))
    log = capture.with_suffix(".truth")
    plugin = reference.arguments(board, elf, log, **options) if truth else []
    result = program.execute(
        ["timeout", timeout, SCRIPTS / "run", board, elf, capture, *plugin, *qemu], status,
        timeout=timeout + 10)
    return Run(board, elf, capture, result.returncode, result.stdout + result.stderr,
               reference.Truth(log) if truth else None)


def profile(board, folder, *arguments, compiler=None, libc=None, **options):
    """Builds in `folder`, then runs."""
    elf = build(board, Path(folder) / "firmware.elf", *arguments, compiler=compiler, libc=libc)
    return run(board, elf, **options)
