"""Hardware counters in QEMU, where a cycle of RV32 and Cortex-A7 is a nanosecond. The back ends
that it lacks are tested in tests/unit."""
import re
from functools import cache

import pytest
from harness import (FIRMPROF, PROGRAMS, ROOT, assert_share, build, firmprof, footprint, info,
                     profile, read_jsonl, run, samples)
from harness.gmon import gprof
from harness.links import serving
from harness.program import execute
from harness.terminal import in_terminal

COUNTING_BOARDS = ["rv32", "cortex-a7"]
CYCLES_AN_INSTRUCTION = 32
IN_SAMPLES = "-DFIRMPROF_SAMPLE_COUNTERS=1"
FAULTY_DWT = [f"-I{PROGRAMS}/counters", '-DFIRMPROF_COUNTERS="faulty_dwt.h"']
MPS2_HZ = 25_000_000


class Printed:
    """What measure.c prints: rows by name and event, and lines of `name = number`."""

    def __init__(self, text):
        self.figures, self.remarks, self.values, name = {}, {}, {}, None
        for line in text.splitlines():
            if row := re.fullmatch(r"(\w+)((?: +(?:\d+|-)){5})(.*)", line):
                self.figures[name, row[1]] = [None if word == "-" else int(word)
                                              for word in row[2].split()[1:]]
                self.remarks[name, row[1]] = row[3]
            elif " = " in line:
                self.values[line.split(" = ")[0]] = int(line.split(" = ")[1])
            elif not line.startswith("Event "):
                name = line


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    @cache
    def printed(board, *flags):
        folder = tmp_path_factory.mktemp(board)
        return Printed(profile(board, folder, "counters/measure.c", *flags, truth=False).output)
    return printed


@pytest.fixture(scope="module")
def sampled(tmp_path_factory):
    return cache(lambda board: profile(board, tmp_path_factory.mktemp(board), "counters/phases.c",
                                       IN_SAMPLES, between=("brief", "firmprof_stop")))


@pytest.mark.parametrize("board", COUNTING_BOARDS)
def test_nops_are_counted_exactly(board, measured):
    printed = measured(board)
    for name, count in {"empty": 0, "hundred": 100, "all": 100, "sampled": 100}.items():
        assert printed.figures[name, "instructions"] == [count] * 4
        assert printed.figures[name, "cycles"] == [count * CYCLES_AN_INSTRUCTION] * 4
        assert printed.remarks[name, "instructions"] == "  Instructions completed"


@pytest.mark.parametrize("board", COUNTING_BOARDS)
def test_interrupts_unsettle_a_result_unless_masked(board, measured):
    printed = measured(board)
    least, median, mean, most = printed.figures["interrupted", "instructions"]
    assert 400 == least == median < mean < most < 2000
    assert "(unstable)" in printed.remarks["interrupted", "instructions"]
    assert printed.figures["masked", "instructions"] == [400] * 4
    least, median, _, most = printed.figures["varied", "instructions"]
    assert median == pytest.approx((least + most) / 2, abs=1) and most - least > 190


@pytest.mark.parametrize("board", [*COUNTING_BOARDS, "cortex-m0"])
def test_regions_and_counters_by_hand(board, measured):
    printed = measured(board)
    least, median, mean, most = printed.figures["region", "cycles"]
    assert median is None and least <= mean <= most <= least + 2
    # The region spins a tenth as long as the counter ran at a time.
    assert printed.values["read 1"] == pytest.approx(10 * mean, rel=0.05)
    assert printed.values["read 2"] == pytest.approx(2 * printed.values["read 1"], rel=0.001)
    assert (printed.values["reset"], printed.values["overflow"]) == (0, 0)
    if board in COUNTING_BOARDS:
        assert printed.figures["region", "instructions"][0] == pytest.approx(100, abs=2)


