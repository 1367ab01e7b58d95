"""report and info, on profiles whose answers are known."""
import fcntl
import os
import pty
import re
import resource
import signal
import struct
import subprocess
import termios
import zlib

import pytest

from harness import FIRMPROF, ROOT, build, firmprof, info, refusal, samples
from harness.fprof import (BUCKETS, COUNTER_RUNS, EDGES, FLAT, MILLISECOND, NO_RULE, UNPREPARED,
                           Fprof)


def report(path, *arguments):
    return firmprof("report", path, *arguments).stdout


def table(text, title):
    """Each line of a section, with single spaces."""
    section = next(part for part in re.split(r"\n\n(?=\S)", text) if part.startswith(title))
    return [" ".join(line.split()) for line in section.splitlines()[1:] if line]


def header(text):
    return table(text, "")


@pytest.fixture
def plain(tmp_path):
    profile = Fprof(taken=1010, own_time=10_100_000, objects={
        "main": ("main.o", None), "walk": ("tree.o", None), "memcpy": ("memcpy.o", "libc.a")})
    profile.add("main@main.c:10 walk@tree.c:5 walk@tree.c:5 walk@tree.c:7>visit@tree.h:3", 500)
    profile.add("main@main.c:10 walk@tree.c:6 memcpy", 300)
    profile.add("main@main.c:11", 100, state="sleeping")
    profile.add("main@main.c:12", 60, state="masked")
    profile.add("memcpy", 40, end=NO_RULE)
    profile.lose(10)
    return profile.save(tmp_path / "plain.fprof")


@pytest.fixture
def system(tmp_path):
    profile = Fprof()
    profile.add("control filter", 300, task="control")
    profile.add("logger format", 100, task="logger", core=1)
    profile.add("idle", 400, task="IDLE", core=1)
    profile.add("UART_Handler copy", 200, task="control", interrupt=21,
                interrupted="control filter")
    return profile.save(tmp_path / "system.fprof")


@pytest.fixture
def counted(tmp_path):
    profile = Fprof()
    profile.add("main parse", 600).add("main fib fib", 300)
    profile.add("main parse __gnu_mcount_nc spill", 100)
    profile.call("main", "parse", 3)
    profile.call("main", "fib", 10)
    profile.call("fib", "fib", 5_000_000_000)
    profile.call("parse", "tiny", 7)
    return profile.save(tmp_path / "counted.fprof")


def test_header(plain):
    assert header(report(plain)) == [
        "Duration 1.010 s", "Samples 1000 at 1000 Hz", "Lost 10 (0.99% of those taken)",
        "Stacks 96.00% complete", "CPU load 90.00% (asleep 10.00%)",
        "Masked 6.00% of the time had interrupts off",
        "Overhead 1.00% (sampling interrupt 1.00%, the profiler's functions 0.00%)"]


def test_self_and_total_count_recursion_once(plain):
    assert table(report(plain), "Functions")[1:] == [
        "50.00% ±3.1 500.0 ms 50.00% ±3.1 500.0 ms visit",
        "34.00% ±2.9 340.0 ms 34.00% ±2.9 340.0 ms memcpy",
        "10.00% ±1.9 100.0 ms 10.00% ±1.9 100.0 ms [sleep]",
        "6.00% ±1.5 60.00 ms 6.00% ±1.5 60.00 ms [masked]",
        "0.00% 0 96.00% ±1.2 960.0 ms main",
        "0.00% 0 80.00% ±2.5 800.0 ms walk",
        "100.00% ±0.2 1.000 s 100.00% ±0.2 1.000 s (all 6)"]


def test_one_heavy_sample_widens_the_margin(tmp_path):
    path = Fprof().add("light", 500).add("heavy", weight=500 * MILLISECOND).save(tmp_path / "a")
    assert re.match(r"50.00% ±4\d", table(report(path), "Functions")[1])


