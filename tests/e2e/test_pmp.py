"""firmprof pmp: the flags and results of PX4's script."""
import re
import time

import pytest

from harness import firmprof, info
from harness.gdb_server import DIALECTS, Emulator, Server
from harness.links import wait_until
from harness.probe import build_bare, target


@pytest.fixture
def pmp(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    return lambda *flags, status=0: firmprof(
        "pmp", *flags, status=status, env={"TMPDIR": str(tmp_path), "BROWSER": str(browser)})


def folded(tmp_path):
    lines = (tmp_path / "pmpn-folded.txt").read_text().splitlines()
    return {stack: int(count) for stack, count in (line.rsplit(" ", 1) for line in lines)}


def test_every_flag(pmp, tmp_path):
    elf = build_bare(tmp_path / "px4.elf", "kernel.c", "-DNUTTX")
    svg = tmp_path / "pmpn-flamegraph.svg"
    with target("cortex-m3", elf) as address:
        common = [f"--elf={elf}", f"--gdbdev={address}"]
        listed = pmp(*common, "--nsamples=100", "--sleeptime=0", "--append").stderr
        assert "Total stack frames: 100\n" in listed
        assert float(re.search(r"consumers:\n *([\d.]+)%   spin\n", listed)[1]) > 80
        assert "[task logger];logger;compress;spin" in folded(tmp_path)
        assert 'width="1900"' in svg.read_text()
        wait_until(lambda: (tmp_path / "opened").exists()
                   and svg.name in (tmp_path / "opened").read_text())

        began = time.monotonic()
        pmp(*common, "--nsamples=10", "--sleeptime=0.05", "--append")
        assert time.monotonic() - began > 0.25 and sum(folded(tmp_path).values()) == 110

        pmp(*common, "--nsamples=20", "--sleeptime=0.001", "--taskname=blocked")
        assert folded(tmp_path) == {"[task blocked];[waiting];blocked;await_event;spin": 20}

    assert "Total stack frames: 20\n" in pmp("--fgwidth=800", "--fgfontsize=17").stderr
    assert 'width="800"' in svg.read_text() and re.search(r"font-size\W+17|17px", svg.read_text())


def test_black_magic_probe_and_handlers(pmp, tmp_path):
    elf = build_bare(tmp_path / "bare.elf", "bare.c", "-DHANDLER")
    with target("cortex-m3", elf) as behind:
        server = Server(Emulator(behind), DIALECTS["old-black-magic"])
        with server.listening() as device:
            pmp(f"--elf={elf}", f"--gdbdev={device}", "--nsamples=100", "--sleeptime=0")
    assert info(tmp_path / "pmpn-samples.fprof")["samples"] == 100
    assert any(re.fullmatch(r"start;main;.*;\[interrupt 15\];tick_handler;service;spin", stack)
               for stack in folded(tmp_path))


def test_the_scripts_own_log(pmp, tmp_path):
    assert "--nsamples=" in pmp(status=2).stderr
    assert "--elf is missing" in pmp("--nsamples=1", "--gdbdev=127.0.0.1:1", status=2).stderr
    assert "--sleeptime" in pmp("--sleeptime=-1", status=2).stderr
    (tmp_path / "pmpn-stacks.log").write_text(
        "#0  spin (n=1) at a.c:3\n#1  0x0800 in main () at a.c:9\n\n\n\n" * 3)
    assert "Total stack frames: 3\n" in pmp().stderr
    assert folded(tmp_path) == {"main;spin": 3}
