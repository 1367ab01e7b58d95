"""`diff` on stated profiles: what it compares, what its gates decide, and each format."""
import random
from collections import Counter
from xml.etree import ElementTree

import pytest
from harness import firmprof, refusal
from harness.comparing import diff, responsible
from harness.fprof import FLAT, MILLISECOND, NO_RULE, Fprof

WORK = {"main filter": 3000, "main control pid": 5000, "main log": 2000}
GATE = ["--max-increase", "5%"]


def profile(work=WORK, scale=1.0, **facts):
    made = Fprof(**facts)
    for stack, count in work.items():
        made.add(stack, round(count * scale))
    return made


@pytest.fixture
def save(tmp_path):
    return lambda *profiles: [made if made == "vs" else made.save(tmp_path / f"{i}.fprof")
                              for i, made in enumerate(profiles)]


def row(comparison, name):
    return next(found for found in comparison["functions"] if found["name"] == name)


def test_a_slower_function_is_named_with_its_caller(save):
    found = diff(*save(profile(), profile(WORK | {"main control pid": 6000})), *GATE, status=1)
    assert found["gates"][0]["responsible"] == [{"name": "pid", "callers": ["control"]}]
    assert found["busy"]["growth"]["value"] == pytest.approx(0.1)
    assert row(found, "control")["total"]["difference"]["value"] == 1000 * MILLISECOND
    assert not row(found, "filter")["significant"]


def test_a_uniform_slowdown_fails_and_has_names(save):
    found = diff(*save(profile(scale=0.1), profile(scale=0.11)), *GATE, status=1)
    assert responsible(found)[:2] == ["pid", "filter"]


def test_rate_inlining_file_and_masking_do_not_matter(save):
    new = Fprof(rate=4000.0)
    for stack, count in {"main>filter@moved.c:3": 3000, "main control>pid": 5000}.items():
        new.add(stack, 4 * count, count * MILLISECOND)
    new.add("main log", 8000, 2000 * MILLISECOND, state="masked")
    found = diff(*save(profile(), new), *GATE, status=0)
    assert [each["self"]["difference"]["value"] for each in found["functions"]] == [0] * 5


def test_idle_time_and_the_profilers_own_are_not_work(save):
    base = profile(scale=10).add("idle", 5000, state="sleeping")
    new = profile(scale=12.5, own_time=26000 * MILLISECOND).add("main firmprof_poll", 2500)
    new.add("idle_task", 2500, task="IDLE")
    assert diff(*save(base, new))["busy"]["growth"]["value"] == pytest.approx(0)


def test_statics_of_one_name_stay_apart(save):
    files = save(profile({"main step@a.c": 5000, "main step@b.c": 5000}),
                 profile({"main step@a.c": 4000, "main step@b.c": 6000}))
    found = diff(*files, "--budget", "step (b.c)=+5%", "--budget", "step=+5%")
    assert [gate["verdict"] for gate in found["gates"]] == ["fail", "pass"]


def test_many_functions_give_few_false_findings(save):
    dice, names, findings = random.Random(1), [f"f{i}" for i in range(200)], 0
    for _ in range(20):
        works = [Counter(dice.choices(names, k=20000)) for _ in range(2)]
        found = diff(*save(*map(profile, works)))
        findings += any(each["significant"] for each in found["functions"])
    assert findings <= 3


def iterations(count, cost, set_up, made=None):
    made = (made or Fprof()).add("main set_up", set_up).mark()
    for i in range(count):
        made.add("main step", cost(i)).mark(cost(i) * MILLISECOND)
    return made.add("main set_up", set_up)


def test_only_the_span_between_marks_of_one_run_counts(save):
    twice = iterations(30, lambda i: 20, 9000, iterations(30, lambda i: 20, 9000))
    found = diff(*save(iterations(40, lambda i: 20, 10), twice), *GATE, status=0)
    assert found["per"] == "iteration" and found["busy"]["new"]["value"] == 20 * MILLISECOND
    assert [run["iterations"] for run in found["runs"]] == [40, 60]
    assert "set_up" not in str(found["functions"])


def test_a_loss_after_the_last_mark_adds_nothing_to_the_iterations(save):
    cut = iterations(40, lambda i: 20, 10)
    cut.lose(3000)
    found = diff(*save(iterations(40, lambda i: 20, 10), cut), *GATE, status=1)
    assert found["busy"]["new"]["value"] == 20 * MILLISECOND


def test_time_between_marks_that_no_sample_covers_widens_the_interval(save):
    """A stalled link makes the last cell so long that its sample falls after the last mark."""
    stalled = Fprof().mark().add("main work", 400).mark(400 * MILLISECOND)
    stalled.add("main work", 300).mark(400 * MILLISECOND, after=100 * MILLISECOND)
    found = diff(*save(iterations(2, lambda i: 400, 1), stalled), *GATE, status=1)
    growth = found["busy"]["growth"]
    assert growth["value"] == pytest.approx(-0.125) and growth["low"] < 0 < growth["high"]