@pytest.mark.parametrize("board", ["rv32", "cortex-m0"])
def test_errors_are_named(board, measured):
    header = (ROOT / "firmware" / "include" / "firmprof.h").read_text()
    names = {int(number): name for name, number in
             re.findall(r"FIRMPROF_(?:ERROR_)?(\w+) = (-?\d+)", header)}
    expected = {"unknown event": "EVENT", "no event": "EVENT", "no function": "NO_FUNCTION",
                "no repeat": "REPEAT", "nested": "RUNNING", "unbegun": "NOT_RUNNING",
                "released": "UNAVAILABLE", "then start": "OK"}
    assert {case: names[measured(board).values[case]] for case in expected} == expected


def test_events_that_the_cpu_lacks_are_unavailable(measured):
    printed = measured("cortex-a7")
    assert printed.figures["all", "l1d_cache_refill"] == [None] * 4
    assert "(unavailable)" in printed.remarks["all", "l1d_cache_refill"]


def test_a_risc_v_core_without_the_registers_does_not_trap(tmp_path):
    def row(*qemu):
        result = profile("rv32", tmp_path, "counters/send.c", '-DEVENTS="0x2"', qemu=qemu,
                         truth=False)
        return re.search(r".*nops: 0x2.*", result.report("--counters"))[0]

    assert "unavailable" in row("-cpu", "rv32,pmu-num=0")
    assert row().split()[:2] == ["20", str(100 * CYCLES_AN_INSTRUCTION)]


def test_without_counters_cycles_come_from_the_timer(measured):
    printed = measured("cortex-m0")
    assert printed.figures["masked", "cycles"] == pytest.approx([400 * 32e-9 * MPS2_HZ] * 4, abs=1)
    assert "(estimated with a timer)" in printed.remarks["masked", "cycles"]
    assert "(unavailable)" in printed.remarks["masked", "instructions"]


@pytest.mark.parametrize("value", ["0u", "0x1234u"])
def test_a_stuck_counter_is_noticed(value, tmp_path):
    """Symptom: the cycle counter works under a debugger, but not after a cold boot."""
    result = profile("cortex-m3", tmp_path, "counters/phases.c", IN_SAMPLES, *FAULTY_DWT,
                     f"-DFIRMPROF_TEST_STUCK_AT={value}", truth=False)
    cycles = re.search(r"Cycles +(\d+), estimated with a timer", result.report())
    assert int(cycles[1]) == pytest.approx(len(result.samples) * MPS2_HZ / 1000, rel=0.01)
    assert "instructions is unavailable" in result.report()
    assert "instructions" not in result.samples[0]


def test_a_counter_that_pauses_in_sleep_leaves_the_load_right(tmp_path):
    """Symptom: a second of sleep counts a fraction of a second's cycles."""
    result = profile("cortex-m3", tmp_path, "counters/pausing.c", IN_SAMPLES, *FAULTY_DWT,
                     truth=False)
    assert_share(result.samples, result.under("tick_work"), 0.10, slack=0.02)
    assert float(re.search(r"CPU load +([\d.]+)", result.report())[1]) == pytest.approx(10, abs=1)
    cycles = sum(sample["cycles"] for sample in result.samples)
    assert cycles == pytest.approx(0.11 * len(result.samples) * MPS2_HZ / 1000, rel=0.1)


@pytest.mark.parametrize("board", COUNTING_BOARDS)
def test_totals_match_the_emulator(board, sampled):
    result = sampled(board)
    result.assert_stacks(at_least=300)
    true = result.truth.instructions
    assert sum(sample["instructions"] for sample in result.samples) == pytest.approx(true, rel=0.01)
    assert sum(sample["cycles"] for sample in result.samples) == pytest.approx(
        true * CYCLES_AN_INSTRUCTION, rel=0.01)


def test_report_has_counts_by_function_and_by_edge(sampled):
    result = sampled("cortex-a7")
    own = list(filter(result.under("lengthy"), result.samples))
    expected = [len(own), *(sum(sample[key] for sample in own)
                            for key in ("cycles", "instructions"))]
    assert re.search(r"Cycles +Instructions +IPC +Function", result.report())
    assert re.search(rf" {expected[1]} +{expected[2]} +0\.03 +lengthy\n", result.report())

    edges = [re.fullmatch(r"\S+ \S+:\d+ -> (\S+) \S+:\d+ : (\d+) (\d+) (\d+)", line)
             for line in result.report("--edges").splitlines()]
    assert [sum(int(edge[column]) for edge in edges if edge[1] == "lengthy")
            for column in (2, 3, 4)] == expected


