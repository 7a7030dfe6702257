// Layer normalisation, GELU and a causal softmax of each row.
#version 450

const uint GROUP = 64;

struct Affine { float scale; float bias; };
struct Moments { float count; float mean; float squares; };
struct Exponentials { float peak; float sum; };

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) readonly buffer Input { float src[]; };
layout(set = 0, binding = 1, std430) readonly buffer Affines { Affine affine[]; };
layout(set = 0, binding = 2, std430) buffer Hidden { float hidden[]; };
layout(set = 0, binding = 3, std430) writeonly buffer Weights { float weights[]; };
layout(push_constant) uniform Shape { uint columns; uint causalStride; float epsilon; float sharpness; };

shared Moments partialMoments[GROUP];
shared Exponentials partialExponentials[GROUP];

// Chan's form of Welford's variance, which does not cancel.
Moments merge(Moments a, Moments b) {
    float count = a.count + b.count;
    float gap = b.mean - a.mean;
    float shift = gap * b.count / max(count, 1.0);
    return Moments(count, a.mean + shift, a.squares + b.squares + gap * shift * a.count);
}

// A sum of exponentials, relative to the largest so that it cannot overflow.
Exponentials merge(Exponentials a, Exponentials b) {
    float peak = max(a.peak, b.peak);
    return Exponentials(peak, a.sum * exp(a.peak - peak) + b.sum * exp(b.peak - peak));
}

#define REDUCE(partials, value)                                                           \
    partials[lane] = value;                                                               \
    for (uint reach = GROUP / 2; reach > 0; reach /= 2) {                                 \
        barrier();                                                                        \
        if (lane < reach) partials[lane] = merge(partials[lane], partials[lane + reach]); \
    }                                                                                     \
    barrier();                                                                            \
    value = partials[0]

float gelu(float x) {
    return x / (1.0 + exp(-1.5957691 * (x + 0.044715 * x * x * x)));
}

void main() {
    uint lane = gl_LocalInvocationIndex, row = gl_WorkGroupID.x, first = row * columns;

    Moments moments = Moments(0.0, 0.0, 0.0);
    for (uint i = lane; i < columns; i += GROUP) moments = merge(moments, Moments(1.0, src[first + i], 0.0));
    REDUCE(partialMoments, moments);
    float scale = inversesqrt(moments.squares / moments.count + epsilon);
    for (uint i = lane; i < columns; i += GROUP) {
        hidden[first + i] = gelu((src[first + i] - moments.mean) * scale * affine[i].scale + affine[i].bias);
    }

    // A lane reads back only what it wrote itself.
    uint visible = min(row * causalStride + 7, columns);
    Exponentials total = Exponentials(-1e4, 0.0);
    for (uint i = lane; i < visible; i += GROUP) total = merge(total, Exponentials(hidden[first + i] * sharpness, 1.0));
    REDUCE(partialExponentials, total);
    for (uint i = lane; i < columns; i += GROUP) {
        weights[first + i] = i < visible ? exp(hidden[first + i] * sharpness - total.peak) / total.sum : 0.0;
    }
}
