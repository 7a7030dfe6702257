// Fast approximate anti-aliasing: finds the edge through a pixel, walks to its ends, and samples across it.
#version 450

const float STRIDES[6] = float[](1.0, 1.0, 1.5, 2.0, 2.0, 4.0);

// Half a step of luma, so that rounding does not decide between equals.
const float TIE = 0.5 / 255.0;

layout(set = 0, binding = 0) uniform sampler2D scene;
layout(push_constant) uniform Quality { float relativeThreshold; float absoluteThreshold; float subpixel; };

layout(location = 0) in vec2 vUv;
layout(location = 0) out vec4 target;

#define LUMA(x, y) textureLodOffset(scene, vUv, 0.0, ivec2(x, y)).a

float bend(float a, float b, float c) { return abs(a + c - 2.0 * b); }

// Where an edge ends: how many texels away, and how the luma there differs from the edge's.
vec2 findEnd(vec2 start, vec2 direction, float edgeLuma, float limit) {
    float reach = 0.0, change = 0.0;
    for (int i = 0; i < STRIDES.length(); i++) {
        reach += STRIDES[i];
        change = textureLod(scene, start + direction * reach, 0.0).a - edgeLuma;
        if (abs(change) >= limit) break;
    }
    return vec2(reach, change);
}

void main() {
    vec4 center = textureLod(scene, vUv, 0.0);
    float m = center.a, n = LUMA(0, -1), s = LUMA(0, 1), w = LUMA(-1, 0), e = LUMA(1, 0);
    float high = max(max(max(m, n), max(s, w)), e);
    float range = high - min(min(min(m, n), min(s, w)), e);
    if (range < max(absoluteThreshold, high * relativeThreshold)) {
        target = center;
        return;
    }

    float nw = LUMA(-1, -1), ne = LUMA(1, -1), sw = LUMA(-1, 1), se = LUMA(1, 1);
    float verticalChange = bend(nw, w, sw) + 2.0 * bend(n, m, s) + bend(ne, e, se);
    float horizontalChange = bend(nw, n, ne) + 2.0 * bend(w, m, e) + bend(sw, s, se);
    bool horizontal = verticalChange + TIE > horizontalChange;
    float before = horizontal ? n : w;
    float after = horizontal ? s : e;
    vec2 texel = 1.0 / vec2(textureSize(scene, 0));
    vec2 along = horizontal ? vec2(texel.x, 0.0) : vec2(0.0, texel.y);
    vec2 across = texel - along;
    float other = after;
    if (abs(before - m) + TIE > abs(after - m)) {
        across = -across;
        other = before;
    }

    float edgeLuma = 0.5 * (m + other);
    float limit = 0.3 * abs(other - m);
    vec2 start = vUv + 0.5 * across;
    vec2 back = findEnd(start, -along, edgeLuma, limit);
    vec2 ahead = findEnd(start, along, edgeLuma, limit);
    vec2 nearer = back.x < ahead.x ? back : ahead;
    bool stepsTowardsUs = nearer.y * (other - m) > limit * TIE;
    float edgeShift = stepsTowardsUs ? 0.5 - nearer.x / (back.x + ahead.x) : 0.0;

    float mean = (2.0 * (n + s + w + e) + nw + ne + sw + se) / 12.0;
    float contrast = smoothstep(0.0, 1.0, abs(mean - m) / range);
    target = textureLod(scene, vUv + across * max(edgeShift, contrast * contrast * subpixel), 0.0);
}
