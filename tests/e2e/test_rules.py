"""The rules for code that no compiler here emits, or that no emulator here runs."""
import pytest

from harness.assembly import inspect, link, places
from harness.program import execute
from harness.symbols import Symbols

UNKNOWN, ROOT, INTERRUPT, NO_RETURN = range(0xC0, 0xC4)
PLAIN, IN_REGISTER, BASE_FP0 = 1, 0x20, 0x40
IN_LR, IN_RA, IN_A0 = IN_REGISTER | 14, IN_REGISTER | 1, IN_REGISTER


def frames(elf):
    """(frame words, how) by label."""
    return {name: tuple(facts["rule"][:2]) for name, facts in places(elf).items()}


CASES = {
    "a call that never returns, with no CFI to say so": ("cortex-m", """
        function f; cbz r0, 1f; cmp r1, #0; beq 2f; push {r4, lr}; blx r2; nop
        1: here frameless; movs r0, #1
        2: bx lr; end_function f""", {"frameless": (0, IN_LR)}),
    "the same, where the false path is found first": ("cortex-m", """
        function f; cbz r0, 2f; push {r4, lr}; blx r2
        1: here frameless; movs r0, #1; bx lr
        2: b 1b; end_function f""", {"frameless": (0, IN_LR)}),
    "a task that never saves its return address": ("cortex-m", """
        function g; bx lr; end_function g
        function f; sub sp, #8; 1: bl g; here lost; b 1b; end_function f
        """, {"lost": (2, NO_RETURN)}),
    "a conditional epilogue": ("cortex-m", """
        function f; push {r4, lr}; sub sp, #8; cmp r0, #0; itt eq; addeq sp, #8
        here either; popeq {r4, pc}; here stays; add sp, #8; pop {r4, pc}; end_function f
        """, {"either": (0, UNKNOWN), "stays": (4, PLAIN)}),
    "a fast path that its own slow path calls": ("cortex-m", """
        function f; cbz r0, 2f; 1: here shared; movs r0, #1; bx lr
        2: push {r4, lr}; bl 1b; here slow; pop {r4, pc}; end_function f
        """, {"shared": (0, IN_LR), "slow": (2, PLAIN)}),
    "a tail shared by different frames": ("cortex-m", """
        function f; push {r4, lr}; b 1f; end_function f
        function g; push {r4, r5, r6, lr}; 1: here shared; b 1b; end_function g
        function h; bl f; end_function h
        function i; bl g; end_function i""", {"shared": (0, UNKNOWN)}),
    "floating-point registers and a secure gateway": ("cortex-m", """
        function f; sg; push {r4, lr}; vpush {d8-d9}; here inside; vpop {d8-d9}; pop {r4, lr}
        here leaving; bxns lr; end_function f""", {"inside": (6, PLAIN), "leaving": (0, IN_LR)}),
    "a move to the process stack": ("cortex-m", """
        function f; push {r4, lr}; msr psp, r0; here before; msr control, r1
        1: here after; b 1b; end_function f""", {"before": (2, PLAIN), "after": (0, ROOT)}),
    "a frame pointer": ("cortex-m", """
        function f; push {r7, lr}; mov r7, sp; here fixed; sub sp, sp, r0; here grown; mov sp, r7
        pop {r7, pc}; end_function f""", {"fixed": (2, PLAIN), "grown": (2, BASE_FP0 | 1)}),
    "start-up code that jumps to C": ("cortex-m", """
        function start; ldr r0, =0x20001000; mov sp, r0; b run; .ltorg; end_function start
        function run; push {r4, lr}; 1: here running; b 1b; end_function run
        """, {"running": (0, ROOT)}),
    "a context switch": ("cortex-m", """
        .4byte 0x20001000, start, 0, switch; function start; b start; end_function start
        function switch; str lr, [r0]; blx r1; here switching; ldr lr, [r0]; bx lr
        end_function switch""", {"switching": (0, INTERRUPT)}),
    "code that nothing reaches": ("cortex-m", """
        function f; bx lr; here strange; pop {r4, pc}; end_function f
        """, {"strange": (0, UNKNOWN)}),
    "a cold part": ("cortex-m", """
        function f.cold; .cfi_startproc; .cfi_def_cfa_offset 8; .cfi_offset lr, -4
        here cold; blx r0; udf #0; .cfi_endproc; end_function f.cold""", {"cold": (2, PLAIN)}),
    "a return address that the CFI calls undefined": ("riscv", """
        function f; .cfi_startproc; .cfi_undefined ra; here first; jalr a0; ret; .cfi_endproc
        end_function f
        function g; .cfi_startproc; .cfi_signal_frame; .cfi_undefined ra; here trap; jalr a0; ret
        .cfi_endproc; end_function g""", {"first": (0, ROOT), "trap": (0, INTERRUPT)}),
    "a trap entry with a bare label": ("riscv", """
        .balign 4; vectors: .option norvc; j entry; here vector; j entry
        entry: csrrw sp, mscratch, sp; here moved; jalr a0; csrrw sp, mscratch, sp; mret
        """, {"vector": (0, INTERRUPT), "moved": (0, INTERRUPT)}),
    "a called function that leaves by mret": ("riscv", """
        function f; here called; csrw mepc, ra; mret; end_function f
        function g; addi sp, sp, -16; sw ra, 12(sp); jal f; here back; lw ra, 12(sp)
        addi sp, sp, 16; ret; end_function g""", {"called": (0, IN_RA), "back": (4, PLAIN)}),
    "Arm exception returns": ("armv7a", """
        function f; push {r0, lr}; here one; pop {r0, lr}; subs pc, lr, #4; end_function f
        function g; push {r0, lr}; here two; ldm sp!, {r0, pc}^; end_function g
        """, {"one": (0, INTERRUPT), "two": (0, INTERRUPT)}),
    "an Xtensa frame and trap": ("xtensa", """
        function f; movi a9, 1024; sub sp, sp, a9; s32i a0, sp, 1020; callx0 a2; here back
        l32i a0, sp, 1020; movi a9, 1024; add sp, sp, a9; here leaving; ret; end_function f
        function g; here trap; callx0 a2; rfe; end_function g
        """, {"back": (256, PLAIN), "leaving": (0, IN_A0), "trap": (0, INTERRUPT)}),
}


