"""Work that takes over a second says how far it is, on a terminal only."""
import os
import pty
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import FIRMPROF


def read_all(descriptor):
    """A terminal ends with an error, where a pipe ends with nothing."""
    data = b""
    try:
        while chunk := os.read(descriptor, 4096):
            data += chunk
    except OSError:
        pass
    os.close(descriptor)
    return data


def export_slowly(folder, format, channel):
    """What goes to standard error, if the output's reader pauses for over a second."""
    path = folder / "stacks.folded"
    path.write_text("".join(f"main;{'long_name_' * 40}{n} 1\n" for n in range(4000)))
    ours, theirs = channel()
    with subprocess.Popen([FIRMPROF, "export", path, "--format", format],
                          stdout=subprocess.PIPE, stderr=theirs) as process, \
            ThreadPoolExecutor() as pool:
        os.close(theirs)
        messages = pool.submit(read_all, ours)
        process.stdout.read(1)
        time.sleep(1.1)
        assert b"Writing" not in process.stdout.read()
    assert process.returncode == 0
    return messages.result()


@pytest.mark.parametrize("format", ["folded", "svg", "jsonl"])
def test_a_terminal_shows_progress_and_is_left_clean(format, tmp_path):
    shown = export_slowly(tmp_path, format, pty.openpty)
    assert re.search(rb"Writing \d+%", shown)
    assert shown.endswith(b"\r\x1b[K")


def test_a_log_gets_none(tmp_path):
    assert export_slowly(tmp_path, "folded", os.pipe) == b""
