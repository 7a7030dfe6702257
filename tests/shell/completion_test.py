"""What the real shells offer, and what the man page says, against the command's own help and messages."""
import re
from pathlib import Path

from tests.host.sandbox import Sandbox, main

BASH = """source ./umber.bash
for line; do
    read -ra COMP_WORDS <<<"$line"
    [[ $line == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _umber umber "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
done"""
FISH = """source umber.fish
function umber; end
for line in $argv; echo (complete -C $line | string split -f1 \\t); end"""


class Completion(Sandbox):
    def flags_of_commands(self) -> dict[str, set[str]]:
        commands = re.findall(r"^  (\w+) ", self.umber("--help"), re.MULTILINE)
        self.assertGreater(len(commands), 9)
        return {command: set(re.findall(r"^  (?:-\w,|--[\w-]+,)?(--[\w-]+)", text, re.MULTILINE))
                | set(re.findall(r"^  (--[\w-]+),", text, re.MULTILINE))
                for command in commands for text in [self.umber(command, "--help")]}

    def check(self, *shell: str) -> None:
        (self.folder / "only_folder").mkdir()
        (self.folder / "only_file.umb").touch()
        flags = self.flags_of_commands()
        wanted = {f"umber {command} --": names for command, names in flags.items()}
        wanted["umber "] = set(flags)
        wanted["umber build only_fi"] = {"only_file.umb"}
        wanted["umber build --out-dir only_"] = {"only_folder"}
        wanted["umber completions "] = {"bash", "zsh", "fish"}
        for command, flag in (("build", "--target"), ("check", "--target-env"), ("build", "--checks"),
                              ("test", "--device"), ("fmt", "--error-format")):
            message = self.umber(command, "only_file.umb", f"{flag}=wrong", status=2)
            wanted[f"umber {command} {flag} "] = set(re.findall("`(.*?)`", message.split("it takes")[1]))
        lines = self.call(*shell, *wanted).splitlines()
        offered = {line: {word.rstrip("/=") for word in words.split()} for line, words in zip(wanted, lines)}
        offered["umber "] -= {"--help", "--version"}
        self.maxDiff = None
        self.assertEqual(offered, wanted)

    def test_bash(self) -> None:
        self.umber("completions", "bash", "-o", "umber.bash")
        self.check("bash", "-c", BASH, "bash")

    def test_zsh(self) -> None:
        self.umber("completions", "zsh", "-o", "_umber")
        self.check("zsh", "-f", str(Path(__file__).resolve().with_name("complete.zsh")))

    def test_fish(self) -> None:
        self.umber("completions", "fish", "-o", "umber.fish")
        self.check("env", f"HOME={self.folder}", "fish", "--no-config", "-c", FISH)

    def test_another_shell(self) -> None:
        self.assertIn("`bash`, `zsh`, `fish`", self.umber("completions", "csh", status=2))

    def test_the_man_page(self) -> None:
        (self.folder / "umber.1").write_text(self.umber("man"))
        # A date would make two builds differ.
        remarks = self.call("sh", "-c", "mandoc -T lint -W warning umber.1 || true").splitlines()
        self.assertEqual([line for line in remarks if "date" not in line], [])
        page = re.sub(".\b", "", self.call("mandoc", "-T", "ascii", "umber.1"))
        shared = page.split("SHARED OPTIONS")[1]
        for command, flags in self.flags_of_commands().items():
            section = re.split(r"\n   umber |SHARED OPTIONS", page.split(f"\n   umber {command} ")[1])[0]
            self.assertEqual(flags - set(re.findall(r"--[\w-]+", section + shared)), set(), command)


if __name__ == "__main__":
    main("zsh", "fish", "mandoc")
