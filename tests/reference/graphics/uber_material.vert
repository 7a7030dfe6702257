// One material for every surface: parallax and normal maps, cut-outs, anisotropy, thin films, translucency, sheen and
// a clear coat, under four kinds of light, an environment and fog.
#version 450

const uint MAX_OBJECTS = 6;

layout(set = 0, binding = 0, std140) uniform Camera { mat4 viewProj; vec3 eye; float exposure; } camera;
layout(set = 0, binding = 1, std140) uniform Objects { mat4 models[MAX_OBJECTS]; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;

layout(location = 0) out vec3 vWorld;
layout(location = 1) out vec3 vNormal;
layout(location = 2) out vec4 vTangent;
layout(location = 3) out vec2 vUv;
layout(location = 4) flat out uint vMaterial;

void main() {
    mat4 model = models[gl_InstanceIndex];
    vec4 world = model * vec4(position, 1.0);
    gl_Position = camera.viewProj * world;
    vWorld = world.xyz;
    vNormal = mat3(model) * normal;
    vTangent = vec4(mat3(model) * tangent.xyz, tangent.w);
    vUv = uv;
    vMaterial = gl_InstanceIndex;
}
