"""Users' projects, built outside the checkout; each runs its .bin in the emulator."""
import shutil

import pytest

from harness import FIRMPROF, ROOT, Symbols, assert_share, firmprof, info, record, refusal, samples
from harness.program import execute

CC = ["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb"]
LINK = ["-nostartfiles", "-Wl,--gc-sections", "-T../app/flash.ld"]


def make(*arguments, **options):
    """Without the harness's FIRMPROF, so that the glue has to find the program."""
    return execute(["env", "-u", "FIRMPROF", *arguments], **options)


@pytest.fixture
def projects(tmp_path):
    return shutil.copytree(ROOT / "tests" / "projects", tmp_path / "projects")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Moved once installed, since nothing may depend on the prefix."""
    folder = tmp_path_factory.mktemp("installed")
    execute(["cmake", "--install", FIRMPROF.parent, "--prefix", folder / "first"])
    return (folder / "first").rename(folder / "prefix")


def configure(projects, *options, **settings):
    return make("cmake", "-S", projects / "cmake", "-B", projects / "out dir",
                "--toolchain", projects / "cmake" / "toolchain.cmake", *options, **settings)


def build_with_cmake(projects, *options, **settings):
    configure(projects, *options, **settings)
    make("cmake", "--build", projects / "out dir", **settings)
    return projects / "out dir"


def assert_profiles(folder):
    elf = folder / "app.elf"
    execute(["timeout", 60, "qemu-system-arm", "-M", "mps2-an385", "-display", "none", "-monitor",
             "none", "-serial", "none", "-no-reboot", "-semihosting", "-icount",
             "shift=5,sleep=off", "-device", "loader,file=app.bin,addr=0"], cwd=folder)
    taken, symbols = samples(record(folder / "firmprof.raw", elf)), Symbols(elf)
    assert all(sample["complete"] for sample in taken)
    assert_share(taken, lambda sample: "receive" in symbols.stack(sample["stack"])[1:], 0.75, 0.01)
    assert 0 <= symbols.sizes["firmprof_table"] - info(elf)["table_bytes"] < 256


def test_find_package_in_an_installed_tree(projects, installed):
    assert_profiles(build_with_cmake(projects, f"-DCMAKE_PREFIX_PATH={installed}", "-GNinja"))
    assert "no work to do" in make("cmake", "--build", projects / "out dir").stdout


def test_the_debian_package_is_enough(projects, tmp_path):
    execute(["cpack", "--config", FIRMPROF.parent / "CPackConfig.cmake", "-B", tmp_path / "deb"])
    package, = (tmp_path / "deb").glob("firmprof_*.deb")
    assert "libdw1" in execute(["dpkg-deb", "--field", package, "Depends"]).stdout
    execute(["dpkg-deb", "--extract", package, tmp_path / "root"])
    for extra in ("man/man1/firmprof.1", "bash-completion/completions/firmprof"):
        assert (tmp_path / "root/usr/share" / extra).is_file()
    assert_profiles(build_with_cmake(
        projects, f"-DCMAKE_PREFIX_PATH={tmp_path}/root/usr", "-DCMAKE_BUILD_TYPE=MinSizeRel",
        "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"))


def test_fetch_content_builds_the_program_for_the_build_machine(projects, tmp_path):
    origin = tmp_path / "origin"
    for folder in ("cmake", "common", "docs", "firmware", "host", "scripts"):
        shutil.copytree(ROOT / folder, origin / folder)
    for file in ROOT.iterdir():
        if file.is_file() and not file.name.startswith("."):
            shutil.copy(file, origin)
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Copy"]):
        execute([*git, *command])

    folder = build_with_cmake(
        projects, "-GNinja", f"-DFIRMPROF_URL=file://{origin}", "-DFIRMPROF_INSTALLED=false",
        "-DFIRMPROF_HOST_OPTIONS=-DCMAKE_BUILD_TYPE=None", env={"CC": "arm-none-eabi-gcc"})
    assert list(folder.glob("_deps/*/firmprof-host/firmprof"))
    assert_profiles(folder)


def test_an_unknown_port_lists_the_known_ones(projects, installed):
    result = configure(projects, f"-DCMAKE_PREFIX_PATH={installed}", "-DTIMER=tim7", status=1)
    assert "no TIMER 'tim7'" in result.stderr and "stm32" in result.stderr


def test_a_cubemx_makefile(projects, installed):
    command = ["make", "-C", projects / "cubemx", f"FIRMPROF_DIR={installed}/share/firmprof"]
    make(*command, "-j2")
    assert_profiles(projects / "cubemx" / "build")
    make(*command, "--question")


@pytest.fixture
def link(projects):
    """A command that compiles and links in one step."""
    return lambda *flags, **options: firmprof(
        "link", *CC, "-g", "-O2", "-I.", f"-I{ROOT}/firmware/include", "-DFIRMPROF_SIZED_BY_LINK",
        *flags, "../app/main.c", "../app/startup.c", ROOT / "firmware" / "firmprof.c", *LINK,
        "-o", "app.elf", cwd=projects / "cubemx", **options)


def test_link_prints_the_last_links_messages_and_leaves_only_the_image(projects, link):
    before = set((projects / "cubemx").iterdir())
    assert link("-Wl,--print-memory-usage").stdout.count("FLASH:") == 1
    assert set((projects / "cubemx").iterdir()) - before == {projects / "cubemx" / "app.elf"}


@pytest.mark.parametrize("flag, message", [
    ("-DFIRMPROF_TABLE_BYTES=64", "FIRMPROF_TABLE_BYTES="),
    ("-s", "strip"),
    ("-lmissing", "cannot find -lmissing"),
])
def test_a_failed_link_leaves_no_unprepared_image(projects, link, flag, message):
    assert message in link(flag, status=2).stderr
    assert not (projects / "cubemx" / "app.elf").exists()


def test_link_passes_other_commands_through(projects):
    firmprof("link", "--", *CC, "-c", "startup.c", "-o", "startup.o", cwd=projects / "app")
    assert (projects / "app" / "startup.o").exists()
    assert "no-such-linker" in refusal("link", "no-such-linker", "-o", projects / "app" / "main.c")
    assert (projects / "app" / "main.c").exists()
