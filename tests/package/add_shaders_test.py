"""`umber_add_shaders` rebuilds what an edit reaches, and nothing else."""
import re
import time
from pathlib import Path

from tests.host.sandbox import main
from tests.package.installation import Installation, call, edit

KERNEL = "#[compute(1)] fn k(out: &mut [u32]) { out[0] = VALUE; }\n"
FILES = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.21)
        project(Shaders C)
        find_package(Umber REQUIRED)
        add_executable(app main.c)
        umber_add_shaders(app SOURCES a.umb b.umb INCLUDE_DIRECTORIES packages)
        """,
    "main.c": """
        #include <stdio.h>
        #include "a.umb.h"
        int main(void) {
            for (size_t i = 0; i < sizeof a_spv / 4; ++i) printf("%u ", a_spv[i]);
        }
        """,
    "a.umb": "mod inner;\n" + KERNEL.replace("VALUE", "inner::N"),
    "inner.umb": "pub const N: u32 = 111111;\n",
    "unused.umb": "pub const N: u32 = 333333;\n",
    "b.umb": KERNEL.replace("VALUE", "tools::M"),
    "packages/tools.umb": "pub const M: u32 = 5;\n",
}


class AddShaders(Installation):
    def setUp(self) -> None:
        super().setUp()
        self.project = self.folder / "a project"
        for name, text in FILES.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_text(text)

    def rebuilt(self, fails: bool = False) -> set[str]:
        log = call("cmake", "--build", self.project / "build", fails=fails)
        time.sleep(0.02)  # A file's time is no finer than the kernel's tick.
        return set(re.findall(r"Compiling shader (\S+)", log) + re.findall(r"Building C object \S*/(main.c)", log))

    def embedded_words(self) -> list[str]:
        return call(self.project / "build/app").split()

    def check_edits(self, generator: str) -> None:
        self.configure(self.project, "-G", generator)
        self.assertEqual(self.rebuilt(), {"a.umb", "b.umb", "main.c"})
        self.assertIn("111111", self.embedded_words())
        self.assertEqual(self.rebuilt(), set())
        self.configure(self.project)
        edit(self.project / "unused.umb", "333333", "444444")
        self.assertEqual(self.rebuilt(), set())

        edit(self.project / "inner.umb", "111111", "222222")
        self.assertEqual(self.rebuilt(), {"a.umb", "main.c"})
        self.assertIn("222222", self.embedded_words())
        edit(self.project / "packages/tools.umb", "5", "6")
        self.assertEqual(self.rebuilt(), {"b.umb"})

        edit(self.project / "inner.umb", "u32", "bool")
        for _ in range(2):
            self.assertEqual(self.rebuilt(fails=True), {"a.umb"})

        edit(self.project / "a.umb", "mod inner;", "mod unused;\nuse unused as inner;")
        (self.project / "inner.umb").unlink()
        self.assertEqual(self.rebuilt(), {"a.umb", "main.c"})
        self.assertIn("444444", self.embedded_words())
        self.assertEqual(self.rebuilt(), set())
        edit(self.project / "unused.umb", "444444", "555555")
        self.assertEqual(self.rebuilt(), {"a.umb", "main.c"})

        edit(self.project / "CMakeLists.txt", "b.umb", "b.umb OPTIONS -O0")
        self.assertEqual(self.rebuilt(), {"a.umb", "b.umb", "main.c"})

    def test_with_ninja(self) -> None:
        self.check_edits("Ninja")

    def test_with_make(self) -> None:
        self.check_edits("Unix Makefiles")

    def test_generator_expressions_may_give_nothing(self) -> None:
        edit(self.project / "inner.umb", "pub const", "#[option] pub const")
        edit(self.project / "CMakeLists.txt", "b.umb INCLUDE_DIRECTORIES packages", """
            DEFINITIONS $<$<CONFIG:Debug>:N=777777> OPTIONS $<$<CONFIG:Debug>:-O0>)
            umber_add_shaders(app SOURCES b.umb
                              INCLUDE_DIRECTORIES $<0:nowhere> "$<1:${CMAKE_CURRENT_SOURCE_DIR}/packages>" """)
        for config, value in (("Debug", "777777"), ("Release", "111111")):
            self.configure(self.project, "-GNinja", f"-DCMAKE_BUILD_TYPE={config}")
            self.rebuilt()
            self.assertIn(value, self.embedded_words())

    def test_mistakes_are_named(self) -> None:
        lists: Path = self.project / "CMakeLists.txt"
        for arguments, message in (
            ("nothing SOURCES a.umb", "there is no target `nothing`"),
            ("app c.umb", "shaders follow SOURCES"),
            ("app", "no SOURCES and no VARIANTS"),
            ("app SOURCES packages/a.umb", 'would be "a.umb.h"'),
            ("app SOURCES c.umb BASE_DIRECTORY packages", "is not below BASE_DIRECTORY"),
        ):
            lists.write_text(FILES["CMakeLists.txt"] + f"umber_add_shaders({arguments})\n")
            self.assertIn(message, " ".join(self.configure(self.project, fails=True).split()))


if __name__ == "__main__":
    main("make", "ninja")
