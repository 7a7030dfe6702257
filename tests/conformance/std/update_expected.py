#!/usr/bin/env python3
"""Writes inputs and expected values at the end of the cases here that Rust cannot judge.

Each kernel has a function of the same name below, which works from the definition in double precision or with big
integers. The cases marked `//@ rust` belong to the script in the parent folder.
"""

import colorsys
import itertools
import math
import random
import struct
import textwrap
from pathlib import Path

HEADING = "// Written by update_expected.py in this folder.\n"
WORD = 2**32
RUNS: dict[str, list] = {}


def kernel(case, inputs, takes="f32", gives="f32 ~1e-5"):
    """Registers the reference for a kernel that runs once for each of `inputs`."""
    def register(reference):
        RUNS.setdefault(case, []).append((reference, inputs, takes, gives))
        return reference
    return register


def bits_of(x):
    return struct.unpack("I", struct.pack("f", x))[0]


def floats(count, width, low, high):
    """Multiples of 1/64, which every float type holds, and none of them zero."""
    generator = random.Random(f"{count} {width} {low} {high}")
    choices = [k / 64 for k in range(int(low * 64), int(high * 64)) if k]
    return [[generator.choice(choices) for _ in range(width)] for _ in range(count)]


def words(count, width):
    generator = random.Random(width)
    return [[0] * width, [WORD - 1] * width] + [[generator.getrandbits(32) for _ in range(width)] for _ in range(count)]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def cross(a, b):
    return [a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3] for i in range(3)]


def scale(v, factor):
    return [x * factor for x in v]


def add(*vectors):
    return [sum(column) for column in zip(*vectors)]


def unit(v):
    return scale(v, 1 / math.hypot(*v))


def clamp(x, low, high):
    return min(max(x, low), high)


def sign(x):
    return (x > 0) - (x < 0)


def round_away(x):
    return math.copysign(math.floor(abs(x) + 0.5), x)


def cbrt(x):
    return math.copysign(abs(x) ** (1 / 3), x)


@kernel("elementary", floats(8, 2, -1.5, 1.5), gives="f32 ~1e-3")
def direct(x, y):
    size = abs(x)
    return [size**0.5, size**-0.5, cbrt(x), math.hypot(x, y), math.exp(x), 2**x, size**y, size**y,
            math.log(size), math.log2(size), math.log10(size), math.log(size, 3),
            math.sin(x), math.cos(x), math.tan(x), 1 / x, math.sinh(x), math.cosh(x), math.tanh(x), math.radians(x),
            x**-3, y**-3, math.degrees(x), math.degrees(y)]


@kernel("elementary", floats(8, 2, -1, 1) + [[0.0, 0.0], [-1.0, 0.0], [0.0, 1.0]], gives="f32 ~1e-3")
def inverses(x, y):
    return [math.asin(x), math.acos(x), math.atan(x * 9), math.atan2(y, x),
            math.asinh(x * 9), math.acosh(x + 2.5), math.atanh(x * 0.9), math.atan2(x, y)]


@kernel("elementary", [[x] for x in (1e-30, -1e-7, 1e-3, 0.34, -0.34, 0.36, 0.49, -0.49, 0.51, -0.9, 27.0, 1e30)])
def extremes(x):
    modest = min(x, 3)
    return [math.expm1(modest) / modest, math.log1p(x) / modest, math.hypot(x, x * 0.75) / x, 1]


@kernel("elementary", [[0.0, 0.0], [-8.0, 6.0], [math.inf, math.nan], [-math.inf, 1.0], [math.nan, 1.0]])
def poles(x, y):
    return [math.hypot(x, y), cbrt(x)]


PAIRS = floats(6, 8, -2, 2) + [[0.5, -0.5, 1.5, -2.5, 1.0, 1.0, 2.0, 2.0]]


