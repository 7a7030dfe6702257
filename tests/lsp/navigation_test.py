"""Hover, definitions, references, symbols, hints and colours."""
import shutil
import unittest
from typing import Any

from tests.host.sandbox import UMBER
from tests.lsp.editor import Editor, edited, offset_of, path_of, position_after

SHAPES = """\
/// A ball.
#[derive(Clone)]
pub struct Ball<T = f32> {
    /// From the centre.
    pub radius: T,
    pub id: u32,
}
pub enum Shape { Dot, Box { half: vec3 } }
pub trait Area {
    type Unit;
    /// In square units.
    fn area(&self) -> f32;
}
impl Area for Ball {
    type Unit = u32;
    fn area(&self) -> f32 { self.radius }
}
pub const SIDES: u32 = 2 * 3;
macro_rules! twice { ($e:expr) => { $e + $e }; }
"""
BUFFERS = """\
struct Light { on: bool, color: vec3, power: f32 }
struct Scene { time: f32, weights: [f32; 2], lights: [Light; 4] }
#[compute(1)]
fn main(scene: Uniform<Scene>, copy: &Scene, #[layout(scalar)] packed: &mut [Light], sun: Push<Light>) {
    packed[0].power = scene.time + copy.time + sun.power;
}
"""


class NavigationTest(Editor):
    def hover(self, marked: str) -> str:
        return str(self.ask("hover", marked)["contents"]["value"])

    def test_hover(self) -> None:
        for code, *wanted in [
            ("fn f(b: Ba‸ll) {}", "pub struct Ball<T = f32> {\n    radius: T,\n    id: u32,\n}\n```\n\nA ball."),
            ("fn f(b: Ball<f16>) { b.rad‸ius; }", "// In crate::Ball\nradius: f16\n```\n\nFrom the centre."),
            ("fn f(b: Ball) { b.i‸d; }", "id: u32\n```$"),
            ("fn f(b: Ball) { b.ar‸ea(); }", "fn area(&self) -> f32", "`Self` = `Ball<f32>`", "In square units."),
            ("fn f() { let mut a‸ = (1u8, 2.0); }", "let mut a: (u8, f32)"),
            ("fn f() { let g = |a: u32| a > 1; ‸g(1); }", "let g: impl Fn(u32) -> bool"),
            ("fn f(v: &[vec2]) { twice!(‸v[0]); }", "\nv: &[vec2]\n"),
            ("fn f() { shared t: [u32; SIDES]; t‸[0]; }", "shared t: [u32; 6]"),
            ("fn f(v: ivec4) { v.z‸yx; }", "zyx: ivec3"),
            ("fn f() -> u64 { 1‸2 }", "12: u64"),
            ("#[compute(SI‸DES)] fn f() {}", "pub const SIDES: u32 = 2 * 3", "Value: `6`"),
            ("fn f(v: vec3) { v.le‸ngth(); }", "// In std::math", "pub fn length<", "`T` = `f32`, `N` = `3`"),
            ("fn f(v: i32) { ab‸s(v); }", "T: Scalar", "lowest integer"),
            ("fn f(v: f32) { ab‸s(v); }", "T: Float", "The magnitude."),
            ("fn f(t: Texture2d) { t.lo‸ad(uvec2(0), 0); }", "level: u32) -> vec<T, 4>", "One texel, unfiltered."),
            ("use std::co‸nvert;", "pub mod convert"),
            ("mod m‸ {\n    //! Inside.\n}", "Inside."),
            ("/** One.\n * Two. */\n#[inline]\n/// Three.\npub(crate) fn ‸f() {}", "```\n\nOne.\nTwo.\nThree."),
            ("fn f() { let a = 1.5; let b = broken(; ‸a }", "let a: f32"),
        ]:
            with self.subTest(code):
                shown = self.hover(SHAPES + code) + "$"
                for words in wanted:
                    self.assertIn(words, shown)
        self.assertIsNone(self.ask("hover", "fn f() { ‸ } // f"))

    def test_hover_gives_a_field_s_offset_in_each_buffer(self) -> None:
        # Worked out from the rules of each layout.
        wanted = ["- `scene.lights[i].power`: offset 76 + 32 × i, size 4 (uniform buffer, std140)",
                  "- `copy.lights[i].power`: offset 44 + 32 × i, size 4 (storage buffer, std430)",
                  "- `packed[i].power`: offset 16 + 20 × i, size 4 (storage buffer, scalar layout)",
                  "- `sun.power`: offset 28, size 4 (push constants, std430)"]
        for marked in (BUFFERS.replace("power:", "‸power:"), BUFFERS.replace("sun.power;", "sun.‸power + wrong;")):
            self.assertEqual(self.hover(marked).split("\n")[-4:], wanted)
        self.assertEqual(self.hover(BUFFERS.replace("weights", "‸weights")).split("\n")[-2:],
                         ["- `scene.weights`: offset 16, size 32, stride 16 (uniform buffer, std140)",
                          "- `copy.weights`: offset 4, size 8, stride 4 (storage buffer, std430)"])

    def test_definition(self) -> None:
        for code, wanted in [
            ("fn f(b: &[‸Ball]) {}", "pub struct «Ball»<"),
            ("fn f(b: Ball) { let Ball { ‸id: n, .. } = b; }", "pub «id»: u32"),
            ("fn f() { Shape::Box { ‸half: vec3(0.0) }; }", "Box { «half»: vec3 }"),
            ("fn f(s: Shape) { if let Shape::‸Dot = s {} }", "{ «Dot», Box"),
            ("fn f(b: Ball) { b.‸area(); }", "fn «area»(&self) -> f32 {"),
            ("fn f<T: Area>(b: T) { b.‸area(); }", "fn «area»(&self) -> f32;"),
            ("fn f<T: Area>(b: T::‸Unit) {}", "type «Unit»;"),
            ("fn f<T: Area<‸Unit = u32>>() {}", "type «Unit»;"),
            ("fn f<T>(b: ‸T) {}", "fn f<«T»>"),
            ("fn f(a: u32) { let a = a; { let a = 2; } ‸a; }", "{ let «a» = a;"),
            ("fn f(a: u32) { println!(\"{‸a}\"); }", "fn f(«a»: u32)"),
            ("fn f() { ‸twice!(1); }", "macro_rules! «twice»"),
            ("fn f() { 'out: for i in 0..2 { loop { break '‸out; } } }", "«'out»: for"),
            ("use crate::SIDES as EDGES; const N: u32 = ‸EDGES;", "const «SIDES»"),
            ("impl Shape { fn f() -> ‸Self { Self::Dot } }", "enum «Shape»"),
            ("#[test] fn f() { assert_eq!(‸SIDES, 6); }", "const «SIDES»"),
            ("#[option] const ON: bool = false; #[cfg(ON)] const N: u32 = ‸SIDES;", "const «SIDES»"),
            ("fn f() { missing(‸SIDES); }", "const «SIDES»"),
        ]:
            with self.subTest(code):
                self.assertIn(wanted, self.places(self.ask("definition", SHAPES + code))[0])
        self.assertIsNone(self.ask("definition", "fn f(a: ‸u32) {}"))
        self.assertIn("«Ball»", self.places(self.ask("typeDefinition", SHAPES + "fn f(b: &[Ball]) { ‸b; }"))[0])
        self.write("other.umb", "// Empty.")
        self.assertEqual(self.places(self.ask("definition", "mod ‸other;")), ["other.umb: «»// Empty."])

    def test_definition_in_the_standard_library_of_a_moved_command(self) -> None:
        self.stop()
        self.start(command=shutil.copy(UMBER, self.folder / "moved"))
        self.initialize()
        for _ in range(2):
            [found] = self.ask("definition", "fn f(v: f32) { ‸smoothstep(0.0, 1.0, v); }")
            self.assertIn("float.umb: pub fn «smoothstep»<", self.places([found])[0])
            self.assertTrue(path_of(found["uri"]).is_relative_to(self.cache))
            text = self.text_of(found["uri"])
            shutil.rmtree(self.cache)
        # There the server goes on working, and finds no fault with what only the library may write.
        inside = self.ask("definition", text.replace("smoothstep<T: ", "smoothstep<T: ‸"), found["uri"])
        self.assertIn("pub trait «Float»", self.places(inside)[0])
        self.assertEqual(self.diagnostics(found["uri"]), [])

    def test_references_span_the_programs_that_share_a_module(self) -> None:
        self.write("a.umb", "mod common;\nuse common::scale as s;\npub fn f() -> f32 { s() }")
        self.write("b.umb", "mod common;\n#[test] fn t() { common::scale(); }\nfn scale() {}")
        self.write("unrelated.umb", "fn scale() {}")
        uses = ["a.umb: use common::«scale» as s;", "a.umb: use common::scale as «s»;",
                "a.umb: pub fn f() -> f32 { «s»() }", "b.umb: #[test] fn t() { common::«scale»(); }"]
        for has_declaration in (False, True):
            found = self.ask("references", "pub fn ‸scale() -> f32 { 1.0 }", "common.umb",
                             context={"includeDeclaration": has_declaration})
            self.assertEqual(self.places(found),
                             uses + ["common.umb: pub fn «scale»() -> f32 { 1.0 }"] * has_declaration)

    def test_highlights(self) -> None:
        found = self.ask("documentHighlight", "fn f(a: u32) { ‸a;\nlet a = 1; a; }")
        self.assertEqual([self.shown(self.uri("main.umb"), one["range"]) for one in found],
                         ["fn f(«a»: u32) { a;", "fn f(a: u32) { «a»;"])

    def test_symbols(self) -> None:
        def tree(symbols: list[Any]) -> list[Any]:
            return [(one["name"], one["kind"], *tree(one["children"])) for one in symbols]

        symbols = self.ask("documentSymbol", SHAPES + "mod m { fn half_typed(a: u32) { a. } }")
        self.assertEqual(tree(symbols), [
            ("Ball", 23, ("radius", 8), ("id", 8)), ("Shape", 10, ("Dot", 22), ("Box", 22, ("half", 8))),
            ("Area", 11, ("Unit", 26), ("area", 6)), ("impl Area for Ball", 19, ("Unit", 26), ("area", 6)),
            ("SIDES", 14), ("twice", 12), ("m", 2, ("half_typed", 12))])
        self.assertEqual(self.shown(self.uri("main.umb"), symbols[4]["range"]), "«pub const SIDES: u32 = 2 * 3;»")
        self.write("deep/down/other.umb", "struct HalfType;")
        self.write(".hidden/other.umb", "struct HalfType;")
        found = self.request("workspace/symbol", {"query": "hltyp"})
        self.assertEqual(self.places([one["location"] for one in found]),
                         ["other.umb: struct «HalfType»;", "main.umb: mod m { fn «half_typed»(a: u32) { a. } }"])
        self.stop()
        self.start()
        self.initialize({})
        self.assertEqual([(one["name"], one["containerName"]) for one in self.ask("documentSymbol", "enum E { A }")],
                         [("E", ""), ("A", "E")])

    def test_inlay_hints(self) -> None:
        text = ("fn f(p: vec3, (a, b): (u8, u8)) {\n let q = p.xy; let r: f32 = 1.0; let (mut c, _) = (a, b);\n"
                " for i in 0..4u32 { let g = |x, y: f32| x + y; g(r, r); }\n let d = wrong; }")
        hints = self.ask("inlayHint", text, range={"start": position_after(""), "end": position_after(text)})
        self.assertEqual(
            edited(text, [{"range": {"start": hint["position"], "end": hint["position"]}, "newText": hint["label"]}
                          for hint in hints]),
            "fn f(p: vec3, (a, b): (u8, u8)) {\n let q: vec2 = p.xy; let r: f32 = 1.0; let (mut c: u8, _) = (a, b);\n"
            " for i: u32 in 0..4u32 { let g = |x: f32, y: f32| x + y; g(r, r); }\n let d = wrong; }")
        second_line = {"start": {"line": 1, "character": 0}, "end": {"line": 2, "character": 0}}
        self.assertEqual(self.ask("inlayHint", text, range=second_line), hints[:2])

    def tokens(self, method: str, text: str, **more: Any) -> list[str]:
        legend = self.offered["capabilities"]["semanticTokensProvider"]["legend"]
        data = self.ask(method, text, **more)["data"]
        tokens, line, column = [], 0, 0
        for down, across, length, kind, bits in zip(*[iter(data)] * 5):
            line, column = line + down, across + (0 if down else column)
            start, end = (offset_of(text, {"line": line, "character": at}) for at in (column, column + length))
            modifiers = [name for bit, name in enumerate(legend["tokenModifiers"]) if bits >> bit & 1]
            tokens.append(" ".join([text[start:end], legend["tokenTypes"][kind], *modifiers]))
        return tokens

    def test_semantic_tokens(self) -> None:
        text = ("/* 😀\r\n*/ const N: u32 = 2;\r\n#[inline] fn f<T>(p: vec3) {\r\n"
                'let mut q = p.xy.abs(); print!("é", Some(N));')
        self.assertEqual(self.tokens("semanticTokens/full", text + " }"), [
            "/* 😀 comment", "*/ comment", "const keyword", "N variable declaration readonly", "u32 type defaultLibrary",
            "2 number", "inline decorator", "fn keyword", "f function declaration", "T typeParameter declaration",
            "p parameter declaration", "vec3 type defaultLibrary", "let keyword", "mut keyword",
            "q variable declaration mutable", "p parameter", "xy property", "abs method defaultLibrary", "print macro",
            '"é" string', "Some enumMember defaultLibrary", "N variable readonly"])
        span = {"start": {"line": 2, "character": 0}, "end": {"line": 2, "character": 12}}
        self.assertEqual(self.tokens("semanticTokens/range", text, range=span), ["inline decorator", "fn keyword"])


if __name__ == "__main__":
    unittest.main()
