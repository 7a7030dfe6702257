// A layer of volumetric clouds, eroded by noise and lit through themselves, with octaves of multiple scattering.
#version 450

const float PI = 3.14159265;
const int STEPS = 12;
const int SUN_STEPS = 3;
const float OPAQUE = 1e-4;

layout(set = 0, binding = 0, std140) uniform Sky {
    vec3 sun;
    float coverage;
    vec3 sunlight;
    float extinction;
    vec3 ambient;
    float base;
    vec3 wind;
    float thickness;
};

layout(location = 0) in vec2 vUv;
layout(location = 0) out vec4 target;

float saturate(float x) { return clamp(x, 0.0, 1.0); }

vec4 face(uint seed) {
    uvec4 state = (seed + uvec4(0, 1, 157, 158)) * 747796405u + 2891336453u;
    uvec4 word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    return vec4(((word >> 22) ^ word) >> 8) * (1.0 / 16777216.0);
}

float valueNoise(vec3 point) {
    uvec3 cell = uvec3(ivec3(floor(point)));
    vec3 f = fract(point), ease = f * f * (3.0 - 2.0 * f);
    uint seed = cell.x + cell.y * 157 + cell.z * 7919;
    vec4 edges = mix(face(seed), face(seed + 7919), ease.z);
    vec2 ends = mix(edges.xy, edges.zw, ease.y);
    return mix(ends.x, ends.y, ease.x);
}

float octaves(vec3 point, bool billows) {
    float sum = 0.0, gain = 0.5;
    for (int i = 0; i < 2; i++) {
        float value = valueNoise(point);
        sum += (billows ? abs(value * 2.0 - 1.0) : value) * gain;
        point *= 2.03;
        gain *= 0.5;
    }
    return sum;
}

float phase(float cosine, float g) {
    float spread = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * spread * sqrt(spread));
}

float heightAt(vec3 point) { return (point.y - base) / thickness; }

float shapeAt(vec3 point) {
    float height = heightAt(point), profile = saturate(height * 6.0) * saturate((1.0 - height) * 2.0);
    return saturate((octaves(point * 0.7 + wind, false) * profile + coverage - 0.95) * 4.0);
}

// Each further order of scattering is weaker, goes deeper and is more even.
vec3 light(vec3 point, float cosine) {
    float stride = thickness * 0.15, cover = 0.0, direct = 0.0, scale = 1.0;
    for (int i = 0; i < SUN_STEPS; i++) cover += shapeAt(point + sun * stride * (float(i) + 0.5));
    float depth = cover * stride * extinction;
    for (int i = 0; i < 3; i++) {
        direct += scale * exp(-depth * scale) * mix(phase(cosine, 0.6 * scale), 0.08, 0.4);
        scale *= 0.5;
    }
    return sunlight * direct + ambient * mix(0.3, 1.0, heightAt(point));
}

void main() {
    vec3 direction = normalize(vec3(vUv.x * 2.0 - 1.0, 1.3 - vUv.y, 1.0));
    float stride = thickness / (direction.y * float(STEPS)), cosine = dot(direction, sun), clearness = 1.0;
    vec3 start = direction * (base / direction.y), color = vec3(0.0);
    for (int i = 0; i < STEPS; i++) {
        vec3 point = start + direction * stride * (float(i) + 0.5);
        float shape = shapeAt(point);
        if (shape <= 0.0) continue;
        float density = shape - octaves(point * 3.0 + wind, true) * 0.5 * (1.0 - shape);
        if (density <= 0.0) continue;
        float absorbed = clearness * (1.0 - exp(-density * stride * extinction));
        color += light(point, cosine) * absorbed;
        clearness -= absorbed;
        if (clearness < OPAQUE) break;
    }
    vec3 x = color + (ambient * (1.5 - direction.y) + sunlight * (0.05 * phase(cosine, 0.8))) * clearness;
    target = vec4(clamp(x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14), 0.0, 1.0), clearness);
}
