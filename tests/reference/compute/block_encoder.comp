// A texture compressor for BC1, BC3, BC4, BC5, four modes of BC7, and ETC2 with EAC. It works in integers, so every
// device gives the same bits.
#version 450

const uint GROUP = 16;
const uint MAX_OUTPUTS = 8;
const uint MAX_LEVEL = 2;
const uvec4 BYTES = uvec4(0, 8, 16, 24);
const uint EVERY_TEXEL = 0xffff;
const int REFINEMENTS = 2;
const int WORST = 0x7fffffff;
const ivec4 RGB = ivec4(1, 1, 1, 0);
const ivec4 ALPHA = ivec4(0, 0, 0, 1);

const uint BC1 = 0, BC3 = 1, BC4 = 2, BC5 = 3, BC7 = 4;
const uint PREMULTIPLIED = 1, LUMA_IN_ALPHA = 2, NORMALS = 3;

// The parameter is BC1's cutoff, BC4's channel, or how many partitions BC7 tries. For ETC2 it is a mask of the eight
// tables to try for colour, and above them of the sixteen for alpha.
struct Output { uint format; uvec4 parameter; uint content; uint level; };

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std140) uniform Job { Output outputs[MAX_OUTPUTS]; uvec2 size; };
layout(set = 0, binding = 1, std430) readonly buffer Texels { uint texels[]; };
layout(set = 0, binding = 2, std430) writeonly buffer Blocks { uvec4 blocks[]; };
layout(set = 0, binding = 3, std430) writeonly buffer Errors { int errors[]; };

// Sixteen texels of four bytes, row by row.
shared uint staged[GROUP][16];
#define block staged[gl_LocalInvocationIndex]

int channelAt(uint texel, uint channel) { return int((block[texel] >> (8 * channel)) & 255); }
ivec4 unpack(uint texel) { return ivec4((uvec4(texel) >> BYTES) & 255); }
ivec4 colorAt(uint texel) { return unpack(block[texel]); }

// Arranges a texel as the shader that reads it expects.
ivec4 convert(uint content, ivec4 color) {
    if (content == PREMULTIPLIED) {
        color.rgb = (color.rgb * color.a + 127) / 255;
    } else if (content == LUMA_IN_ALPHA) {
        int orange = color.r - color.b, purple = color.r + color.b;
        color = ivec4((orange >> 1) + 128, ((2 * color.g - purple) >> 2) + 128, 0, (2 * color.g + purple + 2) >> 2);
    } else if (content == NORMALS) {
        ivec2 slope = color.rg * 2 - 255, folded = slope * 127 / (abs(slope.x) + abs(slope.y) + color.b + 1);
        color = ivec4(folded.x + folded.y + 128, folded.x - folded.y + 128, 0, 255);
    }
    return color;
}

// A texel of a level, by a box filter that repeats the picture's edges.
uint filtered(uint content, uint level, uvec2 at) {
    ivec4 sum = ivec4(0);
    for (uint i = 0; i < 1u << (2 * level); i++) {
        uvec2 from = min((at << level) + uvec2(i & ((1u << level) - 1), i >> level), size - 1);
        sum += convert(content, unpack(texels[from.y * size.x + from.x]));
    }
    uvec4 bytes = (uvec4(sum) >> (2 * level)) << BYTES;
    return bytes.r | bytes.g | bytes.b | bytes.a;
}

// The colour with one channel, from 1 to 3, swapped with alpha.
ivec4 rotatedAt(uint texel, uint rotation) {
    ivec4 color = colorAt(texel);
    return rotation == 1 ? color.agbr : rotation == 2 ? color.rabg : rotation == 3 ? color.rgab : color;
}

// Encoded bits, and their squared error.
struct Half { uvec2 words; int error; };
struct Whole { uvec4 words; int error; };

Half better(Half a, Half b) { return b.error < a.error ? b : a; }
Whole better(Whole a, Whole b) { return b.error < a.error ? b : a; }
Whole join(Half a, Half b) { return Whole(uvec4(a.words, b.words), a.error + b.error); }

