"""What ordinary programs do, written with no thought of the profiler."""
import pytest

from harness import assert_share, firmprof, info, profile
from harness.fprof import Fprof


def folded(result):
    lines = firmprof("export", result.fprof, "--format", "folded").stdout.splitlines()
    return [line.rpartition(" ")[0].split(";") for line in lines]


def warnings(result):
    return " ".join(info(result.fprof)["warnings"])


def in_state(*states):
    return lambda sample: sample["state"] in states


def test_a_split_function_is_not_recursive(tmp_path):
    result = profile("cortex-m3", tmp_path, "users/pieces.c", truth=False)
    assert {"split.part.0", "walk.part.0"} <= set(result.symbols.addresses)
    stacks = folded(result)
    assert {name: max(stack.count(name) for stack in stacks)
            for name in ("split", "rejoined", "walk")} == {"split": 1, "rejoined": 1, "walk": 3}


def test_entering_a_piece_is_not_a_call(tmp_path):
    result = profile("cortex-m3", tmp_path, "users/pieces.c", "-pg", truth=False)
    assert "split.part.0" in result.symbols.addresses
    rows = [line.split() for line in result.report().splitlines()]
    assert any("300" in row for row in rows if row[-1:] == ["split"])
    assert not any("400" in row for row in rows if row[-1:] == ["split"])


@pytest.mark.parametrize("flag", ["-O2", "-flto"])
def test_inlined_private_cpp_functions_keep_their_scopes(flag, tmp_path):
    stacks = folded(profile("cortex-m3", tmp_path, "users/private.cpp", flag, truth=False))
    assert {stack[3] for stack in stacks if len(stack) > 3 and stack[2] == "main"} >= {
        "(anonymous namespace)::Motor::step", "(anonymous namespace)::Pump::step",
        "app::tick (private.cpp:27)", "app::tick (private.cpp:32)",
        "main::{lambda at line 46}::operator()"}


def with_handler(folder, idle, nested=0):
    return profile("cortex-m3", folder, "users/priorities.c", f"-DIDLE={idle}",
                   f"-DNESTED={nested}", truth=False)


@pytest.mark.parametrize("idle", ["WORKS", "SLEEPS"])
def test_a_handler_of_the_samplers_priority_is_neither_masked_time_nor_sleep(idle, tmp_path):
    result = with_handler(tmp_path, idle)
    assert_share(result.samples, in_state("hidden"), 0.30, 0.015)
    assert not any(map(in_state("masked"), result.samples))
    assert "NVIC_SetPriority" in warnings(result)
    assert any(stack[-1] == "[hidden interrupt]" for stack in folded(result))


def test_slow_waking_is_still_sleep(tmp_path):
    assert_share(with_handler(tmp_path, "SLEEPS_DEEPLY").samples, in_state("sleeping"), 0.70, 0.03)


def test_the_boards_put_a_programs_interrupts_below_the_sampler(tmp_path):
    result = with_handler(tmp_path, "WORKS", nested=1)
    assert_share(result.samples, result.under("busy_handler"), 0.30, 0.015)
    assert not warnings(result)


OTHER_BANK = "-DSTACK=0x21000000"
NAMED = "-Wl,--defsym=firmprof_ram_start=0x21000000,--defsym=firmprof_ram_end=0x21002000"


@pytest.mark.parametrize("flags, remedy", [
    (["-DSTACK=static_stack", "-DROOTED"], None),
    (["-DSTACK=malloc(STACK_BYTES)", "-DROOTED"], None),
    ([OTHER_BANK, "-DROOTED", NAMED], None),
    ([OTHER_BANK, "-DROOTED"], "firmprof_ram_start"),
    (["-DSTACK=static_stack"], "FIRMPROF_ROOT"),
    (["-DSTACK=static_stack", "-DROOTED", "-DDEPTH=300"], "FIRMPROF_MAX_DEPTH"),
])
def test_a_thread_is_unwound_or_the_report_says_what_to_do(flags, remedy, tmp_path):
    result = profile("cortex-m3", tmp_path, "users/thread.c", *flags, truth=False)
    if remedy:
        assert remedy in warnings(result)
    else:
        assert sum(sample["complete"] for sample in result.samples) > 0.99 * len(result.samples)


def test_a_handler_hidden_in_the_idle_task_is_load(tmp_path):
    idle = Fprof().add("idle", 7, task="IDLE").add("idle", 3, task="IDLE", state="hidden")
    assert info(idle.save(tmp_path / "a"))["cpu_load"] == pytest.approx(0.3)


def test_a_rate_beyond_the_cpu_is_reported(tmp_path):
    result = profile("cortex-m3", tmp_path, "users/pieces.c", "-DRATE=200000", truth=False)
    assert 0.4 < info(result.fprof)["overhead"] < 0.7
    assert "Use a lower rate" in warnings(result)


def test_few_lost_samples_that_stand_for_much_time_are_reported(tmp_path):
    slow = Fprof().add("main", 1000)
    slow.moment(2, 1, 500_000_000)
    assert "Lost samples" in " ".join(info(slow.save(tmp_path / "a"))["warnings"])
