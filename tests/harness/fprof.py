"""Writes .fprof files from docs/fprof-format.md alone, so that a test can state any profile."""
import hashlib
import struct
import zlib

FUNCTIONS, ROUTINES, POSITIONS, SITES, STACKS, TASKS, CONTEXTS = range(1, 8)
EDGES, ARCS, BUCKETS, COUNTER_RUNS, NOTES, FACTS, MOMENTS = range(8, 15)
STATES = ["running", "masked", "sleeping", "waiting", "hidden"]
ROOT, INTERRUPT, NO_RULE, UNPREPARED, FLAT = 0, 1, 2, 8, 255
DEFAULT_FACTS = dict(
    origin="test", unit=None, event_name=None, identity=0, address_size=4, big_endian=False,
    unprepared=False, timed=True, truncated=False, cycles_from_timer=False, rate=1000.0, duration=0,
    taken=0, damaged_packets=0, resets=0, dropped_calls=0, own_time=0, halts=0, halt_time=0,
    longest_halt=0, unfinished=False)
COUNTER_FLAGS = ["region", "unstable", "unavailable", "from_timer"]
MILLISECOND = 1_000_000


def varint(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def field(value):
    if isinstance(value, str):
        text = value.encode(errors="surrogateescape")
        return b"\1" + varint(len(text)) + text
    return struct.pack("<d", value) if isinstance(value, float) else varint(value or 0)


def block(payload):
    lengths = struct.pack("<II", len(payload), len(payload) ^ 0xFFFFFFFF)
    return lengths + hashlib.md5(payload).digest()[:4] + payload


class Fprof:
    """A frame is "name" or "name@file:line", and "outer>inlined" is one physical frame."""

    def __init__(self, objects=None, **facts):
        self.facts = DEFAULT_FACTS | facts
        self.objects = objects or {}
        self.tables = {part: {} for part in range(FUNCTIONS, FACTS)}
        self.moments = bytearray()

    def row(self, part, *fields):
        return self.tables[part].setdefault(fields, len(self.tables[part]) + 1)

    def site(self, frame):
        """A tuple is a frame of one name, taken as it is."""
        position = 0
        for text in frame if isinstance(frame, tuple) else frame.split(">"):
            name, _, place = (text, "", "") if isinstance(frame, tuple) else text.partition("@")
            file, _, line = place.partition(":")
            if not position:
                linked = name, None, ".text", *self.objects.get(name, (None, None)), None, 0, 0
            function = self.row(FUNCTIONS, name, file or None, 0)
            position = self.row(POSITIONS, file or None, int(line or 0), function, position)
        return self.row(SITES, 0x1000 + 2 * position, 0, position, self.row(ROUTINES, *linked))

    def stack(self, frames):
        stack = 0
        for frame in frames.split() if isinstance(frames, str) else frames:
            stack = self.row(STACKS, stack, self.site(frame))
        return stack

    def moment(self, head, count, weight, counters=()):
        head |= 4 * (count > 1) | 8 * bool(counters)
        numbers = [head, weight, 0, *[count] * (count > 1), *counters]
        self.moments += b"".join(map(varint, numbers))

    def add(self, frames, count=1, weight=None, task=None, interrupt=None, core=0, end=None,
            state="running", counters=(), interrupted=""):
        """`count` samples of a stack, outermost frame first, at a millisecond each."""
        handle = task and zlib.crc32(task.encode(errors="surrogateescape"))
        task = task and self.row(TASKS, handle, 0, task == "IDLE", task)
        end = end or (ROOT if interrupt is None else INTERRUPT)
        context = self.row(CONTEXTS, self.stack(frames), self.stack(interrupted), task, interrupt,
                           interrupt is not None, core, end, STATES.index(state))
        self.moment(context << 4, count, weight or count * MILLISECOND, counters)
        return self

    def lose(self, count):
        self.moment(2, count, count * MILLISECOND)

    def mark(self, weight=0, after=0):
        """Ends an iteration of `weight` nanoseconds, `after` the last moment; 0 begins a run."""
        self.moments += varint(1) + varint(weight) + varint(max(2 * (weight - after) - 1, 0))
        return self

    def counter(self, name, event, minimum, median, maximum, count=9, **flags):
        serial = len(self.tables[COUNTER_RUNS]) + 1
        self.row(COUNTER_RUNS, name, event, 0, serial, count, minimum, median, maximum,
                 float(median), *(flags.get(flag, False) for flag in COUNTER_FLAGS))
        return self

    def call(self, caller, callee, calls):
        self.row(ARCS, self.site(caller), self.site(callee), calls)

    def save(self, path):
        tables = self.tables | {FACTS: [tuple(self.facts.values())]}
        payload = b"".join(
            varint(part) + varint(len(rows)) + b"".join(field(v) for row in rows for v in row)
            for part, rows in tables.items())
        payload += varint(MOMENTS) + varint(len(self.moments)) + self.moments
        path.write_bytes(b"\x89FPROF\r\n\1\0\0\0" + block(payload) + block(b"\0\0"))
        return path