// Fills words from the lowest bit upwards.
struct Writer { uvec4 words; uint at; };

void put(inout Writer writer, uint value, uint bits) {
    uint word = writer.at >> 5, shift = writer.at & 31;
    writer.words[word] |= value << shift;
    if (shift + bits > 32) writer.words[word + 1] |= value >> (32 - shift);
    writer.at += bits;
}

int total(ivec4 v) { return v.x + v.y + v.z + v.w; }
int norm(ivec4 v) { return total(v * v); }
ivec4 narrow(ivec4 color, ivec4 bits) { return (color * ((ivec4(1) << bits) - 1) + 127) / 255; }
ivec4 widen(ivec4 code, ivec4 bits) { return (code << (8 - bits)) | (code >> (2 * bits - 8)); }

// Keeps the first choice with the least error, as x and y.
void consider(inout ivec2 best, int choice, int error) {
    if (error < best.y) best = ivec2(choice, error);
}

ivec4 sumOf(uint mask) {
    ivec4 sum = ivec4(0);
    for (uint rest = mask; rest != 0; rest &= rest - 1) sum += colorAt(findLSB(rest));
    return sum;
}

// Lines through colour space.

// How a format stores a line's two ends, and how many colours lie along it. `parityBits` is 0, 1 for a lowest bit
// that both ends share, or 2 for one each.
struct Precision { ivec4 bits; ivec4 channels; uint steps; uint parityBits; };

const Precision MODE1 = Precision(ivec4(6), RGB, 8, 1);
const Precision MODE5_COLOR = Precision(ivec4(7), RGB, 4, 0);
const Precision MODE5_ALPHA = Precision(ivec4(8), ALPHA, 4, 0);
const Precision MODE6 = Precision(ivec4(7), ivec4(1), 16, 2);
const Precision MODE7 = Precision(ivec4(5), ivec4(1), 4, 2);

struct End { ivec4 code; int parity; };
// `steps` has four bits for each texel.
struct Line { End from; End to; uvec2 steps; int error; };

// An early return here crashes Debian's `glslc -O`.
End endNear(Precision p, ivec4 color, int parity) {
    return p.parityBits == 0 ? End(narrow(color, p.bits), 0)
        : End(min((narrow(color, p.bits + 1) + 1 - parity) >> 1, (ivec4(1) << p.bits) - 1), parity);
}

ivec4 colorOf(Precision p, End end) {
    return (p.parityBits != 0 ? widen(end.code * 2 + end.parity, p.bits + 1) : widen(end.code, p.bits)) * p.channels;
}

// How much closer an odd end comes than an even one.
int gain(Precision p, ivec4 target) {
    return norm(colorOf(p, endNear(p, target, 0)) - target) - norm(colorOf(p, endNear(p, target, 1)) - target);
}

Line quantize(Precision p, ivec4 from, ivec4 to) {
    ivec2 gains = p.parityBits == 0 ? ivec2(0) : ivec2(gain(p, from), gain(p, to));
    if (p.parityBits == 1) gains += gains.yx;
    return Line(endNear(p, from, int(gains.x > 0)), endNear(p, to, int(gains.y > 0)), uvec2(0), 0);
}

// The texels that lie furthest apart along the principal axis, after a step of power iteration from the furthest.
void extremes(ivec4 channels, uint rotation, uint mask, out ivec4 from, out ivec4 to) {
    ivec4 mean = ivec4(0), guess = ivec4(0), axis = ivec4(0);
    for (uint rest = mask; rest != 0; rest &= rest - 1) mean += rotatedAt(findLSB(rest), rotation) * channels;
    mean /= max(bitCount(mask), 1);
    for (uint rest = mask; rest != 0; rest &= rest - 1) {
        ivec4 offset = rotatedAt(findLSB(rest), rotation) * channels - mean;
        if (norm(offset) > norm(guess)) guess = offset;
    }
    for (uint rest = mask; rest != 0; rest &= rest - 1) {
        ivec4 offset = rotatedAt(findLSB(rest), rotation) * channels - mean;
        axis += offset * total(offset * guess);
    }
    ivec4 sizes = abs(axis);
    axis /= max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)) / 1024 + 1;
    from = to = mean;
    int low = 0, high = 0;
    for (uint rest = mask; rest != 0; rest &= rest - 1) {
        ivec4 color = rotatedAt(findLSB(rest), rotation) * channels;
        int along = total((color - mean) * axis);
        if (along < low) {
            low = along;
            from = color;
        }
        if (along > high) {
            high = along;
            to = color;
        }
    }
}

