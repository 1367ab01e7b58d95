"""speedscope's own release, from npm."""
import shutil
import subprocess

from .program import FIRMPROF

VERSION = "1.25.0"


def speedscope_archive():
    """Its tarball, kept beside the program, or None on a machine without npm."""
    archive = FIRMPROF.parent / f"speedscope-{VERSION}.tgz"
    if not archive.exists() and shutil.which("npm"):
        subprocess.run(["npm", "pack", "--silent", f"speedscope@{VERSION}"], cwd=archive.parent)
    return archive if archive.exists() else None
