"""gprof's interface on the device, with no link: GNU gprof reads what it dumps."""
import re

import pytest

from harness import FAMILY_BOARDS, build, footprint, info, profile, run
from harness.calls import WEAVE, by_callee, by_name, read_gmon, woven
from harness.gmon import gprof
from harness.kernel import with_kernel

NO_LINK = ["-DFIRMPROF_TRANSPORT=FIRMPROF_TRANSPORT_RTT"]
GPROF = {"rv32": "riscv64-unknown-elf-gprof", "xtensa": "xtensa-lx106-elf-gprof",
         "xtensa-call0": "xtensa-lx106-elf-gprof"}


def shell(folder, script, *flags, board="cortex-m3", **options):
    """`@` in the script stands for the folder."""
    header = folder / "script.h"
    header.write_text(f'#define SCRIPT "{script.replace("@", f"{folder}/")}"\n')
    elf = build(board, folder / "shell.elf", "-pg", f"-include{header}",
                f"-Wl,-Map={folder}/shell.map", *flags, "calls/shell.c")
    return run(board, elf, **{"truth": False, **options})


def statuses(result):
    return [int(status) for status in re.findall(r"^status (-?\d+)", result.output, re.M)]


def dumped(result, name="out"):
    samples, calls = read_gmon((result.elf.parent / name).read_bytes())
    return result.symbols.by_function(samples), by_name(calls, result.symbols)


@pytest.mark.parametrize("board", FAMILY_BOARDS)
def test_gnu_gprof_reads_the_dump(tmp_path, board):
    """Symptom: coarse buckets blame the neighbours of a small function, which never ran."""
    result = shell(tmp_path, "gprof start;work 400;weave 7;gprof stop;gprof dump @out", *NO_LINK,
                   board=board)
    assert statuses(result) == [0] * 5 and "overflow" not in result.output
    rows = gprof(result.elf, tmp_path / "out", GPROF.get(board, "arm-none-eabi-gprof"))
    assert 0.38 <= rows["hot"][0] <= 0.41
    assert rows["spoke_3"][1] == 7 * 16 and rows["hub_9"][1] == 7 and rows["work"][1] == 1
    assert "cold_before" not in rows and "cold_after" not in rows


def test_every_sample_is_on_its_instruction(tmp_path):
    result = shell(tmp_path, "gprof start;weave 500;gprof dump @out", truth=True)
    samples, _ = read_gmon((tmp_path / "out").read_bytes())
    true = [sample["stack"][0] for sample in result.truth.samples]
    assert sorted(samples.elements()) == sorted(true) and len(true) > 80


@pytest.mark.parametrize("board", ["cortex-m3", "rv32"])
def test_start_after_stop_goes_on_and_a_dump_begins_afresh(tmp_path, board):
    result = shell(tmp_path, "gprof start;gprof start;weave 1;work 100;gprof stop;weave 20;work 50;"
                   "gprof stop;gprof start;weave 2;work 100;gprof dump @out;"
                   "gprof start;weave 5;work 10;gprof dump @next", board=board)
    assert not any(statuses(result))
    for name, rounds, milliseconds in [("out", 3, 200), ("next", 5, 10)]:
        samples, calls = dumped(result, name)
        assert {pair: calls[pair] for pair in WEAVE} == woven(rounds)
        assert abs(samples["hot"] - milliseconds) <= 4


def test_the_c_interface(tmp_path):
    result = shell(tmp_path, "export GMON_OUT_PREFIX @out;monstartup;weave 1;moncontrol 0;weave 9;"
                   "moncontrol 1;weave 2;mcount;work 20;mcleanup")
    _, calls = dumped(result)
    assert calls["hub_1", "spoke_2"] == 3 and calls["cold_before", "cold_after"] == 1


def test_profil(tmp_path):
    result = shell(tmp_path, "profil;gprof start;profil")
    bins = [int(count) for count in re.findall(r"^bin \d+ (\d+)", result.output, re.M)]
    assert statuses(result) == [0, 0, 2]
    assert 95 <= sum(bins[16:19]) <= 101 and bins[63] < 7


