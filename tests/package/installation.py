"""Umber installed into a fresh prefix, for tests that use it as another project would."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("UMBER_BUILD", "build")).resolve()
PROJECTS = ROOT / "tests/package/projects"


def call(*command: str | Path, cwd: Path | None = None, fails: bool = False, **environment: str) -> str:
    """Gives standard output and standard error."""
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, text=True, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if (done.returncode != 0) != fails:
        raise AssertionError(f"{command} gave status {done.returncode}\n{done.stdout}")
    return done.stdout


def edit(file: Path, old: str, new: str) -> None:
    """Saves as editors do, so that a reader never sees half a file."""
    text = file.read_text()
    assert old in text, f"{file} lacks {old}"
    draft = file.with_suffix(".draft")
    draft.write_text(text.replace(old, new))
    draft.replace(file)


class Scratch(unittest.TestCase):
    def setUp(self) -> None:
        root = tempfile.TemporaryDirectory(prefix="umber-test-")
        self.addCleanup(root.cleanup)
        self.folder = Path(root.name)

    def copy(self, project: Path) -> Path:
        ignored = shutil.ignore_patterns("build", "target")
        return Path(shutil.copytree(project, self.folder / "my projects" / project.name, ignore=ignored))


class Installation(Scratch):
    def setUp(self) -> None:
        super().setUp()
        call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "moved")

    def configure(self, project: Path, *flags: str, fails: bool = False) -> str:
        return call("cmake", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", *flags,
                    fails=fails)

    def build(self, project: Path, *flags: str) -> Path:
        """Builds a copy of the project, and gives the copy."""
        copy = self.copy(project)
        self.configure(copy, *flags)
        call("cmake", "--build", copy / "build")
        return copy
