// Instanced patches of fractal terrain, with layers chosen by height and slope, soft shadows, a lake and fog.
#version 450

const vec3 SKY = vec3(0.55, 0.7, 0.9);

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

layout(location = 0) in vec2 vGround;
layout(location = 0) out vec4 target;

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

vec3 normalAt(vec3 point) {
    const float STEP = 0.1;
    float east = heightAt(point.xz + vec2(STEP, 0.0), 3);
    float north = heightAt(point.xz + vec2(0.0, STEP), 3);
    return normalize(vec3(point.y - east, STEP, point.y - north));
}

float sunlight(vec3 point) {
    float clearance = 1.0;
    for (int i = 1; i <= 4; i++) {
        float reach = 0.4 * float(i);
        vec3 probe = point + land.sun * reach;
        clearance = min(clearance, (probe.y - heightAt(probe.xz, 2)) / reach);
    }
    return clamp(0.5 + 2.0 * clearance, 0.0, 1.0);
}

float cover(Layer layer, float height, float slope) {
    return smoothstep(-0.15, 0.15, height - layer.lowest) * smoothstep(-0.15, 0.15, layer.steepest - slope);
}

void main() {
    vec3 point = vec3(vGround.x, heightAt(vGround, 3), vGround.y);
    vec3 normal = normalAt(point);

    vec3 albedo = land.layers[0].albedo;
    for (int i = 1; i < 4; i++) {
        Layer layer = land.layers[i];
        albedo = mix(albedo, layer.albedo, cover(layer, point.y, 1.0 - normal.y));
    }
    float direct = clamp(dot(normal, land.sun), 0.0, 1.0) * sunlight(point);
    vec3 color = albedo * (vec3(1.3, 1.15, 0.9) * direct + SKY * (0.2 + 0.2 * normal.y));

    float submerged = land.waterLevel - point.y;
    if (submerged > 0.0) {
        color = mix(vec3(0.05, 0.2, 0.35), color, exp(-6.0 * submerged));
    }
    target = vec4(mix(SKY, color, exp2(-land.fog * distance(point, camera.eye))), 1.0);
}