def test_mistakes_are_named_and_lose_nothing(tmp_path):
    result = shell(tmp_path, "gprof;gprof go;gprof dump @none;stream 1000;gprof start;work 20;"
                   "stream 0;gprof start;stream 1000;weave 3;work 5;gprof dump @missing/out;"
                   "gprof dump @out")
    assert statuses(result) == [1, 1, 1, 0, 1, 0, 0, 0, -2, 0, 0, 1, 0]
    for message in ["usage", "run 'gprof start' first", "timer is in use", "cannot be written"]:
        assert message in result.output
    assert dumped(result)[1]["hub_1", "spoke_2"] == 3 and not (tmp_path / "none").exists()


def test_a_short_run_gives_a_small_file_and_a_warning(tmp_path):
    """Symptom: a file of 1.1 MB, all zeros, and no hint of what was missed."""
    result = shell(tmp_path, "gprof start;work 5;gprof dump @out")
    assert re.search(r"[456] samples in [456] ms", result.output) and "too few" in result.output
    assert (tmp_path / "out").stat().st_size < 400


def test_a_timer_that_never_fires_is_a_failure(tmp_path):
    """Symptom: every time is zero."""
    result = shell(tmp_path, "mask;gprof start;weave 100;gprof dump @out")
    assert statuses(result)[-1] == 1 and "timer never fired" in result.output
    assert gprof(result.elf, tmp_path / "out")["hub_2"] == (0, 100)


def test_more_than_65535_samples_on_one_address(tmp_path):
    result = shell(tmp_path, "gprof start;sleep 7;gprof dump @out", "-DFIRMPROF_GPROF_RATE=10000")
    assert gprof(result.elf, tmp_path / "out")["doze"][0] == pytest.approx(7, abs=0.02)


def large_program(folder, running):
    """1,000 functions of 300 bytes, of which `extra` calls the first `running`."""
    source = folder / "large.c"
    source.write_text("".join(
        f'__attribute__((noipa)) void f{n}(void) {{ __asm__(".fill 144, 2, 0x46C0"); }}\n'
        for n in range(1000)) +
        "void (*const all[])(void) = {" + ",".join(f"f{n}" for n in range(1000)) + "};\n"
        f"void extra(unsigned rounds) {{ while (rounds--) for (int n = 0; n < {running}; n++)"
        "{ all[n](); if (n < 10) for (int i = 0; i < 20; i++) all[n](); } }\n")
    return source


def test_300_kb_of_code_in_16_kb(tmp_path):
    """Symptom: with 300 KB of Armv6-M code, gprof cannot allocate its tables."""
    result = shell(tmp_path, "gprof start;extra 1000;gprof dump @out", large_program(tmp_path, 200),
                   "-Wl,-u,all", board="cortex-m0")
    assert info(result.elf)["code_bytes"] > 300_000
    assert footprint(tmp_path / "shell.map").ram <= 16384
    samples, calls = dumped(result)
    assert by_callee(calls) == {"extra": 1} | {f"f{n}": 21000 if n < 10 else 1000
                                               for n in range(200)}
    # More addresses were sampled than the table holds; the shares are right all the same.
    assert "samples went to other sampled addresses" in result.output
    assert not any(samples[f"f{n}"] for n in range(200, 1000))
    busy, rest = (sum(samples[f"f{n}"] for n in part) for part in [range(10), range(10, 200)])
    assert busy / (busy + rest) == pytest.approx(210 / 400, abs=0.07)


def test_calls_that_overflow_are_counted_and_reported(tmp_path):
    result = shell(tmp_path, "gprof start;extra 30;gprof dump @out", large_program(tmp_path, 1000),
                   board="cortex-m0")
    missing = int(re.search(r"overflow: (\d+) calls are missing", result.output)[1])
    calls = by_callee(dumped(result)[1])
    assert calls.total() + missing == 1 + 30 * (1000 + 200)
    assert all(calls[f"f{n}"] >= 30 * 20 for n in range(10))


def test_every_core_of_a_scheduler_is_in_the_dump(tmp_path):
    board = "cortex-m33-dual"
    result = profile(board, tmp_path, "-pg", "-DROUNDS=100", f'-DGPROF="{tmp_path}/out"',
                     *with_kernel(board, tmp_path), "calls/tasks.c", truth=False)
    _, calls = dumped(result)
    assert {pair: calls[pair] for pair in WEAVE} == woven(700)
