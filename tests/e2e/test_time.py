"""Programs whose true profile is known beforehand."""
import re

import pytest

from harness import CORTEX_M_BOARDS, FAMILY_BOARDS, assert_share, info, profile, share

# The handlers that wake the work, and the sampler's own time, which delays it.
SLACK = 0.015

on_every_cpu = pytest.mark.parametrize("board", FAMILY_BOARDS)


def in_state(state):
    return lambda sample: sample["state"] == state


def reported_percent(report, label):
    return float(re.search(rf"{label}\D*([\d.]+) ?%", report, re.IGNORECASE)[1])


@on_every_cpu
@pytest.mark.parametrize("rate", [100, 500, 1000])
def test_work_locked_to_the_tick(board, rate, tmp_path):
    """Symptom: load sampled in step with the tick is badly wrong for tasks that the tick wakes."""
    result = profile(board, tmp_path, "time/tick.c", f"-DRATE={rate}", "-DWORK_US=300",
                     f"-DTICKS={1000 * 1000 // rate}", truth=False)
    assert_share(result.samples, result.under("tick_work"), 0.30, SLACK)


@on_every_cpu
@pytest.mark.parametrize("idle", ["-DPLAIN", "-DTICKLESS"])
def test_sleep_is_not_work(board, idle, tmp_path):
    """Symptom: time asleep is missing from the profile, or is counted as work."""
    result = profile(board, tmp_path, "time/tick.c", "-DRATE=1000", "-DTICK_US=20000",
                     "-DWORK_US=2000", "-DTICKS=200", idle, truth=False)
    assert_share(result.samples, result.under("tick_work"), 0.10, SLACK)
    assert_share(result.samples, in_state("sleeping"), 0.90, SLACK)
    assert not any(map(result.under("tick_work"), filter(in_state("sleeping"), result.samples)))
    assert reported_percent(result.report(), "CPU load") == pytest.approx(10, abs=2.5)


@on_every_cpu
def test_nested_handlers(board, tmp_path):
    """Symptom: interrupt work is counted as idle, or includes the handlers nested in it."""
    result = profile(board, tmp_path, "time/nested.c")
    result.assert_stacks()
    expected = {"background": 0.70, "outer_handler": 0.20, "inner_handler": 0.10}
    interrupts = {}
    for name, part in expected.items():
        assert_share(result.samples, result.under(name), part, SLACK)
        own = list(filter(result.under(name), result.samples))
        assert all(len(set(result.functions(sample)) & set(expected)) == 1 for sample in own)
        (interrupts[name],) = {sample["interrupt"] for sample in own}
    assert [name for name in expected if interrupts[name] is None] == ["background"]
    if board in CORTEX_M_BOARDS:  # elsewhere the board's two timers share one interrupt
        assert interrupts["outer_handler"] != interrupts["inner_handler"]
    assert all(name in result.report() for name in expected)


@on_every_cpu
def test_masked_time_keeps_its_share(board, tmp_path):
    """Symptom: most of a profile sits, unexplained, in the routine that re-enables interrupts."""
    result = profile(board, tmp_path, "time/masked.c")
    result.assert_stacks()
    masked = list(filter(in_state("masked"), result.samples))
    assert_share(result.samples, in_state("masked"), 0.25, SLACK)
    assert_share(result.samples, result.under("long_section"), 0.15, SLACK)
    assert_share(result.samples, result.under("short_section"), 0.10, SLACK)
    assert share(masked, lambda sample: result.functions(sample)[0].endswith("_section")) > 0.99
    assert sum(sample["weight"] for sample in result.samples) == pytest.approx(3e9, rel=0.05)
    assert "masked" in result.report()


def test_xtensas_enable_bits_mask_too(tmp_path):
    result = profile("xtensa-call0", tmp_path, "time/masked.c", "-DINTENABLE", truth=False)
    assert_share(result.samples, in_state("masked"), 0.25, SLACK)


@pytest.mark.parametrize("board", ["cortex-m3", "cortex-m33"])
def test_basepri_is_seen_through(board, tmp_path):
    result = profile(board, tmp_path, "time/masked.c", "-DBASEPRI")
    result.assert_stacks()
    assert_share(result.samples, result.under("guarded_work"), 0.25)
    assert not any(map(in_state("masked"), result.samples))


