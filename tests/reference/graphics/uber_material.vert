// One material for every surface: parallax, normal and detail maps, cut-outs, decals, rain and snow, anisotropy, thin
// films, translucency, refraction, sheen and a clear coat, under four kinds of light with shadows, reflection probes
// and fog. A second target takes motion vectors.
#version 450

const uint MAX_OBJECTS = 6;

layout(set = 0, binding = 0, std140) uniform Camera {
    mat4 viewProj;
    vec3 eye;
    float exposure;
    mat4 lastViewProj;
    vec2 jitter;
    float time;
} camera;

struct Wind { vec3 push; float frequency; float lastStep; };

layout(set = 0, binding = 1, std140) uniform Objects { mat4 models[MAX_OBJECTS]; vec3 moves[MAX_OBJECTS]; Wind wind; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;

layout(location = 0) out vec3 vWorld;
layout(location = 1) out vec3 vNormal;
layout(location = 2) out vec4 vTangent;
layout(location = 3) out vec2 vUv;
layout(location = 4) flat out uint vMaterial;
layout(location = 5) out vec3 vNow;
layout(location = 6) out vec3 vBefore;

// Gusts that travel across the world, as three smoothed triangular waves, bend what is high above its root.
vec4 sway(vec3 point, float time) {
    vec3 phases = (time * wind.frequency + point.x + point.z) * vec3(0.19, 0.37, 0.79);
    vec3 waves = smoothstep(0.0, 1.0, abs(fract(phases) * 2.0 - 1.0));
    float height = clamp(position.y, 0.0, 1.0);
    return vec4(point + wind.push * (dot(waves, vec3(0.5, 0.3, 0.2)) * height * height), 1.0);
}

void main() {
    mat4 model = models[gl_InstanceIndex];
    vec3 resting = (model * vec4(position, 1.0)).xyz;
    vec4 world = sway(resting, camera.time);
    vec4 clip = camera.viewProj * world;
    gl_Position = clip;
    vWorld = world.xyz;
    vNormal = mat3(model) * normal;
    vTangent = vec4(mat3(model) * tangent.xyz, tangent.w);
    vUv = uv;
    vMaterial = gl_InstanceIndex;
    vNow = clip.xyw;
    vBefore = (camera.lastViewProj * sway(resting - moves[gl_InstanceIndex], camera.time - wind.lastStep)).xyw;
}
