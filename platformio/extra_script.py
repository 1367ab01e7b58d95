"""PlatformIO's glue: links through `firmprof link`, and adds `pio run -t analyze`.

docs/platformio.md is the guide.
"""
from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # SCons provides these to a script, and has no type annotations
    def DefaultEnvironment() -> Any: ...
    def Import(*names: str) -> None: ...

    env: Any = None
    projenv: Any = None
    pio_lib_builder: Any = None

SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".ino"}
CAPTURES = ["sprof.out", "firmprof.raw"]


def option(name: str, default: str = "") -> str:
    return str(DefaultEnvironment().GetProjectOption(name, None) or default)


def folder(variable: str) -> Path:
    return Path(DefaultEnvironment().subst(variable))


def find_program(root: Path) -> Path:
    """The program that the user names or has installed; or else one built from these sources."""
    named = option("custom_firmprof_program") or os.environ.get("FIRMPROF")
    if named:
        return folder("$PROJECT_DIR") / named
    found = shutil.which("firmprof", path=root / "build") or shutil.which("firmprof")
    if found:
        return Path(found)
    build = folder("$PROJECT_WORKSPACE_DIR") / "firmprof"
    DefaultEnvironment().Command(
        str(build / "firmprof"), str(root / "library.json"),
        [["cmake", "-S", str(root), "-B", str(build)],
         ["cmake", "--build", str(build), "--target", "firmprof", "-j", str(os.cpu_count())]],
        ENV=os.environ)
    return build / "firmprof"


def uses_sprofiler() -> bool:
    files = [file for variable in ("$PROJECT_SRC_DIR", "$PROJECT_INCLUDE_DIR")
             for file in folder(variable).rglob("*")
             if file.suffix in SOURCE_SUFFIXES and file.is_file()]
    include = re.compile(rb'^(\xef\xbb\xbf)?\s*#\s*include\s*[<"]sprofiler\.h', re.MULTILINE)
    return any(include.search(file.read_bytes()) for file in files)


def roms() -> list[str]:
    rom = option("custom_firmprof_rom")
    return [str(folder("$PROJECT_DIR") / rom)] if rom else []


def source_of_samples() -> list[str] | None:
    """The arguments of `firmprof record` that say where to read."""
    project = folder("$PROJECT_DIR")
    if option("custom_firmprof_capture"):
        return ["--from", str(project / option("custom_firmprof_capture"))]
    captures = [project / name for name in CAPTURES if (project / name).exists()]
    if captures:
        return ["--from", str(max(captures, key=os.path.getmtime))]
    port = option("monitor_port") or DefaultEnvironment().subst("$UPLOAD_PORT")
    if port:
        return ["--serial", port, "--baud", option("monitor_speed", "115200"),
                "--duration", option("custom_firmprof_seconds", "10")]
    return None


def analyze(program: Path) -> int:
    """Builds nothing, since the ELF must stay the one on the device."""
    def firmprof(*arguments: str) -> int:
        return subprocess.call([str(program), *arguments], cwd=folder("$PROJECT_DIR"))

    source = source_of_samples()
    if not source:
        print(f"firmprof: there is no {' or '.join(CAPTURES)} in the project's folder; run the "
              "firmware first, or set monitor_port or custom_firmprof_capture", file=sys.stderr)
        return 2
    images = [f"--elf={image}" for image in [DefaultEnvironment().subst("$PROGPATH"), *roms()]]
    status = (firmprof("record", *source, *images, "-o", "profile.fprof")
              or firmprof("report", "profile.fprof", "--edges")
              or firmprof("export", "profile.fprof", "-f", "callgrind", "-o", "callgrind.sprof"))
    # The other profiler's own files hold no stacks, which this says.
    if not status and not firmprof("export", "profile.fprof", "-f", "svg", "-o", "flame.svg"):
        print("Wrote profile.fprof, callgrind.sprof and flame.svg")
    return status


def set_flags(library: Any, project: Any) -> None:
    for each in (DefaultEnvironment(), project, library):
        if not any(str(flag).startswith("-g") for flag in each.get("CCFLAGS", [])):
            each.Append(CCFLAGS=["-g"])
    if uses_sprofiler():
        library.AppendUnique(CPPDEFINES=["FIRMPROF_SPROFILER"])

    # The sampler must be quick in a debug build too, and read no table of the compiler's.
    library.Append(CPPDEFINES=["FIRMPROF_SIZED_BY_LINK"], CPPPATH=["$PROJECT_INCLUDE_DIR"],
                   CCFLAGS=["-O2", "-fno-jump-tables", "-fno-stack-protector"])
    if "riscv32-esp" in library.subst("$CC"):
        library.Append(LINKFLAGS=["-Wl,--wrap=_global_interrupt_handler",
                                  "-Wl,-u,__wrap__global_interrupt_handler"])


def add_steps(build: Any, program: Path) -> None:
    # The command may move its arguments into a file, so the output is named once more.
    build.Replace(
        FIRMPROF_LINK=[build.File(str(program)), "link", *(f"--rom={rom}" for rom in roms())],
        LINKCOM=f"$FIRMPROF_LINK {build['LINKCOM']} -o $TARGET")
    build.Depends(build.subst("$PROGPATH"), str(program))
    build.AddCustomTarget(
        "analyze", str(program), build.Action(lambda target, source, env: analyze(program), None),
        title="Analyze", description="Print the profile, and write callgrind.sprof and flame.svg")


Import("env", "projenv", "pio_lib_builder")
set_flags(env, projenv)
if "FIRMPROF_LINK" not in DefaultEnvironment():  # a library's script may run twice
    add_steps(DefaultEnvironment(), find_program(Path(pio_lib_builder.path)))
