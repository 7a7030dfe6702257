// A textured, lit mesh with an alpha test and an integer varying that is flat by itself.
#version 450

layout(set = 0, binding = 0, std140) uniform Camera { mat4 viewProj; vec3 eye; } camera;
layout(push_constant) uniform Object { mat4 model; float cutoff; } object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 vNormal;
layout(location = 1) out vec3 vToEye;
layout(location = 2) out vec2 vUv;
layout(location = 3) flat out uint vTint;

void main() {
    vec4 world = object.model * vec4(position, 1.0);
    vec4 projected = camera.viewProj * world;
    gl_Position = vec4(position.xy + 0.1 * projected.xy, 0.5, 1.0);
    vNormal = normal + 0.25 * (mat3(object.model) * normal);
    vToEye = camera.eye * 8.0 - world.xyz;
    vUv = uv;
    vTint = uint(gl_VertexIndex) % 4;
}