def test_tree(plain):
    lines = report(plain, "--tree").split("Function\n")[1].splitlines()
    assert [line[18:] for line in lines] == [
        "main", "├ walk", "│ ├ walk", "│ │ └ walk", "│ │   └ visit", "│ └ memcpy", "├ [sleep]",
        "└ [masked]", "[incomplete: no rule]", "└ memcpy"]
    assert len(table(report(plain, "--tree", "--min-percent", "60"), "Call tree")) == 3


def test_lines_groups_and_objects(plain):
    assert table(report(plain), "Hot lines")[1:] == ["50.00% ±3.1 500.0 ms tree.h:3 in visit"]
    assert "340 340 memcpy libc.a(memcpy.o)" in table(report(plain, "--objects", "--counts"), "Fun")
    for kind, title, row in [("object", "Objects", "500 800 tree.o"),
                             ("library", "Libraries", "340 340 libc.a"),
                             ("file", "Files", "0 800 tree.c")]:
        assert row in table(report(plain, "--group", kind, "--counts"), title)


def test_libraries_need_a_map(system):
    assert "-Wl,-Map" in refusal("report", system, "--group", "library")


def test_statics_of_one_name_stay_apart(tmp_path):
    path = Fprof().add("step@a.c:1", 3).add("step@b.c:1", 1).save(tmp_path / "a")
    assert table(report(path, "--counts"), "Fun")[1:3] == ["3 3 step (a.c)", "1 1 step (b.c)"]


def test_split(system):
    text = report(system, "--percent")
    assert table(text, "Cores")[1:] == ["50.00% 100.00% core 0", "50.00% 20.00% core 1"]
    assert table(text, "Tasks")[1:] == ["40.00% task IDLE (idle)", "30.00% task control",
                                        "20.00% interrupt 21 UART_Handler", "10.00% task logger"]
    assert table(text, "Handlers")[1:] == ["20.00% filter"]
    assert "CPU load 60.00% (asleep 0.00%, otherwise idle 40.00%)" in header(text)


def test_filters(system):
    def count(*arguments):
        return info(system, *arguments)["samples"]

    assert count("--task", "control") == 300
    assert count("--task", hex(zlib.crc32(b"logger"))) == 100
    assert count("--core", "1") == 500
    assert count("--focus", "f*") == 400
    assert count("--focus", "f*", "--core", "0") == 300
    assert "control, logger, IDLE" in refusal("report", system, "--task", "nobody")
    assert "no samples from core 2" in refusal("report", system, "--core", "2")
    assert "'*filt*'" in refusal("report", system, "--focus", "filt")
    assert "no sample matches" in refusal("report", system, "--task", "logger", "--core", "0")


def test_running_against_waiting(tmp_path):
    profile = Fprof(halts=400, halt_time=40 * MILLISECOND, longest_halt=MILLISECOND)
    profile.add("work", 100, task="a").add("work sem_wait", 300, task="a", state="waiting")
    text = report(profile.save(tmp_path / "a"), "--percent")
    assert table(text, "Tasks")[1:] == ["100.00% 25.00% 75.00% task a"]
    assert "Halts 400, mean 100.0 us, longest 1.000 ms; halted 10.00% of the time" in header(text)


def test_calls(counted):
    text = report(counted)
    assert table(text, "Functions")[:3] == [
        "Self time Cumulative Total Calls Outer Self/call Total/call Function",
        "60.00% ±3.0 600.0 ms 600.0 ms 60.00% ±3.0 3 200.0 ms 200.0 ms parse",
        "30.00% ±2.8 300.0 ms 900.0 ms 30.00% ±2.8 5000000010 10 30.00 ms 30.00 ms fib"]
    assert "Overhead 10.00% in the profiler's functions" in header(text)
    assert table(report(counted, "--callers", "--counts", "-n", "1"), "Callers")[1:4] == [
        "600 3 parse", "600 3 from main", "0 7 calls tiny"]


