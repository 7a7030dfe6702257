"""Renaming. In these texts `old` must become `new`, and `same` is spelt `old` but must stay."""
import unittest
from typing import Any

from tests.lsp.editor import Editor, edited, path_of


def before(text: str) -> str:
    return text.replace("same", "old")


def after(text: str) -> str:
    return text.replace("‸", "").replace("old", "new").replace("same", "old")


class RenameTest(Editor):
    def apply(self, edit: Any) -> None:
        """Saves the result, and closes every document."""
        steps = edit.get("documentChanges") or [{"textDocument": {"uri": uri}, "edits": edits}
                                                for uri, edits in edit["changes"].items()]
        for uri, text in list(self.texts.items()):
            path_of(uri).write_text(text)
            self.close(uri)
        for step in steps:
            if step.get("kind") == "rename":
                path_of(step["oldUri"]).rename(path_of(step["newUri"]))
            else:
                path = path_of(step["textDocument"]["uri"])
                path.write_text(edited(path.read_text(), step["edits"]))

    def renamed(self, marked: str, name: str = "new") -> str:
        self.apply(self.ask("rename", marked, newName=name))
        return (self.folder / "main.umb").read_text()

    def refusal(self, marked: str, name: str = "new") -> str:
        return str(self.attempt("textDocument/rename", {**self.open(marked), "newName": name})["error"]["message"])

    def test_within_a_file(self) -> None:
        for text in [
            "fn f(‸old: u32) { let a = || old; println!(\"{old} same\"); let same = old; same; } // same",
            r'fn f(‸old: u32) { println!("\t{old} \u{e9}é\x41 {old:?}\n{:old$}", 1); }',
            'fn f(‸old: u32) { println!("a \\\n   b {old}"); println!(r"\\n{old}{old}"); }',
            "fn f(p: (u32, u32)) { match p { (‸old, 0) | (0, mut old) => old, _ => 0 }; }",
            "struct ‸old<T>(T); impl<T> old<T> { fn f(t: T) -> Self { let old(a) = old(t); Self(a) } }",
            "enum E { ‸old(u32), B } use E::*; fn f(e: E) -> E { match e { old(a) => E::old(a), B => B } }",
            "trait T { fn old(self); } impl T for u32 { fn ‸old(self) {} } impl T for f32 { fn old(self) {} }"
            " fn same() { 1u32.old(); T::old(1.0); <u32 as T>::old(1); }",
            "trait T { type ‸old; } impl T for u32 { type old = u32; }"
            " fn f<A: T<old = u32>>(a: A::old, b: <u32 as T>::old) {}",
            "const ‸old: u32 = 2; struct S<const N: u32 = old> { a: [u32; old * 2], b: [u32; old * 2] }"
            " #[compute(old)] fn f(#[bind(0, old + 1)] a: &[u32; old]) { match 1 { old => {} _ => {} } }",
            "#[compute(1)] fn ‸old<T>() {} export old::<u32> as first;",
            "#[vertex] fn ‸old() -> vec4 { vec4(0.0) } #[fragment] #[follows(old)] fn f() {}",
            "#[compute(1)] fn f(‸old: &[u32], #[alias(old)] b: &[f32]) {}",
            "fn ‸old() {} macro_rules! m { ($f:ident) => { old(); $f(); }; } fn f() { m!(old); }",
            "macro_rules! ‸old { () => { 1 }; } fn same() -> u32 { old!() }",
            "mod m { pub fn ‸old() {} } use m::{old, old as other}; fn f() { old(); other(); }",
            "use std::mem::swap as old; fn f(a: &mut u32, b: &mut u32) { ‸old(a, b) }",
            "mod ‸old { pub mod a { pub use super::super::old as b; } } use old::{self as c, a};",
            "#[option] const ON: bool = false; fn ‸old() {} #[cfg(ON)] fn f() { old() } #[cfg(!ON)] fn f() { old() }"
            " #[cfg(not(test))] fn g() { old() } #[test] fn t() { old() }",
            "#[option] const ‸old: bool = false; #[cfg(old)] const N: bool = old;",
            "fn ‸old() {} fn f() { wrong(old()); }",
        ]:
            with self.subTest(text):
                self.assertEqual(self.renamed(before(text)), after(text))
        self.assertEqual(self.renamed("fn f() { '‸a: while true { continue 'a; } }", "'b"),
                         "fn f() { 'b: while true { continue 'b; } }")
        self.assertEqual(self.renamed("fn f(r#type: u32) { ‸r#type; }", "r#match"), "fn f(r#match: u32) { r#match; }")

    def test_short_forms_are_written_out(self) -> None:
        text = "struct S { x: u32 } fn f(x: u32) { let S { ref mut x } = S { x }; x; S { x: 1 }.x; }"
        self.assertEqual(self.renamed(text.replace("x", "‸x", 1)),
                         "struct S { new: u32 } fn f(x: u32) { let S { new: ref mut x } = S { new: x }; x; "
                         "S { new: 1 }.new; }")
        self.assertEqual(self.renamed(text.replace("S { x }", "S { ‸x }")),
                         "struct S { x: u32 } fn f(new: u32) { let S { ref mut x } = S { x: new }; x; S { x: 1 }.x; }")
        self.assertEqual(self.renamed(text.replace("; x;", "; ‸x;")),
                         "struct S { x: u32 } fn f(x: u32) { let S { x: ref mut new } = S { x }; new; S { x: 1 }.x; }")

    def test_across_modules_and_packages(self) -> None:
        files = {
            "umber.toml": '[package]\nname = "game"\n[dependencies]\ncommon = { path = "common" }\n',
            "common/umber.toml": '[package]\nname = "common"\n',
            "common/lib.umb": "pub fn old() {} pub fn unreached() { old() } #[test] fn t() { old() }",
            "part.umb": "pub use common::old;",
            "other.umb": "fn same() { common::old() }",
            "main.umb": "mod part; fn f() { part::‸old() }",
        }
        for name, text in files.items():
            self.write(name, before(text).replace("‸", ""))
        self.renamed(before(files["main.umb"]))
        self.assertEqual({name: (self.folder / name).read_text() for name in files},
                         {name: after(text) for name, text in files.items()})
        self.assertIn("is a package", self.refusal("use ‸common::new;"))

    def test_a_module_takes_its_files_along(self) -> None:
        self.write("old.umb", "pub mod inner;")
        self.write("old/inner.umb", "pub fn f() {} pub fn g() { crate::old::inner::f() }")
        self.write("taken.umb", "")
        self.assertIn("exists already", self.refusal("mod ‸old;", "taken"))
        self.assertEqual(self.renamed("mod old; pub use ‸old::inner;"), "mod new; pub use new::inner;")
        self.assertIn("crate::new::inner", (self.folder / "new/inner.umb").read_text())
        self.open("mod new; pub use new::inner;")
        self.assertEqual(self.diagnostics(), [])
        self.stop()
        self.start()
        self.initialize({})
        self.assertIn("this editor cannot", self.refusal("mod ‸new;", "newer"))

    def test_words_in_code_that_is_never_checked_bring_a_warning(self) -> None:
        text = "const N: u32 = 1; fn ‸old(x: vec2) { x.x; }\n#[cfg(N > 1)] fn f() { same(x) }"
        self.assertEqual(self.renamed(before(text)), after(text))
        self.assertRegex(self.logged.pop(), "`old` was not renamed .*main.umb:2`$")
        self.assertIn("(new: vec2) { new.x; }", self.renamed(text.replace("‸", "").replace("(x:", "(‸x:"), "new"))

    def test_refusals(self) -> None:
        for name in ["", "_", "1a", "a b", "a-b", " a", "a//", "'a", "😀"]:
            self.assertIn("not a valid name", self.refusal("fn ‸f() {}", name))
        for name in ["fn", "self", "Self", "true"]:
            self.assertIn("is a keyword", self.refusal("fn ‸f() {}", name))
        for code in ["fn f(a: ‸vec3) {}", "fn f(a: ‸u32) {}", "fn f(a: f32) { a.‸sin(); }", "use ‸std::mem;",
                     "struct S; impl Default for S { fn ‸default() -> S { S } }"]:
            self.assertIn("standard library", self.refusal(code), code)
        self.assertIn("is a keyword", self.refusal("struct S; impl S { fn f(‸self) {} }"))
        self.assertIn("positions", self.refusal("struct S(u32); fn f(s: S) { s.‸0; }"))
        self.assertIn("nothing to rename", self.refusal("fn f() { ‸ }"))

    def test_clashes(self) -> None:
        for code, name in [
            ("fn ‸f() {} fn g() {}", "g"),
            ("struct S { ‸a: u32, b: u32 }", "b"),
            ("fn f(‸a: u32, b: u32) {}", "b"),
            ("fn f(‸a: u32) -> u32 { let b = 1; a + b }", "b"),
            ("fn f(b: u32) -> u32 { let ‸a = 1; a + b }", "b"),
            ("fn ‸f(a: f32) -> f32 { a } fn g() -> f32 { sin(1.0) }", "sin"),
            ("const N: u32 = 1; fn f() { match 2 { ‸a => {} _ => {} } }", "N"),
            ("trait T { fn b(self) {} } struct S; impl T for S {} impl S { fn ‸a(self) {} } fn f() { S.b() }", "b"),
        ]:
            self.assertIn("would clash", self.refusal(code, name), code)
        self.assertEqual(self.renamed("fn f(‸a: u32) -> u32 { let b = a; b }", "b"),
                         "fn f(b: u32) -> u32 { let b = b; b }")

    def test_preparing(self) -> None:
        self.assertEqual(self.shown(self.uri("main.umb"), self.ask("prepareRename", "fn na‸me() {}")), "fn «name»() {}")
        self.assertIn("error", self.attempt("textDocument/prepareRename", self.open("fn f(a: ‸vec3) {}")))


if __name__ == "__main__":
    unittest.main()
