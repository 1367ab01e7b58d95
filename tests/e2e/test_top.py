"""`firmprof top` in a real terminal."""
import queue
import re

import pytest

from harness import FIRMPROF, info, profile, refusal, samples
from harness.links import sends, serving, transport, wait_until
from harness.terminal import in_terminal


@pytest.fixture(scope="module")
def device(tmp_path_factory):
    return profile("cortex-m33-dual", tmp_path_factory.mktemp("device"), "links/phases.c",
                   "-DROUNDS=3", *transport("TEXT", 2000000), truth=False)


def rows(screen):
    return [line.split() for line in screen if re.match(r" +[\d.]+% ±", line)]


def test_a_live_session(device, tmp_path):
    feed, out, count = queue.Queue(), tmp_path / "run.fprof", len(device.samples)

    def session(connection):
        while data := feed.get():
            connection.sendall(data)

    with serving(session) as address, in_terminal(
            tmp_path, FIRMPROF, "top", "--tcp", address, "--elf", device.elf, "-o", out) as top:
        feed.put(b"sensor \x1B[31mready\x1B[0m\n" + device.capture.read_bytes())
        screen = top.shows(f"In all: {count} samples, 0 lost")
        loads = dict(re.findall(r"core (\d) ([\d.]+)%", screen[2]))
        assert 40 < float(loads["0"]) < 60 and float(loads["1"]) > 95
        assert rows(screen)[0][-1] == "descend" and "sensor ready" in screen

        top.press("Enter")
        assert {"descend", "work"} <= {row[-1] for row in rows(top.shows("Callers of descend"))}
        top.press("Escape")
        top.shows("Self*")
        top.press("s")
        totals = [float(row[2][:-1]) for row in rows(top.shows("Total*"))]
        assert totals == sorted(totals, reverse=True)

        top.press("p")
        top.shows("PAUSED")
        for _ in range(3):
            feed.put(device.capture.read_bytes())
        wait_until(lambda: out.exists() and info(out)["samples"] == 4 * count)
        assert f"In all: {count} samples" in top.screen()
        top.press("p")
        assert int(re.search(r"5 s, (\d+)", top.shows(f"In all: {4 * count}")[0])[1]) < 3.5 * count
        top.press("w")
        top.shows(f"the whole run, {4 * count} samples")

        top.tmux("resize-window", "-x", 20, "-y", 3)
        top.tmux("resize-window", "-x", 100, "-y", 30)
        wait_until(lambda: top.screen().splitlines()[29].startswith("q quit"))
        top.press("q")
        top.shows("status 0")
        feed.put(None)
    assert samples(out)[:count] == device.samples


def test_a_file_stays_on_the_screen_and_filters_apply(device, tmp_path):
    with in_terminal(tmp_path, FIRMPROF, "top", "--from", device.capture, "--elf", device.elf,
                     "--core", 1) as top:
        names = {row[-1] for row in rows(top.shows("the input has ended"))}
        assert "second_core" in names and "idle_phase" not in names
        top.press("C-c")
        top.shows("status 0")


def test_an_error_is_left_on_the_terminal(device, tmp_path):
    with serving(sends(b"only a log\n")) as address, in_terminal(
            tmp_path, FIRMPROF, "top", "--tcp", address, "--reconnect", 0,
            "--elf", device.elf) as top:
        assert "log text, but no packets" in "".join(top.shows("status 2"))


def test_needs_a_terminal(device):
    assert "needs a terminal" in refusal("top", "--from", device.capture, "--elf", device.elf)
