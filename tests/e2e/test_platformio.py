"""The PlatformIO library under the real `pio`, with a stub platform; the .bin runs in QEMU."""
import json
import re
import shutil
import xml.etree.ElementTree as ElementTree

import pytest

from harness import FIRMPROF, PROGRAMS, ROOT, Symbols, assert_share, info, samples
from harness.needs import need
from harness.program import execute

TOOLS = FIRMPROF.parent / "platformio"


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    """PlatformIO's own folder, holding an SCons package that needs no download."""
    if not (TOOLS / "bin" / "pio").exists():
        need(shutil.which("micromamba"), "micromamba, which installs PlatformIO, is missing")
        execute(["micromamba", "create", "-qy", "-p", TOOLS, "-c", "conda-forge", "platformio=6.1",
                 "scons"])
    wanted = execute([TOOLS / "bin" / "python", "-c", "from platformio import dependencies as d;"
                      "print(d.get_core_dependencies()['tool-scons'])"]).stdout
    package = {"name": "tool-scons", "version": wanted.strip("~\n")}
    folder = tmp_path_factory.mktemp("core")
    scons = folder / "packages" / "tool-scons"
    scons.mkdir(parents=True)
    (scons / "package.json").write_text(json.dumps(package))
    (scons / ".piopm").write_text(json.dumps(
        {**package, "type": "tool", "spec": {"owner": "platformio", "name": "tool-scons"}}))
    (scons / "scons.py").write_text("import SCons.Script\nSCons.Script.main()\n")
    return folder


class Project:
    def __init__(self, folder, core):
        self.folder, self.core = folder, core
        self.elf = folder / ".pio" / "build" / "mps2" / "firmware.elf"
        shutil.copytree(ROOT / "tests" / "projects" / "platformio", folder)
        shutil.copytree(ROOT / "tests" / "projects" / "app", folder / "src")

    def configure(self, line):
        with open(self.folder / "platformio.ini", "a") as settings:
            print(line, file=settings)

    def pio(self, *arguments, status=0):
        env = {"PLATFORMIO_CORE_DIR": str(self.core), "FIRMPROF_SOURCES": str(ROOT),
               "PLATFORMIO_SETTING_ENABLE_TELEMETRY": "no",
               "PLATFORMIO_SETTING_CHECK_PLATFORMIO_INTERVAL": "10000"}  # days
        result = execute([TOOLS / "bin" / "pio", "run", "-j1", *arguments], status, env,
                         cwd=self.folder)
        return result.stdout + result.stderr

    def run(self):
        execute(["timeout", 60, "qemu-system-arm", "-M", "mps2-an385", "-display", "none",
                 "-monitor", "none", "-serial", "none", "-no-reboot", "-semihosting", "-icount",
                 "shift=5,sleep=off", "-device",
                 f"loader,file={self.elf.with_suffix('.bin')},addr=0"], cwd=self.folder)

    def assert_analysis(self):
        output = self.pio("-t", "analyze")
        assert re.search(r"receive\S* main\.c:\d+ -> checksum\S* main\.c:\d+ : \d+", output)
        assert "checksum" in (self.folder / "callgrind.sprof").read_text()
        graph = ElementTree.parse(self.folder / "flame.svg").getroot()
        assert "receive" in "".join(graph.itertext())
        taken, symbols = samples(self.folder / "profile.fprof"), Symbols(self.elf)
        assert all(sample["complete"] for sample in taken)
        assert_share(taken, lambda sample: "receive" in symbols.stack(sample["stack"]), 0.75, 0.01)


@pytest.fixture
def project(tmp_path, core):
    return Project(tmp_path / "my project", core)


def test_a_build_is_prepared_and_analyzed(project):
    project.pio()
    spare = Symbols(project.elf).sizes["firmprof_table"] - info(project.elf)["table_bytes"]
    assert 0 <= spare < 256
    assert "run the firmware first" in project.pio("-t", "analyze", status=1)
    project.run()
    project.assert_analysis()

    main = project.folder / "src" / "main.c"
    main.write_text(main.read_text().replace("3000", "2999"))
    assert "library.o" not in project.pio()
    assert "firmware.elf" in project.pio("-t", "analyze", status=1)  # the capture is now stale


def test_a_project_of_the_semihosting_profiler_works_unchanged(project):
    shutil.copy(PROGRAMS / "sprofiler" / "app.c", project.folder / "src" / "main.c")
    project.configure("custom_line_length = 100")  # the linker's arguments move into a file
    project.configure("custom_early_pass = yes")
    project.pio()
    project.run()
    assert not (project.folder / "firmprof.raw").exists()
    project.assert_analysis()
