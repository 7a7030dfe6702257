// Instanced patches of fractal terrain, with layers chosen by height and slope, soft shadows, a lake and fog.
#version 450

const uint CELLS = 8;

struct Patch { vec2 corner; float side; };
struct Layer { vec3 albedo; float lowest; float steepest; };

layout(set = 0, binding = 0, std140) uniform Camera { mat4 viewProj; vec3 eye; } camera;
layout(set = 0, binding = 1, std140) uniform Land {
    Patch patches[4];
    Layer layers[4];
    vec3 sun;
    float relief;
    vec2 origin;
    float waterLevel;
    float fog;
} land;

layout(location = 0) out vec2 vGround;

float random(ivec2 cell) {
    uvec2 v = uvec2(cell) * 1664525u + 1013904223u;
    v.x += v.y * 1664525u;
    v.y += v.x * 1664525u;
    v ^= v >> 16;
    uint x = v.x + v.y * 1664525u;
    return float((x ^ (x >> 16)) >> 8) * (1.0 / 16777216.0);
}

float valueNoise(vec2 p) {
    vec2 low = floor(p), t = p - low;
    ivec2 cell = ivec2(low);
    vec2 weight = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    vec2 near = vec2(random(cell), random(cell + ivec2(1, 0)));
    vec2 far = vec2(random(cell + ivec2(0, 1)), random(cell + 1));
    vec2 edge = mix(near, far, weight.y);
    return mix(edge.x, edge.y, weight.x) * 2.0 - 1.0;
}

float heightAt(vec2 ground, int octaves) {
    vec2 p = ground * 0.6 + land.origin;
    float sum = 0.0, weight = 1.0, total = 0.0;
    for (int i = 0; i < octaves; i++) {
        sum += weight * valueNoise(p);
        total += weight;
        weight *= 0.5;
        p *= 2.0;
    }
    return land.relief * sum / total;
}

// The far rows come first, so the near ones cover them.
void main() {
    uint index = gl_VertexIndex, cell = index / 6;
    uvec2 corner = (uvec2(0x32, 0x2c) >> (index % 6)) & 1u;
    uvec2 node = uvec2(cell % CELLS, cell / CELLS) + corner;
    Patch tile = land.patches[gl_InstanceIndex];
    vec2 ground = tile.corner - vec2(node) * (tile.side / CELLS);
    float height = max(heightAt(ground, 2), land.waterLevel);
    gl_Position = camera.viewProj * vec4(ground.x, height, ground.y, 1.0);
    vGround = ground;
}
