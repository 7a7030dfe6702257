"""What `cmake --install` and CPack give."""
import re
import shlex
import shutil
from pathlib import Path

from tests.host.sandbox import main
from tests.package.installation import BUILD, PROJECTS, ROOT, Installation, call

C_OUTPUT = "embedded and compiled modules agree\nsquares: 0 1 4 9\n"


class Install(Installation):
    def library(self, name: str) -> Path:
        return next(self.prefix.rglob(name))

    def test_the_command_needs_nothing_from_the_checkout(self) -> None:
        for file in self.prefix.rglob("*"):
            if file.is_file() and file.suffix in (".cmake", ".pc"):
                self.assertNotIn(str(ROOT), file.read_text(), file)
        umber = self.prefix / "bin/umber"
        self.assertEqual(set(re.findall(r"NEEDED +(\S+?)[.-]", call("objdump", "-p", umber))) - {"libc", "libm", "ld"},
                         set())
        (self.folder / "a.umb").write_text(
            "#[compute(1)] fn k(sum: &mut [u32; 1]) { sum[0] = (1..=4u32).map(|i| i * i).sum(); }")
        self.assertIn("30", call("env", "-i", umber, "run", "a.umb", "--device=cpu", "--print=sum", cwd=self.folder))

    def test_shell_completion_and_the_man_page(self) -> None:
        for file, *arguments in (("bash-completion/completions/umber", "completions", "bash"),
                                 ("zsh/vendor-completions/_umber", "completions", "zsh"),
                                 ("fish/vendor_completions.d/umber.fish", "completions", "fish"),
                                 ("man/man1/umber.1", "man")):
            self.assertEqual((self.prefix / "share" / file).read_text(), call(self.prefix / "bin/umber", *arguments))

    def test_the_libraries_define_their_headers_functions_and_nothing_else(self) -> None:
        for name, headers in (("umber", ["umber.h", "pass.h"]), ("umber-launch", ["launch.h"])):
            text = "".join((self.prefix / "include/umber" / header).read_text() for header in headers)
            declared = set(re.findall(r"^UMBER_API [^(]*?(umber_\w+)\(", text, re.MULTILINE))
            self.assertGreater(len(declared), 10)
            for file, flag in ((f"lib{name}.a", "--extern-only"), (f"lib{name}.so", "--dynamic")):
                symbols = call("nm", "--defined-only", flag, "--format=just-symbols", self.library(file))
                self.assertEqual(set(symbols.split()), declared, file)

    def test_a_c_project(self) -> None:
        for shared in (False, True):
            project = self.build(PROJECTS / "c", f"-DUMBER_SHARED={shared}")
            program = project / "build/outside_c"
            self.assertEqual(call(program), C_OUTPUT)
            self.assertEqual("libumber.so" in call("objdump", "-p", program), shared)
            shutil.rmtree(project)

    def test_a_cpp_project(self) -> None:
        project = self.build(PROJECTS / "cpp", "-GNinja")
        self.assertEqual(call(project / "build/outside_cpp"), "checked\n")

    def test_a_program_can_link_its_own_spirv_cross(self) -> None:
        (self.folder / "both.cpp").write_text("""
            #include <spirv_cross/spirv_glsl.hpp>
            #include <umber/umber.h>
            #include <cstdio>
            #include <cstring>
            int main() {
                const char* source = "#[compute(7)] fn k() {}";
                UmberCompiler* compiler;
                UmberResult* result;
                umber_compiler_create(&compiler);
                umber_compile_text(compiler, "k.umb", source, strlen(source), nullptr, &result);
                const UmberOutput* out = umber_result_output(result, 0);
                spirv_cross::CompilerGLSL cross(static_cast<const uint32_t*>(out->data), out->size / 4);
                puts(cross.compile().c_str());
            }""")
        call("g++", "both.cpp", f"-I{self.prefix}/include", self.library("libumber.a"), "-lspirv-cross-glsl",
             "-lspirv-cross-core", cwd=self.folder)
        self.assertIn("local_size_x = 7", call(self.folder / "a.out"))

    def test_pkg_config(self) -> None:
        def ask(*words: str) -> list[str]:
            return shlex.split(call("pkg-config", *words, PKG_CONFIG_PATH=str(self.library("pkgconfig"))))

        project = self.copy(PROJECTS / "c")
        umber = ask("--variable=command", "umber")[0]
        self.assertIn(ask("--modversion", "umber")[0], call(umber, "--version"))
        call(umber, "build", "squares.umb", "-o", "squares.umb.h", "--host-name=squares", cwd=project)
        compile_c = ["cc", "-std=c99", "main.c", f'-DSHADER_PATH="{project}/squares.umb"']
        call(*compile_c, *ask("--cflags", "--libs", "umber-launch"), cwd=project)
        self.assertEqual(call(project / "a.out", LD_LIBRARY_PATH=str(self.library("libumber.so").parent)), C_OUTPUT)

        for file in list(self.prefix.rglob("*.so*")):
            file.unlink()
        call(*compile_c, *ask("--static", "--cflags", "--libs", "umber-launch"), cwd=project)
        self.assertEqual(call(project / "a.out"), C_OUTPUT)

    def test_find_package_refuses_what_it_lacks(self) -> None:
        for request, message in (("999", "999"), ("COMPONENTS compiler", "no component `compiler`")):
            (self.folder / "CMakeLists.txt").write_text(
                f"cmake_minimum_required(VERSION 3.21)\nproject(P C)\nfind_package(Umber {request} REQUIRED)\n")
            self.assertIn(message, " ".join(self.configure(self.folder, fails=True).split()))

    def test_the_deb_and_the_tarball_hold_a_working_installation(self) -> None:
        call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder / "packages")
        deb, tarball = (next(self.folder.glob(f"packages/umber*.{kind}")) for kind in ("deb", "tar.gz"))
        self.assertIn("libc6", call("dpkg-deb", "--field", deb, "Depends"))
        call("dpkg-deb", "--extract", deb, self.folder / "deb")
        shutil.unpack_archive(tarball, self.folder / "tar")

        def files_in(prefix: Path) -> set[Path]:
            return {file.relative_to(prefix) for file in prefix.rglob("*")}

        installed = files_in(self.prefix)
        for self.prefix in (self.folder / "deb/usr", next((self.folder / "tar").iterdir())):
            self.assertEqual(files_in(self.prefix), installed)
            project = self.build(PROJECTS / "c")
            self.assertEqual(call(project / "build/outside_c"), C_OUTPUT)
            shutil.rmtree(project)


if __name__ == "__main__":
    main("pkg-config", "dpkg-shlibdeps", "file", "make")
