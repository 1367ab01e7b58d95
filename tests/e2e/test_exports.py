"""Each export, read back by the program that it is for."""
import json
import random
import re
import tarfile
from collections import Counter
from xml.etree import ElementTree

import jsonschema
import pytest

from harness import firmprof, refusal, samples
from harness.fprof import FLAT, NO_RULE, STATES, Fprof
from harness.needs import need
from harness.program import execute
from harness.speedscope import speedscope_archive

SVG = "{http://www.w3.org/2000/svg}"
FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
NAMES = ["std::map<int, std::pair<A, B> >::operator[](int const&)", "main::{lambda(int)#1}",
         "</title><script>alert(1)</script>]]>", "\"quoted\" \\ %s%n 'é' &amp;", "(7) fn=x"]


def export(path, name, *arguments):
    output = path.with_suffix("." + name)
    firmprof("export", path, "--format", name, "-o", output, *arguments)
    return output


def folded(path, *arguments):
    lines = export(path, "folded", *arguments).read_text().splitlines()
    return {stack: int(value) for stack, value in (line.rsplit(" ", 1) for line in lines)}


def annotated(path, inclusive, *arguments):
    """Each function's first event, by callgrind_annotate."""
    result = execute(["callgrind_annotate", "--auto=no", "--threshold=100", "--show-percs=no",
                      f"--inclusive={'yes' if inclusive else 'no'}",
                      export(path, "callgrind", *arguments)])
    assert not result.stderr
    rows = re.findall(r"^ *([\d,]+|\.) [ \d,.]*(?:\?\?\?|\w+\.[ch]):(.*)$", result.stdout, re.M)
    costs = Counter()
    for value, name in rows:
        costs[name] += int(value.replace(",", "").replace(".", "0"))
    return +costs


def pprof(path, *options, arguments=()):
    return execute(["go", "tool", "pprof", *options, export(path, "pprof", *arguments)]).stdout


