"""How soon the HTML report of a million samples shows in Chromium, beside speedscope, and how
long a frame takes while a range is dragged. The profile is Duktape's on Cortex-M3.

The report is timed from the start of navigation to its first painted frame. speedscope is loaded
beforehand, and timed from being given its file until it sets its title, before it draws."""
import statistics
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import firmprof, info
from harness.browser import chromium
from harness.speedscope import VERSION, speedscope_archive
from long_capture import million_samples
from selenium.webdriver import ActionChains

RUNS = 3
WHEN_PAINTED = """window.painted = new Promise((done) => addEventListener("load", () =>
    requestAnimationFrame(() => setTimeout(() => done(performance.now())))));"""
WHEN_TITLED = """
    let began;
    addEventListener("change", () => began = performance.now(), true);
    window.titled = new Promise((done) => new MutationObserver(() => {
        if (document.title.includes("duktape"))
            done(performance.now() - began);
    }).observe(document.querySelector("title"), {childList: true}));"""
TIME_FRAMES = """
    window.drags = [];
    addEventListener("pointermove", (event) => {
        const began = performance.now();
        if (event.buttons)
            requestAnimationFrame(() => setTimeout(() => drags.push(performance.now() - began)));
    }, true);"""


def open_report(page: Path) -> tuple[float, list[float]]:
    """Milliseconds to open, and for each step of a drag."""
    with chromium() as browser:
        browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": WHEN_PAINTED})
        browser.get(page.as_uri())
        opened = browser.execute_script("return painted")
        assert browser.find_elements("css selector", "#table-rows .row")
        browser.execute_script(TIME_FRAMES)
        drag = ActionChains(browser, duration=0)
        drag.move_to_element_with_offset(browser.find_element("id", "track"), -450, 0)
        drag.click_and_hold()
        for _ in range(30):
            drag.move_by_offset(30, 0).pause(0.05)
        drag.release().perform()
        assert "samples" in browser.find_element("id", "range-words").text
        return opened, browser.execute_script("return drags")


def open_speedscope(application: Path, profile: Path) -> float:
    with chromium(flags=["--enable-unsafe-swiftshader"]) as browser:
        browser.set_script_timeout(300)
        browser.get(application.as_uri())
        browser.execute_script(WHEN_TITLED)
        browser.find_element("css selector", "input[type=file]").send_keys(str(profile))
        opened: float = browser.execute_script("return titled")
        browser.get_log("browser")  # its own complaints are not ours
        return opened


def compare(fprof: Path, folder: Path) -> None:
    page, document = folder / "duktape.html", folder / "duktape.speedscope.json"
    firmprof("export", fprof, "--format", "html", "-o", page)
    firmprof("export", fprof, "--format", "speedscope", "--title", "duktape", "-o", document)
    runs = [open_report(page) for _ in range(RUNS)]
    ours = statistics.median(opened for opened, _ in runs)
    steps = sorted(step for _, drag in runs for step in drag)
    print(f"{info(fprof)['samples']:,} samples, a page of {page.stat().st_size / 1e6:.1f} MB: "
          f"opens in {ours:.0f} ms; a step of a drag takes {statistics.median(steps):.0f} ms, "
          f"and 95% are within {steps[len(steps) * 95 // 100]:.0f} ms", flush=True)
    archive = speedscope_archive()
    assert archive, "speedscope comes from npm"
    with tarfile.open(archive) as package:
        package.extractall(folder)
    application = folder / "package" / "dist" / "release" / "index.html"
    peer = statistics.median(open_speedscope(application, document) for _ in range(RUNS))
    print(f"speedscope {VERSION}, {document.stat().st_size / 1e6:.1f} MB: {peer:.0f} ms; "
          f"the report opens {peer / ours:.1f} times as fast (target 2)")


def main() -> None:
    with TemporaryDirectory() as name:
        compare(million_samples().fprof, Path(name))
