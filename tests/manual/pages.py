"""Reads the blocks of a page of the manual, and does what they say in a fresh folder, as a reader would."""
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.host.sandbox import UMBER

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"

FENCED = re.compile(r"^```(?P<words>[^\n]*)\n(?P<text>.*?)^```$", re.MULTILINE | re.DOTALL)
# The paragraph before a block names its file by ending in `name`: or in a link and a colon.
NAMES_FILE = re.compile(r"`(?P<name>[\w./]+\.\w+)`(\]\((?P<path>[^)]+)\))?:\s*\Z")


@dataclass
class Block:
    words: list[str]  # Those after the fence: the language comes first.
    text: str
    file: str | None  # Where the reader is told to save it.
    quoted_from: str | None  # The file of the repository that it is a part of, from the page's folder.
    end: int

    @property
    def language(self) -> str:
        return self.words[0]


def blocks_of(markdown: str) -> list[Block]:
    blocks: list[Block] = []
    for found in FENCED.finditer(markdown):
        named = NAMES_FILE.search(markdown, blocks[-1].end if blocks else 0, found.start())
        source = named["path"] if named else None
        file = named["name"] if named and not source else None
        blocks.append(Block(re.split("[ ,]", found["words"]), found["text"], file, source, found.end()))
    return blocks


@dataclass
class Outcome:
    status: int
    output: str  # Both streams.

    def codes(self) -> set[str]:
        return set(re.findall(r"\b(?:error|warning)\[(\w+)\]", self.output))


class Terminal:
    """A shell's view of an empty folder, with `umber` on the path. A `cd` lasts."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="umber-manual-")
        self._last_folder = Path(self._scratch.name) / "pwd"
        self.folder = Path(self._scratch.name) / "home"
        self.folder.mkdir()

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def save(self, name: str, text: str, appends: bool = False) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text((path.read_text() + "\n" if appends else "") + text)

    def run(self, commands: str) -> Outcome:
        """Stops at the first command that fails."""
        environment = {
            **os.environ,
            "PATH": os.path.dirname(UMBER) + os.pathsep + os.environ["PATH"],
            "UMBER_CACHE_DIR": self._scratch.name + "/cache",
        }
        script = f"trap 'pwd > {self._last_folder}' EXIT\n{commands}"
        done = subprocess.run(["sh", "-ec", script], cwd=self.folder, env=environment, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
                              timeout=300)
        self.folder = Path(self._last_folder.read_text().strip())
        return Outcome(done.returncode, done.stdout)
