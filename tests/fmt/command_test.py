"""`umber fmt` and `umber new`, as a user runs them."""
import os
import subprocess

from tests.host.sandbox import UMBER, Sandbox, main

MESSY = "fn  f( )->u32{1+2}"
TIDY = "fn f() -> u32 {\n    1 + 2\n}\n"


class Files(Sandbox):
    def write(self, name: str, text: str = MESSY) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def outcome(self, *arguments: str, given: str = "", inside: str = ".") -> tuple[int, str]:
        done = subprocess.run([UMBER, *arguments], cwd=self.folder / inside, input=given, capture_output=True,
                              text=True)
        return done.returncode, done.stdout


class Format(Files):
    def test_files_folders_and_packages(self) -> None:
        formatted = ("a.umb", "lib/deep/b.umb", "game/src/c.umb")
        left = ("other.umb", "lib/.hidden/d.umb", "lib/e.rs")
        for name in formatted + left:
            self.write(name)
        self.write("game/umber.toml", '[package]\nname = "game"\n')
        self.assertEqual(self.umber("fmt", "a.umb", "lib"), "")
        self.assertEqual(self.outcome("fmt", inside="game/src"), (0, ""))
        self.assertEqual([self.read(name) for name in formatted + left], [TIDY] * 3 + [MESSY] * 3)
        self.assertIn("not in a package", self.umber("fmt", status=2))
        self.assertIn("cannot read `missing.umb`", self.umber("fmt", "missing.umb", status=2))

    def test_check_changes_nothing(self) -> None:
        self.write("a.umb", TIDY + "mod  b;\n")
        self.write("b.umb", TIDY)
        self.assertEqual(self.outcome("fmt", "--check", "a.umb", "b.umb"),
                         (1, "a.umb:4: not formatted\n-mod  b;\n+mod b;\n"))
        self.assertEqual(self.read("a.umb"), TIDY + "mod  b;\n")
        self.assertEqual(self.outcome("fmt", "--check", "b.umb"), (0, ""))

    def test_standard_input(self) -> None:
        self.assertEqual(self.outcome("fmt", "-", given=MESSY), (0, TIDY))
        self.assertEqual(self.outcome("fmt", "-", given=TIDY), (0, TIDY))
        self.assertEqual(self.outcome("fmt", "-", given="fn ("), (1, ""))
        self.assertEqual(self.outcome("fmt", "--check", "-", given=TIDY), (0, ""))
        self.assertEqual(self.outcome("fmt", "--check", "-", given=MESSY)[0], 1)
        self.assertIn("together", self.umber("fmt", "-", ".", status=2))

    def test_a_syntax_error_leaves_only_its_own_file_untouched(self) -> None:
        broken = "fn  f() {\n let x = ;\n}"
        self.write("src/a.umb", broken)
        self.write("src/b.umb")
        self.assertIn("src/a.umb:2:10: error[", self.umber("fmt", "src", "--error-format=short", status=1))
        self.assertEqual((self.read("src/a.umb"), self.read("src/b.umb")), (broken, TIDY))

    def test_permissions_and_links_are_kept(self) -> None:
        for name in ("src/private.umb", "src/target.txt", "src/first.umb"):
            self.write(name)
        src = self.folder / "src"
        (src / "private.umb").chmod(0o640)
        (src / "soft.umb").symlink_to("target.txt")
        os.link(src / "first.umb", src / "second.txt")
        before = sorted(src.iterdir())
        with (src / "private.umb").open() as reader:
            self.umber("fmt", "src")
            self.assertEqual(reader.read(), MESSY, "the file is replaced in one step")
        self.assertEqual({file.read_text() for file in before}, {TIDY})
        self.assertEqual(sorted(src.iterdir()), before)
        self.assertEqual((src / "private.umb").stat().st_mode & 0o777, 0o640)
        self.assertTrue((src / "soft.umb").is_symlink())

    def test_a_formatted_file_is_not_written(self) -> None:
        self.write("a.umb", TIDY)
        os.utime(self.folder / "a.umb", (1, 1))
        self.umber("fmt", "a.umb")
        self.assertEqual((self.folder / "a.umb").stat().st_mtime, 1)

    def test_a_failed_write_leaves_the_file_whole(self) -> None:
        self.write("a.umb")
        self.assertIn("cannot write", self.call("sh", "-c", 'ulimit -f 0 && exec "$0" fmt a.umb', UMBER, status=2))
        self.assertEqual(self.read("a.umb"), MESSY)

    def test_the_nearest_settings_count(self) -> None:
        line = "const P: Point = Point { first: 1, second: 2 };\n"
        self.write("rustfmt.toml", 'edition = "2024"\nuse_small_heuristics = "Max"\n')
        self.write("src/narrow/.rustfmt.toml", "max_width = 30\n")
        self.write("src/a.umb", line)
        self.write("src/narrow/b.umb", line)
        self.umber("fmt", "src")
        self.assertEqual((self.read("src/a.umb"), self.read("src/narrow/b.umb").count("\n")), (line, 4))
        mistakes = {"max_width = 0": "`max_width`", "\n[": "line 2", "use_small_heuristics = 1": "Max"}
        for settings, words in mistakes.items():
            self.write("rustfmt.toml", settings)
            self.assertIn(words, self.umber("fmt", "src/a.umb", status=2))


class New(Files):
    def test_the_commands_in_the_new_shader_work(self) -> None:
        self.assertEqual(self.umber("new", "games/first-light"), "")
        self.assertIn('name = "first_light"', self.read("games/first-light/umber.toml"))
        self.folder /= "games/first-light"
        commands = [line.split(" umber ")[1].split() for line in self.read("src/main.umb").splitlines()[:3]]
        self.assertIn("1 passed, 0 failed", "".join(self.umber(*command) for command in commands))
        self.assertEqual((self.folder / "picture.png").read_bytes()[:4], b"\x89PNG")
        self.assertEqual((self.folder / "main.spv").read_bytes()[:4], b"\x03\x02\x23\x07")
        self.umber("fmt", "--check")

    def test_commands_without_a_path_take_the_enclosing_package(self) -> None:
        for command in ("test", "doc", "fmt"):
            self.assertIn("not in a package", self.umber(command, status=2))
        self.assertIn("`umber new` is missing its DIR argument", self.umber("new", status=2))
        self.umber("new", "game")
        self.folder /= "game/src"
        self.assertIn("1 passed, 0 failed", self.umber("test"))
        self.umber("doc")
        self.assertIn("game", self.read("../build/doc/index.html"))

    def test_nothing_is_overwritten(self) -> None:
        for package, mine, other in (("a", "umber.toml", "src"), ("b", "src/main.umb", "umber.toml")):
            self.write(f"{package}/{mine}")
            self.assertIn("exists already", self.umber("new", package, status=2))
            self.assertEqual(self.read(f"{package}/{mine}"), MESSY)
            self.assertFalse((self.folder / package / other).exists())

    def test_names(self) -> None:
        for name in ("2d", "std", "my shader", 'a"b'):
            self.assertIn("--name", self.umber("new", name, status=2))
            self.assertFalse((self.folder / name).exists())
        self.umber("new", ".", "--name", "here")
        self.assertIn('name = "here"', self.read("umber.toml"))


if __name__ == "__main__":
    main()
