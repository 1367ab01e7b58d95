"""The reference and the grading, against answers worked out from the test programs' source."""
import pytest

from harness import FAMILY_BOARDS, grade, profile


def test_counts_and_calls(tmp_path):
    result = profile("cortex-m3", tmp_path, "stacks/thumb.c", "stacks/thumb.S", counts=True,
                     calls=True)
    entry = result.symbols.addresses
    assert result.truth.counts[entry["follows_call"]] == 10000 * 100
    assert result.symbols.by_function(result.truth.counts)["tiny_hot"] == 10000 * (202 + 82)
    callers = {result.symbols.name(site): count for (site, callee), count
               in result.truth.calls.items() if callee == entry["tiny_hot"]}
    assert callers == {"main": 10000, "pushes_odd": 10000}


@pytest.mark.parametrize("board", FAMILY_BOARDS)
def test_instructions_match_the_emulated_clock(board, tmp_path):
    """The program has timed its loop against the board's clock, at 32 ns an instruction."""
    truth = profile(board, tmp_path, "time/steady.c", between=("job", "job_done")).truth
    plain, sampled = truth.spans
    assert plain["instructions"] == pytest.approx(0.2 / 32e-9, rel=0.01)
    assert sampled["instructions"] - sampled["sampler"] == pytest.approx(
        plain["instructions"], rel=1e-4)


@pytest.mark.parametrize("stack, complete, verdict", [
    ([1, 2, 3], True, "exact"), ([1, 2], False, "incomplete"), ([1, 2, 3], False, "incomplete"),
    ([1, 2], True, "wrong"), ([1, 3], False, "wrong"), ([1, 2, 3, 4], False, "wrong"),
    ([9], False, "wrong")])
def test_verdicts(stack, complete, verdict):
    result = grade([{"stack": stack, "complete": complete, "core": 0}],
                   [{"stack": [1, 2, 3], "core": 0}])
    assert len(getattr(result, verdict)) == result.total == 1


def test_only_lost_samples_are_passed_over():
    truth = [{"stack": [pc], "core": 0} for pc in (1, 2, 3)]
    one, two, three = ({**true, "complete": True} for true in truth)
    assert len(grade([one, three], truth).exact) == 2
    assert len(grade([two, three, three], truth).wrong) == 2
