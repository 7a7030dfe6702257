// The twin of material.umb. Its options are macros.
#version 450

struct Light { vec3 position; vec3 color; };
layout(binding = 0) uniform Scene { vec3 eye; vec4 fog; Light lights[8]; } scene;
layout(binding = 1) uniform sampler2D albedoMap;
layout(binding = 2) uniform sampler2D normalMap;
layout(binding = 3) uniform sampler2D glowMap;
layout(binding = 4) uniform sampler2D depthMap;
layout(location = 0) in vec3 vWorld;
layout(location = 1) in vec3 vNormal;
layout(location = 2) in vec3 vTangent;
layout(location = 3) in vec2 vUv;
layout(location = 4) in vec3 vShadow;
layout(location = 0) out vec4 result;

vec3 reflectance(vec3 n, vec3 view, vec3 l, vec3 albedo, float roughness) {
    vec3 h = normalize(view + l);
    float nl = max(dot(n, l), 0.0), nh = max(dot(n, h), 0.0);
    float a2 = roughness * roughness;
    float d = nh * nh * (a2 - 1.0) + 1.0;
    float fresnel = 0.04 + 0.96 * pow(1.0 - max(dot(view, h), 0.0), 5.0);
    return (albedo * (1.0 - fresnel) + fresnel * a2 / (4.0 * d * d)) * nl;
}

#if SHADOW_RADIUS > 0
float shadow(vec3 at) {
    float lit = 0.0;
    for (int y = -SHADOW_RADIUS; y < SHADOW_RADIUS; ++y) {
        for (int x = -SHADOW_RADIUS; x < SHADOW_RADIUS; ++x) {
            lit += step(at.z, textureLod(depthMap, at.xy + vec2(x, y) / 1024.0, 0.0).r);
        }
    }
    return lit / float(4 * SHADOW_RADIUS * SHADOW_RADIUS);
}
#endif

vec3 toneMap(vec3 c) {
#if TONE_MAP == 1
    return c / (1.0 + c);
#elif TONE_MAP == 2
    return 1.0 - exp(-c);
#elif TONE_MAP == 3
    return c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14);
#elif TONE_MAP == 4
    return sqrt(c);
#else
    return c;
#endif
}

void main() {
    vec4 base = texture(albedoMap, vUv);
    vec3 view = normalize(scene.eye - vWorld);
    vec3 n = normalize(vNormal);
#if NORMAL_MAP
    vec3 bump = texture(normalMap, vUv).xyz * 2.0 - 1.0;
    n = normalize(bump.x * vTangent + bump.y * cross(n, vTangent) + bump.z * n);
#endif
    vec3 color = vec3(0.0);
    for (uint i = 0; i < LIGHTS; ++i) {
        vec3 offset = scene.lights[i].position - vWorld;
        color += reflectance(n, view, normalize(offset), base.rgb, base.a) * scene.lights[i].color / dot(offset, offset);
    }
#if SHADOW_RADIUS > 0
    color *= shadow(vShadow);
#endif
#if EMISSION
    color += texture(glowMap, vUv).rgb;
#endif
#if FOG
    color = mix(scene.fog.rgb, color, exp(-scene.fog.a * distance(scene.eye, vWorld)));
#endif
    result = vec4(toneMap(color), 1.0);
}