@pytest.mark.parametrize("board", FAMILY_BOARDS[1:])
def test_clocks_and_counts_wrap(board, tmp_path):
    """Symptom: after some hours, loads read 642,455%. The run outlasts 2^32 ticks of every board's
    sampling timer, and puts more than 65,535 samples on one PC."""
    seconds = 450
    result = profile(board, tmp_path, "time/tick.c", "-DRATE=160", "-DTICK_US=100000",
                     "-DWORK_US=500", f"-DTICKS={seconds * 10}", truth=False)
    times = [sample["time"] for sample in result.samples]
    assert times == sorted(times)
    assert times[-1] - times[0] == pytest.approx(seconds * 1e9, rel=0.002)
    assert sum(map(in_state("sleeping"), result.samples)) > 65535
    assert_share(result.samples, result.under("tick_work"), 0.005)
    percentages = [float(text) for text in re.findall(r"([\d.]+) ?%", result.report())]
    assert 99 < max(percentages) <= 100


@on_every_cpu
def test_callers_of_one_leaf(board, tmp_path):
    """Symptom: a flat profile cannot say which caller is responsible, and halting for stacks
    breaks real time. The program fails if its 10 kHz interrupt is ever a period late."""
    result = profile(board, tmp_path, "time/callers.c", truth=False)
    in_leaf = list(filter(result.under("spin"), result.samples))
    assert_share(in_leaf, result.under("heavy_caller"), 2 / 3)
    assert_share(in_leaf, result.under("light_caller"), 1 / 3)


@pytest.mark.parametrize("board", ["cortex-m33-dual", "rv32-dual"])
def test_two_cores(board, tmp_path):
    """Symptom: halting cores in turn skews their profiles."""
    result = profile(board, tmp_path, "time/callers.c")
    result.assert_stacks()
    first, second = ([sample for sample in filter(result.under("spin"), result.samples)
                      if sample["core"] == core] for core in (0, 1))
    assert_share(first, result.under("heavy_caller"), 2 / 3, SLACK)
    assert_share(second, result.under("second_heavy"), 3 / 4, SLACK)
    assert not any(map(result.under("second_main"), first))
    assert not any(map(result.under("main"), second))


def test_distant_regions(tmp_path):
    """Symptom: a mix of ROM, RAM and flash code gives a scrambled profile."""
    result = profile("cortex-m7", tmp_path, "time/regions.c",
                     "-Wl,--section-start=.distant=0x60000000")
    result.assert_stacks(exact=0.999)
    expected = {"in_flash": 0.2, "in_ram": 0.3, "in_distant": 0.5}
    assert [result.symbols.addresses[name] >> 28 for name in expected] == [0, 2, 6]
    for name, part in expected.items():
        assert_share(result.samples, result.under(name), part)
        assert name in result.report()


@on_every_cpu
def test_reported_overhead_is_the_slowdown(board, tmp_path):
    """Symptom: the profiler changes the code that it measures, and hides its own cost."""
    result = profile(board, tmp_path, "time/steady.c", between=("job", "job_done"))
    plain, sampled = result.truth.spans
    slowdown = 100 * (1 - plain["instructions"] / sampled["instructions"])
    assert reported_percent(result.report(), "overhead") == pytest.approx(slowdown, rel=0.25)


def test_very_short_run(tmp_path):
    """Symptom: a user gets a huge file of zeros, and no hint that the run was too short."""
    result = profile("cortex-m3", tmp_path, "time/steady.c", "-DMILLISECONDS=5", truth=False)
    count = info(result.fprof)["samples"]
    assert 4 <= count <= 6
    report = result.report()
    assert re.search(rf"\b{count} samples|samples\W+{count}\b", report, re.IGNORECASE)
    assert re.search(r"\b[456](\.\d+)? ms|0\.00[456]\d* s", report)
    assert "too few" in report.lower()
    assert result.capture.stat().st_size < 300
    assert result.fprof.stat().st_size < 4096
