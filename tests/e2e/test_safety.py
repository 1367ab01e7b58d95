"""Sampling never disturbs the program, whatever state it finds."""
import pytest

from harness import BOARDS, FAMILY_BOARDS, build, footprint, info, profile, run

# The MPS2's PSRAM, which the image knows nothing of.
UNKNOWN_RAM = "-DUNKNOWN_RAM=0x21001000"


@pytest.mark.parametrize("board", BOARDS)
def test_registers_and_flags_are_unchanged(board, tmp_path):
    """Symptom: a profiling stub corrupts registers. The program checks its own result."""
    result = profile(board, tmp_path, "safety/registers.c", "safety/churn.S", truth=False)
    assert info(result.fprof)["samples"] >= 100_000


@pytest.mark.parametrize("board", FAMILY_BOARDS)
def test_corrupt_stacks(board, tmp_path):
    """Symptoms: an unwinder looks up 0xFFFFFFFC as code; another repeats a frame until its buffer
    is full. A fault or a hang would fail the run."""
    flags = [UNKNOWN_RAM] if board in ("cortex-m0", "cortex-m3") else []
    result = profile(board, tmp_path, "safety/corrupt.c", "-DSEED=2463534242", *flags, truth=False)
    assert sum(not sample["complete"] for sample in result.samples) > 500
    assert all(address < 0xF0000000 for sample in result.samples for address in sample["stack"])

    for sample in result.samples[-100:-1]:
        assert sample["complete"] and result.functions(sample)[:3] == ["spin", "recovered", "main"]


def test_sample_path_can_live_in_ram(tmp_path):
    """Symptom: turning tracing on crashes firmware that switches its flash off."""
    result = profile("cortex-m3", tmp_path, "time/steady.c", counts=True,
                     between=("job", "job_done"), *[
                         f'-DFIRMPROF_{part}_SECTION=".ramfunc.{part}"'
                         for part in ("SAMPLER", "TABLE")])
    result.assert_stacks(at_least=150)
    in_flash = {result.symbols.name(address) for address in result.truth.counts
                if address < 0x20000000}
    assert in_flash == {"job", "spin"}
    assert result.symbols.addresses["firmprof_table"] >= 0x20000000


def test_large_program_needs_no_more_ram(tmp_path):
    """Symptom: with 300 KB of Armv6-M code, gprof cannot allocate its tables."""
    source = tmp_path / "large.S"
    source.write_text(".syntax unified\n.thumb\n.text\n" + "".join(
        f".global f{n}\n.type f{n}, %function\nf{n}: push {{r4, lr}}\n.rept 150\nnop\n.endr\n"
        f"{f'bl f{n + 1}' if n % 10 < 9 else ''}\npop {{r4, pc}}\n.size f{n}, . - f{n}\n"
        for n in range(1000)))
    main = tmp_path / "main.c"
    main.write_text(
        "#include <firmprof.h>\n" + "".join(f"void f{n}(void);\n" for n in range(0, 1000, 10)) +
        "int main(void) { firmprof_start(1000); for (int i = 0; i < 200; i++) {" +
        "".join(f"f{n}();" for n in range(0, 1000, 10)) + "} return firmprof_stop(); }\n")
    link_map = tmp_path / "large.map"
    elf = build("cortex-m0", tmp_path / "large.elf", main, source, f"-Wl,-Map={link_map}")
    assert info(elf)["code_bytes"] > 300_000
    assert footprint(link_map).ram <= 2048
    run("cortex-m0", elf).assert_stacks()


@pytest.mark.parametrize("board", ["cortex-m0", "cortex-m3", "cortex-m33", "cortex-a7", "rv32"])
def test_no_debugger_attached(board, tmp_path):
    """Semihosting with nobody to answer must neither hang nor fault: starting fails by name."""
    uart = tmp_path / "uart"
    profile(board, tmp_path, "safety/no_debugger.c", truth=False, status=None, timeout=20,
            qemu=["-semihosting-config", "enable=off", "-serial", f"file:{uart}"])
    assert uart.read_text() == "refused\n"
