"""gmon.out as an input and as an export, against GNU gprof."""
import re
import struct

import pytest
from harness import firmprof, info, profile, refusal
from harness.gmon import gmon_bytes, gprof, hexdump
from harness.linking import ARM, assemble, padded_functions

SIZES = {"start": 32, "small": 8, "big": 24, "leaf": 32}
LOW, HIGH = 0x10000, 0x10060
BINS = [0, 100, 0, 50, 700, 0, 65535, 5, 0, 0, 0, 500]
ARCS = [(0x10008, 0x10044, 7), (0x10028, 0x10044, 3), (0x10010, 0x1002c, 70000)]
# The compiler, its gprof, and the byte order and address size in struct's letters.
TARGETS = {
    "32-little": (ARM, "arm-none-eabi-gprof", "<", "I"),
    "32-big": ([*ARM, "-mbig-endian"], "arm-none-eabi-gprof", ">", "I"),
    "64-little": (["riscv64-unknown-elf-gcc"], "riscv64-unknown-elf-gprof", "<", "Q"),
    "64-big": (["riscv64-unknown-elf-gcc", "-mbig-endian"], "riscv64-unknown-elf-gprof", ">", "Q"),
}


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    return padded_functions(tmp_path_factory.mktemp("gmon") / "app.elf", SIZES)


def saved(folder, data, name="gmon.out"):
    (folder / name).write_bytes(data)
    return folder / name


def flat(path, elf):
    """The report's table, as {name: (self seconds, calls)}."""
    facts = info(path, "--elf", elf)
    text = firmprof("report", path, "--elf", elf, "--functions", "--counts", "--limit=0").stdout
    rows = re.findall(r"^ +(\d+) +(?:(\d+) +)?([a-z][\w ]*)$", text, re.M)
    return {name: (round(int(count) / facts["rate"], 2), int(calls or 0))
            for count, calls, name in rows}


@pytest.mark.parametrize("layout", ["gnu", "bsd", "old-bsd"])
@pytest.mark.parametrize("target", TARGETS)
def test_figures_agree_with_gprof(target, layout, tmp_path):
    compiler, peer, order, address = TARGETS[target]
    image = padded_functions(tmp_path / "app.elf", SIZES, compiler=compiler)
    path = saved(tmp_path, gmon_bytes([(LOW, HIGH, BINS)], ARCS, layout, order, address, rate=50))
    assert flat(path, image) == gprof(image, path, peer)
    assert flat(path, image)["big"][1] == 70000
    without_elf = info(path)
    assert (without_elf["samples"], without_elf["calls"]) == (sum(BINS), 70010)

    exported = tmp_path / "again.out"
    firmprof("export", path, "--elf", image, "--format", "gmon", "-o", exported)
    assert gprof(image, exported, peer) == gprof(image, path, peer)


def test_repeated_records_add_up_and_basic_blocks_are_passed_over(elf, tmp_path):
    data = gmon_bytes([(LOW, HIGH, BINS)] * 3, ARCS * 2, rate=100)
    path = saved(tmp_path, data + struct.pack("<BIII", 2, 1, LOW, 9))
    assert flat(path, elf)["big"] == (1966.2, 140000)
    assert flat(path, elf) == gprof(elf, saved(tmp_path, data, "plain.out"))


def test_a_coarse_bucket_names_every_candidate(elf, tmp_path):
    path = saved(tmp_path, gmon_bytes([(LOW, HIGH, [100, 1000, 500])]))
    assert flat(path, elf) == {"start": (0.1, 0), "small or big": (1, 0), "leaf": (0.5, 0)}
    exported = tmp_path / "again.out"
    firmprof("export", path, "--elf", elf, "--format", "gmon", "-o", exported)
    assert gprof(elf, exported) == gprof(elf, path)


def test_export_holds_large_counts_and_far_apart_regions(tmp_path):
    # gprof gives the image's highest symbol no extent.
    image = assemble(tmp_path / "app.elf", "".join(
        f'.section {section}, "ax"\n.globl {name}\n.type {name}, %function\n{name}: .fill 16\n'
        for section, name in [(".text", "start"), (".fast", "in_ram"), (".fast", "last")]),
        "-Wl,--section-start=.fast=0x20000000", address=0x8000000)
    records = 9 * [(0x8000000, 0x8000004, [60000, 8000])] + 2 * [(0x20000000, 0x20000002, [50000])]
    arcs = 3 * [(0x8000008, 0x20000004, 2_000_000_000)]
    exported = tmp_path / "again.out"
    firmprof("export", saved(tmp_path, gmon_bytes(records, arcs)), "--elf", image, "--format",
             "gmon", "-o", exported)
    assert gprof(image, exported) == {"start": (612, 0), "in_ram": (100, 6_000_000_000)}
    assert exported.stat().st_size < 1000