@pytest.mark.parametrize("case", CASES)
def test_rule(case, tmp_path):
    cpu, source, expected = CASES[case]
    assert frames(link(cpu, tmp_path / "a.elf", source)) == expected


def test_zcmp_push_and_pop(tmp_path):
    """cm.push {ra, s0-s1}, -32 and cm.popret, which this assembler cannot spell."""
    elf = link("riscv", tmp_path / "a.elf", """
        function f; .insn 2, 0xB866; jalr a0; here inside; .insn 2, 0xBE66; end_function f""")
    (tmp_path / "arch").write_bytes(b"rv32i2p1_zca1p0_zcmp1p0\0")
    execute(["riscv64-unknown-elf-objcopy", "--rename-section", ".riscv.attributes=.old", elf])
    execute(["riscv64-unknown-elf-objcopy", "--add-section",
             f".riscv.attributes={tmp_path / 'arch'}", elf])
    assert frames(elf) == {"inside": (8, 3)}


def test_more_rules_than_a_region_holds(tmp_path):
    sizes = range(1, 1101)
    elf = link("cortex-m", tmp_path / "a.elf", "\n".join(
        f"function f{size}; push {{lr}}; movw r1, #{4 * size}; sub sp, sp, r1; blx r0; "
        f"here in{size}; movw r1, #{4 * size}; add sp, r1; pop {{pc}}; end_function f{size}"
        for size in sizes))
    assert frames(elf) == {f"in{size}": (size + 1, PLAIN) for size in sizes}
    assert inspect(elf)["regions"] == 2


