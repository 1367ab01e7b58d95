"""Call counts in the stream, against the emulator's."""
import re
from collections import Counter

import pytest

from harness import (BOARDS, FAMILY_BOARDS, ROOT, Symbols, build, build_workload, firmprof,
                     footprint, info, profile, program, run)
from harness.boards import SCRIPTS
from harness.calls import (WEAVE, assert_exact, by_callee, by_name, counted, exported_calls,
                           hook_calls, woven)
from harness.kernel import with_kernel

PG, INSTRUMENT = "-pg", "-finstrument-functions"
RUN = {"calls": True, "between": ("firmprof_start", "firmprof_stop")}
TINY_TABLE = "-DFIRMPROF_CALL_SLOTS=16"
BINARY = "-DFIRMPROF_TRANSPORT=FIRMPROF_TRANSPORT_BINARY"
SPARE_THE_TRAP = [INSTRUMENT, "-finstrument-functions-exclude-file-list=kernel/riscv."]
TEXT = "-DFIRMPROF_TRANSPORT=FIRMPROF_TRANSPORT_TEXT"


def warnings(result):
    report = firmprof("report", result.fprof)
    return " ".join((report.stdout + report.stderr).split())


def assert_complete(result):
    assert info(result.fprof)["dropped_calls"] == 0
    assert "call counts" not in warnings(result)


@pytest.mark.parametrize("board, compiler, flags", [
    *((board, "gcc", PG) for board in BOARDS),
    *((board, "gcc", INSTRUMENT) for board in FAMILY_BOARDS),
    *((board, "clang", PG) for board in ["cortex-m0", "cortex-m4f", "cortex-a7", "rv32"]),
    ("cortex-m3", "clang", INSTRUMENT),
    ("cortex-m0", "gcc", "-pg -O0"),
    ("cortex-m0", "gcc", "-pg -Os -fno-omit-frame-pointer"),
    ("cortex-m4f", "gcc", "-pg -DFIRMPROF_CALL_SLOTS=16"),
    ("cortex-a7", "gcc", "-pg -mthumb -DFIRMPROF_CALL_SLOTS=16"),
    ("rv32", "gcc", "-pg -Os -msave-restore"),
])
def test_counts_arguments_and_stacks(tmp_path, board, compiler, flags):
    """Symptom: the mcount stub does not assemble for Cortex-M0, or unwinding through it loops."""
    result = profile(board, tmp_path, *flags.split(), "calls/shapes.c", compiler=compiler, **RUN)
    assert_exact(result, at_least=10_000)
    assert_complete(result)
    result.assert_stacks(excused=["longjmp"], at_least=300)
    assert sum(bool(re.search("mcount|cyg_profile|firmprof_count", result.functions(sample)[0]))
               for sample in result.samples) > 30


@pytest.mark.parametrize("flag", [PG, INSTRUMENT])
def test_link_time_optimisation_keeps_the_hooks(tmp_path, flag):
    result = profile("cortex-m3", tmp_path, flag, "-flto", "calls/crowd.c", truth=False)
    assert counted(result)["hub_5", "spoke_9"] == 20


def test_the_header_leaves_out_the_exit_hook_and_changes_no_count(tmp_path):
    def calls_and_exits(*flags):
        result = profile("cortex-m3", tmp_path, INSTRUMENT, *flags, "users/pieces.c", counts=True)
        executed = result.symbols.by_function(result.truth.counts)
        return counted(result), executed.get("__cyg_profile_func_exit", 0)

    calls, exits = calls_and_exits("-DFIRMPROF_INSTRUMENT_H")
    assert exits >= sum(calls.values()) > 10000
    assert calls_and_exits() == (calls, 0)


def test_prepare_says_when_link_time_optimisation_has_dropped_the_hooks(tmp_path):
    source, compiled = program.PROGRAMS / "calls/loop.c", tmp_path / "loop.o"
    program.execute(["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", "-g", "-O2", "-flto", PG,
                     f"-I{ROOT}/firmware/include", "-c", source, "-o", compiled])
    built = program.execute([SCRIPTS / "build", "cortex-m3", tmp_path / "a.elf", "-flto", compiled])
    assert "-pg needs -fprofile" in built.stderr


