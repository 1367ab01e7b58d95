"""The SVG in a real browser."""
import pytest
from selenium.webdriver import ActionChains, Keys

from harness import firmprof
from harness.browser import chromium
from harness.fprof import Fprof

MARKUP = "<script>window.broken = true</script>"


def test_zoom_search_and_size(tmp_path):
    profile = Fprof().add("main parse lex", 100).add("main parse parse operator[]", 150)
    profile.add("main draw", 749).add(["main", "parse", (MARKUP,)], 1)
    svg = tmp_path / "flame.svg"
    firmprof("export", profile.save(tmp_path / "a"), "-f", "svg", "--width", "1020",
             "--font-size", "14", "-o", svg)

    with chromium() as browser:
        def frame(name):
            return next(group for group in browser.find_elements("css selector", "#frames g")
                        if group.get_property("textContent").startswith(name + " ("))

        def width(name):
            return browser.execute_script(
                "return arguments[0].children[1].getBoundingClientRect().width", frame(name))

        def text(name):
            return browser.find_element("id", name).get_property("textContent")

        def type_keys(*keys):
            ActionChains(browser).send_keys(*keys).perform()

        browser.get(svg.as_uri())
        assert (width("all"), width("lex")) == pytest.approx((1000, 100))
        assert frame("main").value_of_css_property("font-size") == "14px"

        frame("parse").click()
        assert text("details") == "parse (251.0 ms, 25.10%)"
        assert (width("main"), width("lex"), width("draw")) == pytest.approx(
            (1000, 1000 * 100 / 251, 0), abs=0.01)
        browser.find_element("id", "reset").click()
        assert width("draw") == pytest.approx(749)

        # Recursion counts once, and text is tried as typed before it is tried as a pattern.
        for query, share in ("PARSE", 25.1), ("operator[]", 15), ("^(lex|draw)$", 84.9), ("(", 0):
            type_keys(Keys.ESCAPE)
            browser.execute_script("document.activeElement?.blur()")
            type_keys("/", query)
            assert text("matched") == f"Matched {share:.2f}%"
        type_keys(Keys.ESCAPE, "lex")
        assert browser.find_elements("css selector", ".match") == [frame("lex")]

        browser.execute_script(
            "arguments[0].dispatchEvent(new MouseEvent('click', {bubbles: true}))", frame(MARKUP))
        assert frame(MARKUP).find_element("tag name", "text").get_property("textContent") == MARKUP
        assert browser.execute_script("return window.broken") is None
