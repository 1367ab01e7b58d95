"""The ESP-IDF port and component, against stand-ins for the SDK."""
import re
import xml.etree.ElementTree as ElementTree

import pytest
from elftools.elf.elffile import ELFFile

from harness import FIRMPROF, PROGRAMS, ROOT, assert_share, build, info, run
from harness.program import execute

SDK = PROGRAMS / "esp_idf" / "sdk"
EXAMPLES = ROOT / "examples" / "qemu"
SOURCES = [PROGRAMS / name for name in
           ("esp_idf/app.c", "esp_idf/sdk.c", "esp_idf/traps.c", "kernel/kernel.c")]
WRAP = "-Wl,--wrap=_global_interrupt_handler"
ONE_CORE = "CONFIG_FREERTOS_UNICORE"
SAMPLER = r"\.iram1\.firmprof(\.entry|\.dispatch)?"
LEVEL_3 = "CONFIG_ESP_SYSTEM_CHECK_INT_LEVEL_5"


def flags(*settings):
    return ["-DESP_PLATFORM", f"-I{SDK}", f"-I{PROGRAMS / 'kernel' / 'freertos'}",
            *(f"-D{setting}" for setting in settings)]


def under_sdk(folder, base, *settings):
    """A board whose every source sees the SDK, and whose timer the port chooses."""
    board = folder / "board"
    words = " ".join(f"'{word}'" for word in flags(*settings))
    board.write_text(f'. "$here/boards/{base}"\ntimer_options=()\n'
                     f"options+=(-UFIRMPROF_TIMER_HZ -UFIRMPROF_CORES {words})\n")
    return board


def ask(board, words):
    """Expands shell words with a board loaded, as examples/qemu/build would."""
    script = (f'. "$0/board.sh"; load_board "$1"; choose_gcc picolibc; printf "%s\\n" {words}')
    return execute(["bash", "-c", script, EXAMPLES, board]).stdout.splitlines()


def compiler(board):
    return ask(board, '"${gcc[@]}" "${options[@]}" "${board_includes[@]}"')


def run_to_uart(board, elf):
    uart = elf.with_suffix(".uart")
    result = run(board, elf, qemu=["-serial", f"file:{uart}"], truth=False)
    result.capture = uart
    return result


def assert_whole_stacks(result):
    """Each sample of the work is under its own task, or under none, with every frame."""
    for sample in result.samples:
        names = result.functions(sample)
        if "filter" in names:
            assert names == ["filter", "sensor", "pinned"] and sample["complete"], sample
            assert sample["task"] == f"sensor{sample['core'] or 0}"
        elif "sdk_tick_hook" in names:
            assert names[-1] == "trap_serve" and sample["complete"] and not sample["task"], sample


def assert_profile(result):
    assert_whole_stacks(result)
    # The sampler's own time stretches the work.
    assert_share(result.samples, result.under("filter"), 0.30, slack=0.02)
    assert_share(result.samples, result.under("sdk_tick_hook"), 0.10, slack=0.01)
    assert len(result.samples) > 900 and info(result.fprof)["lost"] == 0


def test_the_component_prepares_the_image_and_adds_a_target(tmp_path):
    board = under_sdk(tmp_path, "rv32", ONE_CORE, "CONFIG_PM_ENABLE")
    program, *options = compiler(board)
    runtime = [EXAMPLES / "runtime" / name
               for name in ask(board, 'start.c libc.c "${runtime_sources[@]}"')]
    folder = tmp_path / "build"
    execute(["cmake", "-S", ROOT / "tests" / "projects" / "esp_idf", "-B", folder, "-G", "Ninja",
             f"-DCMAKE_C_COMPILER={program}", f"-DCMAKE_C_FLAGS={' '.join(options)} -O2 -g",
             f"-DSOURCES={';'.join(map(str, SOURCES + runtime))}",
             f"-DFIRMPROF_PROGRAM={FIRMPROF}"])
    execute(["ninja", "-j1", "-C", folder])
    result = run_to_uart(board, folder / "app.elf")
    assert_profile(result)

    target = ["env", "-u", "ESPPORT", "ninja", "-C", folder, "firmprof"]
    assert "Set ESPPORT" in execute(target, status=1).stderr
    assert "filter" in execute(target, env={"FIRMPROF_CAPTURE": str(result.capture)}).stdout
    assert "sensor" in "".join(ElementTree.parse(folder / "flame.svg").getroot().itertext())


def test_version_4_4_sends_through_application_trace(tmp_path):
    board = under_sdk(tmp_path, "rv32", ONE_CORE, "SDK_VERSION=0x40400",
                      "CONFIG_FIRMPROF_APP_TRACE", "CONFIG_APPTRACE_DEST_JTAG")
    assert_profile(run_to_uart(board, build(board, tmp_path / "app.elf", WRAP, *SOURCES)))