@pytest.mark.parametrize("compiler, flags", [("gcc", []), ("clang", [TINY_TABLE])])
def test_the_portable_hooks_on_this_machines_own_cpu(tmp_path, compiler, flags):
    elf, capture = tmp_path / "native", tmp_path / "native.capture"
    program.execute([
        compiler, "-O2", "-g", "-no-pie", "-fno-pie", INSTRUMENT, BINARY, *flags,
        f"-I{ROOT}/firmware/include", f"-I{program.PROGRAMS}/calls",
        '-DFIRMPROF_TIMER="signal_timer.h"', program.PROGRAMS / "calls/native.c",
        ROOT / "firmware/firmprof.c", "-o", elf])
    capture.write_bytes(program.execute([elf], text=False, timeout=60).stdout)
    recorded = program.record(capture, elf)
    calls = by_name(exported_calls(recorded, address="Q"), Symbols(elf))
    assert {pair: count for pair, count in calls.items() if pair in WEAVE} == woven(300)
    facts = info(recorded)
    assert calls["on_alarm", "in_handler"] > 10 and facts["samples"] > 10
    assert facts["dropped_calls"] == 0


@pytest.mark.parametrize("board, compiler", [("cortex-m7", "gcc"), ("cortex-a7", "clang")])
def test_the_counter_needs_neither_the_fpu_nor_the_c_library(tmp_path, board, compiler):
    """It also runs in handlers that do not save the FPU's registers, and with the flash off."""
    elf = build(board, tmp_path / "a.elf", PG, INSTRUMENT, "calls/loop.c", compiler=compiler)
    listing = program.execute(["arm-none-eabi-objdump", "-d", "--no-show-raw-insn", elf]).stdout
    bodies = re.findall(r"<firmprof_(?:spill|count|arcs|calls)_\S*>:\n((?:.+\n)+)", listing)
    assert len(bodies) > 8
    assert not re.findall(r"\tv[a-z].*|<(?:mem|__aeabi)\w+>", "".join(bodies))


def test_duktape(tmp_path):
    elf = build_workload("duktape", "cortex-m3", tmp_path / "duktape.elf", PG,
                         "-DWORKLOAD_ROUNDS=1")
    result = run("cortex-m3", elf, **RUN)
    assert_exact(result, at_least=200_000)
    assert_complete(result)
    result.assert_stacks()


def test_an_inlined_function_is_called_by_the_one_around_it(tmp_path):
    result = profile("cortex-m3", tmp_path, INSTRUMENT, "calls/inlined.c", truth=False)
    assert counted(result) == {
        ("main", "first"): 1000, ("main", "second"): 3000, ("first", "middle"): 1000,
        ("first", "innermost"): 2000, ("second", "innermost"): 3000}


@pytest.mark.parametrize("board, flags", [
    ("cortex-m3", [PG]),
    ("cortex-m3", [PG, BINARY]),
    ("cortex-m3", [INSTRUMENT, TEXT, "-DFIRMPROF_RING_BYTES=512"]),
    ("cortex-m0", [PG, BINARY, "-DFIRMPROF_BOARD_BAUD=9600", "-DROUNDS=4"]),
    ("rv32", [PG, BINARY]),
    ("cortex-m33-dual", [PG]),
    ("cortex-m33-dual", [INSTRUMENT, BINARY]),
])
def test_a_full_table_spills_however_slow_the_link(tmp_path, board, flags):
    result = profile(board, tmp_path, *flags, TINY_TABLE, "calls/crowd.c", truth=False)
    rounds = (4 if "-DROUNDS=4" in flags else 20) * (2 if "dual" in board else 1)
    expected = woven(rounds) + Counter({("hub_3", f"spoke_{n}"): 10 for n in range(16)})
    assert {pair: count for pair, count in counted(result).items() if pair in WEAVE} == expected
    assert_complete(result)


def test_a_dead_link_holds_the_program_up_once_and_the_loss_is_counted(tmp_path):
    result = profile("cortex-m3", tmp_path, PG, TINY_TABLE, BINARY, "-DFIRMPROF_BOARD_BAUD=0",
                     "calls/stall.c", qemu=["-serial", f"file:{tmp_path}/firmware.capture"], **RUN)
    assert 450 < int(re.search(r"(\d+) ms", result.output)[1]) < 650
    calls, dropped = counted(result), info(result.fprof)["dropped_calls"]
    assert dropped > 4000 and re.search(rf"{dropped:,}|{dropped}", warnings(result))
    assert calls.total() + dropped == hook_calls(result).total()


