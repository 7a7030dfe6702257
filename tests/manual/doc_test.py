"""`umber doc`, on a small package and on the standard library."""
import json
import re
import unittest
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from tests.manual.pages import ROOT, Terminal

PACKAGE = {
    "umber.toml": '[package]\nname = "game"\n[dependencies]\nsky = { path = "sky" }\n',
    "sky/umber.toml": '[package]\nname = "sky"\n',
    "sky/lib.umb": "//! The sky.\n\n/// Where the sun is. [`Nowhere`] is not our mistake.\npub struct Sun(pub vec3);\n",
    "src/shapes.umb": """//! Things to hit.

/// Has an inside.
pub trait Shape {
    /// Negative inside.
    fn distance(&self, p: vec3) -> f32;
    /// By [`Self::distance`].
    fn contains(&self, p: vec3) -> bool { self.distance(p) < 0.0 }
}

/// A round [Shape], lit by [the sun](sky::Sun).
///
/// # Sizes
///
/// | Ball | Radius |
/// |---|---|
/// | `Ball::UNIT` <b> | 1 |
///
/// ```
/// let a = [Ball::UNIT]; // [`NotALink`]
/// ```
/// <script>alert(1)</script>
///
/// [Run](javascript:alert(1))
#[derive(Default)]
pub struct Ball {
    /// In metres.
    pub radius: f32,
    secret: u32,
}

impl Ball {
    /// The [`Ball::radius`] is 1.
    pub const UNIT: Ball = Ball { radius: 1.0, secret: 0 };
    fn hidden_method(&self) -> f32 { self.radius }
}

impl Shape for Ball {
    fn distance(&self, p: vec3) -> f32 { length(p) - self.hidden_method() }
}
""",
    "src/lib.umb": """//! A "game" \\ of [`shapes::Ball`]s.
pub mod shapes;
mod inner {
    /// Passed on from a private module.
    pub enum Größe { Small, Large { /** How much. */ by: f32 } }
    pub struct Unreachable;
}
pub use inner::Größe;
pub use shapes::Ball as Sphere;

/// How many lights.
#[option]
const LIGHTS: u32 = 2;

/// Only with many lights.
#[cfg(LIGHTS > 2)]
pub fn cluster() {}

#[doc(hidden)]
pub fn plumbing() {}

/// Shades.
#[fragment]
fn fs(#[frag_coord] pixel: vec4, sun: Uniform<sky::Sun>) -> vec4 { pixel * sun.0.y }
""",
}


@dataclass
class Site:
    pages: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def read(folder: Path) -> "Site":
        return Site({path.name: path.read_text() for path in folder.iterdir()})

    def text(self, name: str) -> str:
        return unescape(re.sub(r"<[^>]*>", "", self.pages[name]))

    def search_index(self) -> list[list[str]]:
        rows = self.pages["search-index.js"].removeprefix("const UMBER_ITEMS = ").removesuffix(",\n];\n")
        return list(json.loads(rows + "]"))

    def faults(self) -> list[str]:
        """Links that lead nowhere or out of the folder, and anchors that are there twice."""
        def values(attribute: str, html: str) -> list[str]:
            tags = " ".join(re.findall(r"<\w[^>]*>", html))
            return [unescape(value.strip('"')) for value in re.findall(rf' (?:{attribute})=("[^"]*"|[^ >]+)', tags)]

        pages = {name: html for name, html in self.pages.items() if name.endswith(".html")}
        anchors = {name: values("id", html) for name, html in pages.items()}
        faults = [f"{name} repeats an anchor" for name, ids in anchors.items() if len(ids) != len(set(ids))]
        places = {*self.pages, *(f"{name}#{anchor}" for name, ids in anchors.items() for anchor in ids)}
        links = [(name, url) for name, html in pages.items() for url in values("href|src", html) if url]
        links += [("the search index", item[2]) for item in self.search_index()]
        for name, url in links:
            if unquote(name + url if url.startswith("#") else url) not in places:
                faults.append(f"{name} links to {url}")
        return faults

    def undocumented(self) -> list[str]:
        """An entry with an anchor is an item of its own. The others are impls, and the items of a trait's impl."""
        missing = []
        for name, html in self.pages.items():
            if name.endswith(".html") and not name.startswith(("source.", "index.")):
                entries = re.findall(r'<section class=entry id="([^"]+)">(.*?)</section>', html, re.DOTALL)
                missing += [f"{name}#{anchor}" for anchor, entry in entries if "<div class=doc>" not in entry]
                missing += [] if "id=section-about" in html else [name]
        return missing