@pytest.mark.parametrize("unfinished, verdict", [(False, "pass"), (True, "inconclusive")])
def test_uneven_iterations_widen_the_interval_of_part_of_a_run(save, unfinished, verdict):
    runs = [iterations(20, lambda i: 20 + 10 * i, 1, Fprof(unfinished=unfinished)) for _ in "ab"]
    assert diff(*save(*runs), *GATE)["verdict"] == verdict


def test_drift_between_runs_is_no_finding(save):
    base, new = ([profile(scale=scale) for scale in scales]
                 for scales in [(1, 1.4, 1.2), (0.72, 1.3, 1.05)])
    for files in [(*base, "vs", *new), (*base, "vs", new[0])]:
        found = diff(*save(*files), *GATE, status=1)
        assert found["busy"]["growth"]["low"] < 0 < found["busy"]["growth"]["high"]
        assert "more runs" in found["gates"][0]["message"]
    assert diff(*save(profile(), profile()), *GATE, "--drift", "4%")["verdict"] == "inconclusive"
    steady = [profile(scale=scale) for scale in (1, 1.01, 0.99, 1.1, 1.11, 1.09)]
    assert diff(*save(*steady[:3], "vs", *steady[3:]), *GATE)["verdict"] == "fail"


def lossy():
    made = profile()
    made.lose(1)
    return made


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("make, words", [
    (lossy, "lossy"), (lambda: profile(damaged_packets=1), "lossy"),
    (lambda: profile(truncated=True), "truncated"), (lambda: profile(resets=1), "reset"),
    (lambda: profile(scale=0.005), "Record 4 times as long, about 200.0 ms"),
    (lambda: profile(scale=0.5, unfinished=True), "only part of a run"),
])
def test_an_unsound_capture_never_passes(save, side, make, words):
    files = save(*[profile(), make()][::1 - 2 * side])
    for gate in [["--max-increase", "500%"], ["--budget", "filter=100s"]]:
        text = firmprof("diff", *files, *gate, status=1).stdout
        assert "INCONCLUSIVE" in text and words in text
    assert words in firmprof("diff", *files).stdout


def test_an_empty_capture_is_refused(save):
    assert "first sample" in refusal("diff", *save(profile(), Fprof()), *GATE)


def test_timed_recordings_compare_by_load_unless_the_cpu_never_idles(save):
    busy = profile(unfinished=True)
    assert "hardly idles" in diff(*save(busy, busy), *GATE, status=1)["gates"][0]["message"]
    base, new = (profile(scale=scale, unfinished=True).add("idle", idle, state="sleeping")
                 for scale, idle in [(2, 20000), (1.1, 9000)])
    found = diff(*save(base, new), *GATE)
    assert (found["per"], found["verdict"]) == ("second", "fail")


def test_the_advised_length_decides(save):
    def idling(scale):
        return profile(scale=scale).add("idle", round(30000 * scale), state="sleeping")
    message = diff(*save(idling(0.05), idling(0.05)), *GATE, status=1)["gates"][0]["message"]
    factor = int(message.split("Record ")[1].split()[0])
    diff(*save(idling(0.05 * factor), idling(0.05 * factor)), *GATE, status=0)


@pytest.mark.parametrize("budget, verdict", [
    ("control=5.2s", "pass"), ("control=4800ms", "fail"), ("control=5000000 us", "inconclusive"),
    ("control=55%", "pass"), ("control=45%", "fail"), ("control=+10%", "pass"),
    ("*l*=95%", "inconclusive"), ("fil*=35%", "pass"), ("contorl=10s", "inconclusive"),
])
def test_budgets(save, budget, verdict):
    work = WORK | {"main log": 1500, "main": 500}
    found = diff(*save(profile(work), profile(work)), "--budget", budget)
    assert found["verdict"] == verdict
    assert responsible(found) == ["control"] * (verdict == "fail")


def test_incomplete_stacks_cannot_hide_a_functions_cost(save):
    new = profile(WORK | {"main control pid": 3000}).add("pid", 4000, end=NO_RULE)
    found = diff(*save(profile(), new), "--budget", "control=6s", status=1)
    assert "Incomplete stacks" in found["gates"][0]["message"]


def test_flat_and_folded_inputs(save, tmp_path):
    flat = [Fprof().add("filter", count, end=FLAT) for count in (1000, 2000)]
    assert "without its callees" in str(diff(*save(*flat), "--budget", "filter=1.5s", status=1))
    base, new = tmp_path / "base.txt", tmp_path / "new.txt"
    base.write_text("main;a 5000\nmain;b 5000\n")
    new.write_text("main;a 5000\r\nmain;b 6000\r\n", encoding="utf-16")
    assert responsible(diff(base, new, *GATE)) == ["b"]
    assert "weighed in samples" in refusal("diff", base, new, "--budget", "b=1ms")
    assert "one kind" in refusal("diff", base, *save(profile()))