def test_the_calls_in_a_damaged_packet_are_counted_as_missing(tmp_path):
    result = profile("cortex-m3", tmp_path, PG, TINY_TABLE, "calls/crowd.c", truth=False)
    whole, total = result.capture.read_bytes(), sum(counted(result).values())

    def damaged_at(place):
        path = tmp_path / f"{place}.capture"
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1:])
        result.fprof = program.record(path, result.elf)
        return sum(counted(result).values()), info(result.fprof)["dropped_calls"]

    received, dropped = damaged_at(len(whole) // 2)
    assert dropped and received + dropped == total
    received, _ = damaged_at(len(whole) - 80)
    assert received < total and "last call counts of the run were lost" in warnings(result)


@pytest.mark.parametrize("rate, idle_ms", [(1000, 1500), (50, 3000)])
def test_a_run_that_never_stops_delivers_its_counts(tmp_path, rate, idle_ms):
    result = profile("cortex-m3", tmp_path, PG, f"-DRATE={rate}", f"-DIDLE_MS={idle_ms}",
                     "calls/endless.c", truth=False)
    assert counted(result) == woven(20) + Counter({("main", "weave"): 1})
    assert "ends before firmprof_stop" in warnings(result)


@pytest.mark.parametrize("board", ["cortex-m3", "cortex-m0"])
def test_a_count_does_not_wrap(tmp_path, board):
    result = profile(board, tmp_path, PG, "calls/wrap.c", truth=False)
    assert counted(result) == {("main", "counted"): 2**32 - 1 - 500 + 999}


@pytest.mark.parametrize("flag", [PG, INSTRUMENT])
def test_hooks_are_harmless_before_ram_is_cleared_and_between_runs(tmp_path, flag):
    result = profile("cortex-m3", tmp_path, flag, "calls/boot.c", truth=False)
    assert counted(result) == woven(20) + Counter({("main", "weave"): 2})


@pytest.mark.parametrize("board, flags, rounds", [
    ("cortex-m3", ["-DROUNDS=100"], 700),
    ("cortex-m3", ["-DROUNDS=100", "-DONLY=1"], 200),
    ("cortex-m3", ["-DROUNDS=2", "-DFIRMPROF_CALL_SLOTS=128", BINARY], 14),
    ("rv32", ["-DROUNDS=20", "-DONLY=2", TINY_TABLE, *SPARE_THE_TRAP], 80),
    ("cortex-m33-dual", ["-DROUNDS=100"], 700),
])
def test_task_switches(tmp_path, board, flags, rounds):
    kernel = with_kernel(board, tmp_path, configTICK_RATE_HZ=10000)
    flags = flags if INSTRUMENT in flags else [PG, *flags]
    result = profile(board, tmp_path, *flags, *kernel, "calls/tasks.c", truth=False)
    calls = counted(result)
    assert {pair: count for pair, count in calls.items() if pair in WEAVE} == woven(rounds)
    assert bool(by_callee(calls)["kernel_tick"]) == ("-DONLY" not in "".join(flags))
    assert_complete(result)


@pytest.mark.parametrize("begin", [0, 1, 2], ids=["no switch yet", "profile_thread", "profstart"])
def test_rockboxs_interface_profiles_one_thread(tmp_path, begin):
    result = profile("cortex-m3", tmp_path, INSTRUMENT, f"-DBEGIN={begin}", "calls/threads.c",
                     truth=False)
    assert counted(result) == {("main", "codec_turn"): 200, ("codec_turn", "shared"): 6000}
    stacks = [result.functions(sample) for sample in result.samples]
    assert not any("display_turn" in stack for stack in stacks)
    assert sum("codec_turn" in stack for stack in stacks) > 70
    facts = info(result.fprof)
    assert facts["lost"] == 0 and facts["resets"] == 0


def test_time_in_the_hooks_is_the_profilers_own(tmp_path):
    result = profile("cortex-m3", tmp_path, PG, "-DCALLS=300000", "calls/loop.c", truth=False)
    report = result.report()
    assert float(re.search(r"the profiler's functions ([\d.]+)%", report)[1]) > 50
    assert float(re.search(r"([\d.]+)% +[\d.]+% +└ main", report)[1]) < 50
    assert re.search(r"300,?000 .* add\b", report)


def test_an_image_without_instrumented_code_has_none_of_the_counter(tmp_path):
    sizes = []
    for flags in [[], ["-DFIRMPROF_CALL_SLOTS=0"]]:
        build("cortex-m3", tmp_path / "plain.elf", *flags, f"-Wl,-Map={tmp_path}/plain.map",
              "calls/loop.c")
        sizes.append(footprint(tmp_path / "plain.map"))
    assert sizes[0].ram == sizes[1].ram and sizes[0].code - sizes[1].code <= 16


@pytest.mark.parametrize("board, remedy", [
    ("cortex-m3", "-meabi gnu"), ("rv32", "-finstrument-functions-after-inlining")])
def test_an_mcount_that_cannot_work_is_a_link_error_with_the_remedy(tmp_path, board, remedy):
    command = [SCRIPTS / "build", board, tmp_path / "a.elf", "-Wp,-pg",
               program.PROGRAMS / "calls/loop.c"]
    assert remedy in program.execute(command, 2, {"FIRMPROF_COMPILER": "clang"}).stderr
