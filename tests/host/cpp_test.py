"""`--host-cpp` and `--target c-header`, under GCC and clang."""
from tests.host.sandbox import Sandbox, main

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]


class Cpp(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        for source in ("scene.umb", "names.umb", "text.uir"):
            self.umber("build", source, "--keep-names", "--host-cpp", source.split(".")[0] + ".h")

    def test_fills_buffers_and_reads_the_results(self) -> None:
        for compiler, standard in (("g++", "gnu++20"), ("clang++", "c++17")):
            self.call(compiler, f"-std={standard}", *WARNINGS, "host.cc", "-o", "host")
            self.round_trip("./host")

    def test_the_headers_of_many_shaders_compile_together(self) -> None:
        names = self.generate_for_cases("--host-cpp", ".h")
        (self.folder / "all.cc").write_text("".join(f'#include "{name}"\n' for name in names))
        for compiler in ("g++", "clang++"):
            self.call(compiler, "-std=c++17", *WARNINGS, "-fsyntax-only", "all.cc")

    def test_pointers_are_typed_addresses(self) -> None:
        self.umber("build", "linked.umb", "--host-cpp", "linked.h")
        (self.folder / "all.cc").write_text("""#include "linked.h"
            using namespace shaders::linked;
            constexpr Tree tree{{64}, {64}, {64}, {64}, 0};
            static_assert(tree.root + 2 == Ptr<Node>{144} && Node().children[1] != tree.root);
            static_assert((tree.points + 1).address == 80 && (tree.packed + 1).address == 76);
            Option_Ptr_Tree some = Option_Ptr_Tree::Some({64});""")
        for compiler in ("g++", "clang++"):
            self.call(compiler, "-std=c++17", *WARNINGS, "-fsyntax-only", "all.cc")

    def test_a_wrong_offset_does_not_compile(self) -> None:
        self.replace("scene.h", "float first{};\n    float second{};", "float second{};\n    float first{};")
        self.assertIn("static assertion failed", self.call("g++", "-fsyntax-only", "-xc++", "scene.h", status=1))

    def test_variants_of_one_source_can_be_included_together(self) -> None:
        self.umber("build", "scene.umb", "-DBIAS=2.0", "--host-cpp", "b.h", "--host-name", "main */\n\\")
        self.umber("build", "scene.umb", "--entry", "update", "--host-cpp", "c.h")
        (self.folder / "all.cc").write_text(
            '#include "scene.h"\n#include "b.h"\n#include "c.h"\nint main() {\n'
            "static_assert(shaders::scene::BIAS + shaders::main::BIAS + shaders::scene_update::BIAS == 3); }\n")
        self.call("g++", *WARNINGS, "-fsyntax-only", "all.cc")

    def test_c_header_holds_the_words(self) -> None:
        self.umber("build", "lit.umb", "--target", "c-header", "--out-dir", "out")
        self.umber("build", "scene.umb", "-o", "renamed.h", "--host-name", '2"*/ int')
        self.umber("build", "lit.umb", "--entry", "vs", "-o", "vs.spv")
        for command in (["gcc", "-std=c89"], ["clang", "-std=c11"], ["g++", "-xc++"]):
            self.call(*command, *WARNINGS, "words.c", "-o", "words")
            self.call("./words")
            self.assertEqual((self.folder / "words.spv").read_bytes(), (self.folder / "vs.spv").read_bytes())


if __name__ == "__main__":
    main("gcc", "g++", "clang", "clang++")
