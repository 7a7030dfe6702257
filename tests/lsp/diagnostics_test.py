"""Diagnostics across files, quick fixes and formatting."""
import json
import subprocess
import unittest
from pathlib import Path

from tests.host.sandbox import UMBER
from tests.lsp.editor import Editor, edited, position_after


class DiagnosticsTest(Editor):
    def problems(self, name: str = "main.umb") -> list[str]:
        return [f"{one['code']} {self.shown(self.uri(name), one['range'])}" for one in self.diagnostics(name)]

    def test_they_come_unasked_and_go_when_fixed(self) -> None:
        self.open("pub fn f() -> vec3 {\n    vec4(1.0)\n}")
        published = self.receive()["params"]
        self.assertEqual(published["version"], self.count)
        [error] = published["diagnostics"]
        self.assertEqual((error["severity"], error["source"], error["code"]), (1, "umber", "E0308"))
        self.assertIn("expected `vec3`, found `vec4`", error["message"])
        self.assertEqual(self.places([error["relatedInformation"][0]["location"]]),
                         ["main.umb: pub fn f() -> «vec3» {"])
        self.open("pub fn f() -> vec3 {\n    vec3(1.0)\n}")
        self.assertEqual(self.receive()["params"]["diagnostics"], [])

    def test_unused_code_is_a_faded_warning(self) -> None:
        self.open("pub fn f(x: u32) {}")
        self.assertEqual([(one["severity"], one["tags"]) for one in self.diagnostics()], [(2, [1])])
        self.close("main.umb")
        self.assertEqual(self.diagnostics(), [])

    def test_they_are_those_of_the_command(self) -> None:
        cases = Path("tests/diagnostics")
        codes = set()
        for folder in ("uniformity", "views", "stages", "interface", "warnings"):
            for case in sorted(cases.glob(folder + "/*.umb"))[:3]:
                self.write("main.umb", case.read_text())
                self.open(case.read_text())
                checked = subprocess.run([UMBER, "check", "--error-format", "json", "main.umb"], cwd=self.folder,
                                         capture_output=True, text=True)
                wanted = [json.loads(line) for line in checked.stderr.splitlines()]
                self.assertEqual([(one["code"], one["message"].split("\n")[0]) for one in self.diagnostics()],
                                 [(one["code"], one["message"]) for one in wanted], case)
                codes |= {one["code"][:2] for one in wanted}
        self.assertLessEqual({"E2", "E3", "W0"}, codes)

    def test_a_module_is_checked_as_part_of_its_root(self) -> None:
        self.write("main.umb", "mod a; mod inline { pub mod deep; } pub const N: u32 = a::b::M;")
        self.write("a/mod.umb", "pub mod b;")
        self.write("a/b.umb", "pub const M: u32 = 1;")
        self.write("inline/deep.umb", "")
        self.open("pub const M: u32 = 1; pub const K: u32 = crate::N;", "a/b.umb")
        self.open("pub const D: f32 = crate::N;", "inline/deep.umb")
        self.assertEqual(self.problems("a/b.umb"), [])
        self.assertEqual(self.problems("inline/deep.umb"), ["E0308 pub const D: f32 = «crate::N»;"])
        self.close("inline/deep.umb")
        self.open("pub const M: f32 = 1.0;", "a/b.umb")
        self.assertEqual(self.problems(), ["E0308 mod a; mod inline { pub mod deep; } pub const N: u32 = «a::b::M»;"])
        self.close("a/b.umb")
        self.assertEqual(self.problems(), [])

    def test_a_module_may_be_unsaved_or_change_on_disk(self) -> None:
        self.open("mod other; pub const N: u32 = other::M;")
        self.assertIn("file not found", self.diagnostics()[0]["message"])
        self.open("pub const M: u32 = 1;", "other.umb")
        self.assertEqual(self.problems(), [])
        self.close("other.umb")
        self.write("other.umb", "pub const M: bool = true;")
        self.assertEqual([one["code"] for one in self.diagnostics()], ["E0308"])
        self.write("other.umb", "pub const M: u32 = 1;")
        self.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": self.uri("other.umb"), "type": 2}]})
        self.assertEqual(self.receive()["params"]["diagnostics"], [])

    def test_packages(self) -> None:
        self.write("game/umber.toml", '[package]\nname = "game"\n[dependencies]\ncommon = { path = "../common" }\n')
        self.open("pub const N: u32 = common::M;", "game/main.umb")
        self.assertEqual(self.problems("game/umber.toml"), ['E4004 common = { path = «"../common"» }'])
        self.write("common/umber.toml", '[package]\nname = "common"\n')
        self.write("common/src/lib.umb", "pub const M: u32 = 1;")
        self.assertEqual(self.problems("game/umber.toml") + self.problems("game/main.umb"), [])
        self.open("pub const RENAMED: u32 = 1;", "common/src/lib.umb")
        self.assertIn("cannot find `M`", self.diagnostics("game/main.umb")[0]["message"])

    def test_include_folders(self) -> None:
        self.write("libs/common.umb", "pub const M: u32 = 1;")
        self.stop()
        self.start("-I", "libs")
        self.initialize()
        self.assertEqual(self.places(self.ask("definition", "pub const N: u32 = common::‸M;")),
                         ["common.umb: pub const «M»: u32 = 1;"])
        self.assertEqual(self.problems(), [])

    def test_quick_fixes(self) -> None:
        point = "pub struct P { x: u32 } "
        for before, after in [
            ("pub fn f() -> u32 { let a = 1; ‸a += 1; a }", "pub fn f() -> u32 { let mut a = 1; a += 1; a }"),
            ("pub fn f(a: f32) -> f32 { /*😀*/ le‸rp(a, a, a) }", "pub fn f(a: f32) -> f32 { /*😀*/ mix(a, a, a) }"),
            ("pub fn f(a: u32) -> f32 { ‸a }", "pub fn f(a: u32) -> f32 { a as f32 }"),
            ("pub fn f() -> u32 {\n    let a = 1‸\n    a\n}", "pub fn f() -> u32 {\n    let a = 1;\n    a\n}"),
            ("pub fn f(a: u32) -> u32 { ‸a + 1; }", "pub fn f(a: u32) -> u32 { a + 1 }"),
            ("pub fn f(a: vec2) -> vec2 { a ‸* -12 }", "pub fn f(a: vec2) -> vec2 { a * -12.0 }"),
            ("pub fn f(a: f32) -> f32 { 1 ‸- a }", "pub fn f(a: f32) -> f32 { 1.0 - a }"),
            (point + "pub fn f(P { ‸x }: P) {}", point + "pub fn f(P { x: _x }: P) {}"),
            ("//! A.\n\n/// F.\npub fn f(a: &mut u32, b: &mut u32) { sw‸ap(a, b) }",
             "//! A.\n\nuse std::mem::swap;\n\n/// F.\npub fn f(a: &mut u32, b: &mut u32) { swap(a, b) }"),
            ("pub const A: u32 = 1;\r\nmod m {\r\n    pub use std::ops;\r\n    pub const B: u32 = ‸A;\r\n}",
             "pub const A: u32 = 1;\r\nmod m {\r\n    use crate::A;\r\n    pub use std::ops;\r\n"
             "    pub const B: u32 = A;\r\n}"),
        ]:
            with self.subTest(before):
                cursor = position_after(before.partition("‸")[0])
                [action] = self.ask("codeAction", before, range={"start": cursor, "end": cursor},
                                    context={"diagnostics": []})
                self.assertEqual((action["kind"], action["diagnostics"]), ("quickfix", self.diagnostics()))
                edits = action["edit"]["changes"][self.uri("main.umb")]
                self.assertEqual(edited(before.replace("‸", ""), edits), after)
                self.open(after)
                self.assertEqual(self.problems(), [])

    def test_no_fixes_elsewhere_or_of_other_kinds(self) -> None:
        text, start = "\npub fn f(a: u32) -> f32 { a }", position_after("")
        self.assertEqual(self.ask("codeAction", text, range={"start": start, "end": start}, context={}), [])
        whole = {"start": start, "end": position_after(text)}
        self.assertEqual(self.ask("codeAction", text, range=whole, context={"only": ["refactor"]}), [])

    def test_formatting(self) -> None:
        tidy = "// é😀\nconst A: u32 = 1;\nfn f(a: u32) -> u32 {\n    a + 1\n}\nconst B: u32 = 2;\n"
        messy = "// é😀\nconst A: u32 = 1;\nfn f( a:u32 )->u32{a+1}\nconst B: u32 = 2;\n"
        for start in ("", "\ufeff"):
            edits = self.ask("formatting", start + messy, options={"tabSize": 4, "insertSpaces": True})
            self.assertEqual(edited(start + messy, edits), start + tidy)
            self.assertEqual([edits[0]["range"][end]["line"] for end in ("start", "end")], [2, 3])
        self.assertEqual(edited("const  A:u32=1;", self.ask("formatting", "const  A:u32=1;")), "const A: u32 = 1;\n")
        self.assertEqual(self.ask("formatting", tidy), [])
        self.assertIsNone(self.ask("formatting", "fn f( {"))

    def test_formatting_keeps_line_breaks_and_obeys_the_settings(self) -> None:
        self.write("rustfmt.toml", "max_width = 30")
        text = "fn f(first: u32, second: u32) {}\r\n"
        self.assertEqual(edited(text, self.ask("formatting", text)),
                         "fn f(\r\n    first: u32,\r\n    second: u32,\r\n) {\r\n}\r\n")
        self.write("rustfmt.toml", "max_width =")
        self.assertIn("rustfmt.toml", self.attempt("textDocument/formatting", self.open(text))["error"]["message"])


if __name__ == "__main__":
    unittest.main()
