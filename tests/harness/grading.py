"""Compares a profile with the truth."""
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass
class Grade:
    """Each list holds (sample, true sample) pairs."""
    exact: list = field(default_factory=list)
    incomplete: list = field(default_factory=list)
    wrong: list = field(default_factory=list)
    unrecorded: int = 0  # entries to the sampler that left no sample

    @property
    def total(self):
        return len(self.exact) + len(self.incomplete) + len(self.wrong)

    def check(self, symbols, exact, at_least, excused=()):
        if self.wrong:
            raise AssertionError(f"{len(self.wrong)} wrong:\n{_describe(self.wrong, symbols)}")
        assert self.total >= at_least, f"only {self.total} samples"
        cut = [(got, true) for got, true in self.incomplete
               if not any(name in excused for name in symbols.stack(true["stack"]))]
        if len(self.exact) < exact * (len(self.exact) + len(cut)):
            raise AssertionError(
                f"{len(cut)} of {self.total} incomplete:\n{_describe(cut, symbols)}")


def _describe(pairs, symbols):
    def frames(sample):
        stack = sample["stack"] if sample else []
        return " ".join(f"{name}@{address:x}" for name, address in zip(symbols.stack(stack), stack))

    cases = Counter(f"  got  {frames(got)} ({got.get('end')})\n  true {frames(true)}"
                    for got, true in pairs)
    return "\n".join(f"{count} of\n{case}" for case, count in cases.most_common(4))


def verdict(sample, true, symbols=None):
    if true is None:
        return "wrong"
    stack = sample["stack"]
    if symbols and symbols.name(stack[0]).startswith("__gnu_thumb1_case_"):
        # A switch helper replaces its return address with that of the chosen case.
        if symbols.stack(stack[:2]) == symbols.stack(true["stack"][:2]):
            stack = [stack[0], true["stack"][1], *stack[2:]]
    if stack != true["stack"][:len(stack)]:
        return "wrong"
    if not sample["complete"]:
        return "incomplete"
    return "exact" if stack == true["stack"] else "wrong"


def grade(samples, true_samples, symbols=None):
    """Exact: marked complete, and equal to the true stack. Incomplete: marked so, and the inner
    part of it. Anything else is wrong, as is a PC that the sampler never interrupted."""
    result, cores, positions = Grade(), defaultdict(list), Counter()
    for true in true_samples:
        cores[true["core"]].append(true)
    spare = Counter({core: len(entries) for core, entries in cores.items()})
    spare.subtract(sample["core"] or 0 for sample in samples)

    for sample in samples:
        core = sample["core"] or 0
        # Only as many entries as left no sample may be passed over.
        start = positions[core]
        window = cores[core][start:start + max(spare[core], 0) + 1]
        skipped = next((i for i, true in enumerate(window)
                        if verdict(sample, true, symbols) != "wrong"), 0)
        true = window[skipped] if window else None
        positions[core] += skipped + 1
        spare[core] -= skipped
        getattr(result, verdict(sample, true, symbols)).append((sample, true))
    result.unrecorded = len(true_samples) - len(samples)
    return result


def share(samples, selected):
    """The part of the weight in the samples for which `selected` is true."""
    return (sum(sample["weight"] for sample in samples if selected(sample))
            / sum(sample["weight"] for sample in samples))


def effective_count(samples):
    """How many samples of equal weight would be as precise."""
    weights = [sample["weight"] for sample in samples]
    return sum(weights) ** 2 / sum(weight ** 2 for weight in weights)


def assert_share(samples, selected, expected, slack=0.0):
    """Right within four standard errors, and `slack` for what the test program cannot control."""
    margin = 4 * math.sqrt(expected * (1 - expected) / effective_count(samples)) + slack
    assert margin < 0.1, f"{len(samples)} samples are too few to tell"
    measured = share(samples, selected)
    assert abs(measured - expected) <= margin, f"{measured:.4f}, not {expected:.4f} ± {margin:.4f}"
