"""The device's side of a link: transports, the rate control and the flight recorder."""
import re

import pytest

from harness import (FAMILY_BOARDS, assert_share, build, build_workload, firmprof, grade, info,
                     profile, run, samples)
from harness.links import transport


def assert_accounted(result):
    """Every entry to the sampler is a right stack, or is counted as lost."""
    facts = info(result.fprof)
    assert facts["samples"] + facts["lost"] == len(result.truth.samples)
    assert not result.grade.wrong
    return facts


def self_drained(folder, name, *arguments):
    """Runs a program that writes to the UART by itself."""
    return profile("cortex-m3", folder, *arguments, *transport(name, 0),
                   qemu=["-serial", f"file:{folder}/firmware.capture"])


def rate(result):
    return 1e9 * len(result.samples) / sum(sample["weight"] for sample in result.samples)


def test_duktape_at_115200_baud(tmp_path):
    elf = build_workload("duktape", "cortex-m3", tmp_path / "duktape.elf", *transport("BINARY"))
    result = run("cortex-m3", elf)
    assert assert_accounted(result)["lost"] == 0
    assert rate(result) >= 850
    seconds = result.samples[-1]["time"] / 1e9
    assert result.capture.stat().st_size <= 11520 * seconds + 1024, "the link was not throttled"


@pytest.mark.parametrize("board", FAMILY_BOARDS)
def test_text_on_every_cpu(board, tmp_path):
    result = profile(board, tmp_path, "links/phases.c", "-DROUNDS=1", *transport("TEXT", 1000000))
    assert info(result.fprof)["lost"] == 0
    result.assert_stacks(exact=0.98)
    assert re.fullmatch(rb"(~fp:[A-Za-z0-9+/=]{4,76}\n)+", result.capture.read_bytes())


def test_a_link_at_a_tenth_loses_nothing_and_keeps_shares(tmp_path):
    result = profile("cortex-m3", tmp_path, "links/phases.c", "-DROUNDS=30",
                     *transport("BINARY", 12000))
    assert assert_accounted(result)["lost"] == 0
    assert rate(result) < 200
    for phase, expected in [("deep_phase", 0.3), ("shallow_phase", 0.2), ("idle_phase", 0.5)]:
        assert_share(result.samples, result.under(phase), expected)


def test_rare_polls_lose_nothing(tmp_path):
    result = profile("cortex-m3", tmp_path, "links/phases.c", "-DFIRMPROF_BOARD_POLL_US=40000",
                     *transport("BINARY", 1000000))
    assert assert_accounted(result)["lost"] == 0
    assert rate(result) > 500