@pytest.mark.parametrize("metric", ["cycles", "instructions"])
def test_metric_weighs_views_and_exports(metric, sampled):
    result = sampled("cortex-a7")
    total = sum(sample[metric] for sample in result.samples)
    own = sum(sample[metric] for sample in filter(result.under("lengthy"), result.samples))

    def shown(*command):
        return firmprof(command[0], result.fprof, *command[1:], "--metric", metric).stdout

    assert sum(sample["weight"] for sample in read_jsonl(shown("export", "-f", "jsonl"))) == total
    assert f";lengthy {own}\n" in shown("export", "-f", "folded")
    assert f"{100 * own / total:.2f}%" in shown("report")
    assert metric in shown("annotate", "lengthy").lower()

    gmon = result.fprof.with_suffix(".gmon")
    shown("export", "-f", "gmon", "-o", gmon)
    assert f"k{metric}".encode() in gmon.read_bytes()
    assert gprof(result.elf, gmon)["lengthy"][0] == pytest.approx(own / 1000, abs=2)


def test_metric_weighs_the_live_view(sampled, tmp_path):
    result = sampled("cortex-a7")
    with serving(lambda connection: (connection.sendall(result.capture.read_bytes()),
                                     connection.recv(1))) as address, in_terminal(
            tmp_path, FIRMPROF, "top", "--tcp", address, "--elf", result.elf,
            "--metric", "instructions") as top:
        screen = "\n".join(top.shows(f"In all: {len(result.samples)} samples"))
        top.press("q")
    share = re.search(r"([\d.]+%) ±.* lengthy", result.report("--metric", "instructions"))[1]
    assert "weighed by instructions" in screen and re.search(rf"{share} ±.* lengthy", screen)


def test_every_core_counts_and_so_does_a_third_event(tmp_path):
    result = profile("rv32-dual", tmp_path, "counters/phases.c", IN_SAMPLES, "-DTURNS=300000",
                     "-DFIRMPROF_SAMPLE_EVENT=0x2", truth=False)
    for core in "01":
        # QEMU's harts take turns on one clock, which all of their counters follow.
        own = samples(result.fprof, "--core", core)
        nanoseconds = pytest.approx(sum(sample["weight"] for sample in own), rel=0.1)
        assert len(own) > 50
        assert sum(sample["cycles"] for sample in own) == nanoseconds
        assert sum(sample["instructions"] for sample in own) * CYCLES_AN_INSTRUCTION == nanoseconds
        events = samples(result.fprof, "--core", core, "--metric", "0x2")
        assert sum(sample["weight"] for sample in events) == nanoseconds


def test_an_unknown_sample_event_refuses_the_start(tmp_path):
    profile("cortex-a7", tmp_path, "counters/phases.c", IN_SAMPLES,
            "-DFIRMPROF_SAMPLE_EVENT=nonsense", truth=False, status=10)


@pytest.mark.parametrize("transport", ["SEMIHOSTING", "TEXT"])
def test_results_reach_the_report(transport, tmp_path):
    result = profile("cortex-a7", tmp_path, "counters/send.c", "-DRATE=1000",
                     f"-DFIRMPROF_TRANSPORT=FIRMPROF_TRANSPORT_{transport}", truth=False)
    rows = [" ".join(line.split()) for line in result.report("--counters").splitlines()]
    assert "20 100 100 100.0 100 nops: instructions" in rows
    assert "5000 100 100 100.0 100 sampled: instructions" in rows
    assert any(re.fullmatch(r"7 10\d - \S+ \d+ stretch: instructions", row) for row in rows)
    facts = info(result.fprof)
    assert (facts["rate"], facts["lost"], facts["resets"]) == (1000, 0, 0) and facts["samples"]


def test_diff_compares_results(tmp_path):
    base, new = (run("rv32", build("rv32", tmp_path / f"{nops}.elf", "counters/send.c",
                                   f"-DNOPS={nops}"), truth=False).fprof for nops in (100, 110))
    firmprof("diff", base, base, "--max-increase", "5%")
    failed = firmprof("diff", base, new, "--max-increase", "5%", status=1).stdout
    assert re.search(r"100\.0 +110\.0 +\+10\.0%.* nops: instructions", failed)


