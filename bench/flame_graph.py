"""An SVG from distinct folded stacks, beside flamegraph.pl."""
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import FIRMPROF
from harness.timing import cost

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"


def write_stacks(path: Path, count: int, callees: int) -> None:
    """Walks through a random call graph, in no order. With many callees, stacks share little."""
    dice = random.Random(count)
    names = [f"{dice.choice(['net', 'motor', 'filter', 'os'])}_function_{n}" for n in range(3000)]
    graph = {name: dice.sample(names, callees) for name in names}
    stacks: dict[str, int] = {}
    while len(stacks) < count:
        stack = [names[0]]
        for _ in range(dice.randint(4, 24)):
            stack.append(graph[stack[-1]][int(callees * dice.random() ** 3)])
        stacks[";".join(stack)] = int(dice.paretovariate(1.5))
    path.write_text("".join(f"{stack} {value}\n" for stack, value in stacks.items()))


def main() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "stacks.folded"
        for count, callees in (1000, 3), (100_000, 3), (100_000, 300), (1_000_000, 3):
            write_stacks(path, count, callees)
            seconds, memory = cost([FIRMPROF, "export", path, "--format", "svg"])
            line = (f"{count} stacks, {callees} callees a function: "
                    f"firmprof {seconds:.3f} s, {memory:.0f} MB")
            if count <= 100_000:
                peer_seconds, peer_memory = cost(["perl", FLAMEGRAPH, path], runs=1)
                line += (f"; flamegraph.pl {peer_seconds:.3f} s, {peer_memory:.0f} MB; "
                         f"{peer_seconds / seconds:.1f} times as fast")
            print(line + " (target 10)" * (count == 100_000), flush=True)
