"""Rockbox's profile.out, as an input and through `firmprof rockbox`."""
import pytest
from harness import firmprof, info, profile, refusal
from harness.gmon import gmon_bytes
from harness.linking import ARM, NAMES, functions, link
from harness.program import execute

MODULES = ["core.map", "main.o", "libother.a", "codec.map", "codec.elf"]


def profile_text(rows, trailer="DEBUG PROFILE DATA FOLLOWS\nINDEX\tLOCATION\n0001\t0x00000010\n"):
    return (f"PROFILE_THREAD\tPFDS_USED\n00000002\t{len(rows):08d}\n"
            "FUNCTION_PC\tCALL_COUNT\tTICKS\t\tDEPTH\n" +
            "".join("0x%08X\t%08d\t%08d\t0000\n" % row for row in rows) + trailer)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Firmware of an object and an archive, a codec linked apart, and a profile of both."""
    folder = tmp_path_factory.mktemp("rockbox")
    execute([*ARM, "-O2", "-c", *NAMES], cwd=folder)
    execute(["ar", "rcs", "libother.a", "other.o"], cwd=folder)
    core = functions(link(folder / "core.elf", "main.o", "libother.a"))
    codec = functions(link(folder / "codec.elf", "main.o", "other.o", address=0x30000000))
    helpers = [address for name, address, _ in core if name == "helper"]
    work, = (address for name, address, _ in codec if name == "work")
    (folder / "profile.out").write_text(profile_text([
        (helpers[0] + 1, 100_000_000, 30), (helpers[1], 5, 60), (helpers[0] + 1, 20, 0),
        (work, 99_999_999, 100), (0xABCDEF00, 5, 10)]))
    return folder


@pytest.mark.parametrize("objdump", [["arm-elf-eabi-objdump"], []])
def test_prints_what_the_script_prints(objdump, folder):
    result = firmprof("rockbox", "profile.out", *objdump, *MODULES, "0", "1_p", "2", cwd=folder)
    heading = "FUNCTIONS\tTOTAL_CALLS\tTOTAL_TICKS\n        4\t   200000029\t        200\n"
    assert result.stdout.split(heading) == ["", """\
Calls: 00000005 Ticks: 00000010 Symbol: 0xabcdef00
Calls: 00000005 Ticks: 00000060 Symbol: helper(other.o)
Calls: 99999999 Ticks: 00000100 Symbol: work(codec.elf)
Calls: 100000020 Ticks: 00000030 Symbol: helper(main.o)
""", """\
Calls:    0.00% Ticks:    5.00% Symbol: 0xabcdef00
Calls:   50.00% Ticks:   15.00% Symbol: helper(main.o)
Calls:    0.00% Ticks:   30.00% Symbol: helper(other.o)
Calls:   50.00% Ticks:   50.00% Symbol: work(codec.elf)
""", """\
Calls: 00000005 Ticks: 00000010 Symbol: 0xabcdef00
Calls: 100000020 Ticks: 00000030 Symbol: helper(main.o)
Calls: 00000005 Ticks: 00000060 Symbol: helper(other.o)
Calls: 99999999 Ticks: 00000100 Symbol: work(codec.elf)
"""]
    assert result.stderr.count("0xabcdef00") == 1


def test_is_an_input_with_objects_and_libraries(folder):
    modules = [f"--elf={name}" for name in MODULES]
    facts = info(folder / "profile.out")
    assert (facts["samples"], facts["calls"], facts["weight"]) == (200, 200_000_029, 20_000_000)

    def rows(*options):
        text = firmprof("report", "profile.out", *modules, "--functions", "--counts", *options,
                        cwd=folder).stdout
        return [line.split() for line in text.splitlines()]

    assert sum("helper" in row for row in rows()) == 2
    assert ["60", "5", "libother.a"] in rows("--group=library")
    assert ["10", "5", "0xabcdef00"] in rows()


def test_takes_other_inputs(folder, tmp_path):
    work = next(address for name, address, _ in functions(folder / "core.elf") if name == "work")
    (tmp_path / "gmon.out").write_bytes(gmon_bytes(
        [(work, work + 8, [0, 4, 5, 0])], [(0, work + 2, 7), (work + 6, work + 2, 1)]))
    text = firmprof("rockbox", tmp_path / "gmon.out", "core.elf", "0", cwd=folder).stdout
    assert text.splitlines()[2:] == ["Calls: 00000008 Ticks: 00000009 Symbol: work(core.elf)"]

    run = profile("cortex-m3", tmp_path, "time/callers.c", "-O2", truth=False)
    totals = firmprof("rockbox", run.capture, "objdump", run.elf, "1").stdout.splitlines()[1]
    assert int(totals.split()[2]) == len(run.samples)


def test_damage_and_bad_usage(folder, tmp_path):
    whole = profile_text([(0x10000, 1, 2), (0x10010, 3, 4)], trailer="")
    path = tmp_path / "profile.out"
    for text, message in [(whole[:-10], "line 5 is truncated"),
                          (whole[:whole.index("0x00010010")], "after line 4, with 1 of its 2 rows"),
                          (whole[:30], "no function rows")]:
        path.write_text(text)
        assert message in refusal("report", path)
        assert message in refusal("rockbox", path, "0")
    path.write_text("Profiling exited with an error.\nOverflow or timer stolen.\n" + whole)
    assert "stopped profiling early" in firmprof("report", path).stdout
    assert "sort order" in refusal("rockbox", "profile.out", *MODULES, cwd=folder)
    assert "'3'" in refusal("rockbox", "profile.out", *MODULES, "3", cwd=folder)
    assert "map before it" in refusal("rockbox", "profile.out", "main.o", "0", cwd=folder)
