"""The repository's own sources are formatted, and rustfmt agrees."""
import difflib
import subprocess
import unittest
from pathlib import Path

from tests.host.sandbox import UMBER, main

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("docs", "stdlib", "tests", "tools")


def is_exempt(file: Path) -> bool:
    """Files that are wrong on purpose, and those that mark their lines with what is expected there."""
    is_wrong = any(file.is_relative_to(ROOT / "tests" / folder) for folder in ("diagnostics", "fuzz"))
    return is_wrong or b"//~" in file.read_bytes()


class Repository(unittest.TestCase):
    def test_every_source_is_formatted(self) -> None:
        files = [file for folder in FOLDERS for file in sorted((ROOT / folder).rglob("*.umb")) if not is_exempt(file)]
        self.assertGreater(len(files), 400)
        done = subprocess.run([UMBER, "fmt", "--check", *files], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"run `umber fmt` on these files:\n{done.stdout}{done.stderr}")

    def test_rustfmt_gives_the_same_lines(self) -> None:
        """With the default settings, which are not those that the files are kept in."""
        def output_of(file: Path, *command: str) -> list[str]:
            return subprocess.run(command, input=file.read_text(), cwd=ROOT / "tests/fmt/cases", check=True,
                                  capture_output=True, text=True).stdout.splitlines()

        lines = agreed = 0
        for file in [*ROOT.glob("tests/std/core/*.umb"), *ROOT.glob("tests/conformance/rust/*.umb")]:
            if "shared " in file.read_text():
                continue
            theirs, ours = output_of(file, "rustfmt", "--edition=2024"), output_of(file, UMBER, "fmt", "-")
            lines += len(theirs)
            agreed += sum(block.size for block in difflib.SequenceMatcher(None, theirs, ours).get_matching_blocks())
        print(f"{agreed} of rustfmt's {lines} lines agree")
        self.assertGreater(lines, 2000)
        self.assertGreater(agreed / lines, 0.99)


if __name__ == "__main__":
    main("rustfmt")
