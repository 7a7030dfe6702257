// Screen-space ambient occlusion and bent normals from linear depth alone, by searching for horizons.
#version 450

const float TAU = 6.28318531;
const int DIRECTIONS = 6;
const int STEPS = 4;

layout(set = 0, binding = 0) uniform sampler2D depths;
layout(set = 0, binding = 1, std140) uniform Settings {
    vec2 tanHalfFov;
    float radius;
    float bias;
    float intensity;
    float power;
};

layout(location = 0) in vec2 vUv;
layout(location = 0) out vec4 outVisibility;
layout(location = 1) out vec4 outBentNormal;

vec3 position(ivec2 pixel, ivec2 size) {
    float depth = texelFetch(depths, clamp(pixel, ivec2(0), size - 1), 0).r;
    vec2 screen = (vec2(pixel) + 0.5) / vec2(size) * 2.0 - 1.0;
    return vec3(screen * tanHalfFov, 1.0) * depth;
}

// The slope towards the neighbour that is nearer in depth, which is the likelier to lie on the same surface.
vec3 tangent(ivec2 pixel, ivec2 size, vec3 center, ivec2 axis) {
    vec3 ahead = position(pixel + axis, size) - center;
    vec3 behind = center - position(pixel - axis, size);
    return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

// The place of a pixel in a 4 by 4 ordered dither, from 0 to 1.
float bayer(ivec2 pixel) {
    int mixed = pixel.x ^ pixel.y;
    int rank = (mixed & 1) << 3 | (pixel.y & 1) << 2 | mixed & 2 | (pixel.y & 2) >> 1;
    return (float(rank) + 0.5) / 16.0;
}

void main() {
    ivec2 size = textureSize(depths, 0);
    ivec2 pixel = ivec2(vUv * vec2(size));
    vec3 center = position(pixel, size);
    vec3 down = tangent(pixel, size, center, ivec2(0, 1)), right = tangent(pixel, size, center, ivec2(1, 0));
    vec3 normal = normalize(cross(down, right));

    float reach = radius * 0.5 * float(size.y) / (tanHalfFov.y * center.z);
    float turn = bayer(pixel), jitter = bayer(pixel.yx + 1);
    float occlusion = 0.0;
    vec3 bent = normal;
    for (int slice = 0; slice < DIRECTIONS; slice++) {
        float angle = (float(slice) + turn) * (TAU / DIRECTIONS);
        vec2 direction = vec2(cos(angle), sin(angle));
        float horizon = bias;
        for (int i = 0; i < STEPS; i++) {
            float pixels = 1.0 + (float(i) + jitter) * (reach / STEPS);
            vec3 offset = position(pixel + ivec2(roundEven(direction * pixels)), size) - center;
            float squared = dot(offset, offset);
            vec3 towards = offset * inversesqrt(squared);
            float rise = dot(normal, towards) - horizon;
            if (rise > 0.0) {
                float hidden = rise * clamp(1.0 - squared / (radius * radius), 0.0, 1.0);
                occlusion += hidden;
                bent -= towards * (hidden / DIRECTIONS);
                horizon += rise;
            }
        }
    }
    float visibility = pow(max(1.0 - intensity * occlusion / DIRECTIONS, 0.01), power);
    outVisibility = vec4(vec3(visibility), 1.0);
    outBentNormal = vec4(normalize(bent) * 0.5 + 0.5, 1.0);
}
