"""What the device encodes is what the host decodes, for any stacks."""
import pytest

from harness import ROOT, info, samples
from harness.program import PROGRAMS, execute


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    program = tmp_path_factory.mktemp("encoder") / "encoder"
    execute(["cc", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
             f"-I{ROOT}/firmware", f"-I{ROOT}/firmware/include", f"-I{PROGRAMS}/ports",
             '-DFIRMPROF_TIMER="fake_timer.h"', "-DFIRMPROF_TRANSPORT=FIRMPROF_TRANSPORT_BINARY",
             "-DFIRMPROF_CALL_SLOTS=0", PROGRAMS / "ports" / "random_stacks.c", "-o", program])
    return program


@pytest.mark.parametrize("seed", range(1, 6))
def test_random_stacks_over_a_link_that_stalls(encoder, seed, tmp_path):
    result, capture = execute([encoder, seed], text=False), tmp_path / "capture"
    capture.write_bytes(result.stdout)
    sent = [[int(word) for word in line.split()] for line in result.stderr.splitlines()]
    assert [[sample["complete"], *sample["stack"]] for sample in samples(capture)] == sent
    facts = info(capture)
    assert 2000 < len(sent) < 3000 == len(sent) + facts["lost"]
    assert facts["damaged_packets"] == 0
