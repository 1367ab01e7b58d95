"""Links to test over: firmware on a UART, servers on the loopback interface, and processes."""
import base64
import os
import socket
import subprocess
import threading
import time
from contextlib import contextmanager

from .boards import SCRIPTS
from .needs import installed
from .program import FIRMPROF


def transport(name, baud=115200):
    return [f"-DFIRMPROF_TRANSPORT=FIRMPROF_TRANSPORT_{name}", f"-DFIRMPROF_BOARD_BAUD={baud}"]


def packets(stream):
    """Splits an undamaged binary stream."""
    found, at = [], 0
    while at < len(stream):
        found.append(stream[at:at + stream[at + 2] + 9])
        at += len(found[-1])
    return found


def text_lines(stream):
    """A binary stream as the text transport sends it."""
    return [b"~fp:" + base64.b64encode(packet[at:at + 57]) + b"\n"
            for packet in packets(stream) for at in range(0, len(packet), 57)]


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(item in rest for item in part)


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def started(*command, env=None, **options):
    """A process that is killed on the way out, if it is still running."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    with subprocess.Popen(installed(command), env={**os.environ, **(env or {})},
                          **options) as process:
        try:
            yield process
        finally:
            process.kill()


def recording(*arguments, **options):
    return started(FIRMPROF, "record", *arguments, **options)


def emulating(board, elf, *qemu):
    return started(SCRIPTS / "run", board, elf, elf.with_suffix(".unused"), *qemu)


def outcome(process, status=0):
    """Waits for the end, and gives standard output and standard error."""
    output, errors = (text.decode(errors="replace") for text in process.communicate(timeout=60))
    assert process.returncode == status, errors
    return output, errors


@contextmanager
def serving(*sessions):
    """Gives the address of a server that calls the next of `sessions` with each connection."""
    def serve():
        try:
            for session in sessions:
                with listener.accept()[0] as connection:
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    session(connection)
        except OSError:
            pass
        listener.close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"


def sends(data, then_waits=False):
    def session(connection):
        connection.sendall(data)
        if then_waits:
            connection.recv(1)
    return session