def test_exported_nanoseconds_are_not_taken_for_samples(save, tmp_path):
    noisy = {"main filter": 3041, "main control pid": 4960, "main log": 1999}
    exports = [tmp_path / "base.folded", tmp_path / "new.folded"]
    for source, export in zip(save(profile(), profile(noisy)), exports):
        firmprof("export", source, "--format", "folded", "-o", export)
    found = diff(*exports)
    assert found["runs"][1]["samples"] == 10000
    assert not any(each["significant"] for each in found["functions"])


def test_waiting_does_not_hide_a_slowdown(save, tmp_path):
    def loops(wait, **state):
        return save(*(profile({"main filter": work}).add(wait, 20000 - work, **state)
                      for work in (8000, 10001)))
    polling = loops("main poll")
    assert "while poll shrank" in diff(*polling, *GATE, status=0)["gates"][0]["message"]
    diff(*polling, *GATE, "--focus", "filter", status=1)
    exports = [tmp_path / "base.folded", tmp_path / "new.folded"]
    for source, export in zip(loops("main", state="sleeping"), exports):
        firmprof("export", source, "--format", "folded", "--metric", "samples", "-o", export)
    assert responsible(diff(*exports, *GATE)) == ["filter"]


def test_filters_and_metrics(save):
    def tasks(radio, cycles):
        made = Fprof().add("pid", 50000, task="control", counters=(cycles, 1, 0))
        return made.add("send", radio, task="radio", counters=(1000, 1, 0))
    files = save(tasks(20000, 10**6), tasks(40000, 2 * 10**6))
    diff(*files, *GATE, "--task", "control", status=0)
    assert responsible(diff(*files, *GATE)) == ["send"]
    assert responsible(diff(*files, *GATE, "--metric", "cycles")) == ["pid"]


@pytest.mark.parametrize("new, gate, verdict", [
    ((100, 100, 100, {}), GATE, "pass"), ((110, 110, 110, {}), GATE, "fail"),
    ((50, 103, 400, {}), GATE, "inconclusive"),
    ((0, 0, 0, {"unavailable": True}), GATE, "inconclusive"),
    ((100, 100, 100, {"unstable": True}), GATE, "inconclusive"),
    ((100, 100, 100, {"from_timer": True}), GATE, "inconclusive"),
    ((104, 104, 104, {}), ["--budget", "crc=103cycles"], "fail"),
    ((103, 103, 103, {}), ["--budget", "crc=103cycles"], "pass"),
])
def test_counter_runs(save, new, gate, verdict):
    files = save(Fprof().counter("crc", "cycles", 100, 100, 100).counter("crc", "hits", 5, 5, 5),
                 Fprof().counter("crc", "hits", 9, 9, 9)
                 .counter("crc", "cycles", *new[:3], **new[3]))
    found = diff(*files, *gate)
    assert found["verdict"] == verdict and responsible(found) == ["crc"] * (verdict == "fail")
    assert found["counters"][1]["change"]["growth"]["value"] == pytest.approx(0.8)
    assert "crc: cycles" in firmprof("diff", *files).stdout


def test_names_stay_text_in_every_format(save, tmp_path):
    name = "operator|=<img src=x>`[a](b)\x1b[2J"
    files = save(*(Fprof().add([("main",), (name,)], count).add("main gone", gone)
                   for count, gone in [(1000, 500), (2000, 1)]))
    outputs = {kind: firmprof("diff", *files, *GATE, "--format", kind, status=1)
               for kind in ["text", "markdown", "json", "svg"]}
    assert not any("\x1b" in result.stdout + result.stderr for result in outputs.values())
    assert "| operator\\|=\\<img src=x\\>\\`\\[a\\](b)" in outputs["markdown"].stdout
    assert "operator|=" in outputs["svg"].stderr and not outputs["text"].stderr
    frames = {group[0].text.split(" (")[0][:10]: group for group in ElementTree.fromstring(
        outputs["svg"].stdout).iterfind(".//{*}g[@data-total]")}
    assert "+100.0% from 1.000 s" in frames["operator|="][0].text
    assert "+33.4% from 1.500 s" in frames["main"][0].text
    assert frames["operator|="][1].get("fill").startswith("#f0")
    assert frames["gone"][1].get("fill").endswith("f0")


@pytest.mark.parametrize("arguments, words", [
    (["--max-increase", "5"], "percentage"), (["--max-increase", "nan%"], "percentage"),
    (["--budget", "filter"], "FUNCTION=LIMIT"), (["--budget", "filter=5"], "FUNCTION=LIMIT"),
    (["--budget", "filter=5min"], "counts min"), (["--format", "pdf"], "markdown"),
    (["third.fprof"], "'vs'"), (["vs"], "'vs'"), (["-o", "1.fprof"], "overwrite"),
])
def test_bad_usage(save, tmp_path, arguments, words):
    assert words in refusal("diff", *save(profile(), profile()), *arguments, cwd=tmp_path)
