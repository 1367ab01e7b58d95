"""Help, version, the manual page and bash completion."""
import re
import shlex

import pytest

from harness import FIRMPROF, ROOT, firmprof, refusal
from harness.program import execute

COMMANDS = sorted(path.stem for path in (ROOT / "host" / "cli" / "commands").glob("*.c"))


def options_of(command):
    return re.findall(r"^  (?:-., )?(--[a-z-]+)", firmprof(command, "--help").stdout, re.MULTILINE)


def complete(*words):
    script = (f". {shlex.quote(str(ROOT / 'packaging' / 'firmprof.bash'))}; "
              'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _firmprof "$1"; echo "${COMPREPLY[@]}"')
    return execute(["bash", "-c", script, "bash", FIRMPROF, *words]).stdout.split()


def test_version():
    assert re.fullmatch(r"firmprof \d+\.\d+\.\d+\n", firmprof("--version").stdout)


def test_an_unknown_command_is_refused():
    assert "'reprot' is not a command" in refusal("reprot")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_that_uses_real_options(command):
    example = firmprof(command, "--help").stdout.split("Example:")[1]
    assert f"firmprof {command} " in example
    own_words = example.split(" -- ")[0]
    assert set(re.findall(r" (--[a-z-]+)", own_words)) <= set(options_of(command))


def test_the_manual_page_has_every_command_and_option():
    page = FIRMPROF.with_name("firmprof.1").read_text().replace("\\-", "-")
    sections = dict(section.split("\n", 1) for section in page.split("\n.SS ")[1:])
    assert sorted(sections) == COMMANDS
    for command, text in sections.items():
        for option in set(options_of(command)) - {"--help"}:
            assert re.search(rf"^\.B (-., )?{option}\b", text, re.MULTILINE), (command, option)


def test_completion():
    assert complete("rep") == ["report"]
    assert complete("report", "--ed") == ["--edges"]
    assert complete("export", "--format", "s") == ["speedscope", "svg"]
