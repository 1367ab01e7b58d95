"""The HTML report in a real browser."""
import random
import re
import time
from collections import Counter

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from harness import ROOT, firmprof, refusal
from harness.browser import chromium
from harness.fprof import COUNTER_RUNS, EDGES, FLAT, MILLISECOND, Fprof
from harness.program import execute

MARKUP = "</script><img src=x onerror='window.broken=1'><!--&amp;\"\\"


class Page:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def open(self, source, *options):
        source = source.save(self.folder / "a.fprof") if isinstance(source, Fprof) else source
        self.path = self.folder / "a.html"
        firmprof("export", source, "--format", "html", "-o", self.path, *options)
        self.browser.get(self.path.as_uri())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.find(selector).get_property("textContent")

    def rows(self, selector):
        """The text of each cell of each row."""
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((row) =>"
            "    [...row.children].map((cell) => cell.textContent))", selector)

    def functions(self):
        return {name: cells for name, *cells in self.rows("#table-rows .row")}

    def keys(self, *keys, shift=False):
        chain = ActionChains(self.browser)
        (chain.key_down(Keys.SHIFT).send_keys(*keys).key_up(Keys.SHIFT) if shift
         else chain.send_keys(*keys)).perform()

    def click(self, text, within):
        self.find(within).find_element("xpath", f".//*[text()='{text}']").click()

    def drag(self, start, end):
        """From one share of the timeline's width to another."""
        track = self.find("#track")
        start, end = (round((share - 0.5) * track.size["width"]) for share in (start, end))
        chain = ActionChains(self.browser, duration=0).move_to_element_with_offset(track, start, 0)
        chain.click_and_hold().move_by_offset(end - start, 0).release().perform()

    def pixel(self, canvas, share, y):
        return self.browser.execute_script(
            "const [canvas, share, y] = arguments;"
            "return [...canvas.getContext('2d').getImageData(share * canvas.width, y, 1, 1).data]",
            self.find(canvas), share, y)


@pytest.fixture(scope="module")
def browser():
    with chromium(1400, 1200) as driver:
        yield driver


@pytest.fixture
def page(browser, tmp_path):
    yield Page(browser, tmp_path)
    assert not [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]


def phases(source="a.c"):
    """A second: 400 ms of one task, 100 ms of an interrupt, then another task."""
    profile = Fprof(taken=1000)
    profile.add(f"main@{source}:9 parse@{source}:3", 300, task="net")
    profile.add(f"main@{source}:9 parse@{source}:4 parse@{source}:4 lex", 100, task="net")
    profile.add("uart_isr", 100, interrupt=21)
    return profile.add(f"main@{source}:10 draw", 500, task="ui")


def test_a_range_filters_every_pane(page, tmp_path):
    source = tmp_path / "a.c"
    source.write_text("".join(f"line {number} {MARKUP}\r\n" for number in range(1, 12)))
    page.open(phases(source))
    assert ["Samples", "1,000 at 1000 Hz"] in page.rows("#trust div")
    assert page.rows("#lanes button") == [
        ["CPU load", "100.00%"], ["interrupt 21 uart_isr", "10.00%"], ["task ui", "50.00%"],
        ["task net", "40.00%"]]
    assert [page.pixel("#activity", share, 55)[3] > 0 for share in (0.35, 0.45, 0.55)] == [
        False, True, False]
    page.click("parse", "#table-rows")
    assert page.rows("#callers .row") == [["main", "40.00%"], ["parse", "10.00%"]]
    assert page.rows("#source .row")[1:] == [
        ["30.00%", "30.00%", "3", f"line 3 {MARKUP}"], ["", "10.00%", "4", f"line 4 {MARKUP}"]]

    page.keys("1", *[Keys.RIGHT] * 6)
    page.keys(Keys.RIGHT, Keys.RIGHT, shift=True)
    assert page.text("#range-words") == "250 ms to 450 ms (200.0 ms) · 200 samples"
    assert {name: (cells[0], cells[3]) for name, cells in page.functions().items()} == {
        "lex": ("50.00%", "50.00%"), "parse": ("25.00%", "75.00%"), "main": ("", "75.00%"),
        "uart_isr": ("25.00%", "25.00%")}
    assert page.rows("#callees .row") == [["parse", "50.00%"], ["lex", "50.00%"]]
    assert [row[:2] for row in page.rows("#source .row")[1:]] == [["25.00%"] * 2, ["", "50.00%"]]
    page.keys("2", Keys.DOWN)
    assert page.text("#frame-words") == "75.00% (150.0 ms, self 0) [task net]"

    page.click("task net", "#lanes")
    assert set(page.functions()) == {"lex", "parse", "main"}
    page.keys("z")
    assert page.pixel("#activity", 0.9, 55)[3] > 0
    page.keys(Keys.ESCAPE)
    assert page.functions()["draw"][0] == "50.00%"

    page.drag(0.6, 0.8)
    assert set(page.functions()) == {"draw", "main"}
    page.drag(0.7, 0.15)
    assert set(page.functions()) == {"parse", "main"}


