"""Walks the stack at the first execution of every instruction, and grades it against the truth."""
import struct

from . import grading, program
from .boards import run

WALKER = program.FIRMPROF.with_name("walker")
ENDS = ["root", "interrupt", "no rule", "bad return", "bad stack", "too deep"]


def _state(board, true):
    registers = (true["registers"] + [0] * 32)[:32]
    sp = registers[{"co": 13, "rv": 2, "xt": 1}[board[:2]]]
    header = struct.pack("<35I", true["stack"][0], sp, len(true["memory"]) // 4, *registers)
    return header + true["memory"]


def grade_every_instruction(board, elf, **options):
    """Gives the run and its Grade."""
    result = run(board, elf, first=True, qemu=["-singlestep"], **options)
    # QEMU's own reset code is no part of the image.
    truths = [true for true in result.truth.first if result.symbols.name(true["stack"][0]) != "?"]
    states = b"".join(_state(board, true) for true in truths)
    lines = program.execute([WALKER, elf], input=states, text=False).stdout.splitlines()
    assert len(lines) == len(truths)

    grade = grading.Grade()
    for line, true in zip(lines, truths):
        end, *stack = map(int, line.split())
        walked = {"stack": stack, "end": ENDS[end], "complete": end < 2}
        verdict = grading.verdict(walked, true, result.symbols)
        getattr(grade, verdict).append((walked, true))
    return result, grade
