"""Each mistake that a user can make gets status 2, its cause and its remedy; or the most that can
still be had."""
import re
import shutil

import pytest

from harness import ROOT, build, firmprof, info, profile, record, refusal, run, samples
from harness.program import execute

UNPREPARED = {"FIRMPROF_PREPARE": "0"}


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    return profile("cortex-m3", tmp_path_factory.mktemp("good"), "time/steady.c", truth=False)


def refused_recording(capture, elf, folder):
    """The message. An earlier profile of the same name must survive."""
    output = folder / "earlier.fprof"
    output.write_bytes(b"precious")
    message = refusal("record", "--from", capture, "--elf", elf, "-o", output)
    assert output.read_bytes() == b"precious"
    return message


def refused_preparing(elf):
    before = elf.read_bytes()
    message = refusal("prepare", elf)
    assert elf.read_bytes() == before
    return message


def test_elf_of_another_build(good, tmp_path):
    """Symptom: the wrong ELF is accepted and gives impossible call chains."""
    other = build("cortex-m3", tmp_path / "other.elf", "time/steady.c", "-DMILLISECONDS=201")
    for message in (refused_recording(good.capture, other, tmp_path),
                    refusal("report", good.capture, "--elf", other)):
        assert len(set(re.findall(r"\b[0-9a-f]{16}\b", message))) == 2, message
        assert "build" in message


@pytest.mark.parametrize("option", ["--strip-all", "--strip-debug"])
def test_stripped_elf(good, option, tmp_path):
    stripped = tmp_path / "stripped.elf"
    execute(["arm-none-eabi-strip", option, good.elf, "-o", stripped])
    for message in (refused_preparing(stripped),
                    refused_recording(good.capture, stripped, tmp_path)):
        assert re.search(r"strip|-g\b", message), message


def test_program_built_without_debug_information(tmp_path):
    """The C library brings debug information of its own, which must not hide the mistake."""
    source, elf = tmp_path / "main.c", tmp_path / "plain.elf"
    source.write_text("#include <firmprof.h>\nint main(void) { return firmprof_start(1000); }\n")
    execute(["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", "-O2", "--specs=nosys.specs",
             "-DFIRMPROF_TIMER=FIRMPROF_TIMER_CMSDK", "-DFIRMPROF_TIMER_BASE=0x40001000",
             "-DFIRMPROF_TIMER_IRQ=9", "-DFIRMPROF_TIMER_HZ=25000000", "-Ifirmware/include",
             "firmware/firmprof.c", source, "-o", elf], cwd=ROOT)
    assert b".debug_info" in elf.read_bytes()
    assert "-g" in refused_preparing(elf)


@pytest.mark.parametrize("content", [b"", b"hello, world\n" * 50, bytes(range(256)) * 20],
                         ids=["empty", "text", "binary"])
def test_empty_or_foreign_file(good, content, tmp_path):
    foreign = tmp_path / "foreign"
    foreign.write_bytes(content)
    for message in (refused_preparing(foreign), refusal("report", foreign),
                    refusal("info", foreign), refusal("report", foreign, "--elf", good.elf),
                    refused_recording(foreign, good.elf, tmp_path),
                    refused_recording(good.capture, foreign, tmp_path)):
        assert str(foreign) in message
        assert content or "empty" in message.replace(str(foreign), ""), message


def test_timer_that_never_fired(tmp_path):
    """Symptom: every time in the profile is zero, and nothing says why."""
    result = profile("cortex-m0", tmp_path, "time/steady.c", "-DNO_TIMER")
    assert not result.truth.samples
    for message in (refused_recording(result.capture, result.elf, tmp_path),
                    refusal("report", result.capture, "--elf", result.elf)):
        assert "never fired" in message and "firmprof_timer_interrupt" in message


def test_table_that_does_not_fit(tmp_path):
    def unprepared(size):
        return build("cortex-m3", tmp_path / f"{size}.elf", "time/steady.c",
                     f"-DFIRMPROF_TABLE_BYTES={size}", env=UNPREPARED)

    named = int(re.search(r"FIRMPROF_TABLE_BYTES=(\d+)", refused_preparing(unprepared(64)))[1])
    elf = unprepared(named)
    firmprof("prepare", elf)
    # The margin is for the padding and veneers that a larger block can add.
    used = info(elf)["table_bytes"]
    assert named - 256 < used <= named
    assert f"={named}" in refused_preparing(unprepared(used - 4))


def test_truncated_stream(good, tmp_path):
    def stacks(found):
        return [(sample["time"], sample["stack"]) for sample in found]

    stream, counts = good.capture.read_bytes(), []
    cut = tmp_path / "cut.capture"
    for size in [*range(len(stream) // 3, len(stream), 97), len(stream) - 1]:
        cut.write_bytes(stream[:size])
        found = samples(record(cut, good.elf))
        assert stacks(found) == stacks(good.samples[:len(found)])
        # No more is lost than the packet that was cut.
        assert len(found) >= len(good.samples) * size / len(stream) - 64
        counts.append(len(found))
    assert counts == sorted(counts) and counts[-1] == len(good.samples)


def test_unprepared_image(tmp_path):
    elf = build("cortex-m3", tmp_path / "unprepared.elf", "time/steady.c", env=UNPREPARED)
    result = run("cortex-m3", elf)
    result.assert_stacks(exact=0, at_least=150)
    assert {len(sample["stack"]) for sample in result.samples} == {1}
    assert "firmprof prepare" in result.report() and "spin" in result.report()

    # Preparing afterwards does not make the capture foreign.
    prepared = shutil.copy(elf, tmp_path / "prepared.elf")
    firmprof("prepare", prepared)
    assert info(record(result.capture, prepared))["samples"] == len(result.samples)
