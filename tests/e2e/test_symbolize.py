"""Names and lines of addresses, from ELFs, maps and objects."""
import os
import re
import subprocess

import pytest
from harness import FIRMPROF, PROGRAMS, firmprof, refusal
from harness.linking import (ARM, NAMES, address_lines, assemble, functions, link, parse_frames,
                             symbolize)
from harness.program import execute

CLANG = ["clang", "--target=thumbv7m-none-eabi", "-fuse-ld=lld"]
RV32 = ["riscv64-unknown-elf-gcc", "-march=rv32imac", "-mabi=ilp32"]
GC = "-Wl,--gc-sections"
THUMB = ".syntax unified\n.thumb\n.text\n"

BUILDS = {
    **{f"dwarf-{version}": (ARM, [f"-gdwarf-{version}"]) for version in (2, 3, 4, 5)},
    "lto": (ARM, ["-g", "-flto"]),
    "compressed": (ARM, ["-g", "-gz"]),
    "big-endian": (ARM, ["-g", "-mbig-endian"]),
    "clang-4": (CLANG, ["-gdwarf-4"]),
    "clang-5": (CLANG, ["-gdwarf-5"]),
    "rv32": (RV32, ["-g"]),
    "rv64": (["riscv64-unknown-elf-gcc"], ["-g"]),
    "xtensa": (["xtensa-lx106-elf-gcc"], ["-g"]),
}


def code_addresses(elf):
    return [address for _, start, size in functions(elf)
            for address in range(start, start + size, 2)]


def names(frames):
    return [stack[-1][0] for stack in frames]


def starts(elf):
    return {name: address for name, address, _ in functions(elf)}


def addr2line(addresses, elf, tool):
    """Without what firmprof leaves out on purpose: discriminators and the suffixes of clones."""
    text = execute([tool, "-afiC", "-e", elf], input=address_lines(addresses)).stdout
    text = re.sub(r" \(discriminator \d+\)| \[clone .*\]| \(\.\w+\.\d\)", "", text)
    text = re.sub(r"[.$](constprop|isra|lto_priv)[.$]\d+", "", text)
    return [[(name, re.sub(":0$", ":?", os.path.normpath(place))) for name, place in stack]
            for stack in parse_frames(text)]


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    return link(tmp_path_factory.mktemp("names") / "app.elf", *NAMES, "-O2", "-g", GC)


@pytest.mark.parametrize("build", BUILDS)
def test_agrees_with_addr2line(build, tmp_path):
    compiler, flags = BUILDS[build]
    image = link(tmp_path / "app.elf", *NAMES, "-O2", GC, *flags, compiler=compiler)
    addresses = code_addresses(image)
    frames = symbolize(addresses, image)
    tool = "llvm-addr2line" if build.startswith(("clang", "lto")) else "addr2line"
    assert frames == addr2line(addresses, image, tool)
    assert ["innermost", "middle", "work"] in [[name for name, _ in stack] for stack in frames]


@pytest.mark.parametrize("flags", ["-gsplit-dwarf", "-gdwarf-2 -gstrict-dwarf"])
def test_other_debug_formats_give_the_same_lines(flags, elf, tmp_path):
    image = link(tmp_path / "app.elf", *NAMES, "-O2", "-g", GC, *flags.split())
    addresses = code_addresses(elf)
    found, expected = symbolize(addresses, image), symbolize(addresses, elf)
    assert names(found) == names(expected)
    assert [stack[0][1] for stack in found] == [stack[0][1] for stack in expected]


@pytest.mark.parametrize("build", ["dwarf-2", "dwarf-4", "dwarf-5", "clang-5", "rv32", "xtensa"])
def test_discarded_code_does_not_shadow_an_image_linked_at_zero(build, tmp_path):
    compiler, flags = BUILDS[build]
    images = [link(tmp_path / f"{address}.elf", *NAMES, "-O2", GC, *flags, compiler=compiler,
                   address=address) for address in (0, 0x10000)]
    at_zero, elsewhere = (symbolize(code_addresses(image), image) for image in images)
    assert at_zero == elsewhere
    assert "discarded" not in str(at_zero)


