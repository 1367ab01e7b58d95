"""Runs the host program."""
import json
import os
import subprocess
from pathlib import Path

from .needs import installed

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests" / "programs"
FIRMPROF = Path(os.environ.get("FIRMPROF", ROOT / "build" / "firmprof")).resolve()


def execute(command, status=0, env=None, timeout=600, text=True, **options):
    """Runs a command to its end. It must exit with `status`, unless that is None."""
    command = installed(command)
    result = subprocess.run(
        command, capture_output=True, timeout=timeout, errors="replace" if text else None,
        env={**os.environ, "FIRMPROF": str(FIRMPROF), **(env or {})}, **options)
    assert status in (None, result.returncode), (
        f"{' '.join(command)} exited with {result.returncode}:\n"
        f"{result.stdout[-2000:]}{result.stderr[-4000:]}")
    return result


def firmprof(*arguments, **options):
    """Gives the CompletedProcess. Options: status, env, text, input, cwd, timeout."""
    return execute([FIRMPROF, *arguments], **options)


def refusal(*arguments, **options):
    """The message of a command that must exit with status 2."""
    return firmprof(*arguments, status=2, **options).stderr


def record(capture, elf, *arguments):
    """Turns a raw stream into a .fprof file beside it."""
    output = Path(capture).with_suffix(".fprof")
    firmprof("record", "--from", capture, "--elf", elf, "-o", output, *arguments)
    return output


def info(path, *arguments):
    return json.loads(firmprof("info", path, "--json", *arguments).stdout)


def read_jsonl(text):
    return [json.loads(line) for line in text.splitlines()]


def samples(path, *arguments):
    """One dictionary a sample."""
    return read_jsonl(firmprof("export", path, "--format", "jsonl", *arguments).stdout)
