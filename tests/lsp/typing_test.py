"""Types example files a character at a time, and asks at the cursor what an editor would."""
import os
import re
import shutil
import unittest
from pathlib import Path

from tests.lsp.editor import Editor, position_after

EXAMPLES = Path("docs/examples")
# `UMBER_TYPED_FILES` names others, between spaces.
FILES = ["explode.umb", "hot_reload/paint.umb", "count_branches/collatz.umb"]
# Those that every keystroke brings come first. The others take turns.
ALWAYS = ["completion", "hover"]
IN_TURN = ["signatureHelp", "semanticTokens/full", "definition", "inlayHint", "documentSymbol", "codeAction",
           "documentHighlight", "formatting", "typeDefinition", "references", "rename"]
REQUEST_FAILED = -32803


class TypingTest(Editor):
    typed = ""

    def type_file(self, source: Path) -> None:
        # It may be a module, or have some.
        for neighbour in source.parent.glob("*.umb") if source.parent != EXAMPLES else []:
            shutil.copy(neighbour, self.folder)
        text = source.read_text()
        document = self.open("", source.name)["textDocument"]
        answers = dict.fromkeys(ALWAYS + IN_TURN, 0)
        for at, character in enumerate(text):
            self.typed = text[:at + 1]
            start, cursor = position_after(text[:at]), position_after(self.typed)
            change = {"range": {"start": start, "end": start}, "text": character}
            self.notify("textDocument/didChange",
                        {"textDocument": {**document, "version": at}, "contentChanges": [change]})
            params = {"textDocument": document, "position": cursor, "newName": "renamed", "context": {},
                      "range": {"start": position_after(""), "end": cursor}}
            for method in [*ALWAYS, IN_TURN[at % len(IN_TURN)]]:
                reply = self.attempt("textDocument/" + method, params)
                is_refused = method == "rename" and reply.get("error", {}).get("code") == REQUEST_FAILED
                self.assertTrue("result" in reply or is_refused, reply)
                answers[method] += bool(reply["result"]["items"] if method == "completion" else reply.get("result"))
            for diagnostic in self.published[document["uri"]]:
                self.assertNotIn("internal compiler error", diagnostic["message"])
        self.assertEqual(self.diagnostics(source.name), [])
        self.assertGreater(min(answers[method] for method in ALWAYS), 10)
        self.close(source.name)

    def test_every_prefix(self) -> None:
        for source in os.environ.get("UMBER_TYPED_FILES", "").split() or [str(EXAMPLES / name) for name in FILES]:
            try:
                self.type_file(Path(source))
            except AssertionError as failure:
                raise AssertionError(f"in {source}, after typing:\n{self.typed}") from failure

    def test_every_word_of_finished_files(self) -> None:
        [library] = self.ask("definition", "fn f(a: ‸vec3) {}")
        for text, name in [((EXAMPLES / "filters.umb").read_text(), "main.umb"),
                           (self.text_of(library["uri"]), library["uri"])]:
            params = self.open(text, name)
            for word in {found.group(): found for found in re.finditer(r"\w+", text)}.values():
                for method in ("hover", "definition", "typeDefinition", "documentHighlight"):
                    self.request("textDocument/" + method, {**params, "position": position_after(text[:word.start()])})


if __name__ == "__main__":
    unittest.main()