def test_more_rows_than_a_region_holds(tmp_path):
    elf = link("cortex-m", tmp_path / "a.elf", """
        function f; push {lr}; blx r0; here first; .rept 40000; sub sp, #8; add sp, #8; .endr
        sub sp, #12; here last; add sp, #12; pop {pc}; end_function f""")
    assert frames(elf) == {"first": (1, PLAIN), "last": (4, PLAIN)}
    assert inspect(elf)["regions"] == 2


def test_frame_pointer_is_kept_only_below_a_frame_that_needs_it(tmp_path):
    body = "push {r7, lr}; movs r7, #0; here %s; pop {r7, pc}"
    found = places(link("cortex-m", tmp_path / "a.elf", f"""
        function below; {body % "below"}; end_function below
        function apart; {body % "apart"}; end_function apart
        function f; push {{r7, lr}}; mov r7, sp; sub sp, sp, r0; bl below; mov sp, r7
        pop {{r7, pc}}; end_function f"""))
    assert (found["below"]["rule"][2] & 15, found["apart"]["rule"][2] & 15) == (2, 15)


@pytest.mark.parametrize("cpu, sleep, unmask, barrier, work, call", [
    ("cortex-m", "wfi", "cpsie i", "isb", "adds r0, #1", "bl f"),
    ("cortex-m", "wfe.w", "msr primask, r0", "dsb", "ldr.w r0, [r1]", "blx r0"),
    ("armv7a", "wfi", "cpsie i", "isb", "add r0, r0, #1", "blx r0"),
    ("riscv", "wfi", "csrsi mstatus, 8", "fence", "addi a0, a0, 1", "jalr a0"),
    ("xtensa", "waiti 0", "wsr a2, ps", "rsync", "addi a2, a2, 1", "call0 f"),
    ("xtensa", "waiti 0", "rsil a2, 0", "rsync", "addi a2, a2, 1", ".byte 0xE0, 0x08, 0"),
])
def test_sleeps_and_calls_are_recognised(cpu, sleep, unmask, barrier, work, call, tmp_path):
    found = places(link(cpu, tmp_path / "a.elf", f"""
        function f; {unmask}; here unmasked_awake; {sleep}; here asleep; {work}; here working
        {unmask}; here unmasked; {barrier}; here settled; {work}; here later; {call}
        here returned; {work}; end_function f"""))
    assert {name for name in found if found[name]["wakes"]} == {"asleep", "unmasked", "settled"}
    assert {name for name in found if found[name]["after_call"]} == {"returned"}


VECTORS = ".4byte %d, start, 0, start; function start; b start; end_function start\n"
DATA = ".data; .space 0x100; .section .far, \"aw\"; .space 0x40"


@pytest.mark.parametrize("top, stack", [
    (0x20008000, [0x20000100, 0x20008000]),  # above the data
    (0x10002000, [0x10000000, 0x10002000]),  # in a RAM of its own
    (0x20400000, [0x203F0000, 0x20400000]),  # too far above the data to be sure
])
def test_ram_never_spans_a_hole(top, stack, tmp_path):
    elf = link("cortex-m", tmp_path / "a.elf", VECTORS % top + DATA,
               "-Wl,-Tdata=0x20000000,--section-start=.far=0x30000000")
    assert inspect(elf)["ram"] == [stack, [0x20000000, 0x20000100], [0x30000000, 0x30000040]]


def test_rom_symbols_are_code_but_layout_symbols_are_not(tmp_path):
    elf = link("riscv", tmp_path / "a.elf", "function f; ret; end_function f",
               "-Wl,--defsym=rom_delay=0x40000100,--defsym=__heap_end=0x3FC80000")
    in_rom, in_heap, own = inspect(elf, 0x40000110, 0x3FC80000, Symbols(elf).addresses["f"])["at"]
    assert in_rom["rule"][1] == UNKNOWN and "rule" not in in_heap and own["rule"][1] == IN_RA
