// The first half of a radix sort's pass: sorts each tile stably by four bits of a float key, and counts the digits.
#version 450

const uint GROUP = 128;
const uint DIGITS = 16;

struct Item { float key; uint value; };

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) readonly buffer Input { Item src[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Output { Item dst[]; };
layout(set = 0, binding = 2, std430) writeonly buffer Counts { uint counts[]; };
layout(push_constant) uniform Settings { uint shift; };

// A byte for each digit, so one addition counts them all.
shared uvec4 partials[GROUP];

uint digitOf(float key) {
    int bits = floatBitsToInt(key);
    uint ordered = uint(bits) ^ (uint(bits >> 31) | 0x80000000u);
    return (ordered >> shift) % DIGITS;
}

uvec4 one(uint digit) {
    return mix(uvec4(0), uvec4(1u << (digit % 4 * 8)), equal(uvec4(0, 1, 2, 3), uvec4(digit / 4)));
}

uint counter(uvec4 counters, uint digit) { return (counters[digit / 4] >> (digit % 4 * 8)) & 255u; }

// For each digit, the sum of the lower digits' counters. A multiplication sums the bytes of a word.
uvec4 starts(uvec4 counters) {
    uvec4 running = counters * 0x01010101u;
    uvec4 sums = running >> 24;
    uvec4 earlier = uvec4(0, sums.x, sums.x + sums.y, sums.x + sums.y + sums.z);
    return (running << 8) + earlier * 0x01010101u;
}

void main() {
    uint lane = gl_LocalInvocationIndex, first = gl_WorkGroupID.x * GROUP;
    bool hasItem = first + lane < src.length();
    Item item;
    uint digit;
    uvec4 seen = uvec4(0);
    if (hasItem) {
        item = src[first + lane];
        digit = digitOf(item.key);
        seen = one(digit);
    }
    partials[lane] = seen;
    barrier();
    for (uint reach = 1; reach < GROUP; reach *= 2) {
        if (lane >= reach) seen += partials[lane - reach];
        barrier();
        partials[lane] = seen;
        barrier();
    }

    uvec4 totals = partials[GROUP - 1];
    if (hasItem) dst[first + counter(starts(totals) + seen, digit) - 1] = item;
    if (lane < DIGITS) counts[lane * gl_NumWorkGroups.x + gl_WorkGroupID.x] = counter(totals, lane);
}
