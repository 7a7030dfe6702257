"""Completion and signature help, mostly in code that does not parse yet."""
import unittest

from tests.lsp.editor import Editor

ITEMS = """\
mod lights {
    pub struct Light { pub color: vec3, pub power: f32, secret: u32 }
    impl Light {
        pub const OFF: f32 = 0.0;
        pub fn new(color: vec3, power: f32) -> Self { Light { color, power, secret: 0 } }
        /// Scales the power.
        pub fn dim(&self, by: f32, floor: f32) -> f32 { self.power * by + floor }
        fn hidden(&self) {}
    }
    pub fn sun() {}
    fn moon() {}
    pub use std::mem::swap;
}
use lights::Light;
enum Shape { Dot, Ball(f32, u32) }
struct Pair { left: u32, right: u32 }
trait Area { type Unit; fn area(self) -> f32; }
const LIMIT: u32 = 4;
macro_rules! twice { ($e:expr) => { $e + $e }; }
"""
AFTER = "\nfn later() {}\n"


class CompletionTest(Editor):
    def labels(self, marked: str, name: str = "main.umb") -> list[str]:
        items = self.ask("completion", marked, name)["items"]
        return [item["label"] for item in sorted(items, key=lambda item: str(item["sortText"]))]

    def expect(self, *cases: tuple[str, str]) -> None:
        """Each has code, and names that must be offered or, after a minus, must not."""
        for code, names in cases:
            with self.subTest(code):
                offered = self.labels(ITEMS + code + AFTER)
                found = ["-" * (name not in offered) + name for name in names.replace("-", "").split()]
                self.assertEqual(" ".join(found), names)

    def test_after_a_dot(self) -> None:
        self.expect(
            ("fn f(l: Light) { l.‸ }", "color power dim clone -secret -hidden -new -abs -let -LIMIT"),
            ("fn f(l: Uniform<Light>) { l.co‸ }", "color dim"),
            ("fn f(l: &[Light]) { l[0].d‸im(1.0, 2.0); }", "color dim"),
            ("fn f(l: [u32; 2]) { l.‸ }", "len iter -x"),
            ("fn f(v: vec3) { v.‸ }", "x z b xy xyz rgb dot normalize -w -a -count_ones -smoothstep"),
            ("fn f(v: vec3) { v.zy‸ }", "zy zyx zyz -zyw -zyr"),
            ("fn f(n: u32) { n.‸ }", "count_ones min -sin -x"),
            ("fn f(t: (u32, f32)) { t.‸ }", "0 1 -2"),
            ("fn f(t: Texture2d) { t.‸ }", "sample load -store"),
            ("fn f<T: Area>(t: T) { t.‸ }", "area -dim"),
            ("fn f(o: Option<u32>) { o.‸ }", "unwrap expect map"),
            ("fn f(l: &[Light]) { l.iter().map(|one| one.‸) }", "power"),
            ("fn f(l: Light) { twice!(l.‸) }", "power"),
            ("fn f(l: Light) { assert!(l.‸) }", "power"),
        )
        self.assertEqual(self.labels(ITEMS + "fn f(l: Light) { l.‸ }")[:3], ["color", "power", "dim"])
        dim = self.ask("completion", ITEMS + "fn f(l: Light) { l.‸ }")["items"][2]
        self.assertEqual((dim["detail"], dim["documentation"]["value"]),
                         ("pub fn dim(&self, by: f32, floor: f32) -> f32", "Scales the power."))

    def test_in_unfinished_code(self) -> None:
        self.expect(*[(f"fn f(l: Light) {{\n    {start}l.‸{end}", "power") for start, end in [
            ("", ""), ("let a = ", "\n    let b = 1;\n}"), ("max(1.0, min(", "\n}"), ("max(1.0, min(", ");\n}"),
            ("if ", "\n}"), ("match ", "\n}"), ("for i in 0..", "\n}"), ("while true { [1.0, ", "\n}"),
            ("let p = Pair { left: ", "\n    let b = 1;\n}"), ("broken(1 2 +); let 3; ", " }")]])

    def test_paths(self) -> None:
        self.expect(
            ("fn f() { lights::‸ }", "Light sun swap -moon -LIMIT -dot"),
            ("fn f(a: lights::‸) {}", "Light -sun"),
            ("fn f() { Light::‸ }", "new OFF dim -hidden -color"),
            ("fn f() { Shape::‸ }", "Dot Ball"),
            ("fn f(s: Shape) { match s { Shape::‸ } }", "Dot Ball"),
            ("fn f() { vec3::‸ }", "ZERO dot -IDENTITY"),
            ("fn f() { f32::‸ }", "MAX"),
            ("fn f() { Area::‸ }", "area"),
            ("fn f<T: Area>(a: T::‸) {}", "Unit -area"),
            ("fn f() { std::subgroup::‸ }", "ballot elect"),
            ("use ‸", "std crate lights -dot"),
            ("use std::‸", "subgroup ops -op"),
            ("use lights::{sun, ‸};", "Light swap -moon"),
            ("mod inner { fn f() { super::‸ } }", "LIMIT Light later"),
        )

    def test_names_in_scope(self) -> None:
        self.expect(
            ("fn f<T, const N: u32>(a: u32) { let b = 1; { let gone = 1; } ‸; let after = 1; }",
             "a b T N LIMIT later Light lights dot vec3 Some std twice! assert! let if -gone -after -sun"),
            ("fn f() { let a = 1 + ‸ }", "LIMIT if true -a -let"),
            ("fn f(o: Option<u32>) { if let Some(n) = o { n‸ } }", "n o"),
            ("fn f(a: u32) { let b: ‸ }", "Light Shape u32 vec3 lights -a -LIMIT -dot"),
            ("struct S { a: Li‸ }", "Light Uniform -later"),
            ("fn f(a: Uni‸", "Uniform"),
            ("fn f(a: Push<‸", "Light"),
            ("fn f(a: Push<‸, b: u32) -> u32 { b }", "Light"),
            ("fn f() { let a: Option<Result<vec<f32, 2>, ‸ }", "Light"),
            ("fn f<T: ‸", "Area"),
            ("struct S<T: ‸", "Area"),
            ("impl ‸", "Area Pair"),
            ("impl Pair { fn f(&self) { ‸ } }", "self Self"),
            ("#[test] fn f() { let own = 1; ‸ }", "own"),
            ("#[option] const ON: bool = false; #[cfg(ON)] fn f(own: u32) { ‸ }", "own"),
        )
        self.assertEqual(self.labels("const C: u32 = 1; fn f(a: u32) { let b = 1; ‸ }")[:3], ["b", "a", "C"])

    def test_fields_and_patterns(self) -> None:
        self.assertEqual(self.labels(ITEMS + "fn f() { Pair { right: 1, ‸ } }"), ["left"])
        self.assertEqual(self.labels(ITEMS + "fn f(p: Pair) { let Pair { ri‸ } = p; }"), ["left", "right"])
        self.assertEqual(self.labels(ITEMS + "fn f(s: Shape) { match s { ‸ } }"), ["Shape::Dot", "Shape::Ball"])
        self.assertEqual(self.labels("fn f(o: Option<u32>) { if let S‸ = o {} }"), ["None", "Some"])

    def test_attributes_and_keywords(self) -> None:
        self.expect(
            ("#[‸", "compute vertex derive -LIMIT -intrinsic -bind -unroll"),
            ("fn f(#[glo‸] id: uvec3) {}", "global_id bind cfg -compute -derive"),
            ("struct S { #[‸] a: u32 }", "position flat -vertex"),
            ("enum E { #[‸] A }", "default -flat"),
            ("fn f() { #[‸] loop {} }", "unroll -flat"),
            ("#[derive(Clone, ‸)] struct S;", "PartialEq Default -compute"),
            ("#[allow(‸)] fn f() {}", "dead_code divergent_barrier unmatched_ray_data"),
            ("#[compute(‸)] fn f() {}", "LIMIT"),
            ("st‸", "struct fn -let -LIMIT"),
            ("#[inline] ‸", "fn pub"),
            ("impl Pair { ‸ }", "fn const -let"),
        )

    def test_where_there_is_nothing_to_offer(self) -> None:
        for code in ["// l.‸", "fn f() { /* ‸ */ }", 'fn f() { print!("a‸"); }', "fn f() { 1.‸ }", "fn na‸",
                     "fn f() { wrong.‸ }"]:
            self.assertEqual(self.labels(code), [], code)
        typed = {"triggerKind": 2, "triggerCharacter": ":"}
        self.assertEqual(self.ask("completion", "fn f(a:‸) {}", context=typed)["items"], [])

    def test_in_a_module_of_a_package(self) -> None:
        self.write("umber.toml", '[package]\nname = "game"\n[dependencies]\ncommon = { path = "common" }\n')
        self.write("common/umber.toml", '[package]\nname = "common"\n')
        self.write("common/lib.umb", "pub fn shared_helper() {}")
        self.write("src/lib.umb", "mod part; const TOP: u32 = 1;")
        self.assertIn("TOP", self.labels("fn f() { crate::‸ }", "src/part.umb"))
        self.assertIn("common", self.labels("use ‸", "src/part.umb"))
        self.assertEqual(self.labels("use common::‸", "src/part.umb"), ["shared_helper"])

    def test_signature_help(self) -> None:
        for code, label, parameter in [
            ("Light::new(‸) }", "pub fn new(color: vec3, power: f32) -> Self", "color: vec3"),
            ("Light::new(vec3(1.0, 2.0, 3.0), ‸", "pub fn new(", "power: f32"),
            ("l.dim(‸\n}", "pub fn dim(&self, by: f32, floor: f32) -> f32", "by: f32"),
            ("max(1.0, l.dim([1.0, 2.0][0], (2.0 + ‸", "pub fn dim(", "floor: f32"),
            ("Light::dim(‸&l, 1.0, 2.0); }", "pub fn dim(", "&self"),
            ("Shape::Ball(1.0, ‸", "Ball(f32, u32)", "u32"),
            ("vec3(1.0, ‸", "vec3(x: f32, y: f32, z: f32)", "y: f32"),
            ("let g = |a: u32, b: bool| a; g(1, ‸", "g(a: u32, b: bool) -> u32", "b: bool"),
            ("l.color.mix(l.color, ‸", "pub fn mix<", "t: vec<T, N>"),
            ("std::mem::swap::<Result<u32, u32>>(‸", "pub fn swap<", "&mut T"),
            ("[1].iter().fold(0, |a, b| a + ‸", "fn fold<", "f: "),
        ]:
            with self.subTest(code):
                found = self.ask("signatureHelp", ITEMS + "fn f(l: Light) { " + code + AFTER)
                signature = found["signatures"][found["activeSignature"]]
                self.assertIn(label, signature["label"])
                self.assertIn(parameter, signature["parameters"][found["activeParameter"]]["label"])
        for code in ["fn f(‸) {}", "fn f() { max(1, 2)‸ }", "fn f() { wrong(‸) }", "#[compute(‸)] fn f() {}"]:
            self.assertIsNone(self.ask("signatureHelp", code), code)

    def test_parameters_as_offsets(self) -> None:
        self.stop()
        self.start()
        self.initialize({"textDocument": {"signatureHelp": {"signatureInformation": {
            "parameterInformation": {"labelOffsetSupport": True}}}}})
        [signature] = self.ask("signatureHelp", "struct Größe(u32, u32); fn f() { Größe(‸) }")["signatures"]
        self.assertEqual([parameter["label"] for parameter in signature["parameters"]], [[6, 9], [11, 14]])


if __name__ == "__main__":
    unittest.main()