@kernel("shader_math", PAIRS)
def lanes(*row):
    a, b = row[:4], row[4:]
    mask = [x < y for x, y in zip(a, b)]

    def spread(v):
        return max(abs(clamp(x, -1, 2)) for x in v) - min(map(sign, v))

    return [[0.75 * x + 0.25 * y for x, y in zip(a, b)], [x >= 0.5 for x in a],
            [3 * t**2 - 2 * t**3 for t in (clamp((x + 1) / 3, 0, 1) for x in a)], [clamp(x, 0, 1) for x in a],
            [sign(x) for x in a], [x % 1 for x in a], [x % -1.5 for x in a], [x if m else 9 for x, m in zip(a, mask)],
            any(mask), all(mask), spread(a[:3]), spread([int(y) for y in b]), sum(a), a[0] * a[1], min(a), a[0],
            [int(x * 8) for x in a], add(map(round_away, a), b, [0.5, 0.5, 2.5, 0.5])]


@kernel("shader_math", PAIRS)
def geometry(*row):
    a, b = row[:3], row[4:7]
    normal = unit(b)
    cosine = dot(unit(a), normal)
    along = scale(add(unit(a), scale(normal, -cosine)), 1.3)  # Snell's law scales the part in the surface.
    refracted = add(along, scale(normal, -math.sqrt(1 - dot(along, along)))) if dot(along, along) <= 1 else [0] * 3
    return [cross(a, b), dot(a, b), normal, math.hypot(*a), add(a, scale(normal, -2 * dot(a, normal))), math.dist(a, b),
            refracted, dot(a, a), scale(a, 1 if sum(b) < 0 else -1), math.dist(a, b) ** 2,
            scale(unit(a), b[0] >= 0), a[1] + b[1]]


@kernel("shader_math", PAIRS)
def matrices(*row):
    a, b = row[:4], row[4:]
    overlap = dot(a[:3], b[:3])
    solved = scale(add(b[:3], scale(a[:3], -dot(b[:3], b[:3]) / (9 + overlap))), 1 / 9)  # Sherman and Morrison.
    wide = [[a[r] * b[c] + (r == c) for c in range(4)] for r in range(2)]
    return [solved, 81 * (9 + overlap), wide[1], add(scale(wide[0], b[2]), scale(wide[1], b[3])),
            [x * y for x, y in zip(a, b)]]


@kernel("shader_math", PAIRS, gives="f32 ~1e-3")
def halves(*row):
    a, b = row[:4], row[4:]
    return [[round_away(x) for x in a], list(map(math.copysign, a, b)), [x * x for x in a], 65504, 2**-10, 2**-14, 1.5]


def pcg_stream(state):
    while True:
        state = (state * 747796405 + 2891336453) % WORD
        word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737 % WORD
        yield (word >> 22) ^ word


def pcg(x):
    return next(pcg_stream(x))


def pcg_vector(v):
    v = [(x * 1664525 + 1013904223) % WORD for x in v]
    factors = {2: [(1,), (0,)], 3: [(1, 2), (2, 0), (0, 1)], 4: [(1, 3), (2, 0), (0, 1), (1, 2)]}[len(v)]
    for last in (False, True):
        for i, lanes_used in enumerate(factors):
            v[i] = (v[i] + math.prod(v[j] for j in lanes_used) * (1664525 if len(v) == 2 else 1)) % WORD
        if not last or len(v) == 2:
            v = [x ^ (x >> 16) for x in v]
    return v


def avalanche(x):
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        x = (x ^ (x >> shift)) * factor % WORD
    return x


def murmur3(blocks, h):
    def rotate(x, n):
        return (x << n | x >> (32 - n)) % WORD

    for block in blocks:
        h = (rotate(h ^ rotate(block * 0xCC9E2D51 % WORD, 15) * 0x1B873593 % WORD, 13) * 5 + 0xE6546B64) % WORD
    return avalanche(h ^ 4 * len(blocks))


def fraction(word):
    return (word >> 8) / 2**24


@kernel("hash", words(6, 4), "u32", "u32")
def hashes(*v):
    return [pcg(v[0]), avalanche(v[0]), pcg_vector(v[:2]), pcg_vector(v[:3]), pcg(pcg(v[0]) + v[1]), pcg_vector(v),
            murmur3(v[:3], v[3]), [bits_of(fraction(x)) for x in v[:3]]]


