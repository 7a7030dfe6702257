#!/usr/bin/env python3
"""Makes the libFuzzer targets' seeds and dictionaries from the tests, so that both follow the language."""

import argparse
import re
import resource
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MAX_SEED_BYTES = 4096
MAX_SEED_SECONDS = 0.02
TOKEN = re.compile(r"#\[\w+|\b[A-Za-z_]\w*!?|[-+*/%^&|<>=!.:$]{2,3}")
# Without an entry point, a case that is also Rust would end at the type checker.
RUST_KERNEL = "\n#[compute(1)] fn kernel(words: &mut [u32]) { words[0] = check(words[1]); }\n"
EXTREMES = ["255", "65536", "2147483648", "4294967295", "18446744073709551615", "1e39", "-1", "; 0]", "\\xc3\\xa9"]


def cases(suffix: str) -> list[Path]:
    return sorted(path for folder in ("tests", "docs") for path in (ROOT / folder).rglob(f"*{suffix}"))


def without_comments(text: str) -> str:
    return re.sub(r"\n\s+", "\n", re.sub(r"//.*", "", text))


def is_quick(umber: str, path: Path) -> bool:
    """The cases that run into a limit, and all their offspring, would take up the whole run."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run(["timeout", "5", umber, "check", path], capture_output=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before <= MAX_SEED_SECONDS


def source_seeds(umber: str) -> list[str]:
    texts = [path.read_text(errors="replace") for path in cases(".umb") if is_quick(umber, path)]
    return [without_comments(text + RUST_KERNEL if "//@ rust" in text else text) for text in texts]


def ir_seeds(umber: str) -> list[str]:
    seeds = [part for path in cases(".uir") for part in path.read_text(errors="replace").split("// ---\n")]
    for path in cases(".umb"):
        built = subprocess.run([umber, "build", path, "--target", "ir", "-o", "-"], capture_output=True, text=True)
        if built.returncode == 0:
            seeds.append(built.stdout)
    return [without_comments(seed) for seed in seeds]


def write(folder: Path, seeds: list[str], table: str) -> None:
    """The dictionary has the strings of `table`, and each token that several seeds use."""
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    words = set(re.findall(r'"([^"\\\s]+)"', (ROOT / table).read_text())) | set(EXTREMES)
    seen: set[str] = set()
    for number, seed in enumerate(seeds):
        if len(seed) <= MAX_SEED_BYTES:
            (folder / "corpus" / f"seed-{number}").write_text(seed)
        tokens = {token for token in TOKEN.findall(seed) if token.isascii()}
        words |= tokens & seen
        seen |= tokens
    (folder / "dictionary").write_text("".join(f'"{word}"\n' for word in sorted(words) if len(word) < 64))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("umber", help="the command, which times the cases and prints them as IR")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    write(arguments.folder / "source", source_seeds(arguments.umber), "frontend/syntax/tokens.def")
    write(arguments.folder / "ir", ir_seeds(arguments.umber), "ir/ops.def")


if __name__ == "__main__":
    main()
