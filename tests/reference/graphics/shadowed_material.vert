// A metallic-roughness material under a sun with cascaded shadows, point lights, an environment map and fog.
#version 450

layout(set = 0, binding = 0, std140) uniform Camera { mat4 viewProj; vec3 eye; float fogDensity; } camera;
layout(set = 0, binding = 1, std430) readonly buffer Instances { mat4 instances[]; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;

layout(location = 0) out vec3 vWorld;
layout(location = 1) out vec3 vNormal;
layout(location = 2) out vec4 vTangent;
layout(location = 3) out vec2 vUv;

void main() {
    mat4 model = instances[gl_InstanceIndex];
    vec4 world = model * vec4(position, 1.0);
    vec4 projected = camera.viewProj * world;
    gl_Position = vec4(position.xy + 0.1 * projected.xy, 0.5, 1.0);
    vWorld = world.xyz;
    vNormal = mat3(model) * normal;
    vTangent = vec4(mat3(model) * tangent.xyz, tangent.w);
    vUv = uv;
}