def pprof_costs(path, *arguments):
    """Each function's self and total cost."""
    text = pprof(path, "-top", "-unit=ns", "-nodefraction=0", arguments=arguments)
    text = re.sub(r" \((partial-)?inline\)", "", text)
    rows = re.findall(r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+%  (.*)$", text, re.M)
    return tuple(+Counter({row[2]: int(row[column]) for row in rows}) for column in (0, 1))


def speedscope_stacks(path, *arguments):
    document = json.loads(export(path, "speedscope", *arguments).read_text())
    stacks = Counter()
    for profile in document["profiles"]:
        assert profile["endValue"] == sum(profile["weights"])
        for stack, weight in zip(profile["samples"], profile["weights"], strict=True):
            stacks[";".join(document["shared"]["frames"][at]["name"] for at in stack)] += weight
    return stacks


def svg_frames(path, *arguments):
    root = ElementTree.parse(export(path, "svg", *arguments)).getroot()
    assert len(root.findall(f".//{SVG}script")) == 1
    return [(group[0].text.rsplit(" (", 1)[0], int(group.get("data-total")))
            for group in root.find(f"{SVG}g")]


def random_profile(seed, path):
    """Gives the totals of time and cycles too."""
    dice = random.Random(seed)
    profile, time, cycles = Fprof(), 0, 0
    frames = [f"f{n}@s{n % 3}.c:{line}" for n in range(6) for line in (1, 2)]
    frames += ["f0@s0.c:3>g@g.h:1", "f1@s1.c:3>g@g.h:2>g@g.h:1", "firmprof_poll"]
    varied = seed % 2
    for _ in range(150):
        weight, counters = dice.randrange(1, 1 << 34), (dice.randrange(1, 1 << 33), 5, 0)
        context = dict(task=dice.choice([None, "a", "IDLE"]), core=dice.randrange(2),
                       interrupt=dice.choice([None, None, 0, 15]), state=dice.choice(STATES),
                       end=dice.choice([None, None, NO_RULE, FLAT])) if varied else {}
        profile.add(dice.choices(frames, k=dice.randrange(not varied, 8)), dice.choice([1, 1, 4]),
                    weight, counters=counters, **context)
        time, cycles = time + weight, cycles + counters[0]
    return profile.save(path), {"time": time, "cycles": cycles}


@pytest.mark.parametrize("seed, metric", enumerate(["time", "time", "cycles", "cycles"] * 2))
def test_every_export_conserves_the_total_and_all_agree(tmp_path, seed, metric):
    path, totals = random_profile(seed, tmp_path / "random.fprof")
    option = "--metric", metric
    stacks = folded(path, *option)
    own, total = Counter(), Counter()
    for stack, value in stacks.items():
        own[stack.split(";")[-1]] += value
        total.update(dict.fromkeys(stack.split(";"), value))

    assert sum(stacks.values()) == totals[metric]
    assert sum(sample["weight"] for sample in samples(path, *option)) == totals[metric]
    assert svg_frames(path, *option)[0] == ("all", totals[metric])
    assert speedscope_stacks(path, *option) == stacks
    assert pprof_costs(path, *option) == (own, total)
    assert annotated(path, False, *option) == own
    inclusive = annotated(path, True, *option)
    assert inclusive.pop("[all]", totals[metric]) == totals[metric] and inclusive == total


@pytest.mark.parametrize("seed", [0, 2, 4])
def test_gmon_conserves_the_time(tmp_path, seed):
    """To one count, which at these weights is a second."""
    path, totals = random_profile(seed, tmp_path / "random.fprof")
    read_back = sum(folded(export(path, "gmon"), "--metric", "time").values())
    assert read_back == pytest.approx(totals["time"], abs=1e9)


def test_displayed_frames(tmp_path):
    profile = Fprof()
    profile.add("main loop>step", 1, task="a").add("main lock", 2, task="a", state="masked")
    profile.add("isr", 3, task="a", interrupt=15, core=1).add("blob f", 4, end=NO_RULE)
    profile.add("main f _mcount count", 5, task="a").add("main wait", 6, task="a", state="waiting")
    profile.add("main firmprof_measure firmprof_pass f", 7, task="a")
    assert folded(profile.save(tmp_path / "a"), "--metric", "samples") == {
        "[core 0];[task a];main;loop;step": 1,
        "[core 0];[task a];main;lock;[masked]": 2,
        "[core 1];[interrupt 15];isr": 3,
        "[core 0];[no task];[incomplete: no rule];blob;f": 4,
        "[core 0];[firmprof];_mcount;count": 5,
        "[core 0];[task a];[waiting];main;wait": 6,
        "[core 0];[task a];main;firmprof_measure;firmprof_pass;f": 7}


def test_names_stay_text(tmp_path):
    profile = Fprof()
    for name in NAMES:
        profile.add([(name,)], task=NAMES[3])
    path = profile.save(tmp_path / "a")
    root = f"[task {NAMES[3]}]"
    assert set(folded(path)) == {f"{root};{name}".replace("amp;", "amp:") for name in NAMES}
    assert set(speedscope_stacks(path)) == {f"{root};{name}" for name in NAMES}
    assert {name for name, _ in svg_frames(path, "--title", NAMES[2])} == {"all", root, *NAMES}
    assert set(annotated(path, False)) == set(pprof_costs(path)[0]) == set(NAMES)
    assert samples(path)[0]["task"] == NAMES[3]


def test_unprintable_names_break_no_format(tmp_path):
    path = Fprof().add([("a\nb\x00",), ("\udcff\uffff\x1b",)]).save(tmp_path / "a")
    assert len(folded(path)) == len(speedscope_stacks(path)) == len(annotated(path, False)) == 1
    assert len(svg_frames(path)) == 3


def test_callgrind_has_lines_events_and_exact_calls(tmp_path):
    profile = Fprof().add("main@a.c:4 leaf@a.c:2", 7, counters=(90, 60, 0))
    profile.call("main@a.c:4", "leaf@a.c:1", 1234)
    (tmp_path / "a.c").write_text("void leaf()\n{ hot; }\nvoid main()\n{ leaf(); }\n")
    output = export(profile.save(tmp_path / "a"), "callgrind")
    text = execute(["callgrind_annotate", "--show-percs=no", output], cwd=tmp_path).stdout
    assert "Events recorded:  Nanoseconds Captures Instructions Cycles" in text
    assert re.search(r"7,000,000 +7 +60 +90 +{ hot; }", text)
    assert "=> a.c:leaf (1,234x)" in text


def test_callgrind_annotates_a_file_that_only_calls(tmp_path):
    (tmp_path / "start.c").write_text("void start(void)\n{ main(); }\n")
    path = Fprof().add("start@start.c:2 main@main.c:1", 7).save(tmp_path / "a.fprof")
    result = execute(["callgrind_annotate", "--inclusive=yes", export(path, "callgrind")],
                     cwd=tmp_path)
    assert "{ main(); }" in result.stdout and not result.stderr


def test_callgrind_has_calls_without_stacks(tmp_path):
    profile = Fprof().add("leaf@a.c:2", 7, end=FLAT)
    profile.call("main@a.c:4", "leaf@a.c:1", 1234)
    output = export(profile.save(tmp_path / "a"), "callgrind")
    text = execute(["callgrind_annotate", "--show-percs=no", "--auto=no", output]).stdout
    assert re.search(r"7,000,000 +7 +1,234 +a.c:leaf", text)


def test_functions_of_one_name_stay_apart(tmp_path):
    profile = Fprof().add("main init@a.c:1", 1).add("main init@x/b.c:1", 2)
    path = profile.add("main init@y/b.c:1", 4).save(tmp_path / "a")
    assert folded(path, "--metric", "samples") == {
        "main;init (a.c)": 1, "main;init (x/b.c)": 2, "main;init (y/b.c)": 4}


def test_pprof_has_labels_and_lines(tmp_path):
    profile = Fprof().add("main@a.c:4", 7, task="net").add("isr", 3, interrupt=15, core=1)
    path = profile.save(tmp_path / "a")
    words = re.findall(r"\w+(?=: Total)|(?<=%\): )\w+", pprof(path, "-tags"))
    assert words == ["core", "0", "1", "interrupt", "15", "task", "net"]
    assert re.search(r"7ms .* main a.c:4", pprof(path, "-top", "-lines", "-tagfocus=task=net"))


def test_flamegraph_pl_reads_folded(tmp_path):
    path = Fprof().add("main a", 3).add("main b", 1).save(tmp_path / "a")
    drawn = execute(["perl", FLAMEGRAPH, export(path, "folded", "--metric", "samples")])
    assert "a (3 samples, 75.00%)" in drawn.stdout and not drawn.stderr


def speedscope_schema():
    archive = need(speedscope_archive(), "speedscope's schema comes from npm")
    with tarfile.open(archive) as package:
        return json.load(package.extractfile("package/dist/release/file-format-schema.json"))


def test_speedscope_follows_its_schema(tmp_path):
    path, _ = random_profile(1, tmp_path / "a")
    document = json.loads(export(path, "speedscope").read_text())
    jsonschema.validate(document, speedscope_schema())
    assert [profile["name"] for profile in document["profiles"]] == ["core 0", "core 1"]


def test_bad_usage(tmp_path):
    path = Fprof().add("main").save(tmp_path / "a")
    assert "folded" in refusal("export", path) and "svg" in refusal("export", path, "-f", "png")
    assert "width" in refusal("export", path, "-f", "svg", "--width", "5")
    assert "font size" in refusal("export", path, "-f", "svg", "--font-size", "-1")
    assert "cannot write" in refusal("export", path, "-f", "svg", "-o", tmp_path / "no" / "a.svg")
