"""Call counts as a user gets them, and as the emulator saw them."""
import re
import struct
from collections import Counter

from . import program

HOOK = re.compile(r"_*(gnu_mcount_nc|mcount|cyg_profile_func_enter)")


def read_gmon(data, address="I"):
    """Samples by address and calls by (address in the caller, address in the callee)."""
    assert data[:8] == b"gmon\1\0\0\0"
    head = struct.Struct(f"<B2{address}I")
    samples, calls, at = Counter(), Counter(), 20
    while at < len(data):
        tag, first, second, count = head.unpack_from(data, at)
        at += head.size
        if tag == 1:
            calls[first, second] += count
        else:
            for index, hits in enumerate(struct.unpack_from(f"<{count}H", data, at + 20)):
                samples[first + index * (second - first) // count] += hits
            at += 20 + 2 * count
    return +samples, calls


def exported_calls(path, *arguments, address="I"):
    exported = program.firmprof("export", path, "--format", "gmon", *arguments, text=False)
    return read_gmon(exported.stdout, address)[1]


def by_name(calls, symbols):
    """Counts by (caller, callee); the caller is None where no call led to the callee."""
    totals = Counter()
    for (site, callee), count in calls.items():
        totals[symbols.name(site) if site else None, symbols.name(callee)] += count
    return totals


def by_callee(calls):
    totals = Counter()
    for (_, callee), count in calls.items():
        totals[callee] += count
    return totals


def hook_calls(result):
    """How often each function called a counting hook, which may be by way of a veneer."""
    totals = Counter()
    for (site, callee), count in result.truth.calls.items():
        if HOOK.match(result.symbols.name(callee)):
            totals[result.symbols.name(site - 1)] += count
    return totals


def true_calls(result):
    """The calls to instrumented functions, by an address in the call and the callee's entry. A tail
    call belongs to the call that it returns to."""
    instrumented = hook_calls(result)
    return Counter({(site - 1, callee): count for (site, callee), count
                    in (result.truth.calls + result.truth.tail_calls).items()
                    if result.symbols.name(callee) in instrumented})


def counted(result):
    return by_name(exported_calls(result.fprof), result.symbols)


def assert_exact(result, at_least):
    """Pair by pair, except that the emulator sees no call into an interrupt's first function."""
    calls = counted(result)
    assert by_callee(calls) == hook_calls(result) and calls.total() >= at_least
    assert (Counter({pair: count for pair, count in calls.items() if pair[0]})
            == by_name(true_calls(result), result.symbols))


# The arcs of tests/programs/calls/web.h.
WEAVE = [pair for hub in range(16) for pair in
         [("weave", f"hub_{hub}"), *((f"hub_{hub}", f"spoke_{spoke}") for spoke in range(16))]]


def woven(rounds):
    return Counter(dict.fromkeys(WEAVE, rounds))
