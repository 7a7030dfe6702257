"""`--host-rust`, under `$RUSTC` or else `rustc`."""
import os

from tests.host.sandbox import Sandbox, main

RUSTC = os.environ.get("RUSTC", "rustc")


class Rust(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        for source in ("scene.umb", "names.umb", "text.uir"):
            self.umber("build", source, "--keep-names", "--host-rust", source.split(".")[0] + ".rs")

    def test_fills_buffers_and_reads_the_results(self) -> None:
        self.call(RUSTC, "--edition=2021", "-Dwarnings", "host.rs")
        self.round_trip("./host")

    def test_the_modules_of_many_shaders_compile_together(self) -> None:
        names = self.generate_for_cases("--host-rust", ".rs")
        (self.folder / "all.rs").write_text("".join(f"pub mod {name.removesuffix('.rs')};\n" for name in names))
        self.call(RUSTC, "-Dwarnings", "--crate-type=lib", "--emit=metadata", "all.rs")

    def test_pointers_are_typed_addresses(self) -> None:
        self.umber("build", "linked.umb", "--host-rust", "linked.rs")
        (self.folder / "all.rs").write_text("""mod linked; use linked::*;
            fn main() {
                let tree = Tree { root: Ptr::new(64), points: Ptr::new(64), packed: Ptr::new(64), ..Tree::default() };
                assert_eq!((tree.points.add(1).address, tree.packed.add(1).address), (80, 76));
                let node = Node { children: [Ptr::NULL, tree.root.add(2)], ..Node::default() };
                assert_eq!(bytes_of(&node)[16], 144);
            }""")
        self.call(RUSTC, "--edition=2021", "-Dwarnings", "all.rs")
        self.call("./all")

    def test_a_wrong_offset_does_not_compile(self) -> None:
        check = [RUSTC, "-Dwarnings", "--crate-type=lib", "--emit=metadata", "scene.rs"]
        self.call(*check)
        self.replace("scene.rs", "first: f32,\n        pub second: f32", "second: f32,\n        pub first: f32")
        self.assertIn("assertion failed", self.call(*check, status=1))


if __name__ == "__main__":
    main(RUSTC)
