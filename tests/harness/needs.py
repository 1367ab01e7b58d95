"""What not every system has. A test that lacks it is skipped with the reason, but fails in CI."""
import os
import shutil

import pytest


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    return present


def installed(command):
    """Gives the command as strings, if its program is here."""
    command = [str(word) for word in command]
    need("/" in command[0] or shutil.which(command[0]), f"{command[0]} is not installed")
    return command