// Fits a line to the texels of a mask. Each round assigns their steps, and then moves the ends by least squares.
Line fit(Precision p, uint rotation, uint mask) {
    int last = int(p.steps) - 1, count = bitCount(mask);
    ivec4 from, to;
    extremes(p.channels, rotation, mask, from, to);
    Line best = Line(End(ivec4(0), 0), End(ivec4(0), 0), uvec2(0), WORST);
    for (int i = 0; i < REFINEMENTS; i++) {
        Line line = quantize(p, from, to);
        from = colorOf(p, line.from);
        to = colorOf(p, line.to);
        int span = max(norm(to - from), 1), weights = 0, squares = 0;
        ivec4 sum = ivec4(0), moment = ivec4(0);
        for (uint rest = mask; rest != 0; rest &= rest - 1) {
            uint texel = findLSB(rest);
            ivec4 value = rotatedAt(texel, rotation) * p.channels;
            int index = (clamp(total((value - from) * (to - from)), 0, span) * last + span / 2) / span;
            int weight = (64 * index + last / 2) / last;
            line.steps[texel >> 3] |= uint(index) << (4 * (texel & 7));
            line.error += norm(((from * (64 - weight) + to * weight + 32) >> 6) - value);
            weights += weight;
            squares += weight * weight;
            sum += value;
            moment += value * weight;
        }
        if (line.error < best.error) best = line;
        int spread = count * squares - weights * weights;
        if (spread == 0) break;
        ivec4 slope = (moment * count - sum * weights) * 64 / spread;
        ivec4 start = (sum * 64 - slope * weights) / (64 * count);
        from = clamp(start, 0, 255);
        to = clamp(start + slope, 0, 255);
    }
    return best;
}

uint stepAt(uvec2 steps, uint texel) { return (steps[texel >> 3] >> (4 * (texel & 7))) & 15; }

Line reversed(Line line, uint steps) {
    return Line(line.to, line.from, (steps - 1) * 0x11111111u - line.steps, line.error);
}

// BC7 leaves out the highest bit of an anchor's step, which must be zero.
Line fitAnchored(Precision p, uint rotation, uint mask, uint anchor) {
    Line line = fit(p, rotation, mask);
    if (stepAt(line.steps, anchor) >= p.steps / 2) line = reversed(line, p.steps);
    return line;
}

// BC1 to BC5.

uint pack565(End end) { return uint(end.code.r << 11 | end.code.g << 5 | end.code.b); }

// The order of the two ends tells four colours from three and a hole.
Half bc1(uint cutoff) {
    uint solid = 0;
    for (uint texel = 0; texel < 16; texel++) solid |= uint(channelAt(texel, 3) >= int(cutoff)) << texel;
    bool hasHoles = solid != EVERY_TEXEL;
    uint steps = hasHoles ? 3 : 4, order = hasHoles ? 0x18 : 0x78, indices = 0;
    Line line = fit(Precision(ivec4(5, 6, 5, 8), RGB, steps, 0), 0, solid);
    if ((pack565(line.from) < pack565(line.to)) != hasHoles) line = reversed(line, steps);
    for (uint texel = 0; texel < 16; texel++) {
        uint index = ((solid >> texel) & 1) == 0 ? 3 : (order >> (2 * stepAt(line.steps, texel))) & 3;
        indices |= index << (2 * texel);
    }
    return Half(uvec2(pack565(line.from) | pack565(line.to) << 16, indices), line.error);
}