def test_time_per_call_leaves_out_copies_that_were_not_counted(tmp_path):
    profile = Fprof().add("main step", 100).add("main>step", 300)
    profile.call("main", "step", 10)
    assert table(report(profile.save(tmp_path / "a")), "Fun")[1].endswith("10.00 ms 10.00 ms step")
    profile.add("main __cyg_profile_func_enter")
    assert table(report(profile.save(tmp_path / "a")), "Fun")[1].endswith("40.00 ms 40.00 ms step")


def test_several_sorts(counted):
    text = report(counted, "--sort", "calls,name", "--sort", "total", "--functions")
    firsts = [table(text, "Functions by " + key)[1].split()[-1] for key in ("ca", "na", "to")]
    assert firsts == ["fib", "__gnu_mcount_nc", "main"]


def test_counters_and_metric(tmp_path):
    profile = Fprof(event_name="misses")
    profile.add("main@a.c:4 slow@b.c:9", 100, counters=(6 << 32, 3 << 32, 70))
    profile.add("main@a.c:5 fast@b.c:2", 300, counters=(2 << 32, 4 << 32, 30))
    profile.row(COUNTER_RUNS, "crc", "cycles", 0, 1, 9, 100, 104, 190, 110.5, 0, 1, 0, 1)
    profile.row(COUNTER_RUNS, "crc", "stalls", 0, 2, 9, 0, 0, 0, 0.0, 0, 0, 1, 0)
    path = profile.save(tmp_path / "a")
    assert table(report(path, "--metric", "cycles", "--percent"), "Functions")[1] == (
        f"75.00% 75.00% {6 << 32} {3 << 32} 0.50 70 slow")
    assert table(report(path, "--metric", "misses", "--percent"), "Fun")[1].startswith("70.00%")
    assert table(report(path), "Counters")[1:] == [
        "9 100 104 110.5 190 crc: cycles (unstable) (estimated with a timer)",
        "9 - - - - crc: stalls (unavailable)"]
    assert report(path, "--edges") == (f"main a.c:5 -> fast b.c:2 : 300 {2 << 32} {4 << 32}\n"
                                       f"main a.c:4 -> slow b.c:9 : 100 {6 << 32} {3 << 32}\n")


def test_sampled_edges_make_no_stacks(tmp_path):
    profile = Fprof().add("leaf@dir/a.c:2", 5, end=FLAT)
    profile.row(EDGES, profile.site("0x4000bd83"), profile.site("leaf@dir/a.c:2"), 5, 50, 40)
    path = profile.save(tmp_path / "a")
    assert report(path, "--edges") == "0x4000bd83 ??:0 -> leaf a.c:2 : 5 50 40\n"
    assert "5 from 0x4000bd83" in table(report(path, "--counts"), "Callers")
    assert "no call stacks" in refusal("report", path, "--tree")


def test_a_coarse_bucket_names_every_candidate(tmp_path):
    profile = Fprof().add([("a or b",)], 9, end=FLAT)
    profile.row(BUCKETS, 0x100, 0x120, 9, profile.stack("a b"))
    rows = table(report(profile.save(tmp_path / "a")), "Buckets")
    assert rows[1:] == ["9 0x00000100 32 b", "or a"]


def test_warnings(tmp_path):
    profile = Fprof(unprepared=True, dropped_calls=4).add("main", 5, end=UNPREPARED)
    path = profile.save(tmp_path / "a")
    for words in "Too few samples (5)", "firmprof prepare", "4 calls were not counted":
        assert words in report(path) and words in "".join(info(path)["warnings"])
    assert "firmprof prepare" in refusal("report", path, "--tree")


@pytest.mark.parametrize("arguments, words", [
    ("--sort calls", "-pg"), ("--sort size", "choose from"), ("--group task", "choose from"),
    ("--metric cycles", "FIRMPROF_SAMPLE_COUNTERS"), ("--counters", "firmprof_measure"),
    ("--split", "no tasks"), ("--task a", "no tasks"), ("--core x", "number"),
    ("--limit -1", "number"), ("--counts --percent", "not both")])
