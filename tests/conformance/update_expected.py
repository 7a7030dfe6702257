#!/usr/bin/env python3
"""Writes the inputs and rustc's results at the end of the conformance cases that are marked `//@ rust`."""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

EDGE_INPUTS = [0, 1, 2, 3, 7, 31, 32, 33, 255, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]
INPUT_COUNT = 64
WORDS_PER_LINE = 8
HEADING = "// Written by update_expected.py from rustc's results.\n"
RUSTC = ["rustc", "--edition", "2021", "-C", "overflow-checks=off", "--cap-lints", "allow"]


def make_inputs() -> list[int]:
    generator = random.Random(1)
    return EDGE_INPUTS + [generator.getrandbits(32) for _ in range(INPUT_COUNT - len(EDGE_INPUTS))]


def ask_rustc(source: str, inputs: list[int]) -> list[int]:
    main = f'fn main() {{ for x in {inputs} {{ println!("{{}}", check(std::hint::black_box(x))); }} }}'
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "case"
        program.with_suffix(".rs").write_text(f"{source}\n{main}\n")
        subprocess.run([*RUSTC, program.with_suffix(".rs"), "-o", program], check=True)
        return [int(word) for word in subprocess.run([program], check=True, stdout=subprocess.PIPE).stdout.split()]


def directive(head: str, words: list[int]) -> str:
    rows = [words[start:start + WORDS_PER_LINE] for start in range(0, len(words), WORDS_PER_LINE)]
    return f"//@ {head}:\n" + "".join("//@   " + " ".join(f"{word:#010x}" for word in row) + "\n" for row in rows)


def update(path: Path) -> bool:
    source = path.read_text().partition(HEADING)[0].rstrip() + "\n"
    if not re.search(r"^//@ rust\b", source, re.MULTILINE):
        return True
    inputs = make_inputs()
    try:
        results = ask_rustc(source, inputs)
    except subprocess.CalledProcessError:
        print(f"{path}: error: it does not compile as Rust, or it panics", file=sys.stderr)
        return False
    if len(set(results)) < 2:
        print(f"{path}: error: `check` gives the same for every input", file=sys.stderr)
        return False
    path.write_text(f"{source}\n{HEADING}{directive('in input', inputs)}{directive('expect output', results)}")
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", help="the default is every case")
    files = parser.parse_args().files or sorted(Path(__file__).parent.rglob("*.umb"))
    return 0 if all([update(path) for path in files]) else 1


if __name__ == "__main__":
    sys.exit(main())
