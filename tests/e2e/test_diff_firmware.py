"""Marks and `diff` on firmware in the emulator. bench/diff.py runs many more pairs."""
import pytest
from harness import ROOT, build, info, profile, run
from harness.comparing import LOOPS, build_loop, diff, run_loop, try_pairs
from harness.links import transport
from harness.program import execute


@pytest.mark.parametrize("loop, pairs", [("busy", 3), ("idling", 1)])
def test_seeded_pairs(tmp_path, loop, pairs):
    counts = try_pairs(tmp_path, loop, pairs)
    assert counts["false alarms"] == 0
    assert counts["planted caught"] == counts["uniform caught"] == pairs


@pytest.mark.parametrize("board", ["microbit", "rv32", "xtensa"])
def test_marks_count_and_time_iterations(board, tmp_path):
    result = profile(board, tmp_path, "diff/loop.c", "-DTICK_US=9973", "-DITERATIONS=60",
                     truth=False)
    assert info(result.fprof)["marks"] == 61
    period = result.report().split("one every ")[1].split()[:2]
    assert period[1] == "ms" and float(period[0]) == pytest.approx(9.973, abs=0.17)
    found = diff(result.fprof, result.capture, "--elf", result.elf)
    assert [each["iterations"] for each in found["runs"]] == [60, 60]
    assert found["busy"]["growth"]["value"] == 0 and "set_up" not in str(found["functions"])


def test_marks_leave_a_slow_link_to_the_samples(tmp_path):
    slow, fast = (run("cortex-m3", build("cortex-m3", tmp_path / name, "diff/fast_loop.c", *flags),
                      truth=False)
                  for name, flags in [("slow.elf", transport("TEXT")), ("fast.elf", [])])
    facts = info(slow.fprof)
    assert facts["lost"] == 0 and facts["samples"] > 0.3 * info(fast.fprof)["samples"]
    assert 3980 < facts["marks"] <= 4001 == info(fast.fprof)["marks"]
    assert abs(diff(fast.fprof, slow.fprof)["busy"]["growth"]["value"]) < 0.05


def test_a_higher_rate_is_no_slowdown_and_a_damaged_stream_no_pass(tmp_path):
    slow, fast = (build_loop(tmp_path / f"{rate}.elf", *LOOPS["busy"], f"-DRATE={rate}")
                  for rate in (500, 8000))
    base, new = run_loop(slow, 1), run_loop(fast, 2)
    arguments = [base, new, "--base-elf", slow, "--new-elf", fast, "--max-increase", "5%"]
    assert abs(diff(*arguments, status=0)["busy"]["growth"]["value"]) < 0.01
    stream = new.read_bytes()
    new.write_bytes(stream[:9000] + stream[9400:])
    found = diff(*arguments, status=1)
    assert "lossy" in found["warnings"][0] and found["runs"][1]["iterations"] == 400


def test_a_cut_stream_without_marks_is_no_speed_up(tmp_path):
    result = profile("cortex-m3", tmp_path, "time/tick.c", "-DRATE=1000", "-DTICKS=3000",
                     "-DWORK_US=900", truth=False)
    cut = tmp_path / "cut.capture"
    cut.write_bytes(result.capture.read_bytes()[:4000])
    gate = ["--elf", result.elf, "--max-increase", "5%"]
    assert diff(result.capture, result.fprof, *gate, status=0)["per"] == "run"
    assert "part of a run" in str(diff(result.capture, cut, *gate, status=1)["warnings"])


def test_the_ci_example(tmp_path):
    example = ROOT / "examples" / "ci"
    changed = tmp_path / "changed"
    changed.mkdir()
    source = (example / "firmware.c").read_text()
    (changed / "firmware.c").write_text(source.replace("TAPS = 32", "TAPS = 40"))
    execute([example / "gate", example, example, tmp_path / "same"])
    failure = execute([example / "gate", example, changed, tmp_path / "slower"], status=1)
    assert "low_pass: +" in failure.stderr
    assert "**FAIL**" in (tmp_path / "slower" / "summary.md").read_text()
    assert (tmp_path / "slower" / "flame.svg").stat().st_size