def test_export_of_a_device_capture_keeps_each_share(tmp_path):
    result = profile("cortex-m3", tmp_path, "time/callers.c", "-O2", truth=False)
    exported = tmp_path / "gmon.out"
    firmprof("export", result.fprof, "--format", "gmon", "-o", exported)
    seconds = {}
    for sample in result.samples:
        name = result.functions(sample)[0]
        seconds[name] = seconds.get(name, 0) + sample["weight"] / 1e9
    assert max(seconds.values()) > 0.1
    found = gprof(result.elf, exported)
    for name, expected in seconds.items():
        assert found.get(name, [0])[0] == pytest.approx(expected, abs=0.011, rel=0.002)


def test_names_alone_cannot_be_exported(tmp_path):
    path = saved(tmp_path, b"main;leaf 3\n")
    assert "only names" in refusal("export", path, "--format", "gmon", "-o", tmp_path / "out")


WHOLE = gmon_bytes([(LOW, HIGH, BINS)], ARCS)
BSD = gmon_bytes([(LOW, HIGH, BINS)], ARCS, "bsd")


@pytest.mark.parametrize("data, message", [
    (WHOLE[:10], "ends at byte 10, inside the header"),
    (WHOLE[:60], "inside the histogram that starts at byte 20"),
    (WHOLE[:-1], "inside the call arc that starts at byte 103"),
    (WHOLE + b"\x07", "byte 116 has the unknown tag 7"),
    (BSD[:40], "inside the histogram that starts at byte 32"),
    (BSD[:-5], "inside the call arc that starts at byte 80"),
    (gmon_bytes([(LOW, HIGH, BINS)], layout="old-bsd")[:-2], "inside the histogram"),
    (gmon_bytes([(HIGH, LOW, BINS)]), "not above its start"),
    (gmon_bytes([(LOW, HIGH, BINS), (LOW + 8, HIGH + 8, BINS)]), "bytes 20 and 77 partly overlap"),
    (gmon_bytes([(LOW, HIGH, BINS), (HIGH, HIGH + 4, [1])]), "different bin widths"),
    (gmon_bytes([(LOW, HIGH, BINS)], order=">"), "byte order"),
    (gmon_bytes([(LOW, HIGH, BINS)], layout="bsd", address="Q"), "address size"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_damage_is_named_and_placed(data, message, elf, tmp_path):
    assert message in refusal("report", saved(tmp_path, data), "--elf", elf)


def test_hexdump_in_a_console_log(elf, tmp_path):
    dump = hexdump(BSD)
    dump.insert(4, "wifi: link up")
    earlier = hexdump(gmon_bytes([(LOW, HIGH, [1])], layout="bsd"))
    lines = ["NuttShell (NSH)", *earlier, *dump, *hexdump(b"ab cd ef", "/etc/motd")]
    expected = flat(saved(tmp_path, BSD), elf)
    for stamp in ("", "[12:00:01.250] "):
        log = "".join(f"{stamp}{line}\r\n" for line in lines)
        assert flat(saved(tmp_path, log.encode(), "console.log"), elf) == expected


@pytest.mark.parametrize("damage, message", [
    (lambda lines: lines[:3] + lines[4:], "line 4 continues the dump at byte 32"),
    (lambda lines: lines[:3] + [lines[3][:20]] + lines[4:], "line 5 continues"),
    (lambda lines: lines[:1] + lines[6:], "line 2 continues the dump at byte 64"),
    (lambda lines: lines[:5], "hexdump at line 2: truncated"),
    (lambda lines: hexdump(b"not a profile at all"), "not of a gmon.out"),
])
def test_a_damaged_hexdump_names_the_line(damage, message, elf, tmp_path):
    log = saved(tmp_path, "\n".join(damage(hexdump(BSD))).encode())
    assert message in refusal("report", log, "--elf", elf)
