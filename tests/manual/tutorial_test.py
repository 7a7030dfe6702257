"""Follows the tutorial and the guide for engines word for word, and compiles the tables of other languages."""
import os
import re
import shutil
import unittest
from pathlib import Path

from tests.manual.pages import DOCS, Block, Terminal, blocks_of


def apply_edit(text: str, diff: str) -> str:
    def side(left_out: str) -> str:
        return "".join(line[1:] + "\n" for line in diff.splitlines() if not line.startswith(left_out))

    if text.count(side("+")) != 1:
        raise ValueError(f"the file does not have this exactly once:\n{side('+')}")
    return text.replace(side("+"), side("-"))


def is_as_shown(output: str, shown: str) -> bool:
    """A line of three dots stands for any number of lines."""
    pattern = "".join("(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
    return re.fullmatch(pattern, output) is not None


class Reader(unittest.TestCase):
    def setUp(self) -> None:
        self.terminal = self.enterContext(Terminal())

    def succeed(self, commands: str) -> None:
        outcome = self.terminal.run(commands)
        self.assertEqual((outcome.status, outcome.codes()), (0, set()), f"{commands}\n{outcome.output}")

    def follow_block(self, block: Block) -> None:
        if block.language == "sh":
            self.succeed(block.text)
        elif block.language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE):
                outcome = self.terminal.run(command)
                self.assertTrue(is_as_shown(outcome.output, shown), f"$ {command}\n{outcome.output}")
                self.assertEqual(outcome.status != 0, "error[" in shown or "FAILED" in shown, command)
        elif block.quoted_from is None:
            assert block.file is not None, f"the reader is not told where this goes:\n{block.text}"
            text = block.text
            if block.language == "diff":
                text = apply_edit((self.terminal.folder / block.file).read_text(), text)
            self.terminal.save(block.file, text, appends="continued" in block.words)

    def pixels_of(self, picture: Path) -> bytes:
        with Terminal() as terminal:
            shutil.copy(picture, terminal.folder / "a.png")
            terminal.save("a.umb", "#[compute(1)] fn keep(_rgba: &mut [u32]) {}")
            terminal.run("umber run a.umb --device cpu --in _rgba=a.png --out _rgba=a.bin")
            return (terminal.folder / "a.bin").read_bytes()

    def compare_picture(self, shown_path: Path) -> None:
        """Drivers differ a little in filtering and along edges."""
        drawn_path = self.terminal.folder / shown_path.name
        if os.environ.get("UMBER_UPDATE_EXPECTED") == "1":
            shutil.copy(drawn_path, shown_path)
        shown, drawn = self.pixels_of(shown_path), self.pixels_of(drawn_path)
        self.assertEqual(len(shown), len(drawn), shown_path)
        self.assertLess(sum(abs(a - b) > 12 for a, b in zip(shown, drawn)), len(shown) / 200, shown_path)

    def follow(self, page: Path) -> None:
        text = page.read_text()
        for block in blocks_of(text):
            self.follow_block(block)
            if picture := re.match(r"\s*!\[.*\]\((.*)\)", text[block.end:]):
                self.compare_picture(page.parent / picture[1])

    def test_the_tutorial(self) -> None:
        pages = sorted((DOCS / "tutorial").glob("*.md"))
        self.assertEqual(len(pages), 5)
        for page in pages:
            self.follow(page)
        # What the prose says of files that no command shows.
        self.assertNotRegex((self.terminal.folder / "sunset.spvasm").read_text(), "Canvas|Without|Below")
        self.assertRegex((self.terminal.folder / "shaders/box.h").read_text(), "(?s)Camera.*material_picture")
        for made in ("build/doc/index.html", "shaders/reduce.sum.spv", "shaders/reduce.largest.spv"):
            self.assertTrue((self.terminal.folder / made).exists(), made)

    def test_the_guide_for_engines(self) -> None:
        self.follow(DOCS / "engine.md")

    def test_the_tables_of_other_languages(self) -> None:
        """A comment `each: CODE` before a table says where the code in its second column would stand, as CELL."""
        names: list[str] = []
        for page in DOCS.glob("from-*.md"):
            text = page.read_text()
            for frame, table in re.findall(r"<!-- each: ((?:.|\n)*?) -->\n((?:\|.*\n)+)", text):
                for row in table.splitlines()[2:]:
                    for code in re.findall("`(.*?)`", re.split(r"(?<!\\)\|", row)[2].replace("\\|", "|")):
                        names.append(f"{page.stem}-{len(names)}.umb")
                        self.terminal.save(names[-1], "#![allow(warnings)]\n" + frame.replace("CELL", code))
            for block in blocks_of(text):
                if block.language in ("glsl", "hlsl"):
                    self.terminal.save("twin", block.text)
                    self.succeed(f"glslc -x {block.language} -fshader-stage={block.words[1]} twin")
        self.assertGreater(len(names), 200)
        self.succeed("umber check " + " ".join(names))

    def test_a_wrong_page_is_noticed(self) -> None:
        for page in ("```sh\nfalse\ntrue\n```", "```console\n$ echo a\nb\n```", "```console\n$ echo a; false\na\n```",
                     "```console\n$ echo a; echo b\n...\na\n```", "```rust\nfn nowhere() {}\n```"):
            with self.assertRaises(AssertionError, msg=page):
                self.follow_block(blocks_of(page)[0])


if __name__ == "__main__":
    unittest.main()
