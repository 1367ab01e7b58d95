"""record --gdb against QEMU's own GDB server."""
import pytest

from harness import (BOARDS, FIRMPROF, Symbols, assert_share, build, firmprof, info, refusal,
                     samples)
from harness.links import transport
from harness.probe import CHAIN, build_bare, build_unprepared, sample, target
from harness.terminal import in_terminal


def under(name):
    return lambda one: name in one["names"]


def assert_chain(names, root):
    """The stack is one that load.h can give."""
    whole = ["spin", "heavy_caller" if "heavy_caller" in names else "light_caller", *CHAIN, *root]
    assert names == whole[-len(names):]


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return build_bare(tmp_path_factory.mktemp("bare") / "bare.elf", "bare.c", "-DHANDLER")


def test_shares_match_the_emulator_with_no_library(bare, tmp_path):
    assert not any(name.startswith("firmprof") for name in Symbols(bare).addresses)
    with target("cortex-m3", bare) as address:
        found = sample(address, bare, tmp_path / "run.fprof", count=1500)
    assert len(found) == 1500 and all(one["complete"] for one in found)
    for one in found:
        assert (one["interrupt"] == 15) == ("tick_handler" in one["names"])
        assert_chain(one["beneath"] if one["interrupt"] else one["names"], ["main", "start"])
    assert_share(found, under("tick_handler"), 0.2, slack=0.02)
    assert_share(found, under("heavy_caller"), 0.8 * 2 / 3, slack=0.02)

    facts, report = info(tmp_path / "run.fprof"), firmprof("report", tmp_path / "run.fprof").stdout
    assert facts["halts"] == 1500 and 0 < facts["longest_halt"] < facts["halt_time"]
    assert "halted" in report and "interrupted" in report
    apart, nested = (firmprof("export", tmp_path / "run.fprof", "-f", "folded", *option).stdout
                     for option in ([], ["--nest-handlers"]))
    assert "\n[interrupt 15];tick_handler;service;spin " in "\n" + apart
    assert ";heavy_caller;spin;[interrupt 15];tick_handler;service;spin " in nested


@pytest.mark.parametrize("board", sorted(set(BOARDS) - {"cortex-m3", "cortex-m7"}))
def test_every_cpu(board, tmp_path):
    flags = ["-fno-omit-frame-pointer"] * (board in ("cortex-m4f", "rv32"))
    elf = build_unprepared(board, tmp_path / "board.elf", *flags)
    with target(board, elf) as address:
        found = sample(address, elf, tmp_path / "run.fprof", count=700)
    root = ["main", "board_run", "Reset_Handler"]
    load, handled = list(filter(under("level1"), found)), list(filter(under("service"), found))
    for one in load:
        assert one["complete"] and not one["interrupt"]
        assert_chain(one["names"], root)
    assert_share(load, under("heavy_caller"), 2 / 3)
    assert handled and all(one["complete"] and one["interrupt"] for one in handled)
    if board.startswith(("cortex-m", "rv32")):
        for one in handled:
            assert one["beneath"][-3:] == root


@pytest.mark.parametrize("board", ["cortex-m33-dual", "rv32-dual"])
def test_cores_share_a_halt(board, tmp_path):
    elf = build_unprepared(board, tmp_path / "dual.elf", "-DSECOND_CORE")
    with target(board, elf, "-accel", "tcg,thread=multi") as address:  # or the cores take turns
        found = sample(address, elf, tmp_path / "run.fprof", count=1400)
    first, second = found[0::2], found[1::2]
    assert [(one["core"], one["time"]) for one in second] == [(1, one["time"]) for one in first]
    assert_share(list(filter(under("level1"), first)), under("heavy_caller"), 2 / 3)
    assert_share(list(filter(under("second_main"), second)), under("second_heavy"), 3 / 4)


def test_a_server_for_each_core(bare, tmp_path):
    with target("cortex-m3", bare) as one, target("cortex-m3", bare) as other:
        found = sample(f"{one},{other}", bare, tmp_path / "run.fprof", count=20)
    assert [one["core"] for one in found] == [0, 1] * 10


@pytest.mark.parametrize("flags, idle", [([], "IDLE"), (["-DPADDING=252"], "IDLE"),
                                         (["-DPADDING=20", "-DNUTTX"], "Idle_Task")])