def test_ten_minutes_through_a_small_ring_and_one_bad_packet(tmp_path):
    result = profile("cortex-m3", tmp_path, "links/phases.c", "-DFIRMPROF_RING_BYTES=512",
                     "-DROUNDS=20", "-DPHASE_US=40000", "-DSLEEP_US=29900000",
                     "-DFIRMPROF_BOARD_POLL_US=20000", *transport("BINARY", 4800))
    assert_accounted(result)
    assert result.samples[-1]["time"] > 600e9

    stream = bytearray(result.capture.read_bytes())
    stream[len(stream) // 2] ^= 1
    result.capture.write_bytes(stream)
    facts = info(result.capture, "--elf", result.elf)
    assert facts["samples"] + facts["lost"] == len(result.truth.samples)
    assert 0 < len(result.samples) - facts["samples"] <= 100


def test_losses_are_counted_though_the_ring_is_full_at_each_stop(tmp_path):
    result = self_drained(tmp_path, "BINARY", "links/neglect.c")
    assert assert_accounted(result)["lost"] > 20


@pytest.mark.parametrize("drain", ["-DPOLL", "-DPULL=81", "-DPULL=400"])
def test_text_shares_a_console_with_the_log(drain, tmp_path):
    result = self_drained(tmp_path, "TEXT", "links/console.c", drain)
    assert assert_accounted(result)["lost"] == 0
    assert re.search(rb"log li[^\n]*~fp:", result.capture.read_bytes()), "no line was cut into"


@pytest.mark.parametrize("name", ["BINARY", "TEXT"])
def test_two_cores_share_one_link(name, tmp_path):
    result = profile("cortex-m33-dual", tmp_path, "links/phases.c", "-DROUNDS=3", *transport(name))
    assert info(result.fprof)["lost"] == 0
    assert not result.grade.wrong
    for core in (0, 1):
        own = [sample for sample in result.samples if sample["core"] == core]
        assert len(own) > 200
        assert all(map(result.under("second_core"), own)) == (core == 1)


def test_a_file_on_the_device(tmp_path):
    path = tmp_path / "on device.raw"
    result = profile("cortex-m3", tmp_path, "links/to_file.c", *transport("FILE"),
                     f'-DFIRMPROF_FILE_NAME="{path}"', "-DFIRMPROF_FILE_COMMIT_BYTES=4096")
    result.capture = path
    assert assert_accounted(result)["lost"] == 0
    assert len(result.samples) > 1900


def freeze(board, folder, ring_bytes, lead_us, **options):
    dump = folder / "ram.bin"
    elf = build(board, folder / "recorder.elf", "links/deadline.c", f'-DDUMP="{dump}"',
                f"-DFIRMPROF_RING_BYTES={ring_bytes}", f"-DLEAD_US={lead_us}",
                *transport("RECORDER"))
    result = run(board, elf, **options)
    return result, samples(dump, "--elf", elf)


@pytest.mark.parametrize("ring_bytes", [768, 4096, 16384])
def test_the_flight_recorder_holds_the_last_window(ring_bytes, tmp_path):
    result, window = freeze("cortex-m3", tmp_path, ring_bytes, 3000000)
    true_before = [true for true in result.truth.samples[300:]
                   if "afterwards" not in result.functions(true)]
    last = max(i for i, true in enumerate(true_before) if "too_slow" in result.functions(true))
    assert len(grade(window, true_before[last + 1 - len(window):last + 1]).exact) == len(window)
    # The newest packet may have only just begun, which tells in a small ring.
    assert len(window) * 13 > ring_bytes - (256 if ring_bytes < 4096 else 0)

    # The board has also sent the frozen ring over its UART.
    assert [sample["stack"] for sample in result.samples] == [sample["stack"] for sample in window]
    firmprof("record", "--from", "-", "--elf", result.elf, "-o", tmp_path / "piped.fprof",
             input=(tmp_path / "ram.bin").read_bytes(), text=False)
    assert samples(tmp_path / "piped.fprof") == window


@pytest.mark.parametrize("ring_bytes", [768, 8192])
def test_what_lies_between_two_windows_is_neither_lost_nor_damaged(ring_bytes, tmp_path):
    result = profile("cortex-m3", tmp_path, "links/deadline.c", f'-DDUMP="{tmp_path / "ram"}"',
                     f"-DFIRMPROF_RING_BYTES={ring_bytes}", "-DLEAD_US=30000", "-DTWO_WINDOWS",
                     *transport("RECORDER"), truth=False)
    assert result.under("just_before")(result.samples[10])
    assert result.under("too_slow")(result.samples[-3])
    facts = info(result.fprof)
    assert (facts["lost"], facts["damaged_packets"], facts["resets"]) == (0, 0, 0)
    assert facts["duration"] == pytest.approx(facts["weight"], rel=0.01)


def test_the_flight_recorder_freezes_every_core(tmp_path):
    result, window = freeze("cortex-m33-dual", tmp_path, 4096, 100000, truth=False)
    # Core 1 runs on between the dump and the sending, so only a frozen ring gives the same.
    for core in (0, 1):
        dumped, sent = ([sample["stack"] for sample in listed if sample["core"] == core]
                        for listed in (window, result.samples))
        assert dumped == sent[-len(dumped):] and len(dumped) > 200