def test_each_core_gets_a_timer(tmp_path):
    board = under_sdk(tmp_path, "rv32-dual", "CONFIG_FIRMPROF_SEMIHOSTING")
    result = run(board, build(board, tmp_path / "app.elf", WRAP, *SOURCES), truth=False)
    assert_whole_stacks(result)
    for core in (0, 1):
        assert sum(sample["task"] == f"sensor{core}" for sample in result.samples) > 50


@pytest.fixture(scope="module")
def xtensa(tmp_path_factory):
    folder = tmp_path_factory.mktemp("xtensa")
    board = under_sdk(folder, "xtensa", ONE_CORE, "CONFIG_FIRMPROF_SPROFILER")
    return board, build(board, folder / "app.elf", "sprofiler/app.c", "esp_idf/xtensa.c")


def test_xtensa_samples_at_level_5(xtensa, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # for sprof.out
    result = run(*xtensa, truth=False)
    addresses = result.symbols.addresses
    assert addresses["xt_highint5"] == addresses["firmprof_timer_interrupt"]
    assert_share(result.samples, result.under("receive"), 0.75, slack=0.01)
    assert {(sample["task"], sample["complete"]) for sample in result.samples} == {("main", True)}


def compile_port(folder, base, *settings, status=0):
    """With the component's flags. Gives the compiler's complaints."""
    output = ["-fsyntax-only"] if status else ["-c", "-o", folder / "port.o"]
    plugins = (ROOT / "build" / "qemu").glob("*-windowed.so")
    return execute([*compiler(under_sdk(folder, base, *settings)), "-O2", "-fno-jump-tables",
                    "-ffunction-sections", "-fdata-sections", "-Wall", "-Wextra", "-Werror",
                    "-Wfatal-errors", *output, ROOT / "firmware" / "firmprof.c"], status,
                   {"XTENSA_GNU_CONFIG": str(plugin) for plugin in plugins}).stderr


def reached_from_sampler(path):
    """The sections of an object, and the symbols of others, that its sampler leads to."""
    with open(path, "rb") as file:
        elf = ELFFile(file)
        symbols = list(elf.get_section_by_name(".symtab").iter_symbols())
        names = [section.name for section in elf.iter_sections()]
        reached = [name for name in names if re.fullmatch(SAMPLER, name)]
        for name in reached:
            relocations = elf.get_section_by_name(f".rela{name}")
            for relocation in relocations.iter_relocations() if relocations else ():
                symbol = symbols[relocation["r_info_sym"]]
                index = symbol["st_shndx"]
                target = names[index] if isinstance(index, int) else symbol.name
                if target and target not in reached:
                    reached.append(target)
    return reached


# The symbols are the SDK's data and dispatcher, and the emulated board's devices.
INTERNAL_RAM = (r"\.(iram1|dram1|s?bss|s?data)\b.*|pxCurrentTCBs?|xIsrStackTop|port_IntStack|"
                r"_thread_local_(start|end)|__real__global_interrupt_handler|sdk_timers|"
                r"board_\w+")


@pytest.mark.usefixtures("xtensa")  # which makes the assembler's plug-in
@pytest.mark.parametrize("base, settings", [
    ("rv32", [ONE_CORE, "CONFIG_IDF_TARGET_ESP32C3", "SDK_VERSION=0x40400"]),
    ("rv32", ["CONFIG_FIRMPROF_SPROFILER"]),
    ("xtensa", ["CONFIG_FIRMPROF_SPROFILER"]),
    ("xtensa", [LEVEL_3, "CONFIG_FIRMPROF_SAMPLE_COUNTERS"]),
])
def test_the_sampler_needs_nothing_from_flash(tmp_path, base, settings):
    compile_port(tmp_path, base, *settings)
    reached = reached_from_sampler(tmp_path / "port.o")
    assert ".dram1.firmprof_table" in reached
    assert not [name for name in reached if not re.fullmatch(INTERNAL_RAM, name)]


@pytest.mark.parametrize("base, settings, named", [
    ("rv32", ["SDK_VERSION=0x40300"], "4.4 or later"),
    ("rv32", ["CONFIG_SECURE_ENABLE_TEE"], "CONFIG_SECURE_ENABLE_TEE"),
    ("rv32", ["CONFIG_ESP_CONSOLE_NONE"], "CONFIG_ESP_CONSOLE_NONE"),
    ("rv32", ["CONFIG_FIRMPROF_APP_TRACE"], "CONFIG_APPTRACE_DEST_JTAG"),
    ("rv32", ["CONFIG_FIRMPROF_APP_TRACE", "CONFIG_APPTRACE_DEST_JTAG",
              "CONFIG_APPTRACE_SV_ENABLE"], "CONFIG_APPTRACE_SV_ENABLE"),
    ("xtensa", [LEVEL_3, "CONFIG_FREERTOS_CORETIMER_1"], "CONFIG_FREERTOS_CORETIMER_0"),
])
def test_a_missing_prerequisite_is_named(tmp_path, base, settings, named):
    assert re.search(f"#error.*{named}", compile_port(tmp_path, base, *settings, status=1))
