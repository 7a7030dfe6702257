#!/usr/bin/env python3
"""Runs clang-tidy on the units that the build compiles, and checks that each file of a joined unit also compiles alone.

Work whose exact inputs were found clean before is passed over.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Unit:
    path: Path
    flags: list[str]
    sources: list[Path]


@dataclass(frozen=True)
class Check:
    command: list[str]
    unit: Unit


def source_flags(command: str) -> list[str]:
    """The flags that decide what the source means."""
    flags = ["-Wno-unknown-warning-option"]
    words = iter(shlex.split(command))
    for word in words:
        if word == "-isystem":
            flags += [word, next(words)]
        elif word.startswith(("-D", "-I", "-W", "-std=")) and word != "-DNDEBUG":
            flags.append(word)
    return flags


def read_units(build: Path) -> list[Unit]:
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        joined = re.findall(r'#include "(.*)"', path.read_text()) if path.parent.name == "Unity" else [path]
        units[path] = Unit(path, source_flags(entry["command"]), [Path(source).resolve() for source in joined])
    return list(units.values())


def checks_of(unit: Unit) -> list[Check]:
    tidy = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    checks = [Check([*tidy, str(unit.path), "--", *unit.flags], unit)]
    for source in unit.sources:
        if source != unit.path:
            checks.append(Check(["clang++", "-fsyntax-only", *unit.flags, str(source)], Unit(source, unit.flags, [])))
    return checks


def fingerprint(check: Check, version: str) -> str:
    """Covers everything that the verdict depends on, and is the same in every clone."""
    rule = subprocess.run(["cc", "-MM", *check.unit.flags, check.unit.path], capture_output=True, text=True).stdout
    included = [Path(word) for word in shlex.split(rule.replace("\\\n", " "))[2:]]
    digest = hashlib.sha256(" ".join([version, *check.command]).replace(str(ROOT), "").encode())
    for path in [check.unit.path, *included, ROOT / ".clang-tidy"]:
        digest.update(hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest())
    return digest.hexdigest()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds compile_commands.json")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()

    sources = {source.resolve() for source in arguments.sources}
    units = [unit for unit in read_units(arguments.build) if sources.intersection(unit.sources)]
    unbuilt = sources.difference(*(unit.sources for unit in units))
    for source in sorted(unbuilt):
        print(f"{source}: error: no target builds this file", flush=True)

    version = subprocess.run(["clang-tidy", "--version"], capture_output=True, text=True, check=True).stdout
    arguments.cache.mkdir(parents=True, exist_ok=True)

    def passes(check: Check) -> bool:
        verdict = arguments.cache / fingerprint(check, version)
        if verdict.exists():
            return True
        done = subprocess.run(check.command, capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
            return False
        verdict.touch()
        return True

    checks = [check for unit in units for check in checks_of(unit)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, checks)).count(False)
    print(f"clang-tidy: {failures} of {len(checks)} checks failed")
    return int(failures != 0 or bool(unbuilt))


if __name__ == "__main__":
    sys.exit(main())