@pytest.mark.parametrize("board, instructions", [("rv32", True), ("xtensa", False)])
def test_a_perfmon_program_compiles_unchanged(board, instructions, tmp_path):
    lines = profile(board, tmp_path, "counters/perfmon.c", truth=False).output.splitlines()
    assert re.fullmatch(r"Value = [ \d]{9}, select =  0, mask = 0001.  Clock.", lines[-3])
    assert lines[-2] == 18 * " " + "Every cycle"
    if instructions:
        assert lines[0] == ("Value =       100, select =  2, mask = 8dff.  "
                            "Instructions completed.")
        assert lines[-1] == "result = 0"
    else:
        assert lines[2:] == [f"result = {0x106}"]


def test_perfmon_prints_the_wording_of_the_sdks_tables(tmp_path):
    (tmp_path / "xtensa_perfmon_masks.h").touch()
    tables, program = tmp_path / "tables.c", tmp_path / "program"
    tables.write_text("""
        #include <perfmon.h>
        const xtensa_perfmon_select_t xtensa_perfmon_select_table[] = {{2, "Theirs"}, {-1, ""}};
        const xtensa_perfmon_masks_t xtensa_perfmon_masks_table[] = {
            {2, 1, "one"}, {2, 2, "two"}, {2, 4, "four"}, {2, 4, " wrapped"}, {-1, 0, ""}};
        int main(void) { xtensa_perfmon_view_cb(NULL, 2, 5, 42); }
        """)
    execute(["gcc", "-ffunction-sections", "-Wl,--gc-sections", f"-I{tmp_path}",
             "-Ifirmware/include", "-Ifirmware/compat/include", "firmware/compat/perfmon.c",
             tables, "-o", program], cwd=ROOT)
    assert execute([program]).stdout.splitlines() == [
        "Value =        42, select =  2, mask = 0005.  Theirs.",
        *(18 * " " + line for line in ("one", "four", " wrapped"))]


@pytest.mark.parametrize("compiler", [
    ["arm-none-eabi-gcc", "-mcpu=cortex-m7", "-mthumb", "-DFIRMPROF_SAMPLE_EVENT=lsu"],
    ["riscv64-unknown-elf-gcc", "-march=rv32imc_zicsr", "-mabi=ilp32",
     "-DCONFIG_IDF_TARGET_ESP32C3", "-DFIRMPROF_SAMPLE_EVENT=load"],
], ids=["DWT", "ESP32-C3"])
def test_back_ends_without_an_emulator_compile(compiler, tmp_path):
    execute([*compiler, "-std=c99", "-O2", "-ffreestanding", "-Wall", "-Wextra", "-Wconversion",
             "-Werror", IN_SAMPLES, '-DFIRMPROF_TIMER="timer/none.h"', "-c",
             ROOT / "firmware" / "firmprof.c", "-o", tmp_path / "firmprof.o"])


def test_an_xtensa_monitor_that_reads_zero_is_unavailable(measured):
    """QEMU runs the monitor's instructions, with nothing behind them."""
    printed = measured("xtensa", "-DFIRMPROF_XTENSA_COUNTERS=2", IN_SAMPLES)
    assert "(unavailable)" in printed.remarks["hundred", "instructions"]
    assert printed.figures["masked", "cycles"][1] == pytest.approx(
        4 * printed.figures["hundred", "cycles"][1], rel=0.02)


def test_unused_counters_take_no_room(tmp_path):
    link_map = tmp_path / "map"
    result = profile("cortex-m3", tmp_path, "counters/phases.c", "-DTURNS=1",
                     f"-Wl,-Map={link_map}", truth=False)
    names = execute(["arm-none-eabi-nm", result.elf]).stdout
    assert not re.search(r"firmprof_(counter|measure|slot|event|clock|region|words|passes)", names)
    size = footprint(link_map)
    assert size.code <= 4096 and size.ram <= 2048
