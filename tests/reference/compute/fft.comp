// The spectra of overlapping, windowed frames, by Stockham's radix-4 transform.
#version 450

const float PI = 3.14159265;
const float TAU = 6.28318531;
const uint SIZE = 256;
const uint LANES = SIZE / 4;

layout(local_size_x = LANES) in;
layout(set = 0, binding = 0, std430) readonly buffer Signal { vec2 signal[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Spectra { vec2 spectra[]; };
layout(push_constant) uniform Settings { uint hop; };

shared vec2 exchange[SIZE];

vec2 times(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

void butterfly(inout vec2 a, inout vec2 b, inout vec2 c, inout vec2 d) {
    vec2 evenSum = a + c, evenDifference = a - c, oddSum = b + d, oddDifference = b - d;
    vec2 turned = vec2(oddDifference.y, -oddDifference.x);
    a = evenSum + oddSum;
    b = evenDifference + turned;
    c = evenSum - oddSum;
    d = evenDifference - turned;
}

vec2 windowed(uint i) {
    return signal[gl_WorkGroupID.x * hop + i] * (0.5 + 0.5 * cos(float(i) * (TAU / SIZE) - PI));
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    vec2 a = windowed(lane), b = windowed(lane + LANES), c = windowed(lane + 2 * LANES), d = windowed(lane + 3 * LANES);
    butterfly(a, b, c, d);
    for (uint span = 1; span < LANES;) {
        uint within = lane & (span - 1), first = (lane - within) * 4 + within;
        exchange[first] = a;
        exchange[first + span] = b;
        exchange[first + 2 * span] = c;
        exchange[first + 3 * span] = d;
        barrier();
        span *= 4;
        float angle = -0.25 * TAU * float(lane & (span - 1)) / float(span);
        vec2 w = vec2(cos(angle), sin(angle)), w2 = times(w, w);
        a = exchange[lane];
        b = times(exchange[lane + LANES], w);
        c = times(exchange[lane + 2 * LANES], w2);
        d = times(exchange[lane + 3 * LANES], times(w2, w));
        butterfly(a, b, c, d);
        barrier();
    }

    const float SCALE = inversesqrt(float(SIZE));
    uint first = gl_WorkGroupID.x * SIZE + lane;
    spectra[first] = a * SCALE;
    spectra[first + LANES] = b * SCALE;
    spectra[first + 2 * LANES] = c * SCALE;
    spectra[first + 3 * LANES] = d * SCALE;
}
