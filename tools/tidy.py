#!/usr/bin/env python3
"""Runs clang-tidy on source files, passing over those whose exact inputs it has already found clean."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def source_flags(command: str) -> list[str]:
    """The flags that decide what the source means. That leaves out any precompiled header, which is for g++."""
    flags = []
    words = iter(shlex.split(command))
    for word in words:
        if word == "-isystem":
            flags += [word, next(words)]
        elif word.startswith(("-D", "-I", "-W", "-std=")) and word not in ("-DNDEBUG", "-Winvalid-pch"):
            flags.append(word)
    return flags


def fingerprint(source: Path, flags: list[str], version: str) -> str:
    """Covers everything that clang-tidy's verdict depends on, and is the same in every clone."""
    rule = subprocess.run(["c++", "-MM", *flags, source], capture_output=True, text=True).stdout
    headers = [Path(word) for word in shlex.split(rule.replace("\\\n", " "))[2:]]
    settings = [folder / ".clang-tidy" for folder in source.parents if (folder / ".clang-tidy").exists()]
    digest = hashlib.sha256(" ".join([version, str(source), *flags]).replace(str(ROOT), "").encode())
    for path in [source, *headers, *settings]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds compile_commands.json")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()

    database = json.loads((arguments.build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in database}
    version = subprocess.run(["clang-tidy", "--version"], capture_output=True, text=True, check=True).stdout
    arguments.cache.mkdir(parents=True, exist_ok=True)

    def is_clean(source: Path) -> bool:
        if source not in commands:
            print(f"{source}: error: no target builds this file", flush=True)
            return False
        flags = source_flags(commands[source])
        verdict = arguments.cache / fingerprint(source, flags, version)
        if verdict.exists():
            return True
        done = subprocess.run(["clang-tidy", "--quiet", source, "--", *flags], capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
            return False
        verdict.touch()
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(is_clean, [source.resolve() for source in arguments.sources])).count(False)
    print(f"clang-tidy: findings in {failures} of {len(arguments.sources)} files")
    return int(failures != 0)


if __name__ == "__main__":
    sys.exit(main())