// Eight values between the ends if the first is greater, and otherwise six with 0 and 255.
Half ramp(uint channel, int first, int second) {
    int last = first > second ? 7 : 5, error = 0;
    Writer writer = Writer(uvec4(first | second << 8, 0, 0, 0), 16);
    for (uint texel = 0; texel < 16; texel++) {
        int wanted = channelAt(texel, channel);
        ivec2 best = ivec2(0, WORST);
        for (int i = 0; i < 8; i++) {
            int entry = i == 0 ? first
                : i == 1 ? second
                : i > last ? (i & 1) * 255
                : (first * (last + 1 - i) + second * (i - 1)) / last;
            consider(best, i, abs(entry - wanted));
        }
        put(writer, best.x, 3);
        error += best.y * best.y;
    }
    return Half(writer.words.xy, error);
}

Half bc4(uint channel) {
    int low = 255, high = 0, innerLow = 255, innerHigh = 0;
    for (uint texel = 0; texel < 16; texel++) {
        int value = channelAt(texel, channel);
        low = min(low, value);
        high = max(high, value);
        if (value > 0 && value < 255) {
            innerLow = min(innerLow, value);
            innerHigh = max(innerHigh, value);
        }
    }
    Half best = Half(uvec2(0), WORST);
    for (int i = 0; i < 2; i++) {
        ivec2 ends = i == 0 ? ivec2(high, low) : ivec2(min(innerLow, innerHigh), innerHigh);
        best = better(best, ramp(channel, ends.x, ends.y));
    }
    return best;
}

Whole inParts(uint format, uint parameter) {
    Whole whole = Whole(uvec4(0), 0);
    for (uint i = 0; i < 2; i++) {
        Half next = Half(uvec2(0), 0);
        if (format == (i == 0 ? BC1 : BC3)) {
            next = bc1(i == 0 ? parameter : 0);
        } else if (i == 0 || format == BC5) {
            next = bc4(format == BC3 ? 3 : format == BC4 ? parameter : i);
        }
        whole = join(Half(whole.words.zw, whole.error), next);
    }
    return whole;
}

// BC7.

// For the first partitions into two, the second subset's texels, and above them its anchor.
const uint PARTITIONS[32] = uint[](
    0xfcccc, 0xf8888, 0xfeeee, 0xfecc8, 0xfc880, 0xffeec, 0xffec8, 0xfec80,
    0xfc800, 0xfffec, 0xffe80, 0xfe800, 0xfffe8, 0xfff00, 0xffff0, 0xff000,
    0xff710, 0x2008e, 0x87100, 0x208ce, 0x2008c, 0x87310, 0x83100, 0xf8cce,
    0x2088c, 0x83110, 0x26666, 0x2366c, 0x817e8, 0x80ff0, 0x2718e, 0x2399c);

Writer startMode(uint number) { return Writer(uvec4(1u << number, 0, 0, 0), number + 1); }

void putChannel(inout Writer writer, Precision p, Line line, int channel) {
    int bits = p.bits.x;
    put(writer, line.from.code[channel] | line.to.code[channel] << bits, 2 * bits);
}

void putParity(inout Writer writer, Precision p, Line line) {
    put(writer, line.from.parity | line.to.parity << (p.parityBits - 1), p.parityBits);
}

void putSteps(inout Writer writer, Precision p, uvec2 steps, uvec2 secondSteps, uint second, uint anchor) {
    for (uint texel = 0; texel < 16; texel++) {
        uint index = stepAt(((second >> texel) & 1) == 0 ? steps : secondSteps, texel);
        put(writer, index, findLSB(p.steps) - int(texel == 0 || texel == anchor));
    }
}

Whole oneLine() {
    Line line = fitAnchored(MODE6, 0, EVERY_TEXEL, 0);
    Writer writer = startMode(6);
    for (int channel = 0; channel < 4; channel++) putChannel(writer, MODE6, line, channel);
    putParity(writer, MODE6, line);
    putSteps(writer, MODE6, line.steps, line.steps, 0, 0);
    return Whole(writer.words, line.error);
}