def test_tasks(flags, idle, tmp_path):
    elf, output = build_bare(tmp_path / "kernel.elf", "kernel.c", *flags), tmp_path / "run.fprof"
    entries = {idle: "idle", "sensor": "sensor", "logger": "logger", "blocked": "blocked"}
    with target("cortex-m3", elf) as address:
        found = [one for one in sample(address, elf, output, count=700)
                 if one["task"] and not one["interrupt"]]
        assert all(one["complete"] and one["names"][-1] == entries[one["task"]] for one in found)
        assert_share(found, lambda one: one["task"] == "sensor", 0.3, slack=0.01)
        assert "otherwise idle" in firmprof("report", output).stdout

        found = sample(address, elf, output, "--task", "sensor", count=600)
        assert {one["task"] for one in found} == {"sensor"}
        assert_share(found, lambda one: one["state"] == "running", 0.3, slack=0.01)
        assert sum(one["complete"] for one in found) > 540
        for one in found:
            if one["names"]:
                assert_chain(one["names"], ["sensor"])
        assert "waiting" in firmprof("report", output).stdout

        symbols = Symbols(elf)
        block = symbols.addresses["blocks"] + symbols.sizes["blocks"] * 3 // 4
        for wanted in ("blocked", hex(block)):
            assert {(one["task"], one["state"], *one["names"])
                    for one in sample(address, elf, output, "--task", wanted, count=10)} == {
                        ("blocked", "waiting", "spin", "await_event", "blocked")}
        message = refusal("record", "--gdb", address, "--elf", elf, "--task", "radio", "-o", output,
                          "--duration", 0.2)
        assert "no task 'radio'" in message and "logger (0x" in message


def test_top(tmp_path):
    elf = build_bare(tmp_path / "kernel.elf", "kernel.c")
    with target("cortex-m3", elf) as address, in_terminal(
            tmp_path, FIRMPROF, "top", "--gdb", address, "--elf", elf, "--rate", 500) as top:
        for text in ("spin", "sensor", "logger"):
            top.shows(text)
        top.press("q")
        top.shows("status 0")


def test_task_needs_a_kernel(bare, tmp_path):
    assert "FreeRTOS or NuttX" in refusal("record", "--gdb", "127.0.0.1:1", "--elf", bare, "--task",
                                          "main", "-o", tmp_path / "run.fprof")


def test_append_and_other_builds(bare, tmp_path):
    output = tmp_path / "run.fprof"
    other = build_bare(tmp_path / "other.elf", "bare.c", "-DHANDLER", "-DEXTRA=spin(1)")
    riscv = build_unprepared("rv32", tmp_path / "rv32.elf")
    with target("cortex-m3", bare) as address:
        sample(address, bare, output, count=30)
        found = sample(address, bare, output, "--append", count=20)
        assert len(found) == 50 and found[30]["time"] > found[29]["time"]
        before, record = output.read_bytes(), ["record", "--gdb", address, "-o", output, "--elf"]
        assert "their code differs in" in refusal(*record, other)
        assert "a Cortex-M core" in refusal(*record, riscv)
        assert "another build" in refusal(*record, other, "--append")
        assert output.read_bytes() == before


def test_sleep_and_the_end_of_the_program(tmp_path):
    elf = build("cortex-m3", tmp_path / "sleep.elf", "probe/sleep.c")
    with target("cortex-m3", elf, "-icount", "shift=5,sleep=on", "-S") as address:
        found = sample(address, elf, tmp_path / "run.fprof", count=10 ** 6, rate=300)
    asleep = [one for one in found if one["state"] == "sleeping"]
    assert len(asleep) > len(found) / 2 and all("main" in one["names"] for one in asleep)


@pytest.mark.parametrize("name", ["RTT", "RECORDER"])
def test_fetch_takes_the_librarys_samples(name, tmp_path):
    elf = build("cortex-m3", tmp_path / "fetch.elf", "probe/library.c", *transport(name),
                *["-DFREEZE"] * (name == "RECORDER"))
    output, limit = tmp_path / "run.fprof", ["--samples", 300] * (name == "RTT")
    with target("cortex-m3", elf) as address:
        firmprof("record", "--gdb", address, "--fetch", "--elf", elf, "-o", output, *limit,
                 timeout=60)
    symbols, found = Symbols(elf), samples(output)
    assert len(found) >= 30 and info(output)["damaged_packets"] == 0
    assert sum("level1" in symbols.stack(one["stack"]) for one in found) > 0.8 * len(found)