def test_cores_have_lanes(page):
    profile = Fprof().add("main a", 300).add("main", 100, state="sleeping").add("b", 600, core=1)
    page.open(profile.add("c", 900, core=1, state="waiting"))
    assert page.rows("#lanes button") == [["core 0 load", "75.00%"], ["core 1 load", "100.00%"]]
    page.find("#lanes button").send_keys(Keys.SPACE)
    assert set(page.functions()) == {"main", "a", "[sleep]"}


def test_flame_graph(page):
    page.open(phases())
    page.keys("2", Keys.DOWN, Keys.RIGHT, Keys.DOWN, Keys.DOWN)
    assert page.text("#frame-words") == "40.00% (400.0 ms, self 300.0 ms) parse"
    assert page.text("#function-name") == "parse"
    assert page.pixel("#flame", 0.95, 65)[3] == 0
    page.keys(Keys.ENTER)
    assert page.pixel("#flame", 0.95, 65)[3] == 255
    page.keys(Keys.BACKSPACE)
    assert page.text("#frame-words").endswith(" main")

    page.keys("i", Keys.DOWN, Keys.RIGHT)
    assert page.text("#frame-words") == "30.00% (300.0 ms) parse"
    page.keys(Keys.DOWN, Keys.DOWN)
    assert page.text("#frame-words") == "30.00% (300.0 ms) [task net]"
    flame = page.find("#flame")
    ActionChains(page.browser).move_to_element_with_offset(
        flame, -100, 28 - flame.size["height"] // 2).click().perform()
    assert page.text("#function-name") == "draw" and page.find("#unzoom").is_displayed()
    page.keys(Keys.ESCAPE)

    for query, share, names in ("PARSE", 40, {"parse"}), ("^(lex|draw)$", 60, {"lex", "draw"}), (
            "(", 0, set()):
        page.keys("/", query)
        assert (page.text("#matched"), set(page.functions())) == (f"Matched {share}.00%", names)
        assert (page.pixel("#flame", 0.3, 28)[3] == 255) == ("draw" in names)
        page.keys(Keys.ESCAPE)


def test_sorting_themes_and_keys(page):
    page.open(phases())
    assert list(page.functions())[:2] == ["draw", "parse"]
    page.click("Total", "#table-head")
    assert list(page.functions())[:2] == ["main", "draw"]
    page.find("#table-head button").send_keys(Keys.ENTER, Keys.ENTER)
    assert list(page.functions()) == ["uart_isr", "parse", "main", "lex", "draw"]
    page.keys("3", Keys.HOME, Keys.DOWN)
    assert page.text("#function-name") == "parse"
    page.find("#callers button").send_keys(Keys.ENTER)
    assert page.text("#function-name") == "main"

    def looks():
        return page.find("body").value_of_css_property("color"), page.pixel("#flame", 0.5, 9)
    light = looks()
    page.keys("t")
    assert all(a != b for a, b in zip(light, looks()))
    heights = page.find("#flame").size["height"]
    page.keys("f")
    assert page.find("#flame").size["height"] > 1.5 * heights
    page.keys("?")
    assert page.find("#keys").is_displayed()
    page.keys(Keys.ESCAPE)
    assert not page.find("#keys").is_displayed()


def test_the_table_agrees_with_the_terminal(page):
    dice, profile = random.Random(1), Fprof()
    for _ in range(400):
        profile.add(["main", *dice.choices(["a", "b", "c>d", "e", "firmprof_drain"], k=4)],
                    dice.randint(1, 3), dice.randint(1, 9) * MILLISECOND, core=dice.randrange(2),
                    task=dice.choice(["x", "y"]), state=dice.choice(["running"] * 5 + ["masked"]),
                    counters=(dice.randint(500, 900), dice.randint(100, 500), 0))
    for options in [], ["--task", "x"], ["--focus", "d", "--core", "1"]:
        page.open(profile, *options)
        report = firmprof("report", page.folder / "a.fprof", "--functions", *options).stdout
        rows = [line.split() for line in report.splitlines() if "±" in line and "(all" not in line]
        assert len(rows) >= 6
        for share, margin, amount, unit, total, _, *counters, name in rows:
            shown = page.functions()[name]
            if float(share[:-1]):
                assert shown[:4] == [share, margin, f"{amount} {unit}", total]
                assert [cell.replace(",", "") for cell in shown[5:]] == counters
    Select(page.find("#metric")).select_by_visible_text("Cycles")
    folded = firmprof("export", page.folder / "a.fprof", "-f", "folded", "--metric", "cycles",
                      *options).stdout
    cycles = Counter()
    for stack, value in (line.rsplit(" ", 1) for line in folded.splitlines()):
        cycles[stack.split(";")[-1]] += int(value)
    assert page.functions()["e"][2] == f"{cycles['e']:,}"


def test_a_long_run_is_summed_in_slices(page):
    profile = Fprof()
    for stack, count in ("main early", 700_000), ("main late", 1_400_000):
        start = len(profile.moments)
        profile.add(stack)
        profile.moments += profile.moments[start:] * (count - 1)
    profile.lose(5)
    page.open(profile)
    assert page.functions()["early"][2] == "700.0 s"
    assert "slices" in page.text("#range-words") and "5 lost" in page.text("#range-words")
    page.drag(0.1, 0.3)
    assert set(page.functions()) == {"main", "early"}


def test_names_stay_text(page):
    profile = Fprof(origin=MARKUP, event_name=MARKUP)
    profile.add([(MARKUP,), ("__proto__",), "f@<!--<script .c:1"], 200, task=MARKUP,
                counters=(0, 0, 5))
    page.open(profile, "--title", MARKUP)
    assert set(page.functions()) == {MARKUP, "__proto__", "f"}
    assert page.text("#title") == page.text("#origin") == MARKUP
    assert [f"task {MARKUP}", "100.00%"] in page.rows("#lanes button")
    assert "<!--<script .c" in page.text("#source")
    assert not page.browser.execute_script("return window.broken || document.images.length")
    assert not re.search(r"https?:|<link[^>]*href=\"(?!data:)", page.path.read_text())


def test_panes_say_what_an_input_lacks(page, tmp_path):
    (tmp_path / "folded").write_text("main;work 3\nmain 1\n")
    page.open(tmp_path / "folded")
    assert "does not record when" in page.text("#timeline-pane")
    assert page.functions()["work"][0] == "75.00%" and "source lines" in page.text("#source")
    assert "Too few samples" in page.text("#warnings")

    flat = Fprof(timed=False).add("work", 30, end=FLAT).add("main", 10, end=FLAT)
    flat.call("main", "work", 1234)
    flat.row(EDGES, flat.site("main"), flat.site("work"), 30, 0, 0)
    page.open(flat)
    assert "no call stacks" in page.text("#flame-pane")
    assert page.functions()["work"][-1] == "1,234"
    assert page.rows("#callers .row") == [["main", "1,234×", "75.00%"]]

    counts = Fprof(timed=False)
    counts.call("main", "work", 7)
    counts.row(COUNTER_RUNS, "fft", "cycles", 0, 0, 3, 10, 11, 12, 11.0, 0, 0, 0, 0)
    page.open(counts)
    assert "no samples" in page.text("#flame-pane") and page.functions() == {"work": ["7"]}
    assert "fft: cycles" in page.text("#counters")
    page.keys("1", "2", "i", "z", "f", Keys.ESCAPE)


def test_report_open(tmp_path):
    fprof, copy = phases().save(tmp_path / "a.fprof"), tmp_path / "seen"
    opener = tmp_path / "my browser"
    opener.write_text(f'#!/bin/sh\nprintf %s "$2" > "{copy}.part" && mv "{copy}.part" "{copy}"\n')
    opener.chmod(0o755)
    environment = {"BROWSER": f"absent:'{opener}' --new %s", "TMPDIR": str(tmp_path)}
    path = tmp_path / firmprof("report", fprof, "--open", env=environment).stdout.strip()
    deadline = time.monotonic() + 10
    while not copy.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert copy.read_text() == path.as_uri() and path.parent.stat().st_mode & 0o077 == 0
    assert path.read_text() == firmprof("export", fprof, "--format", "html").stdout

    kept = tmp_path / "kept.html"
    assert str(kept) in refusal("report", fprof, "--open", "-o", kept, env={"BROWSER": "absent"})
    assert kept.read_text() == path.read_text()


@pytest.mark.parametrize("command", ["tsc --project .", "eslint --format unix ."])
def test_scripts_are_typed_and_linted(command):
    # A Node that is not Debian's does not look there by itself.
    execute(command.split(), cwd=ROOT / "host" / "output" / "html",
            env={"NODE_PATH": "/usr/share/nodejs"})