Whole twoLines(Precision p, uint mode, uint shape) {
    uint second = PARTITIONS[shape] & EVERY_TEXEL, anchor = PARTITIONS[shape] >> 16;
    Line a, b;
    for (uint i = 0; i < 2; i++) {
        b = fitAnchored(p, 0, i == 0 ? second ^ EVERY_TEXEL : second, i * anchor);
        if (i == 0) a = b;
    }
    Writer writer = startMode(mode);
    put(writer, shape, 6);
    for (int channel = 0; channel < 3 + p.channels.a; channel++) {
        putChannel(writer, p, a, channel);
        putChannel(writer, p, b, channel);
    }
    putParity(writer, p, a);
    putParity(writer, p, b);
    putSteps(writer, p, a.steps, b.steps, second, anchor);
    return Whole(writer.words, a.error + b.error);
}

// One channel, which `rotation` swaps with alpha, has a line of its own.
Whole splitChannel(uint rotation) {
    Line color = fitAnchored(MODE5_COLOR, rotation, EVERY_TEXEL, 0);
    Line alpha = fitAnchored(MODE5_ALPHA, rotation, EVERY_TEXEL, 0);
    Writer writer = startMode(5);
    put(writer, rotation, 2);
    for (int channel = 0; channel < 3; channel++) putChannel(writer, MODE5_COLOR, color, channel);
    putChannel(writer, MODE5_ALPHA, alpha, 3);
    putSteps(writer, MODE5_COLOR, color.steps, color.steps, 0, 0);
    putSteps(writer, MODE5_ALPHA, alpha.steps, alpha.steps, 0, 0);
    return Whole(writer.words, color.error + alpha.error);
}

Whole bc7(uint partitions) {
    Whole best = oneLine();
    for (uint rotation = 0; rotation < 4; rotation++) best = better(best, splitChannel(rotation));
    if (partitions > 0 && best.error > 0) {
        // The partition whose subsets' means lie furthest apart.
        ivec4 sum = sumOf(EVERY_TEXEL);
        ivec2 likeliest = ivec2(0, WORST);
        for (int i = 0; i < min(partitions, 32); i++) {
            uint mask = PARTITIONS[i] & EVERY_TEXEL;
            ivec4 part = sumOf(mask);
            int count = bitCount(mask);
            consider(likeliest, i, -(norm(part) / count + norm(sum - part) / (16 - count)));
        }
        uint shape = likeliest.x;
        bool isOpaque = sum.a == 16 * 255;
        best = better(best, isOpaque ? twoLines(MODE1, 1, shape) : twoLines(MODE7, 7, shape));
    }
    return best;
}

// ETC2, whose words are big-endian and whose texels go column by column.

uint transposed(uint texel) { return (texel & 3) * 4 + (texel >> 2); }

// The best table of brightness offsets around a base colour. The words are its number and the texels' indices.
Half etcHalf(uint tables, uint mask, ivec4 base) {
    const ivec2 TABLES[8] = ivec2[](
        ivec2(2, 8), ivec2(5, 17), ivec2(9, 29), ivec2(13, 42),
        ivec2(18, 60), ivec2(24, 80), ivec2(33, 106), ivec2(47, 183));
    Half best = Half(uvec2(0), WORST);
    for (uint untried = tables & 255; untried != 0; untried &= untried - 1) {
        uint table = findLSB(untried);
        ivec2 offsets = TABLES[table];
        Half next = Half(uvec2(table, 0), 0);
        for (uint rest = mask; rest != 0; rest &= rest - 1) {
            uint texel = findLSB(rest);
            ivec4 color = colorAt(texel);
            ivec2 choice = ivec2(0, WORST);
            for (int i = 0; i < 4; i++) {
                consider(choice, i, norm((clamp(base + offsets[i & 1] * (1 - (i & 2)), 0, 255) - color) * RGB));
            }
            next.words.y |= uint((choice.x & 1) | (choice.x >> 1) << 16) << transposed(texel);
            next.error += choice.y;
        }
        best = better(best, next);
    }
    return best;
}

