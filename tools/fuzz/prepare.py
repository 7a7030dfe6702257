#!/usr/bin/env python3
"""Makes the libFuzzer targets' seeds and dictionaries from the tests, so that both follow the language."""

import argparse
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MAX_SEED_BYTES = 4096
TOKEN = re.compile(r"#\[\w+|\b[A-Za-z_]\w*!?|[-+*/%^&|<>=!.:$]{2,3}")
EXTREMES = ["255", "65536", "2147483648", "4294967295", "18446744073709551615", "1e39", "-1", "; 0]", "\\xc3\\xa9"]


def cases(suffix: str) -> list[Path]:
    return sorted(path for folder in ("tests", "docs") for path in (ROOT / folder).rglob(f"*{suffix}"))


def without_comments(text: str) -> str:
    return re.sub(r"\n\s+", "\n", re.sub(r"//.*", "", text))


def source_seeds() -> list[str]:
    return [without_comments(path.read_text(errors="replace")) for path in cases(".umb")]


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
    parser.add_argument("umber", help="the command, which prints the cases as IR")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    write(arguments.folder / "source", source_seeds(), "frontend/syntax/tokens.def")
    write(arguments.folder / "ir", ir_seeds(arguments.umber), "ir/ops.def")


if __name__ == "__main__":
    main()
