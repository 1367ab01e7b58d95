"""A program written for the ESP32 semihosting profiler."""
import pytest

from harness import PROGRAMS, ROOT, Symbols, assert_share, build, firmprof, samples
from harness.program import execute, record


def test_samples_reach_sprof_out_with_cycles_and_instructions(tmp_path):
    elf = build("rv32", tmp_path / "app.elf", "sprofiler/app.c")
    execute(["timeout", 60, ROOT / "examples" / "qemu" / "run", "rv32", elf, "sprof.out"],
            cwd=tmp_path)
    taken, symbols = samples(record(tmp_path / "sprof.out", elf)), Symbols(elf)
    assert_share(taken, lambda sample: "receive" in symbols.stack(sample["stack"]), 0.75, 0.01)
    assert all(sample["cycles"] > 0 for sample in taken)
    # A hundredth of a second, at 32 ns an instruction.
    mean = sum(sample["instructions"] for sample in taken) / len(taken)
    assert mean == pytest.approx(312500, rel=0.01)
    edges = firmprof("report", tmp_path / "sprof.out", "--elf", elf, "--edges").stdout
    assert "-> checksum" in edges


@pytest.mark.parametrize("flags, named", [
    ([], "-DFIRMPROF_SPROFILER"),
    (["-DESP_PLATFORM", f"-I{PROGRAMS / 'esp_idf' / 'sdk'}"], "CONFIG_FIRMPROF_SPROFILER"),
])
def test_the_missing_option_is_named(tmp_path, flags, named):
    result = execute(["arm-none-eabi-gcc", "-Ifirmware/compat/include", *flags, "-c", "-o",
                      tmp_path / "app.o", PROGRAMS / "sprofiler" / "app.c"], 1, cwd=ROOT)
    assert named in result.stderr
