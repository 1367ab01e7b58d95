"""`place`: the fragment links, fits, covers what it says, and the firmware still runs."""
import re
import shutil
from functools import partial

import pytest
from harness import ROOT, build, firmprof, refusal, run
from harness.placing import relink
from harness.program import PROGRAMS, execute

SOURCES = ["place/main.c", "place/other.c", "place/shape.cpp"]
BUDGET = 1200


def builder(board, *flags, **options):
    return lambda elf, *more: build(board, elf, "-O3", *flags, *SOURCES, *more, **options)


def first_run(board, folder, make):
    return run(board, make(folder / "first.elf"), truth=False)


def check(first, placed, budget=BUDGET):
    assert placed.bytes <= placed.stated_bytes <= budget
    # Within four standard errors of the difference between two sampled runs.
    variance = 2 * placed.share * (1 - placed.share) / len(placed.run.samples)
    assert placed.share == pytest.approx(placed.stated_share, abs=max(4 * variance ** 0.5, 0.04))
    assert "checksum" in first.output and placed.run.output == first.output
    assert sum(sample["complete"] for sample in placed.run.samples) > 0.99 * len(placed.run.samples)


@pytest.fixture(scope="module")
def m0(tmp_path_factory):
    return first_run("cortex-m0", tmp_path_factory.mktemp("place"), builder("cortex-m0"))


def place(first, *options, budget=BUDGET):
    return firmprof("place", first.fprof, "--budget", budget, *options).stdout


def selectors(fragment):
    return {line for line in fragment.splitlines() if line.startswith("*")}


@pytest.mark.parametrize("board", ["cortex-m7", "cortex-a7", "rv32", "xtensa"])
def test_the_fragment_links_fits_and_runs(board, tmp_path):
    first = first_run(board, tmp_path, builder(board))
    placed = relink(first, builder(board), BUDGET)
    check(first, placed)
    assert placed.stated_share > 0.7 and "bulky: is larger than the budget" in placed.text
    assert placed.functions.count("step") == 1
    assert any(re.match(r"cloned[.$]", name) for name in placed.functions)


def test_library_code_moves_and_a_placed_build_chooses_afresh(m0):
    placed = relink(m0, builder("cortex-m0"), BUDGET)
    check(m0, placed)
    assert {"__udivsi3", "memcpy", "_ZN5ShapeC1Em"} <= set(placed.functions)
    again = relink(placed.run, builder("cortex-m0"), 600)
    check(m0, again, 600)
    assert "step" in again.functions


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_without_a_map_only_known_sections_move(compiler, tmp_path):
    make = builder("cortex-m0", compiler=compiler)
    first = first_run("cortex-m0", tmp_path, make)
    (tmp_path / "first.map").unlink()
    placed = relink(first, make, 1600)
    check(first, placed, 1600)
    assert "__udivsi3: has no known section" in placed.text
    assert placed.functions.count("step") == 2 and "_ZN5ShapeC1E" in str(placed.functions)


def test_functions_that_share_a_section_move_together(tmp_path):
    make = builder("cortex-m3", "-fno-function-sections")
    first = first_run("cortex-m3", tmp_path, make)
    placed = relink(first, make, 4096)
    check(first, placed, 4096)
    assert "can only move with it" in placed.text and "bulky" in placed.functions
    (tmp_path / "first.map").unlink()
    assert "step: has no known section" in refusal("place", first.fprof, "--budget", "4K")


def test_what_start_up_calls_stays(tmp_path):
    make = builder("cortex-m0", "place/early.c", "-Wl,--entry=early_reset")
    first = first_run("cortex-m0", tmp_path, make)
    assert "memcpy: may run before start-up has copied it" in place(first)
    assert "memcpy" not in str(selectors(place(first)))
    assert "memcpy" in str(selectors(place(first, "--after-copy", "memcpy")))


def test_the_link_fails_if_the_fragment_is_outgrown_or_too_late(m0, tmp_path):
    fragment = place(m0)
    link = partial(builder("cortex-m0"), tmp_path / "next.elf", f"-L{tmp_path}")
    for text, words in [(fragment.replace(".text.step", ".text.bulky"), "outgrown"),
                        (fragment.replace("(.text", "(.taken"), "nothing moved")]:
        (tmp_path / "ramfunc.ld").write_text(text)
        with pytest.raises(AssertionError, match=words):
            link()