// Two halves, side by side or flipped, whose base colours are five bits and a difference, or four bits each.
Half etcHalves(uint tables, uint flip) {
    uint second = flip == 0 ? 0xcccc : 0xff00, first = second ^ EVERY_TEXEL;
    ivec4 meanA = (sumOf(first) + 4) >> 3, meanB = (sumOf(second) + 4) >> 3;
    ivec3 difference = (narrow(meanB, ivec4(5)) - narrow(meanA, ivec4(5))).rgb;
    bool isClose = clamp(difference, -4, 3) == difference;
    ivec4 bits = ivec4(isClose ? 5 : 4), codeA = narrow(meanA, bits), codeB = narrow(meanB, bits);
    Half a = etcHalf(tables, first, widen(codeA, bits)), b = etcHalf(tables, second, widen(codeB, bits));
    uvec3 bytes = uvec3(isClose ? codeA.rgb << 3 | difference & 7 : codeA.rgb << 4 | codeB.rgb) << uvec3(24, 16, 8);
    uint header = bytes.r | bytes.g | bytes.b | a.words.x << 5 | b.words.x << 2 | uint(isClose) << 1 | flip;
    return Half(uvec2(header, a.words.y | b.words.y), a.error + b.error);
}

// Sets the spare bits of a byte so that its difference overflows, which marks a mode that ETC1 lacks.
uint overflowing(uint byte) { return byte | (((byte >> 3) & 3) + (byte & 3) < 4 ? 0x04 : 0xe0); }

// One colour alone, for the texels nearer to `lone` than to `rest`, and three shades of another.
Half etcTee(uint tables, ivec4 lone, ivec4 rest) {
    const int DISTANCES[8] = int[](3, 6, 11, 16, 23, 32, 41, 64);
    uint near = 0;
    for (uint texel = 0; texel < 16; texel++) {
        ivec4 color = colorAt(texel);
        near |= uint(norm((color - lone) * RGB) < norm((color - rest) * RGB)) << texel;
    }
    ivec4 a = narrow(sumOf(near) / max(bitCount(near), 1), ivec4(4));
    ivec4 b = narrow(sumOf(near ^ EVERY_TEXEL) / max(16 - bitCount(near), 1), ivec4(4));
    Half best = Half(uvec2(0), WORST);
    for (uint untried = tables & 255; untried != 0; untried &= untried - 1) {
        uint table = findLSB(untried);
        Half next = Half(uvec2((table >> 1) << 2 | 2 | (table & 1), 0), 0);
        for (uint texel = 0; texel < 16; texel++) {
            ivec4 color = colorAt(texel);
            ivec2 choice = ivec2(0, norm((a * 17 - color) * RGB));
            for (int i = 1; i < 4; i++) {
                consider(choice, i, norm((clamp(b * 17 + DISTANCES[table] * (2 - i), 0, 255) - color) * RGB));
            }
            next.words.y |= uint((choice.x & 1) | (choice.x >> 1) << 16) << transposed(texel);
            next.error += choice.y;
        }
        best = better(best, next);
    }
    best.words.x |= overflowing((a.r >> 2) << 3 | (a.r & 3)) << 24;
    best.words.x |= a.g << 20 | a.b << 16 | b.r << 12 | b.g << 8 | b.b << 4;
    return best;
}

// A plane through the colours, by least squares. Only the blue difference may overflow.
Half etcPlane() {
    const ivec4 BITS = ivec4(6, 7, 6, 8);
    ivec4 sum = ivec4(0), across = ivec4(0), down = ivec4(0);
    for (int texel = 0; texel < 16; texel++) {
        ivec4 color = colorAt(texel);
        sum += color;
        across += color * ((texel & 3) * 2 - 3);
        down += color * ((texel >> 2) * 2 - 3);
    }
    ivec4 origin = sum * 5 - (across + down) * 3 + 40;
    ivec4 o = narrow(clamp(origin / 80, 0, 255), BITS);
    ivec4 h = narrow(clamp((origin + across * 8) / 80, 0, 255), BITS);
    ivec4 v = narrow(clamp((origin + down * 8) / 80, 0, 255), BITS);
    ivec4 start = widen(o, BITS), dx = widen(h, BITS) - start, dy = widen(v, BITS) - start;
    int error = 0;
    for (int texel = 0; texel < 16; texel++) {
        ivec4 decoded = clamp((dx * (texel & 3) + dy * (texel >> 2) + start * 4 + 2) >> 2, 0, 255);
        error += norm((decoded - colorAt(texel)) * RGB);
    }

    uint header = o.r << 25 | (o.g >> 6) << 24 | (o.g & 63) << 17 | (o.b >> 5) << 16 | ((o.b >> 3) & 3) << 11;
    header |= (o.b & 7) << 7 | (h.r >> 1) << 2 | 2 | (h.r & 1);
    header |= (~header << 1) & 0x80800000u;
    header |= overflowing((header >> 8) & 255) << 8;
    return Half(uvec2(header, h.g << 25 | h.b << 19 | v.r << 13 | v.g << 6 | v.b), error);
}