def test_says_what_is_lacking(plain, arguments, words):
    assert words in refusal("report", plain, *arguments.split())


def test_foreign_input(tmp_path, plain):
    assert "empty" in refusal("report", "-", input="")
    assert "not a profile" in refusal("report", "-", input="Dear diary,\n")
    assert "--elf" in refusal("report", FIRMPROF)
    assert "No such file" in refusal("report", tmp_path / "absent")
    assert "directory" in refusal("report", tmp_path)
    whole = plain.read_bytes()
    for mangled, words in [(whole[:8] + b"\2" + whole[9:], "version 2"), (whole[:40], "cut short"),
                           (whole.replace(b"\r\n", b"\n"), "as binary")]:
        assert words.encode() in refusal("report", "-", input=mangled, text=False)
    assert b"visit" in firmprof("report", "-", input=whole, text=False).stdout


def test_a_failed_write_keeps_the_old_file(tmp_path, plain):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    old = tmp_path / "old.txt"
    old.write_text("good")
    assert "cannot write" in refusal("report", plain, "-o", old, preexec_fn=fill_disk)
    assert "-pg" in refusal("report", plain, "-o", old, "--sort", "calls")
    assert "overwrite the input" in refusal("report", plain, "-o", plain)
    assert old.read_text() == "good" and sorted(tmp_path.iterdir()) == [old, plain]
    assert firmprof("report", plain, "-o", old).stdout == "" and old.read_text() == report(plain)


def test_names_fit_a_terminal_and_cannot_drive_it(tmp_path):
    frames = [("begin" + "é" * 200 + "end",), ("\x1b[2Jx\x9b",)]
    path = Fprof().add(frames, 200).save(tmp_path / "a")
    leader, follower = pty.openpty()
    fcntl.ioctl(follower, termios.TIOCSWINSZ, struct.pack("4H", 40, 100, 0, 0))
    subprocess.run([FIRMPROF, "report", path, "--functions"], stdout=follower, check=True)
    os.write(follower, b"over\n")
    with open(leader, encoding="utf-8") as screen:
        lines = [line.rstrip() for line in iter(screen.readline, "over\n")]
    os.close(follower)
    assert max(map(len, lines)) == 100 and re.search("beginé+…é+end", "".join(lines))
    assert all(line.isprintable() for line in lines)


def test_a_version_1_file_opens():
    path = ROOT / "tests" / "fixtures" / "version1.fprof"
    facts = info(path)
    assert [facts[key] for key in ("samples", "lost", "calls", "counter_runs", "tasks")] == [
        5, 2, 70000, 1, ["control"]]
    assert facts["identity"] == "0123456789abcdef" and not facts["truncated"]
    assert samples(path)[0] == {
        "stack": [4102, 4098], "complete": True, "weight": 1000000, "time": 1000000, "core": 0,
        "task": "control", "cycles": 900, "instructions": 600, "end": "root", "interrupt": None,
        "state": "running"}
    assert "main main.c:10 -> filter filter.c:7 : 1 900 600\n" in report(path, "--edges")


def test_info_on_an_elf(tmp_path):
    source = tmp_path / "main.cpp"
    source.write_text("""
        #include <firmprof.h>
        __attribute__((naked)) void swap_stack(void *top)
        { __asm__("push {lr}; mov sp, r0; nop; pop {pc}"); }
        int main(void) { firmprof_start(1000); swap_stack(0); }
        """)
    elf = build("cortex-m3", tmp_path / "a.elf", "-O1", source)
    facts = info(elf)
    assert facts["prepared"] and facts["cpu"] == "Cortex-M" and not facts["warnings"]
    assert 0 < facts["table_bytes"] <= facts["table_capacity"]
    assert "swap_stack(void*)" in [gap["name"] for gap in facts["cannot_unwind"]]
    text = firmprof("info", elf).stdout
    assert all(str(word) in text for word in (facts["code_bytes"], facts["identity"], "swap_stack"))
