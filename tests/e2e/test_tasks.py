"""The FreeRTOS port and the core's task code, under the tests' own scheduler."""
import re
from collections import Counter

import pytest

from harness import ROOT, assert_share, build, info, profile, refusal, run, share
from harness.kernel import VECTORED, with_kernel
from harness.program import execute

BOARDS = ["cortex-m3", "rv32"]
FAST_TICK = {"configTICK_RATE_HZ": 20000}
# The board would poll from a timer, unless told not to.
OVER_UART = ["-DOVER_UART", "-DFIRMPROF_TRANSPORT=FIRMPROF_TRANSPORT_BINARY",
             "-DFIRMPROF_BOARD_POLL_US=0"]


def in_task(name):
    return lambda sample: sample["task"] == name


def task_samples(result):
    return [sample for sample in result.samples if sample["task"] and not sample["interrupt"]]


def assert_each_function_under_its_task(result):
    for sample in result.samples:
        owners = {name[-1] for name in result.functions(sample) if re.search(r"_\d$", name)}
        if owners or str(sample["task"]).startswith("busy"):
            assert {f"busy_{owner}" for owner in owners} == {sample["task"]}, sample
            assert sample["complete"] and result.functions(sample)[-1].startswith("entry_"), sample


@pytest.fixture(scope="module", params=BOARDS)
def shares(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shares")
    return profile(request.param, folder, *with_kernel(request.param, folder), "tasks/shares.c")


def test_work_in_step_with_the_tick_gets_its_share(shares):
    # The sampler's own time stretches the work by about 3%.
    assert_share(shares.samples, in_task("sensor"), 0.30, slack=0.02)
    assert_share(shares.samples, in_task("logger"), 0.20, slack=0.02)
    shares.assert_stacks(exact=0.99)


def test_a_stack_is_complete_at_the_tasks_entry(shares):
    for sample in task_samples(shares):
        entry = "idle" if sample["task"] == "IDLE" else sample["task"]
        assert sample["complete"] and shares.functions(sample)[-1] == entry


def test_handlers_and_main_belong_to_no_task(shares):
    before = [sample for sample in shares.samples if "set_up" in shares.functions(sample)]
    handled = [sample for sample in shares.samples if "service_radio" in shares.functions(sample)]
    assert not any(sample["task"] for sample in before + handled)
    if shares.board == "cortex-m3":
        assert before and all(sample["complete"] for sample in before)
        assert all(sample["interrupt"] for sample in handled)
        assert_share(shares.samples, shares.under("service_radio"), 0.10, slack=0.01)


def test_masked_sleep_shows_as_idle(shares):
    asleep = share(shares.samples, lambda s: s["task"] == "IDLE" and s["state"] == "sleeping")
    assert 0.33 < asleep < 0.52
    assert re.search(r"(?i)idle|asleep|sleep", shares.report())


@pytest.mark.parametrize("board, compiler, flags", [
    ("cortex-m3", "gcc", []),
    ("rv32", "gcc", [VECTORED]),
    # Entry functions then save no return address.
    ("cortex-m3", "clang", ["-fomit-frame-pointer"]),
    ("cortex-m3", "gcc", ["-DFIRMPROF_TASK_SLOTS=3", "-DFIRMPROF_TASK_FRAMES=4"]),
])
def test_twenty_thousand_switches_a_second(board, compiler, flags, tmp_path):
    result = profile(board, tmp_path, *with_kernel(board, tmp_path, **FAST_TICK), "-DRATE=4000",
                     "-DMILLISECONDS=300", *flags, "tasks/switching.c", compiler=compiler)
    assert_each_function_under_its_task(result)
    # Before a task's first instruction after a switch, the reference may still have the last task.
    true = {sample["sequence"]: sample["stack"] for sample in result.truth.samples}
    pairs = [(sample, true[number]) for number, sample in enumerate(result.samples)
             if sample["stack"][0] == true.get(number, [None])[0]]
    assert len(pairs) > 0.99 * len(result.samples) > 1100
    assert all(sample["stack"] == stack for sample, stack in pairs)
    busy = [sample for sample in result.samples if str(sample["task"]).startswith("busy")]
    for number in range(8):
        assert_share(busy, in_task(f"busy_{number}"), 1 / 8, slack=0.01)

    # Once each, and one with each key for a host that joins late.
    names = len(re.findall(rb"busy_\d", result.capture.read_bytes()))
    assert 8 <= names <= 8 + len(result.samples) / 96 + 2


@pytest.mark.parametrize("board", BOARDS)
def test_a_reused_control_block_inherits_neither_name_nor_frames(board, tmp_path):
    result = profile(board, tmp_path, *with_kernel(board, tmp_path), "tasks/churn.c", truth=False)
    workers = [sample for sample in result.samples if "worker" in result.functions(sample)]
    names = [sample["task"] for sample in workers]
    assert list(Counter(names)) == [f"{'abc'[n % 3]}-{n:02}" for n in range(60)]
    for sample in workers:
        chain = ["inner", "middle", f"through_{sample['task'][0]}", "worker"]
        assert sample["complete"] and result.functions(sample) == chain[-len(sample["stack"]):]


def test_a_host_that_joins_late_learns_every_name(tmp_path):
    result = profile("cortex-m3", tmp_path, *with_kernel("cortex-m3", tmp_path), "-DRATE=4000",
                     "tasks/switching.c", truth=False)
    stream = result.capture.read_bytes()
    result.capture.write_bytes(stream[len(stream) // 2:])
    assert_each_function_under_its_task(result)


@pytest.mark.parametrize("board", BOARDS)
def test_the_ports_task_drains_the_ring_past_busy_tasks(board, tmp_path):
    elf = build(board, tmp_path / "app.elf", *with_kernel(board, tmp_path), *OVER_UART,
                "tasks/switching.c")
    result = run(board, elf, qemu=["-serial", f"file:{tmp_path / 'uart'}"], truth=False)
    result.capture = tmp_path / "uart"
    facts = info(result.fprof)
    assert facts["lost"] == 0 and facts["samples"] > 950
    assert_each_function_under_its_task(result)
    assert 0 < share(result.samples, in_task("firmprof")) < 0.05


def test_a_writer_that_waits_cannot_starve_the_application(tmp_path):
    elf = build("cortex-m3", tmp_path / "app.elf", *with_kernel("cortex-m3", tmp_path), *OVER_UART,
                "-DWAIT_US_A_BYTE=87", "-DMILLISECONDS=2000", "tasks/switching.c")
    result = run("cortex-m3", elf, qemu=["-serial", f"file:{tmp_path / 'uart'}"], truth=False)
    # Sending keeps the CPU busy for all of the bytes' time.
    assert 0.1 < (tmp_path / "uart").stat().st_size * 87e-6 / 2 < 0.25
    result.capture = tmp_path / "uart"
    assert_each_function_under_its_task(result)
    assert info(result.fprof)["lost"] == 0


def test_the_walker_stays_within_the_tasks_stack(tmp_path):
    result = profile("cortex-m3", tmp_path, *with_kernel("cortex-m3", tmp_path), "tasks/strays.c",
                     truth=False)
    ends = {(sample["task"], sample["end"], *result.functions(sample))
            for sample in result.samples if result.functions(sample)[0].startswith("spin_")}
    assert ends == {("foreign", "switching", "spin_elsewhere"),
                    ("overhanging", "bad_stack", "spin_in_large_frame")}


def test_a_forgotten_vector_costs_the_samples_and_not_the_tick(tmp_path):
    result = profile("rv32", tmp_path, *with_kernel("rv32", tmp_path), "tasks/churn.c",
                     "-DTIMER_ENTRY=freertos_risc_v_trap_handler", truth=False)
    assert "never fired" in refusal("report", result.capture, "--elf", result.elf)


@pytest.mark.parametrize("flags", [[], ["-DBEFORE_SCHEDULER"]])
def test_one_start_samples_every_core(flags, tmp_path):
    board = "cortex-m33-dual"
    result = profile(board, tmp_path, *with_kernel(board, tmp_path), *flags, "-DMILLISECONDS=300",
                     "tasks/switching.c", truth=False)
    assert_each_function_under_its_task(result)
    for core in (0, 1):
        own = [sample for sample in result.samples if sample["core"] == core]
        assert 0.28e9 < sum(sample["weight"] for sample in own) < 0.35e9
        assert len({sample["task"] for sample in own}) >= 4


def test_smp_on_risc_v(tmp_path):
    """QEMU's harts take turns and spin on each other's locks, so the shares mean nothing."""
    result = profile("rv32-dual", tmp_path, *with_kernel("rv32-dual", tmp_path),
                     "-DTIMER_ENTRY=firmprof_timer_interrupt", "-DMILLISECONDS=300",
                     "-DFIRMPROF_TIMER=FIRMPROF_TIMER_RISCV", "-DFIRMPROF_TIMER_BASE=0x02000000",
                     "-DFIRMPROF_TIMER_HZ=BOARD_HZ", "tasks/switching.c", truth=False)
    assert_each_function_under_its_task(result)
    for core in (0, 1):
        assert len({sample["task"] for sample in result.samples if sample["core"] == core}) >= 4


@pytest.mark.parametrize("settings, cores, named", [
    ({"configRECORD_STACK_HIGH_ADDRESS": 0}, 1, "configRECORD_STACK_HIGH_ADDRESS 1"),
    ({"configUSE_TASK_NOTIFICATIONS": 0}, 1, "configUSE_TASK_NOTIFICATIONS 1"),
    ({"configNUMBER_OF_CORES": 2}, 1, "set FIRMPROF_CORES"),
    ({"configNUMBER_OF_CORES": 1}, 2, "set FIRMPROF_CORES"),
    ({"configUSE_CORE_AFFINITY": 0}, 2, "configUSE_CORE_AFFINITY 1"),
    ({"INCLUDE_xTaskGetSchedulerState": 0}, 2, "INCLUDE_xTaskGetSchedulerState 1"),
    ({}, 1, "FIRMPROF_TIMER"),
])
def test_a_missing_prerequisite_is_named(settings, cores, named, tmp_path):
    includes = [word for word in map(str, with_kernel("cortex-m3", tmp_path, **settings))
                if word.startswith("-I")]
    timer = ["-DFIRMPROF_TIMER=FIRMPROF_TIMER_CMSDK", "-DFIRMPROF_TIMER_HZ=1",
             "-DFIRMPROF_TIMER_BASE=0x40001000", "-DFIRMPROF_TIMER_IRQ=9"] if settings else []
    errors = execute(["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-fsyntax-only", "-Wfatal-errors",
                      *includes, *timer, *OVER_UART, f"-DFIRMPROF_CORES={cores}",
                      "-DFIRMPROF_CORE_NUMBER=0", "-Ifirmware/include", "firmware/firmprof.c"],
                     status=1, cwd=ROOT).stderr
    assert re.search(f"#error.*{named}", errors)