def test_exclusion_budgets_and_other_inputs(m0, tmp_path):
    chosen = selectors(place(m0))
    assert "step: is excluded" in place(m0, "--exclude", "st?p")
    mistyped = firmprof("place", m0.fprof, "--budget", BUDGET, "--exclude", "stepp")
    assert "stepp matches no function" in mistyped.stderr
    assert len({place(m0, budget=budget) for budget in ["1024", "1K", "1 KiB", "0x400"]}) == 1
    raw = firmprof("place", m0.capture, "--elf", m0.elf, "--budget", BUDGET).stdout
    assert selectors(raw) == chosen
    for kind in ["folded", "gmon"]:
        firmprof("export", m0.fprof, "--format", kind, "-o", tmp_path / kind)
        other = firmprof("place", tmp_path / kind, "--elf", m0.elf, "--budget", BUDGET).stdout
        assert {"*(.text.calls_out)", "*libgcc.a:_udivsi3.o(.text)"} <= selectors(other)
    assert "--elf" in refusal("place", tmp_path / "folded", "--budget", BUDGET)


def test_names_cannot_end_the_comment(m0, tmp_path):
    (tmp_path / "stacks").write_text("a*/ INCLUDE evil /*é; 900\nmain;calls_out 100\n")
    fragment = firmprof("place", tmp_path / "stacks", "--elf", m0.elf, "--budget", BUDGET).stdout
    assert "INCLUDE evil" in fragment.split("*/")[0] and fragment.isascii()
    assert "Covers 10.00%" in fragment


def test_bad_usage(m0, tmp_path):
    for budget in ["", "0", "-1", "16Q", "1.5K", "99999M"]:
        assert "16K" in refusal("place", m0.fprof, f"--budget={budget}")
    assert "16K" in refusal("place", m0.fprof)
    assert "nothing can move" in refusal("place", m0.fprof, "--budget", "8", "-o", tmp_path / "no")
    assert not (tmp_path / "no").exists()
    assert "esp-idf" in refusal("place", m0.fprof, "--budget", "1K", "--format", "icf")
    for found in [m0.elf, m0.elf.with_suffix(".map")]:
        assert "overwrite" in refusal("place", m0.fprof, "--budget", "1K", "-o", found)
    other = builder("cortex-m0", "-Os")(tmp_path / "other.elf")
    assert "another build" in refusal("place", m0.fprof, "--budget", "1K", "--elf", other)


def component(folder):
    """The program as ESP-IDF builds one: an archive of NAME.c.obj."""
    includes = [f"-I{ROOT / path}" for path in
                ["firmware/include", "examples/qemu", "examples/qemu/runtime/riscv"]]
    objects = [folder / f"{source.split('/')[1]}.obj" for source in SOURCES]
    for source, output in zip(SOURCES, objects):
        execute(["riscv64-unknown-elf-gcc", "-march=rv32imac", "-mabi=ilp32", "-O3", "-g",
                 "--specs=picolibc.specs", "-ffunction-sections", "-fno-exceptions", *includes,
                 "-c", PROGRAMS / source, "-o", output])
    execute(["riscv64-unknown-elf-ar", "rcs", folder / "libmain.a", *objects])
    return lambda elf, *flags: build("rv32", elf, folder / "libmain.a", "-Wl,--undefined=main",
                                     *flags)


def test_the_esp_idf_fragment_names_the_same_code(tmp_path):
    first = first_run("rv32", tmp_path, component(tmp_path))
    fragment = place(first, "--format", "esp-idf")
    entries = re.findall(
        r"\[sections:(\w+)\]\nentries:\n((?:    \.[\w.-]+\n)+)\n"
        r"\[scheme:\1\]\nentries:\n    \1 -> iram0_text\n\n"
        r"\[mapping:\1\]\narchive: (\S+)\nentries:\n    ([A-Za-z_][\w-]*) \(\1\)\n", fragment)
    assert len(entries) == fragment.count("[mapping:")
    mapped = {(archive, name, section) for _, sections, archive, name in entries
              for section in sections.split()}
    assert {("libmain.a", "main", ".text.step"),
            ("libmain.a", "main", ".text.cloned.constprop.0")} <= mapped
    assert ("libmain.a", "other", ".text.step") not in mapped
    assert {section for _, _, section in mapped} == {
        line.split("(")[1][:-1] for line in selectors(place(first))}
    shutil.move(tmp_path / "first.map", tmp_path / "elsewhere")
    assert "map" in refusal("place", first.fprof, "--budget", "1K", "--format", "esp-idf")
    assert place(first, "--format", "esp-idf", "--elf", first.elf, "--elf",
                 tmp_path / "elsewhere") == fragment
