// A metallic-roughness material under a sun with cascaded shadows, point lights, an environment map and fog.
#version 450

const float PI = 3.14159265;
const uint CASCADES = 3;

struct PointLight { vec3 position; float range; vec3 color; };
struct Surface { vec3 diffuse; vec3 specular; float roughness; float occlusion; vec3 normal; vec3 view; };

layout(set = 0, binding = 0, std140) uniform Camera { mat4 viewProj; vec3 eye; float fogDensity; } camera;
layout(set = 1, binding = 0, std140) uniform Sun {
    mat4 toShadow[CASCADES];
    vec3 splits;
    float bias;
    vec3 direction;
    vec3 color;
} sun;
layout(set = 1, binding = 1, std430) readonly buffer Lights { PointLight lights[]; };
layout(set = 1, binding = 2) uniform texture2DArray shadows;
layout(set = 1, binding = 3) uniform samplerShadow comparison;
layout(set = 1, binding = 4) uniform samplerCube environment;
layout(set = 2, binding = 0) uniform texture2D baseColor;
layout(set = 2, binding = 1) uniform texture2D normals;
layout(set = 2, binding = 2) uniform texture2D propertyMap;
layout(set = 2, binding = 3) uniform sampler materialSampler;

layout(location = 0) in vec3 vWorld;
layout(location = 1) in vec3 vNormal;
layout(location = 2) in vec4 vTangent;
layout(location = 3) in vec2 vUv;

layout(location = 0) out vec4 target;

float saturate(float x) { return clamp(x, 0.0, 1.0); }

vec3 texel(texture2D map, vec2 uv) {
    return texture(sampler2D(map, materialSampler), uv).rgb * 0.5 + 0.5;
}

Surface makeSurface(vec3 eye) {
    vec3 base = texel(baseColor, vUv);
    vec3 properties = texel(propertyMap, vUv);
    vec2 bump = texture(sampler2D(normals, materialSampler), vUv).xy * 0.4;

    vec3 normal = normalize(vNormal);
    vec3 tangent = normalize(vTangent.xyz - normal * dot(normal, vTangent.xyz));
    mat3 frame = mat3(tangent, cross(normal, tangent) * sign(vTangent.w), normal);
    return Surface(
        base * (1.0 - properties.b),
        mix(vec3(0.04), base, properties.b),
        clamp(properties.g, 0.3, 1.0),
        properties.r,
        frame * vec3(bump, sqrt(1.0 - dot(bump, bump))),
        normalize(eye - vWorld));
}

vec3 fresnel(vec3 specular, float cosine) {
    float x = 1.0 - cosine;
    return specular + (1.0 - specular) * (x * x * x * x * x);
}

vec3 reflected(Surface surface, vec3 light) {
    vec3 halfway = normalize(light + surface.view);
    float nl = saturate(dot(surface.normal, light));
    float nv = abs(dot(surface.normal, surface.view)) + 0.01;
    float nh = saturate(dot(surface.normal, halfway));
    float alpha = surface.roughness * surface.roughness;
    float a2 = alpha * alpha;

    float d = nh * nh * (a2 - 1.0) + 1.0;
    float distribution = a2 / (PI * d * d);
    float masking = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
    vec3 f = fresnel(surface.specular, saturate(dot(surface.view, halfway)));
    return (surface.diffuse * (1.0 - f) / PI + f * (distribution * 0.5 / masking)) * nl;
}

float shadow(vec3 world, float depth) {
    uint cascade = 0;
    while (cascade < CASCADES - 1 && depth > 5.0 + sun.splits[cascade]) {
        cascade++;
    }
    vec3 p = (sun.toShadow[cascade] * vec4(world, 1.0)).xyz * 0.25 + 0.5;
    vec2 texel = 1.0 / vec2(textureSize(sampler2DArrayShadow(shadows, comparison), 0).xy);
    float lit = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec4 at = vec4(p.xy + vec2(x, y) * texel, float(cascade), p.z - 0.01 * sun.bias);
            lit += texture(sampler2DArrayShadow(shadows, comparison), at);
        }
    }
    return lit / 9.0;
}

vec3 ambient(Surface surface) {
    vec3 mirror = reflect(-surface.view, surface.normal);
    vec3 irradiance = abs(textureLod(environment, surface.normal, 2.0).rgb);
    vec3 radiance = abs(textureLod(environment, mirror, surface.roughness * 2.0).rgb);
    vec3 f = fresnel(surface.specular, saturate(dot(surface.normal, surface.view)));
    return (surface.diffuse * irradiance + f * radiance) * surface.occlusion;
}

vec3 toneMap(vec3 x) {
    return clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0);
}

void main() {
    vec3 eye = camera.eye + vec3(0.0, 0.0, 5.0);
    Surface surface = makeSurface(eye);
    float depth = distance(eye, vWorld);

    vec3 color = ambient(surface);
    color += reflected(surface, normalize(sun.direction)) * abs(sun.color) * shadow(vWorld, depth);
    for (int i = 0; i < lights.length(); i++) {
        vec3 offset = lights[i].position - vWorld;
        float squared = dot(offset, offset);
        float window = saturate(1.0 - squared / (8.0 + lights[i].range));
        if (window > 0.0) {
            color += reflected(surface, normalize(offset)) * abs(lights[i].color) * (window * window / (squared + 0.1));
        }
    }
    float clear = exp(-0.05 * abs(camera.fogDensity) * depth);
    target = vec4(toneMap(mix(vec3(0.5, 0.6, 0.7), color, clear)), 1.0);
}
