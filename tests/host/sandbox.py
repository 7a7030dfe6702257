"""A fresh folder in which a test runs `umber` and a host's tools, as a user would."""
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
UMBER = os.path.abspath(os.environ.get("UMBER", "build/bin/umber"))


class Sandbox(unittest.TestCase):
    """The folder starts with a copy of each file in programs/."""

    def setUp(self) -> None:
        root = tempfile.TemporaryDirectory(prefix="umber-test-")
        self.addCleanup(root.cleanup)
        self.folder = Path(shutil.copytree(HERE / "programs", Path(root.name) / "my shaders"))

    def call(self, *command: str, status: int = 0, may_warn: bool = False) -> str:
        """Gives standard output, and expects no warning. For a failure, gives standard error."""
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=300)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        if status != 0:
            return done.stderr
        self.assertTrue(may_warn or not done.stderr, f"{command}\n{done.stderr}")
        return done.stdout

    def umber(self, *arguments: str, status: int = 0) -> str:
        return self.call(UMBER, *arguments, status=status)

    def reflect(self, *arguments: str) -> Any:
        return json.loads(self.umber("build", *arguments, "--out-dir", "out", "--reflect", "-"))

    def replace(self, name: str, old: str, new: str) -> None:
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        (self.folder / name).write_text(text.replace(old, new))

    def generate_for_cases(self, flag: str, extension: str) -> list[str]:
        """Writes host code for the layout cases and the GLSL twins, and gives the files' names."""
        cases = sorted([*HERE.glob("../conformance/layout/*.umb"), *HERE.glob("../reference/*/*.umb")])
        names = [case.stem + extension for case in cases if "--entry" not in case.read_text()]
        for case in cases:
            if case.stem + extension in names:
                self.call(UMBER, "build", str(case), "-O0", flag, case.stem + extension, may_warn=True)
        self.assertGreater(len(names), 25)
        return names

    def round_trip(self, program: str) -> None:
        """Has a host fill the buffers of scene.umb, runs its kernel, and has the host check the results."""
        self.call(program, "fill")
        inputs = [f"--in={name}={name}.bin" for name in ("scene", "packed", "shapes", "points", "trail", "push")]
        outputs = [f"--out={name}={name}.out" for name in ("shapes", "points", "trail")]
        for device in ("vulkan", "cpu"):
            self.umber("run", "scene.umb", "--device", device, *inputs, *outputs, "--out=report=report.out:1024")
            self.assertEqual(self.call(program, "check"), "checked\n")


def main(*tools: str) -> None:
    """Runs the module's tests, or skips them if one of the programs is missing."""
    for tool in tools:
        if shutil.which(tool) is None:
            print(f"skipped: there is no {tool}")
            sys.exit(77)
    unittest.main()
