"""GDB backtraces, folded stacks and sprof.out as inputs."""
import struct
from collections import Counter

import pytest
from harness import firmprof, info, refusal
from harness.linking import padded_functions


def saved(folder, text, encoding="utf-8"):
    path = folder / "a log.txt"
    path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
    return path


def folded(path, *options):
    lines = firmprof("export", path, "--format", "folded", *options).stdout.splitlines()
    stacks = Counter()
    for stack, count in (line.rsplit(" ", 1) for line in lines):
        stacks[stack] += int(count)
    return stacks


NAMES = [
    "matrix::Matrix<float, 3u, 3u>::operator*",
    "std::map<int, std::pair<int, int> >::operator[]",
    "Vector::operator<", "Vector::operator<=", "Vector::operator>>", "Pointer<Foo>::operator->",
    "std::operator<< <std::char_traits<char> >", "Functor::operator()", "operator new",
    "Flag::operator bool", "(anonymous namespace)::run", "Filter::apply(float, int) const",
    "call<void (*)(int), main()::{lambda(int)#1}>", "Tag<(char)40, '>'>::get", "pick<(1>2)>",
    "non-virtual thunk to Task::run()", "größe", "??",
]
ARGUMENTS = r'''(text=0x20001000 "a) at b.c:1 \" (<", c=40 '(', q=39 '\'', x=<optimized out>, ''' \
            r'''e=<error reading variable: can't read>, f=0x800 <operator<(A, B)>)'''


@pytest.mark.parametrize("arguments", [f" {ARGUMENTS}", " ()", ""], ids=["full", "empty", "none"])
def test_gdb_names_survive(arguments, tmp_path):
    place = r"C:\Program Files (x86)\my app\a at b.cpp"
    path = saved(tmp_path, "".join(
        f"#0  {name}{arguments} at {place}:12\n#1  0x08001234 in main () at main.c:5\n\n\n\n"
        for name in NAMES))
    assert folded(path) == {f"main;{name}": 1 for name in NAMES}
    lines = firmprof("report", path, "--lines").stdout
    assert "a at b.cpp:12" in lines and "b.c:1 " not in lines