class Documenting(unittest.TestCase):
    def setUp(self) -> None:
        self.terminal = self.enterContext(Terminal())
        for name, text in PACKAGE.items():
            self.terminal.save(name, text)

    def document(self, arguments: str, folder: str = "build/doc") -> Site:
        outcome = self.terminal.run("umber doc " + arguments)
        self.assertEqual((outcome.status, outcome.output), (0, ""))
        return Site.read(self.terminal.folder / folder)

    def test_the_standard_library_is_whole_and_documented(self) -> None:
        site = self.document("--std -Werror --out-dir std", "std")
        self.assertEqual(site.faults(), [])
        self.assertEqual(site.undocumented(), [])
        shown = {path.split("::")[-1] for path, *_ in site.search_index()}
        for source in (ROOT / "stdlib").rglob("*.umb"):
            if source.name not in ("op.umb", "lookup.umb"):  # These have items for the library alone.
                names = re.findall(r"^ *pub (?:fn|const|struct|enum|trait|type) (\w+)", source.read_text(), re.M)
                self.assertEqual(set(names) - shown, set(), source)
        self.assertIn("pub fn dot<", site.text("std.math.html"))
        self.assertIn("fn sample(self, sampler: Sampler, at: vec2) -> vec<T, 4>", site.text("std.gpu.Texture2d.html"))
        self.assertIn("pub fn sort(", site.text("std.slices.html"))
        # No macro's workings show through.
        self.assertEqual([name for name in site.pages if name.startswith("std.") and "$" in site.text(name)], [])

    def test_a_package(self) -> None:
        site = self.document("")
        self.assertEqual(site.faults(), [])
        self.assertIn("game.Gr-e.html#Small", site.undocumented())
        for name, parts in {
            "game.html": ["#[fragment]\nfn fs(#[frag_coord] pixel: vec4, sun: Uniform<sky::Sun>) -> vec4",
                          "#[option]\nconst LIGHTS: u32 = 2", "pub use game::shapes::Ball as Sphere;",
                          "Things to hit."],
            "game.Gr-e.html": ["Passed on", "Large { by: f32 }", "How much."],
            "game.shapes.Ball.html": ["#[derive(Default)]\npub struct Ball", "radius: f32", "In metres.", "<b>",
                                      "impl Shape for Ball", "pub const UNIT: Ball", "<script>alert(1)</script>"],
            "game.shapes.Shape.html": ["Required\nsourcefn distance", "Provided\nsourcefn contains", "for Ball"],
            "index.html": ['A "game" \\ of', "The sky.", "Größe"],
        }.items():
            for part in parts:
                self.assertIn(part, site.text(name))
        ball = site.pages["game.shapes.Ball.html"]
        for html in ('"game.shapes.Shape.html">Shape<', '"sky.Sun.html">the sun<', '#radius"><code>Ball::radius<',
                     '#UNIT"><code>Ball::UNIT<', "<table>", "<h4>Sizes", "<span class=keyword>let<",
                     '"std.numbers.html">f32<', "source.game.shapes.html#26"):
            self.assertIn(html, ball)
        self.assertIn('"game.shapes.Shape.html#distance"><code>Self::distance<', site.pages["game.shapes.Shape.html"])
        self.assertIn('"std.math.html#vec4">vec4<', site.pages["game.html"])
        for html in ("<script>", "javascript:", "<b>"):
            self.assertNotIn(html, ball)
        paths = " ".join(path for path, *_ in site.search_index())
        for hidden in ("secret", "hidden_method", "Unreachable", "cluster ", "plumbing", "inner"):
            self.assertNotRegex(paths, rf"game::\S*{hidden}")

        self.assertEqual(self.document(f"{self.terminal.folder}/umber.toml --out-dir again", "again"), site)
        everything = self.document("src/lib.umb --private -D LIGHTS=3 --out-dir all", "all")
        self.assertEqual(everything.faults(), [])
        paths = " ".join(path for path, *_ in everything.search_index())
        for shown in ("Ball::secret", "Ball::hidden_method", "lib::inner::Unreachable", "lib::cluster"):
            self.assertIn(shown, paths)

    def test_a_broken_link_is_noticed_here(self) -> None:
        site = Site({"a.html": '<a id=x href="#x"><a href="a.html#y"><a href=b.html>',
                     "search-index.js": 'const UMBER_ITEMS = [["", "", "c.html", ""],\n];\n'})
        self.assertEqual(len(site.faults()), 3)

    def test_mistakes_write_nothing(self) -> None:
        self.terminal.save("links.umb", "//! [`Lost`], [`self`]\n/// [this](is::gone), a[0], [plain]\npub fn f() {}")
        self.terminal.save("wrong.umb", "pub const A: u32 = true;")
        self.terminal.save("empty/umber.toml", '[package]\nname = "empty"\n')
        self.terminal.save("bad/umber.toml", "[")
        for arguments, status, code in (("links.umb -Werror", 1, "W4401"), ("wrong.umb", 1, "E0308"),
                                        ("missing.umb", 2, "E4101"), ("src", 2, "E4106"), ("empty", 2, "E4106"),
                                        ("bad", 1, "E4001"), ("src --std", 2, "E4106"), ("-D NOPE", 1, "E2012"),
                                        ("--out-dir umber.toml", 2, "E4107")):
            outcome = self.terminal.run("umber doc " + arguments)
            self.assertEqual((outcome.status, outcome.codes()), (status, {code}), outcome.output)
            self.assertFalse((self.terminal.folder / "build").exists())
        warned = self.terminal.run("umber doc links.umb --error-format short")
        self.assertEqual((warned.status, re.findall(r"links.umb:(\S*): .*`(.*)`", warned.output)),
                         (0, [("1:1", "Lost"), ("3:8", "is::gone")]))


if __name__ == "__main__":
    unittest.main()
