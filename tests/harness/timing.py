"""CPU time and peak memory of a command, for the benchmarks."""
import os
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile


def cost(command, stdin=os.devnull, runs=5):
    """The least CPU seconds and peak megabytes of several runs. GNU time measures the memory,
    since a child of Python starts with Python's peak."""
    seconds, megabytes = [], []
    for _ in range(runs):
        with open(stdin, "rb") as source, NamedTemporaryFile() as report:
            process = subprocess.Popen(
                ["/usr/bin/time", "-f", "%M", "-o", report.name, *map(str, command)], stdin=source,
                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            assert process.returncode == 0, f"{command} failed"
            seconds.append(usage.ru_utime + usage.ru_stime)
            megabytes.append(int(Path(report.name).read_text()) / 1024)
    return min(seconds), min(megabytes)