@pytest.mark.parametrize("compiler", [ARM, CLANG], ids=["gcc", "clang"])
def test_cpp_names(compiler, tmp_path):
    image = link(tmp_path / "app.elf", PROGRAMS / "names" / "shapes.cpp", "-O2", "-g",
                 "-fno-exceptions", compiler=compiler)
    addresses = code_addresses(image)
    frames = symbolize(addresses, image)
    found = {name for stack in frames for name, _ in stack}
    assert {"shapes::Row<int, 4>::operator<(shapes::Row<int, 4> const&) const",
            "shapes::Row<int, 4>::operator()(int)", "shapes::hidden(int)"} < found
    assert any(name.endswith("::operator()(int) const") for name in found)
    assert ([[place for _, place in stack] for stack in frames] ==
            [[place for _, place in stack] for stack in addr2line(addresses, image,
                                                                  "llvm-addr2line")])


def test_linkage_names_become_readable(tmp_path):
    readable = {
        "start": "start",
        "filter.constprop.0.isra.0": "filter",
        "filter.part.1": "filter",
        "filter.cold": "filter",
        "filter.lto_priv.3": "filter",
        "filter.llvm.1234567890": "filter",
        "filter$isra$0": "filter",
        "not.a.clone.name": "not.a.clone.name",
        "_ZN3dsp3firEPsi.part.0": "dsp::fir(short*, int)",
        "_ZN4core3fmt5write17h0123456789abcdefE.llvm.42": "core::fmt::write",
        "_RNvCs15kBYyAo9fc_7mycrate7example": "mycrate::example",
    }
    image = assemble(tmp_path / "app.elf", THUMB + "".join(
        f'.globl "{name}"\n.thumb_func\n"{name}": bx lr\n' for name in readable))
    assert names(symbolize(starts(image).values(), image)) == list(readable.values())


def test_labels_aliases_gaps_and_rom_symbols(tmp_path):
    image = assemble(tmp_path / "app.elf", THUMB + """
        .globl start, Default_Handler, rom_delay, STACK_TOP
        .weak ADC_Handler
        .thumb_func
        start: nop
        inner_label: bx lr
        .size start, 4
        nop; nop
        .thumb_func
        Default_Handler: b .
        .size Default_Handler, 2
        .thumb_set ADC_Handler, Default_Handler
        bare_label: nop; nop; nop
        .type table, %object
        table: .word 0
        .set rom_delay, 0x40008000
        .set STACK_TOP, 0x20010000
    """)
    expected = {0x10001: "start", 0x10002: "start", 0x10004: "??", 0x10008: "Default_Handler",
                0x1000e: "bare_label", 0x10010: "??", 0x40008010: "rom_delay", 0x40100000: "??",
                0x20010000: "??", 0: "??"}
    assert names(symbolize(expected, image)) == list(expected.values())


@pytest.mark.parametrize("compiler", [ARM, CLANG], ids=["ld", "lld"])
def test_veneers_are_named(compiler, tmp_path):
    image = assemble(tmp_path / "app.elf", THUMB + """
        .globl start
        .thumb_func
        start: bl in_ram
        .section .fast, "ax"
        .globl in_ram
        .thumb_func
        in_ram: bx lr
    """, "-Wl,--section-start=.fast=0x20000000", compiler=compiler)
    assert names(symbolize(starts(image).values(), image)) == ["start", "in_ram [veneer]", "in_ram"]


def test_a_return_address_is_looked_up_inside_its_call(tmp_path):
    image = assemble(tmp_path / "app.elf", THUMB + """
        .globl start
        .thumb_func
        start: bl never_returns
        .thumb_func
        never_returns: b .
    """)
    assert names(symbolize([0x10005], image)) == ["never_returns"]
    assert names(symbolize([0x10005], image, options=["--return-addresses"])) == ["start"]