GDB_LOG = """\
Remote debugging using /dev/ttyACM0
0x08000100 in idle () at idle.c:3
#0  0x08000200 in uart_isr () at uart.c:40
#1  <signal handler called>
#2  0x08000100 in idle () at idle.c:3
#3  0x08000050 in start ()
Backtrace stopped: previous frame identical to this frame (corrupt stack?)
(gdb) #0  filter (samples=0x20000000 <buffer>,
    count=64)
    at dsp.c:9
#1  0x08000050 in start ()
#0  0x08000300 in filter.constprop.0 () from libdsp.so
        at = 3
#1  0x08000050 in start ()"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", " \n\n"], ids=["lf", "crlf", "spaced"])
def test_gdb_log_with_handlers_wrapping_and_no_last_blank(encoding, ending, tmp_path):
    path = saved(tmp_path, GDB_LOG.replace("\n", ending), encoding)
    assert folded(path) == {"start;idle;<signal handler called>;uart_isr": 1, "start;filter": 1,
                            "start;filter (dsp.c)": 1}


@pytest.mark.parametrize("stamp", ["[12:00:01.123] ", "2026-05-04T12:00:01.123Z "])
def test_gdb_log_with_time_stamps(stamp, tmp_path):
    expected = firmprof("report", saved(tmp_path, GDB_LOG)).stdout
    stamped = "".join(stamp + line for line in GDB_LOG.splitlines(keepends=True))
    assert firmprof("report", saved(tmp_path, stamped)).stdout == expected


def test_a_backtrace_that_gdb_cut_is_incomplete(tmp_path):
    path = saved(tmp_path, "#0  leaf ()\n(More stack frames follow...)\n#0  main ()\n")
    assert (info(path)["samples"], info(path)["complete"]) == (2, 1)


STACKS = {"main;a;b": 3, "main;a": 2, "main;ab;f(int, char) const": 5, "idle task": 4_000_000_000,
          "main;a;b;a;b": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_folded_stacks_come_back_unchanged(encoding, tmp_path):
    text = "".join(f"{stack} {count} \r\n\r\n" for stack, count in STACKS.items())
    path = saved(tmp_path, f"me@pc:~$ collapse --hz 99\r\nA title\r\n{text}me@pc:~$ ", encoding)
    assert folded(path) == STACKS


@pytest.mark.parametrize("title", [
    "Profile of 4 May 2026", "Samples: 3", "(venv) me@pc:~$ head stacks -n 20",
    "PS C:\\fw> Get-Content stacks -Head 20", "\x1b]0;me@pc: ~\ame@pc:~$ cat stacks", "Old; slow"])
def test_a_title_is_no_stack_even_if_it_ends_in_a_number(title, tmp_path):
    stacks = "idle task 4\na or b 5\nmain;a 3\nf(int, int, int) 6\nmy own thread; 7\n"
    assert folded(saved(tmp_path, f"{title}\n{stacks}{title}\n")) == {
        "idle task": 4, "a or b": 5, "main;a": 3, "f(int, int, int)": 6, "my own thread": 7}


def test_folded_variations(tmp_path):
    assert info(saved(tmp_path, "a;[hidden interrupt] 2\na;[sleep] 1\n"))["hidden"] == 2
    assert folded(saved(tmp_path, "a;b 1\na;c 2\na;b 4\na;d 0")) == {"a;b": 5, "a;c": 2}
    assert folded(saved(tmp_path, "a;b 0.25\na;c 1.5\n")) == {"a;b": 250, "a;c": 1500}
    assert folded(saved(tmp_path, "a;b 1 7\na;c 2 9\n")) == {"a;b": 7, "a;c": 9}
    inlined = saved(tmp_path, "a;b_[i];c 1\na;b 2\n")
    assert "_[i]" not in firmprof("report", inlined).stdout
    assert folded(inlined, "--focus", "b").keys() >= {"a;b"} and info(inlined)["samples"] == 3


@pytest.mark.parametrize("text, message", [
    ("a;b 1\na;c\na;d 2\n", "line 2: it does not end with a count"),
    ("a;b 1\na;c 2\na;d", "line 3: it does not end with a count"),
    ("a;b 1\na;c -2\n", "line 2"),
    ("a;b 1,200\na;c 2\n", "line 1: it does not end with a count"),
    ("a;b 1\na;c 99999999999999999999\n", "line 2: its count is above"),
    ("a;" * 10001 + "b 1\n", "10000 frames"),
], ids=["middle", "cut", "negative", "first", "huge", "deep"])
def test_bad_folded_lines_are_placed(text, message, tmp_path):
    assert message in refusal("report", saved(tmp_path, text))


def sprof(*banks, capacity=3, rate=100):
    """Each bank is a list of (callee, caller, captures, cycles, instructions)."""
    stale = (0x10004, 0x10004, 999, 999, 999)
    return b"sprf" + struct.pack("<4I", 4, capacity, rate, 2) + b"".join(
        b"".join(struct.pack("<5I", *item) for item in (items + [stale] * capacity)[:capacity]) +
        struct.pack("<2I", len(items), 77) for items in banks)


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    return padded_functions(tmp_path_factory.mktemp("sprof") / "app.elf",
                            {"start": 32, "middle": 32, "leaf": 32},
                            compiler=["xtensa-lx106-elf-gcc"])


def edges(path, elf):
    text = firmprof("report", path, "--elf", elf, "--edges").stdout
    return text.replace(" ??:0", "").splitlines()


def test_sprof_sums_all_three_counts_over_banks(elf, tmp_path):
    outer, inner = (0x10028, 0x10008), (0x10048, 0x10028)
    data = sprof([(*outer, 5, 4_000_000_000, 50), (*inner, 3, 300, 30)], [],
                 [(*outer, 2, 4_000_000_000, 20), (0x4000bd83, 0x10028, 1, 9, 8)])
    expected = ["start -> middle : 7 8000000000 70", "middle -> leaf : 3 300 30",
                "middle -> 0x4000bd83 : 1 9 8"]
    assert edges(saved(tmp_path, data), elf) == expected
    assert info(saved(tmp_path, data))["weight"] == 70_000_000

    cut = saved(tmp_path, data + data[20:50])
    assert edges(cut, elf) == expected
    assert f"bank at byte {len(data)}" in firmprof("report", cut, "--elf", elf).stderr


def test_sprof_sample_on_a_first_instruction_stays_in_its_function(elf, tmp_path):
    path = saved(tmp_path, sprof([(0x10040 - 3, 0x10008, 1, 2, 3)]))
    assert edges(path, elf) == ["start -> leaf : 1 2 3"]


@pytest.mark.parametrize("data, message", [
    (sprof()[:12], "inside its header"),
    (sprof([])[:-1], "before its first bank"),
    (sprof([], [(1, 2, 3, 4, 5)] * 4), "the bank at byte 88 claims 4 items"),
    (sprof([], rate=0), "rate at byte 12 is 0"),
], ids=["header", "bank", "count", "rate"])
def test_bad_sprof(data, message, tmp_path):
    assert message in refusal("report", saved(tmp_path, data))