// Alpha as a base, and offsets from one of sixteen tables times a multiplier.
Half eac(uint tables) {
    // The four offsets that are not negative, four bits each. The others are their complements.
    const int TABLES[16] = int[](
        0xe852, 0xc962, 0xc741, 0xc531, 0xb752, 0xa862, 0xa763, 0xa742,
        0x9751, 0x9741, 0x9731, 0x9641, 0x9632, 0x9210, 0x8753, 0x8642);
    int low = 255, high = 0;
    for (uint texel = 0; texel < 16; texel++) {
        low = min(low, channelAt(texel, 3));
        high = max(high, channelAt(texel, 3));
    }
    Half best = Half(uvec2(0), WORST);
    for (uint untried = tables >> 8; untried != 0; untried &= untried - 1) {
        int table = findLSB(untried), offsets = TABLES[table], span = 2 * (offsets >> 12) + 1;
        int multiplier = clamp((high - low + span / 2) / span, 1, 15);
        int base = min((low + high + multiplier) / 2, 255);
        Half next = Half(uvec2(0, base << 8 | multiplier << 4 | table), 0);
        for (uint texel = 0; texel < 16; texel++) {
            int wanted = channelAt(transposed(texel), 3);
            ivec2 choice = ivec2(0, WORST);
            for (int i = 0; i < 8; i++) {
                int offset = (offsets >> (4 * (i & 3))) & 15;
                consider(choice, i, abs(clamp(base + multiplier * (i < 4 ? ~offset : offset), 0, 255) - wanted));
            }
            next.words = next.words << 3 | uvec2(next.words.y >> 29, choice.x);
            next.error += choice.y * choice.y;
        }
        best = better(best, next);
    }
    return best;
}

Whole etc2(uint tables) {
    Half color = etcPlane();
    ivec4 from, to;
    extremes(RGB, 0, EVERY_TEXEL, from, to);
    for (uint side = 0; side < 2; side++) {
        color = better(color, etcHalves(tables, side));
        color = better(color, etcTee(tables, side == 0 ? from : to, side == 0 ? to : from));
    }
    Whole whole = join(eac(tables), color);
    uvec4 w = whole.words;
    return Whole(w << 24 | (w & 0xff00) << 8 | (w >> 8) & 0xff00 | w >> 24, whole.error);
}

// Each row of groups encodes the whole picture for one output, and has room for the finest level.
void main() {
    uint id = gl_GlobalInvocationID.x, row = gl_WorkGroupID.y, level = outputs[row].level;
    uvec2 grid = (max(size >> level, 1) + 3) / 4, finest = (size + 3) / 4;
    if (id >= grid.x * grid.y) return;
    uvec2 corner = uvec2(id % grid.x, id / grid.x) * 4;
    for (uint texel = 0; texel < 16; texel++) {
        block[texel] = filtered(outputs[row].content, min(level, MAX_LEVEL), corner + uvec2(texel & 3, texel >> 2));
    }

    uint format = outputs[row].format, parameter = outputs[row].parameter.x;
    Whole encoded = format < BC7 ? inParts(format, parameter) : format == BC7 ? bc7(parameter) : etc2(parameter);
    uint index = row * finest.x * finest.y + id;
    blocks[index] = encoded.words;
    errors[index] = encoded.error;
}
