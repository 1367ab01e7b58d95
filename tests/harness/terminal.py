"""Runs a command in a real terminal, that of tmux."""
import shlex
from contextlib import contextmanager

from .links import wait_until
from .program import execute


class Terminal:
    def __init__(self, folder):
        self.socket = folder / "tmux"

    def tmux(self, *arguments):
        return execute(["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *arguments]).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def shows(self, text):
        """Waits for it, and gives the screen's lines."""
        return wait_until(lambda: text in (screen := self.screen()) and screen).splitlines()

    def press(self, *keys):
        self.tmux("send-keys", *keys)


@contextmanager
def in_terminal(folder, *command):
    """After the command, the screen shows "status N"."""
    terminal = Terminal(folder)
    line = shlex.join(map(str, command))
    terminal.tmux("new-session", "-d", "-x", 80, "-y", 24, "sh", "-c",
                  f"trap : INT; {line}; echo status $?; read end")
    try:
        yield terminal
    finally:
        terminal.tmux("kill-server")