@kernel("hash", words(6, 4), "u32", "u32")
def draws(seed, stream, *_):
    order = [0, 1, 2, 3]
    for last, word in zip((3, 2, 1), pcg_stream(pcg(pcg(seed) + stream))):
        pick = word * (last + 1) // WORD
        order[pick], order[last] = order[last], order[pick]
    w = list(itertools.islice(pcg_stream(pcg(seed)), 14))
    return [w[0], [bits_of(fraction(x)) for x in w[1:4]], w[4] * 10 // WORD, fraction(w[5]) < 0.4,
            (w[6] * 10 // WORD - 5) % WORD, (w[7] * 200 // WORD - 100) % WORD, bits_of(fraction(w[8]) * 4),
            (7 + (w[9] * WORD + w[10]) * (2**40 - 7) // 2**64) >> 8,
            bits_of(fraction(w[11])), bits_of(fraction(w[13])), order]


def circle(u):
    return [math.cos(math.tau * u), math.sin(math.tau * u)]


def sphere(u, v):
    polar = math.acos(1 - 2 * u)
    return scale(circle(v), math.sin(polar)) + [math.cos(polar)]


def radical_inverse(index, base):
    return (index % base + radical_inverse(index // base, base)) / base if index else 0


NORMALS = floats(6, 3, -1, 1) + [[0.0, 0.0, 1.0], [0.0, 0.0, -1.0]]


@kernel("sampling", [u + [i] + n + [0] for i, (u, n) in enumerate(zip(floats(8, 3, 0, 1), NORMALS))], gives="f32 ~2e-3")
def shapes(u, v, w, index, *normal):
    normal, direction = unit(normal[:3]), sphere(u, v)
    return [circle(u), scale(circle(v), u**0.5), direction, radical_inverse(index * 7, 3), scale(direction, cbrt(w)), 1,
            scale(direction, -1 if dot(direction, normal) < 0 else 1), (1 - u) ** 0.5,
            scale(circle(v), math.sqrt(-2 * math.log(1 - u))), index / 16, radical_inverse(index, 2),
            1, 1, 0, 0, normal, 0]


@kernel("sampling", [[]], gives="f32 ~0.03")
def moments():
    return [0, 1, 2 / 3, 0]


def lattice_random(cell):
    return [fraction(x) for x in pcg_vector([c % WORD for c in cell])]


def lattice_slope(cell):
    u = lattice_random(cell)
    return circle(u[0]) if len(cell) == 2 else sphere(u[0], u[1])


def cells_around(p, reach):
    return itertools.product(*([math.floor(x) + step for step in reach] for x in p))


def blended(p, corner):
    total = 0
    for cell in cells_around(p, (0, 1)):
        offset = add(p, scale(cell, -1))
        weights = (6 * t**5 - 15 * t**4 + 10 * t**3 for t in (1 - abs(x) for x in offset))
        total += math.prod(weights) * corner(cell, offset)
    return total


def value_noise(p):
    return blended(p, lambda cell, _: lattice_random(cell)[0] * 2 - 1)


def gradient_noise(p):
    return blended(p, lambda cell, offset: dot(lattice_slope(cell), offset)) * 2 / math.sqrt(len(p))


def simplex_noise(p):
    n = len(p)
    skew, unskew = (math.sqrt(n + 1) - 1) / n, (1 - 1 / math.sqrt(n + 1)) / n
    total = 0
    for cell in cells_around([x + sum(p) * skew for x in p], (-1, 0, 1, 2)):
        offset = [x - c + sum(cell) * unskew for x, c in zip(p, cell)]
        total += max(0.5 - dot(offset, offset), 0) ** 4 * dot(lattice_slope(cell), offset)
    return total * {2: 99.2, 3: 107.6}[n]


def cellular_noise(p):
    return sorted(math.dist(p, add(cell, lattice_random(cell))) for cell in cells_around(p, (-1, 0, 1)))[:2]


@kernel("noise", floats(14, 4, -9, 9) + [[0.25] * 4, [0.25, 0.25, 0.0, 0.0], [3.0, -2.0, 1.0, 0.0]], gives="f32 ~2e-3")
def noises(*row):
    flat, p = row[:2], row[:3]
    return [value_noise(flat), value_noise(p), gradient_noise(flat), gradient_noise(p), simplex_noise(flat),
            simplex_noise(p), sum(gradient_noise(scale(flat, 2**i)) / 2**i for i in range(3)) / 1.75,
            (abs(value_noise(p)) + abs(value_noise(scale(p, 3))) / 4) / 1.25, cellular_noise(flat), cellular_noise(p)]


def oklab(rgb):
    to_cones = [[0.4122214708, 0.5363325363, 0.0514459929], [0.2119034982, 0.6806995451, 0.1073969566],
                [0.0883024619, 0.2817188376, 0.6299787005]]
    to_lab = [[0.2104542553, 0.7936177850, -0.0040720468], [1.9779984951, -2.4285922050, 0.4505937099],
              [0.0259040371, 0.7827717662, -0.8086757660]]
    return [dot(row, [cbrt(dot(cone, rgb)) for cone in to_cones]) for row in to_lab]


def hable(x):
    a, b, c, d, e, f = 0.15, 0.5, 0.1, 0.2, 0.02, 0.3
    return (x * (a * x + c * b) + d * e) / (x * (a * x + b) + d * f) - e / f


@kernel("color", floats(6, 4, 0, 1) + [[0.0] * 4, [1.0] * 4, [1.0, 1.0, 0.0, 0.0], [0.002, 0.03, 0.001, 0.0]],
        gives="f32 ~1e-4")
def spaces(*row):
    c = row[:3]
    r, g, b = scale(c, 6)
    return [[x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in c], dot(c, [0.2126, 0.7152, 0.0722]),
            [x * 12.92 if x <= 0.0031308 else 1.055 * x ** (1 / 2.4) - 0.055 for x in c], r / (1 + r),
            colorsys.rgb_to_hsv(*c), g * (1 + g / 16) / (1 + g),
            colorsys.hsv_to_rgb(*c), min(b * (2.51 * b + 0.03) / (b * (2.43 * b + 0.59) + 0.14), 1),
            colorsys.hsv_to_rgb(*c), hable(r) / hable(11.2), oklab(c), 0, c, 0, scale(c, -1), 0]


def rodrigues(axis, angle, v):
    return add(scale(v, math.cos(angle)), scale(cross(axis, v), math.sin(angle)),
               scale(axis, dot(axis, v) * (1 - math.cos(angle))))


TURNS = [row[:3] + [abs(row[3]) * 3] + row[4:] for row in floats(5, 8, -1, 1)] + [
    [1, 0, 0, 3.0, -1, 0, 0, 1], [0.125, 1, 0, 3.0, 0.125, 1, 0, 1], [0, 0.125, 1, 3.0, 0, -0.125, -1, 1],
    [1, 1, 0, 1 / 32, 0, 0, 1, 1]]


@kernel("quat", TURNS, gives="f32 ~2e-3")
def rotations(*row):
    start, angle, end, other_angle = unit(row[:3]), row[3], unit(row[4:7]), row[7]
    v = [0.3, -0.7, 1.1]
    turned = rodrigues(start, angle, v)
    return [turned, 1, rodrigues(start, angle, rodrigues(end, other_angle, v)), 1, turned, 1, turned, -1,
            rodrigues(start, -angle, v), 0, start, angle, end, 0,
            [[rodrigues(end, other_angle, rodrigues(start, angle * t, v)), 0] for t in (0.3, 0.5)]]


def quantize(values, widths, signed=False):
    packed = offset = 0
    for x, width in zip(values, widths):
        packed |= int(round_away(clamp(x, -signed, 1) * (2 ** (width - signed) - 1))) % 2**width << offset
        offset += width
    return packed


def dequantize(packed, widths, signed=False):
    values = []
    for width in widths:
        packed, field = divmod(packed, 2**width)
        field -= 2**width if signed and field >= 2 ** (width - 1) else 0
        values.append(max(field / (2 ** (width - signed) - 1), -1))
    return values


def rgb9e5(rgb):
    rgb = [clamp(x, 0, 65408) for x in rgb]
    exponent = next(e for e in range(32) if math.floor(max(rgb) / 2 ** (e - 24) + 0.5) < 512)
    return sum(math.floor(x / 2 ** (exponent - 24) + 0.5) << 9 * i for i, x in enumerate(rgb)) | exponent << 27


@kernel("pack", floats(8, 4, -0.375, 0.4375) + [[0.0] * 4, [0.9995, 0.31, -2.0, 0.93], [2.0, 1.0, 0.72, 1.0]],
        gives="u32")
def packs(*v):
    halves_packed = struct.unpack("I", struct.pack("2e", *(math.floor(x * 64) for x in v[:2])))[0]
    return [quantize(v, [8] * 4), quantize(v, [8] * 4, True), quantize(v, [16] * 2), quantize(v, [16] * 2, True),
            halves_packed, quantize(v, [10, 10, 10, 2]), quantize(v[2::-1], [5, 6, 5]), 0,
            [rgb9e5(scale(v[:3], factor)) for factor in (1, 2**16, 2**-20)], 0]


@kernel("pack", words(6, 1), "u32")
def unpacks(bits):
    return [dequantize(bits, [8] * 4), dequantize(bits, [8] * 4, True), dequantize(bits, [16] * 2),
            dequantize(bits, [16] * 2, True), struct.unpack("2e", struct.pack("I", bits & 0xF7FFF7FF)), 0, 0,
            dequantize(bits, [10, 10, 10, 2]), dequantize(bits, [5, 6, 5])[::-1], 0,
            [(bits >> 9 * i) % 512 * 2 ** ((bits >> 27) - 24) for i in range(3)], 0]


@kernel("pack", [n + [0] for n in NORMALS], gives="f32 ~1e-4")
def directions(*row):
    x, y, z = scale(row[:3], 1 / sum(map(abs, row[:3])))
    square = [x, y] if z >= 0 else [(1 - abs(y)) * (sign(x) or 1), (1 - abs(x)) * (sign(y) or 1)]
    return [square, 0, 0, unit(row[:3]), 0]


def interleave(values, width):
    return sum((x >> bit & 1) << (bit * len(values) + i) for i, x in enumerate(values) for bit in range(width))


def separate(code, count, width):
    return [sum((code >> (bit * count + i) & 1) << bit for bit in range(width)) for i in range(count)]


SPANS = [(3, 9), (4, 4), (0, 32), (0, 0), (32, 0), (31, 1), (8, 24), (5, 13)]


@kernel("pack", [pair + list(span) for pair, span in zip(words(6, 2), SPANS)], "u32", "u32")
def fields(word, field, offset, count):
    old = (word >> offset) % 2**count
    extended = old - 2**count if count and old >> (count - 1) else old
    return [old, extended % WORD, word + ((field % 2**count - old) << offset), 0, interleave([word, field], 16),
            interleave([word, field, offset], 10), separate(word, 2, 16), separate(word, 3, 10), 0]


def flatten(values):
    for value in values:
        yield from flatten(value) if isinstance(value, (list, tuple)) else [value]


def directive(head, kind, values):
    text = " ".join(f"{int(v):#x}" if kind == "u32" else f"{v:.8g}" for v in flatten(values))
    lines = textwrap.wrap(text, 114, break_on_hyphens=False)
    return f"//@ {head}: {kind}\n" + "".join(f"//@   {line}\n" for line in lines)


def main():
    for case, runs in RUNS.items():
        path = Path(__file__).with_name(f"{case}.umb")
        text = path.read_text().partition(HEADING)[0].rstrip() + "\n\n" + HEADING
        for reference, inputs, takes, gives in runs:
            text += f"//@ run --entry {reference.__name__} --groups {len(inputs)}\n"
            text += directive("in input", takes, inputs) if inputs[0] else ""
            text += directive("expect output", gives, [reference(*row) for row in inputs])
        path.write_text(text)


if __name__ == "__main__":
    main()
