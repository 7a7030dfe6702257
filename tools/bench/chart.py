#!/usr/bin/env python3
"""Draws the README's chart. Usage: umber_bench >tables.md && tools/bench/chart.py tables.md >docs/speed.svg"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

WIDTH = 720
MARGIN = 16
NAME_WIDTH = 150
LONGEST_BAR = 430
BAR_HEIGHT = 18
GROUP_HEIGHT = 78
UMBER_COLOR = "#a8552a"
PEER_COLOR = "#9aa3ad"


@dataclass(frozen=True)
class Comparison:
    table: str
    title: str
    peer: str


COMPARISONS = [
    Comparison("Warm, in process, `-O` (ms)", "Optimised, in a running process", "glslang + spirv-opt -O"),
    Comparison("Warm, in process, `-O0` (ms)", "Unoptimised, in a running process", "glslang"),
    Comparison("Whole process, `-O` (ms)", "Optimised, as a command", "glslc -O"),
]


def read_means(tables: str, title: str) -> list[float]:
    """Gives Umber's time, the peer's and their ratio."""
    row = re.search(re.escape(f"### {title}") + r"\n[^#]*?\| \*\*Geometric mean\*\* \|(.*)\|\n", tables)
    if row is None:
        sys.exit(f"error: there is no table called {title}")
    return [float(cell) for cell in row[1].split("|")]


def draw_bar(top: int, name: str, share: float, label: str, color: str) -> list[str]:
    left = MARGIN + NAME_WIDTH
    length = LONGEST_BAR * share
    baseline = top + BAR_HEIGHT - 5
    return [
        f'<text x="{MARGIN}" y="{baseline}">{name}</text>',
        f'<rect x="{left}" y="{top}" width="{length:.1f}" height="{BAR_HEIGHT}" fill="{color}"/>',
        f'<text x="{left + length + 6:.1f}" y="{baseline}">{label}</text>',
    ]


def draw(tables: str) -> str:
    height = 2 * MARGIN + GROUP_HEIGHT * len(COMPARISONS)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
        ' font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
    ]
    for index, comparison in enumerate(COMPARISONS):
        umber, peer, ratio = read_means(tables, comparison.table)
        longest = max(umber, peer)
        top = MARGIN + index * GROUP_HEIGHT
        parts.append(f'<text x="{MARGIN}" y="{top + 14}" font-weight="bold">{comparison.title}</text>')
        parts += draw_bar(top + 22, "Umber", umber / longest, f"{umber:.3g} ms, {ratio:.1f} times faster", UMBER_COLOR)
        parts += draw_bar(top + 44, comparison.peer, peer / longest, f"{peer:.3g} ms", PEER_COLOR)
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(draw(Path(sys.argv[1]).read_text()))