def test_symbols_of_debug_sections_do_not_overlay_code_at_zero(tmp_path):
    image = assemble(tmp_path / "app.elf", THUMB + """
        .globl start
        start: nop; nop
        label: nop; nop
        .section .debug_extra, "", %progbits
        .short 0
        $d.1: .word 0
    """, address=0)
    assert names(symbolize([0, 4], image)) == ["start", "label"]


def test_a_module_can_be_moved_and_the_later_one_wins(elf, tmp_path):
    addresses = code_addresses(elf)
    moved = [address - 0x10000 + 0x20000000 for address in addresses]
    both = symbolize(addresses + moved, elf, f"{elf}@0x20000000")
    assert both == 2 * symbolize(addresses, elf)
    overlay = assemble(tmp_path / "a@b.elf", THUMB + ".globl start\n.thumb_func\nstart: b .")
    assert names(symbolize([0x10000], elf, overlay)) == ["start"]
    assert symbolize([0x10000], overlay, elf) == both[:1]


@pytest.mark.parametrize("compiler", [ARM, CLANG, RV32], ids=["ld", "lld", "relaxing"])
def test_a_map_places_objects_and_archives(compiler, tmp_path):
    execute([*compiler, "-O2", "-ffunction-sections", "-c", *NAMES], cwd=tmp_path)
    execute(["llvm-ar", "rcs", "lib other.a", "other.o"], cwd=tmp_path)
    parts = [tmp_path / "main.o", tmp_path / "lib other.a"]
    image = link(tmp_path / "app.elf", *parts, GC, compiler=compiler, address=0)
    addresses = code_addresses(image)
    expected = symbolize(addresses, image)
    assert {"helper", "cloned", "other"} < set(names(expected))
    map_file = image.with_suffix(".map")
    assert symbolize(addresses, map_file, *parts) == expected
    map_file.write_text(map_file.read_text().replace("\n", "\r\n"), encoding="utf-16")
    assert symbolize(addresses, map_file, *parts) == expected


def test_bad_modules_are_refused_with_a_remedy(elf, tmp_path):
    def message(*modules):
        return refusal("symbolize", *(f"--elf={module}" for module in modules), "0")

    (tmp_path / "empty").write_bytes(b"")
    (tmp_path / "app.hex").write_text(":020000040800F2\n")
    (tmp_path / "cut").write_bytes(elf.read_bytes()[:-100])
    execute(["arm-none-eabi-strip", elf, "-o", tmp_path / "stripped"])
    execute([*ARM, "-c", NAMES[1]], cwd=tmp_path)
    rebuilt = link(tmp_path / "rebuilt.elf", *NAMES, "-O0")
    assert "No such file" in message(tmp_path / "missing")
    assert "is empty" in message(tmp_path / "empty")
    assert "not an ELF" in message(tmp_path / "app.hex")
    assert "cut short" in message(tmp_path / "cut")
    assert "stripped" in message(tmp_path / "stripped")
    assert "not linked" in message(tmp_path / "other.o")
    assert "FILE@ADDRESS" in message(f"{elf}@flash")
    assert "same link" in message(rebuilt, elf.with_suffix(".map"))
    assert "-g" in firmprof("symbolize", "--elf", rebuilt, "10000").stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_addresses_as_people_save_them(encoding, elf):
    text = "$ grep pc log\r\n\r\n0x10000 \r\n10004, 0X10008".encode(encoding)
    result = firmprof("symbolize", "--elf", elf, input=text, text=False)
    assert parse_frames(result.stdout.decode()) == symbolize([0x10000, 0x10004, 0x10008], elf)
    assert "line 2: 'main'" in refusal("symbolize", "--elf", elf, input="0x10000\nmain\n")


def test_each_address_is_answered_before_the_next_is_read(elf):
    with subprocess.Popen(["timeout", "20", FIRMPROF, "symbolize", "--elf", elf], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        print(hex(starts(elf)["start"]), file=process.stdin, flush=True)
        assert [process.stdout.readline() for _ in range(2)][1] == "start\n"
