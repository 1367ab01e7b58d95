"""`firmprof prepare` as a build step: what it changes, and what it refuses."""
import re
import shutil
import stat

import pytest
from elftools.elf.elffile import ELFFile

from harness import FIRMPROF, Symbols, build, firmprof, refusal
from harness.assembly import inspect, link
from harness.program import execute

UNPREPARED = {"FIRMPROF_PREPARE": "0"}


def build_unprepared(elf, *flags):
    return build("cortex-m3", elf, *flags, "unwinding/frames.c", env=UNPREPARED)


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    return build_unprepared(tmp_path_factory.mktemp("prepare") / "linked.elf")


@pytest.fixture
def elf(linked, tmp_path):
    return shutil.copy(linked, tmp_path / "my firmware.elf")


def offset_of(path, symbol):
    with open(path, "rb") as file:
        return next(ELFFile(file).address_offsets(Symbols(path).addresses[symbol]))


def flip(path, offset):
    data = bytearray(path.read_bytes())
    data[offset] ^= 1
    path.write_bytes(data)


def test_only_the_block_changes_and_only_once(linked, elf):
    assert firmprof("prepare", elf).stdout == ""
    before, after = linked.read_bytes(), elf.read_bytes()
    start = offset_of(elf, "firmprof_table")
    end = start + Symbols(elf).sizes["firmprof_table"]
    assert before != after and before[:start] + before[end:] == after[:start] + after[end:]

    written = elf.stat().st_mtime_ns
    firmprof("prepare", elf)
    assert (elf.read_bytes(), elf.stat().st_mtime_ns) == (after, written)


def test_mode_and_symbolic_link_are_kept(linked, elf):
    elf.chmod(0o776)
    alias = elf.with_name("alias.elf")
    alias.symlink_to(elf.name)
    firmprof("prepare", alias)
    assert alias.is_symlink() and elf.read_bytes() != linked.read_bytes()
    assert stat.S_IMODE(elf.stat().st_mode) == 0o776
    assert set(elf.parent.iterdir()) == {elf, alias}


def test_a_failed_write_leaves_the_image(linked, elf):
    result = execute(["bash", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$0" prepare "$1"',
                      FIRMPROF, elf], status=2)
    assert "cannot write" in result.stderr
    assert elf.read_bytes() == linked.read_bytes() and list(elf.parent.iterdir()) == [elf]


def test_identity_follows_the_code_alone(elf):
    def identity():
        firmprof("prepare", elf)
        return inspect(elf)["identity"]

    original = identity()
    flip(elf, offset_of(elf, "firmprof_table") + 100)
    with open(elf, "rb") as file:
        vectors = next(ELFFile(file).address_offsets(0))
    flip(elf, vectors + 28)  # where LPC parts take a checksum
    assert identity() == original
    flip(elf, offset_of(elf, "leaf") + 2)
    assert identity() != original


def test_a_table_that_does_not_fit_names_a_size_that_does(tmp_path):
    elf = build_unprepared(tmp_path / "a.elf", "-DFIRMPROF_TABLE_BYTES=64")
    before = elf.read_bytes()
    size, = re.findall(r"FIRMPROF_TABLE_BYTES=(\d+)", refusal("prepare", elf))
    assert firmprof("prepare", "--size", elf).stdout == size + "\n"
    assert elf.read_bytes() == before
    firmprof("prepare", build_unprepared(elf, f"-DFIRMPROF_TABLE_BYTES={size}"))
    assert inspect(elf)["bytes"] <= int(size) < 1.1 * inspect(elf)["bytes"] + 200


@pytest.mark.parametrize("option, remedy", [("--strip-all", "strip"), ("--strip-debug", "-g")])
def test_a_stripped_image_is_refused(elf, option, remedy):
    execute(["arm-none-eabi-strip", option, elf])
    assert remedy in refusal("prepare", elf)


def test_an_image_without_the_library_is_refused(tmp_path):
    elf = link("cortex-m", tmp_path / "a.elf", "function f; bx lr; end_function f")
    assert "firmprof_start" in refusal("prepare", elf)


def test_another_version_of_the_library_is_refused(elf):
    flip(elf, offset_of(elf, "firmprof_table") + 3)
    assert "another version" in refusal("prepare", elf)


def test_a_rom_elf_adds_its_rules(elf, tmp_path):
    source = "function f; push {r4, lr}; blx r0; pop {r4, pc}; end_function f"
    firmprof("prepare", elf, link("cortex-m", tmp_path / "rom.elf", source, "-Ttext=0x1FFF0000"))
    assert inspect(elf, 0x1FFF0002)["at"][0]["rule"][:2] == [2, 1]
    other = link("riscv", tmp_path / "other.elf", "function f; ret; end_function f")
    assert "another CPU" in refusal("prepare", elf, other)
