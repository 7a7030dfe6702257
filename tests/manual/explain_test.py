"""`umber explain`, and the pages in docs/errors that it shows."""
import os
import re
import unittest

from tests.manual.pages import DOCS, ROOT, Outcome, Terminal, blocks_of

PAGES = {path.stem: path.read_text() for path in sorted((DOCS / "errors").glob("[EW]*.md"))}


def declared_codes() -> set[str]:
    folders = ("ir", "frontend", "passes", "backends", "tools")
    headers = [path.read_text() for folder in folders for path in (ROOT / folder).rglob("codes.h")]
    return set(re.findall(r'DiagnosticCode \w+\s*\{"(\w+)"\}', "".join(headers)))


def run_examples(page: str) -> list[Outcome]:
    """The right example goes on in the wrong one's folder, with the same commands unless it has its own."""
    outcomes = []
    commands = "umber check main.umb"
    with Terminal() as terminal:
        for section in page.split("\n## Wrong\n")[1].split("\n## Right\n"):
            for block in blocks_of(section):
                if block.language == "sh":
                    commands = block.text
                else:
                    terminal.save(block.file or "main.umb", block.text)
            outcomes.append(terminal.run(commands))
    return outcomes


def faults_of(code: str, page: str) -> list[str]:
    wrong, right = run_examples(page)
    faults = []
    # A code that only comes in the company of others names them in its explanation.
    if code not in wrong.codes() or not all(other in page for other in wrong.codes()):
        faults.append(f"the wrong example gives {sorted(wrong.codes())}:\n{wrong.output}")
    if (wrong.status != 0) != code.startswith("E"):
        faults.append(f"the wrong example exits with {wrong.status}")
    if right.status != 0 or right.codes():
        faults.append(f"the right example is not clean:\n{right.output}")
    return faults


class Pages(unittest.TestCase):
    def test_there_is_one_for_each_code(self) -> None:
        self.assertGreater(len(PAGES), 100)
        self.assertEqual(set(PAGES), declared_codes())

    def test_the_wrong_example_gives_the_code_and_the_right_one_is_clean(self) -> None:
        for code, page in PAGES.items():
            # A sanitizer cannot start under a limit on addresses.
            if "ulimit -v" in page and os.environ.get("UMBER_SANITIZE") == "1":
                continue
            with self.subTest(code):
                self.assertTrue(page.startswith(f"# {code}: "))
                faults = faults_of(code, page)
                self.assertFalse(faults, "\n".join(faults))

    def test_a_bad_page_is_noticed(self) -> None:
        def page(wrong: str, right: str) -> str:
            return f"# E0308: x\n\n## Wrong\n\n```rust\n{wrong}\n```\n\n## Right\n\n```rust\n{right}\n```\n"

        mistake = "pub const A: u32 = true;"
        self.assertEqual(faults_of("E0308", page(mistake, "")), [])
        for wrong, right in (("", ""), (mistake, mistake), (mistake, "fn unused() {}"), (mistake + "type B = C;", "")):
            self.assertNotEqual(faults_of("E0308", page(wrong, right)), [], (wrong, right))


class Command(unittest.TestCase):
    def setUp(self) -> None:
        self.terminal = self.enterContext(Terminal())

    def succeed(self, commands: str) -> str:
        outcome = self.terminal.run(commands)
        self.assertEqual(outcome.status, 0, outcome.output)
        return outcome.output

    def test_lists_and_shows_every_page(self) -> None:
        titles = [page.split("\n")[0].removeprefix("# ") for page in PAGES.values()]
        self.assertEqual(self.succeed("umber explain").splitlines(), [title.replace(": ", "  ", 1) for title in titles])
        shown = self.succeed("umber explain " + " ".join(PAGES))
        for title, page in zip(titles, PAGES.values()):
            self.assertIn(title + "\n", shown)
            for block in blocks_of(page):
                self.assertIn(re.sub(r"(?m)^(?=.)", "    ", block.text), shown)
        for markup in ("```", "](", "## ", "\x1b"):
            self.assertNotIn(markup, shown)
        self.assertIn("\x1b[1m", self.succeed("umber explain E0308 --color always"))

    def test_takes_a_code_however_it_is_typed(self) -> None:
        for code, spellings in (("E0308", ("e0308", "0308", "308", "E308", "error[E0308]:", " [E0308] ")),
                                ("W0001", ("w1", "1", "warning[W0001]", "unused_variables")),
                                ("E1001", ("1001",))):
            for spelling in spellings:
                self.assertTrue(self.succeed(f"umber explain '{spelling}'").startswith(code + ": "), spelling)

    def test_searches_for_words(self) -> None:
        found = self.succeed("umber explain Barrier")
        self.assertIn("E3110  ", found)
        self.assertIn("E5006  ", found)
        self.assertNotIn("E0308", found)

    def test_refuses_an_unknown_code(self) -> None:
        for spelling, advice in (("E9999", "lists"), ("W0308", "E0308"), ("E" + "9" * 30, "lists"), ("zzz", "lists")):
            outcome = self.terminal.run(f"umber explain {spelling}")
            self.assertEqual((outcome.status, outcome.codes()), (2, {"E4106"}))
            self.assertIn(advice, outcome.output)

    def test_is_pointed_to_once_and_only_for_people(self) -> None:
        self.terminal.save("one.umb", "pub const A: u32 = true;")
        self.terminal.save("two.umb", "pub const A: u32 = false; pub type B = C;")
        self.terminal.save("warns.umb", "fn unused() {}")
        self.terminal.save("races.umb", "#[compute(2)] fn race(x: &mut u32) { *x += 1; }")
        for command, ending in (("check one.umb", "try `umber explain E0308`.\n"),
                                ("test one.umb >/dev/null", "try `umber explain E0308`.\n"),
                                ("check one.umb two.umb", "try `umber explain E0308 E0412`.\n"),
                                ("run races.umb --device cpu", "try `umber explain E5004`.\n")):
            output = self.terminal.run("umber " + command).output
            self.assertTrue(output.endswith(ending), output)
            self.assertEqual(output.count("umber explain"), 1)
        for command in ("check one.umb --error-format short", "check one.umb --error-format json", "check warns.umb",
                        "check one.umb 2>/dev/null", "check missing.umb"):
            self.assertNotIn("explain", self.terminal.run("umber " + command).output)


if __name__ == "__main__":
    unittest.main()
