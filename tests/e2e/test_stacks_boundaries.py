"""Stacks at the edges: of functions, images, tasks and security states."""
import re

import pytest

from harness import PROGRAMS, assert_share, build, firmprof, grade, profile, run
from harness.program import execute

ROM_ADDRESS = 0x300000
NON_SECURE = range(0x300000, 0x400000)


def folded(path, *arguments):
    """The distinct stacks that firmprof names, outermost frame first."""
    lines = firmprof("export", path, "--format", "folded", *arguments).stdout.splitlines()
    return [line.rsplit(" ", 1)[0].split(";") for line in lines]


@pytest.fixture(scope="module", params=["cortex-m0", "cortex-m4f"])
def thumb(request, tmp_path_factory):
    return profile(request.param, tmp_path_factory.mktemp("thumb"), "stacks/thumb.c",
                   "stacks/thumb.S", counts=True, between=("firmprof_start", "firmprof_stop"))


def test_assembly_without_unwind_data(thumb):
    """Symptom: unwinding through an assembly stub that pushes loops for ever. The stub leaves the
    stack unaligned, so the exception frame has padding."""
    thumb.assert_stacks(exact=0.999, at_least=2000)
    assert any(stack[-3:] == ["main", "pushes_odd", "tiny_hot"] for stack in folded(thumb.fprof))


def test_tiny_function_between_cold_ones(thumb):
    """Symptom: coarse buckets give a hot function's time to a neighbour that never runs."""
    assert thumb.symbols.sizes["tiny_hot"] == 8
    assert not {"cold_before", "cold_after"} & {name for s in folded(thumb.fprof) for name in s}
    counts = thumb.symbols.by_function(thumb.truth.counts)
    application = thumb.truth.instructions - thumb.truth.spans[0]["sampler"]
    assert_share(thumb.samples, thumb.under("tiny_hot"), counts["tiny_hot"] / application)


def test_call_at_the_end_of_a_function(thumb):
    """Symptom: a caller's frame names an unrelated function. One address is both the return
    address of a call that never returns and the first instruction of the next function."""
    address = thumb.symbols.addresses["follows_call"]
    assert any(sample["stack"][0] == address for sample in thumb.samples)
    assert any(address in sample["stack"][1:] for sample in thumb.samples)
    stacks = folded(thumb.fprof)
    assert {s[s.index("never_returns") - 1] for s in stacks if "never_returns" in s} == {
        "ends_in_call"}
    assert {tuple(s[-2:]) for s in stacks if "follows_call" in s} == {("main", "follows_call")}
    assert not any(stack[-1] == "ends_in_call" for stack in stacks)


def test_callback_from_rom(tmp_path):
    """Symptom: the backtrace breaks where ROM code calls back into the application."""
    rom = tmp_path / "rom.elf"
    execute(["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", "-O2", "-nostdlib", "-N",
             f"-Wl,-Ttext={ROM_ADDRESS:#x},-erom_service", PROGRAMS / "stacks/rom.c", "-o", rom])
    elf = build("cortex-m3", tmp_path / "app.elf", "stacks/rom_user.c",
                f"-DROM_ADDRESS={ROM_ADDRESS}")
    result = run("cortex-m3", elf, qemu=["-device", f"loader,file={rom}"])
    result.assert_stacks(exact=0)
    through_rom = [sample for sample, true in result.grade.incomplete
                   if any(address >= ROM_ADDRESS for address in true["stack"])]
    assert len(through_rom) > 0.99 * len(result.samples)

    stacks = folded(result.capture, "--elf", elf, "--elf", rom)
    assert any(stack[-1] == "rom_service" for stack in stacks)
    assert any(stack[-2:] == ["called_back", "spin"] for stack in stacks)
    assert not any("main" in stack for stack in stacks if "called_back" in stack)


@pytest.mark.parametrize("board", ["cortex-m0", "cortex-m3", "cortex-m4f", "cortex-m33"])
def test_tasks_on_the_process_stack(board, tmp_path):
    """Symptoms: nonsense samples around context switches; turning tracing on overflows a task's
    stack. The program checks each task's canary, just below room for one exception frame."""
    result = profile(board, tmp_path, "stacks/kernel.c", f"-I{PROGRAMS / 'stacks'}",
                     '-DFIRMPROF_OS="kernel_port.h"')
    result.assert_stacks(exact=0.99, at_least=3000)
    for sample in result.samples:
        owners = {match[1] for name in result.functions(sample)
                  if (match := re.match("(red|blue)_", name))}
        assert owners <= {sample["task"]}, sample
    for task in ("red", "blue"):
        assert_share([sample for sample in result.samples if sample["task"] in ("red", "blue")],
                     lambda sample: sample["task"] == task, 0.5)


def test_trustzone_boundary(tmp_path):
    """The sampler is secure. It must read no non-secure stack, and invent no frame beyond the
    gateway."""
    result = profile("cortex-m33", tmp_path, "stacks/trustzone.c")
    pairs = list(zip(result.samples, result.truth.samples, strict=True))
    outside = [sample for sample, true in pairs if true["stack"][0] in NON_SECURE]
    assert len(outside) > 300
    assert {(sample["end"], sample["complete"]) for sample in outside} == {("secure", False)}

    inside = grade(*zip(*[pair for pair in pairs if pair[1]["stack"][0] not in NON_SECURE]))
    inside.check(result.symbols, exact=0.4, at_least=1000)
    cut = [result.functions(sample) for sample, _ in inside.incomplete]
    assert cut.count(["spin", "secure_service", "gateway"]) > 300
