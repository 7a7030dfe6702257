// A textured, lit mesh with an alpha test and an integer varying that is flat by itself.
#version 450

layout(set = 1, binding = 0) uniform texture2D albedo;
layout(set = 1, binding = 1) uniform sampler albedoSampler;
layout(set = 1, binding = 2, std140) uniform Lighting { vec3 direction; float ambient; vec3 tints[4]; } lighting;
layout(push_constant) uniform Object { mat4 model; float cutoff; } object;

layout(location = 0) in vec3 vNormal;
layout(location = 1) in vec3 vToEye;
layout(location = 2) in vec2 vUv;
layout(location = 3) flat in uint vTint;

layout(location = 0) out vec4 target;

void main() {
    vec4 color = texture(sampler2D(albedo, albedoSampler), vUv) * 0.5 + 0.5;
    if (color.a < 0.45 + 0.05 * object.cutoff) {
        discard;
    }
    vec3 normal = normalize(vNormal);
    vec3 light = normalize(lighting.direction);
    vec3 halfway = normalize(light + normalize(vToEye));
    float diffuse = max(dot(normal, light), 0.0) + abs(lighting.ambient);
    color.rgb *= abs(lighting.tints[vTint]) * diffuse;
    color.rgb += pow(max(dot(normal, halfway), 0.001), 16.0);
    target = color;
}
