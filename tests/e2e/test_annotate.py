"""Cost by source line and by instruction."""
import os
import re
import shutil

import pytest

from harness import PROGRAMS, Symbols, build, firmprof, profile, refusal
from harness.fprof import FLAT, Fprof
from harness.gmon import gmon_bytes

SOURCES = ["annotate/main.c", "annotate/other.c"]
FLAGS = ["-O2", "-fipa-cp-clone"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return profile("cortex-m3", tmp_path_factory.mktemp("annotate"), *FLAGS, *SOURCES, truth=False)


def annotate(*arguments, **options):
    return firmprof("annotate", *arguments, **options).stdout


def shares(text, marker):
    """The percentages on each row that holds the marker."""
    return [[float(share) for share in re.findall(r"([\d.]+)%", line)]
            for line in text.splitlines() if marker in line]


@pytest.mark.parametrize("board", ["cortex-m3", "rv32", "xtensa-call0"])
def test_two_loops_show_their_ratio(board, run, tmp_path):
    if board != run.board:
        run = profile(board, tmp_path, *FLAGS, *SOURCES, truth=False)
    text = annotate(run.fprof, "two_loops")
    [[long, _]], [[short, _]] = shares(text, "/* long */"), shares(text, "/* short */")
    assert long / short == pytest.approx(3, rel=0.05)

    rows = text.partition("Instructions of two_loops")[2].splitlines()
    second = [at for at, row in enumerate(rows) if "nop" in row][1] - 1
    loops = [sum(row[0] for row in shares("\n".join(part), "%"))
             for part in (rows[:second], rows[second:])]
    assert loops == pytest.approx([long, short], abs=0.2)


def test_a_call_costs_on_its_own_line_and_instruction(run):
    text = annotate(run.fprof, "main")
    [[line]], [[instruction]] = shares(text, "/* call */"), shares(text, "<two_loops>")
    assert line == instruction == pytest.approx(40, abs=1)


def test_inlined_code_shows_in_each_function_that_holds_it(run):
    text = annotate(run.fprof, "inlined")
    assert shares(text, "/* inlined */") == [pytest.approx([20, 20], abs=1)]
    assert sorted(re.findall(r"Instructions inlined into (\w+)", text)) == ["cloned", "namesake"]
    host = annotate(run.fprof, "main.c:namesake", "--lines")
    assert shares(host, "/* inlining */") == [pytest.approx([10], abs=1)]
    assert "Instructions" not in host and "other's" not in host


def test_clones_and_namesakes(run):
    text = annotate(run.fprof, "cloned")
    [clone] = re.findall(r"Instructions of (cloned\.constprop\S*)", text)
    assert annotate(run.fprof, clone) == text
    both = annotate(run.fprof, "namesake")
    assert shares(both, "/* other's */") == [pytest.approx([20, 20], abs=1)]
    assert shares(both, "/* main's */") == [pytest.approx([10, 10], abs=1)]
    assert both.count("Instructions of namesake") == 2


def test_other_inputs(run, tmp_path):
    stream = annotate(run.capture, "two_loops", "--elf", run.elf)
    assert stream.split("\n", 1)[1] == annotate(run.fprof, "two_loops").split("\n", 1)[1]

    address = int(re.search(r"([0-9a-f]{8})  nop", stream)[1], 16)
    assert Symbols(run.elf).stack([address]) == ["two_loops"]
    (tmp_path / "gmon.out").write_bytes(gmon_bytes([(address, address + 4, [7, 0])]))
    text = annotate(tmp_path / "gmon.out", "two_loops", "--elf", run.elf)
    assert shares(text, "/* long */") == [[100]] and shares(text, f"{address:08x}") == [[100]]

    (tmp_path / "folded").write_text("main;work 5\n")
    text = annotate(tmp_path / "folded", "work")
    assert "5 of its own samples have no source line" in text and "no addresses" in text


def test_only_the_profiled_build_is_disassembled(run, tmp_path):
    elf, fprof = tmp_path / "a.elf", tmp_path / "a.fprof"
    shutil.copy(run.elf, elf)
    firmprof("record", "--from", run.capture, "--elf", elf, "-o", fprof)
    build("cortex-m3", elf, *FLAGS, "-DROUNDS=100001", *SOURCES)
    assert "another build" in refusal("annotate", fprof, "two_loops", "--elf", elf)
    text = annotate(fprof, "two_loops")
    assert "another build" in text and "nop" not in text and shares(text, "/* long */")
    assert "nop" in annotate(fprof, "two_loops", "--elf", run.elf)
    elf.unlink()
    assert "name it with --elf" in annotate(fprof, "two_loops")


def test_objdump(run, tmp_path):
    text = annotate(run.fprof, "two_loops", "--instructions", env={"PATH": str(tmp_path)})
    assert "arm-none-eabi-objdump" in text and "nop" not in text
    assert len(re.findall(r"%.* [0-9a-f]{8}", text)) >= 6
    odd = tmp_path / "-a b;$(c).elf"
    shutil.copy(run.elf, odd)
    assert "nop" in annotate(run.fprof, "two_loops", "--objdump", "llvm-objdump",
                             f"--elf={odd.name}", cwd=tmp_path)
    assert "absent" in refusal("annotate", run.fprof, "main", "--objdump", tmp_path / "absent")
    assert "cannot disassemble" in refusal("annotate", run.fprof, "main", "--objdump", "false")


def test_a_misspelt_name_gets_suggestions(run):
    assert "did you mean two_loops?" in refusal("annotate", run.fprof, "Tow_loop")
    assert "the dearest are two_loops" in refusal("annotate", run.fprof, "zzzzzz")


def test_source_map(run, tmp_path):
    (tmp_path / "main.c").write_text(
        (PROGRAMS / SOURCES[0]).read_text().replace("/* long */", "/* moved */"))
    text = annotate(run.fprof, "two_loops", "--source-map", f"{PROGRAMS}/annotate={tmp_path}")
    assert shares(text, "/* moved */") and "newer than the profile" in text
    partial = annotate(run.fprof, "two_loops", "--source-map", f"{PROGRAMS}/annot={tmp_path}")
    assert "/* long */" in partial
    assert "LOOP" not in annotate(run.fprof, "two_loops", "--no-source")
    assert "OLD=NEW" in refusal("annotate", run.fprof, "main", "--source-map", "a")
    assert "not exist" in refusal("annotate", run.fprof, "main", "--source-map", "a=/absent")


def one_line(folder, path, line=2, *options):
    fprof = Fprof().add([f"f@{path}:{line}"], 100, end=FLAT).save(folder / "a.fprof")
    return annotate(fprof, "f", "--lines", *options, timeout=10)


@pytest.mark.parametrize("encoding, end", [
    ("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("latin-1", "\r\n")])
def test_sources_as_people_save_them(encoding, end, tmp_path):
    source = f"/* größe */{end}\tx = 1; /* \a\x1b]0;é */{end}}}{end}"
    (tmp_path / "a.c").write_bytes(source.encode(encoding))
    text = one_line(tmp_path, r"ci\src\a.c", 2, "--source-map", rf"ci\src={tmp_path}")
    assert re.search(r"100.00%.* 2      x = 1; /\* .* \*/\n", text)
    assert not set(text) & set("\r\a\x1b\t")


def test_missing_and_shortened_sources(tmp_path):
    text = one_line(tmp_path, tmp_path / "a.c")
    assert "--source-map" in text and re.search(r"100.00%.* 2", text)
    (tmp_path / "a.c").write_text("int x;\n")
    assert "shorter" in one_line(tmp_path, tmp_path / "a.c", 4_000_000_000)


def test_only_source_files_are_read(tmp_path):
    for name in "key", "notes.txt":
        (tmp_path / name).write_text("private\n" * 3)
    (tmp_path / "link.c").symlink_to("key")
    (tmp_path / "folder.c").mkdir()
    os.mkfifo(tmp_path / "pipe.c")
    for name in "key", "notes.txt", "link.c", "folder.c", "pipe.c", "folder.c/../key":
        text = one_line(tmp_path, tmp_path / name)
        page = firmprof("export", tmp_path / "a.fprof", "--format", "html").stdout
        assert "not a source file" in text and "private" not in text + page
