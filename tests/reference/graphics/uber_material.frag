// One material for every surface: parallax and normal maps, cut-outs, anisotropy, thin films, translucency, sheen and
// a clear coat, under four kinds of light, an environment and fog.
#version 450

const float PI = 3.14159265;
const float TAU = 6.28318531;
const uint MAX_OBJECTS = 6;
const uint MAX_LIGHTS = 8;
const int PARALLAX_STEPS = 8;
const float GLASS = 0.04;

const uint SUN = 0;
const uint SPOT = 2;
const uint TUBE = 3;

struct Base {
    vec3 color;
    float metallic;
    vec3 emission;
    float roughness;
    float tiling;
    float bumpiness;
    float anisotropy;
    float cutoff;
};

struct Parallax { float depth; };
struct Film { float nanometers; float index; };
struct Translucency { vec3 color; float wrap; };
struct Sheen { vec3 color; float roughness; };
struct Coat { float strength; float roughness; };

struct Material {
    Base base;
    bool hasParallax;
    Parallax parallax;
    bool hasFilm;
    Film film;
    bool hasTranslucency;
    Translucency translucency;
    bool hasSheen;
    Sheen sheen;
    bool hasCoat;
    Coat coat;
};

// The sun keeps its direction in `position`, and a tube its extent in `axis`.
struct Light { uint kind; vec3 position; float range; vec3 axis; float outer; float inner; vec3 color; };
struct Fog { vec3 color; float density; float falloff; };

layout(set = 0, binding = 0, std140) uniform Camera { mat4 viewProj; vec3 eye; float exposure; } camera;
layout(set = 1, binding = 0, std140) uniform Scene { Light lights[MAX_LIGHTS]; vec3 sh[9]; Fog fog; uint lightCount; };
layout(set = 2, binding = 0, std140) uniform Materials { Material materials[MAX_OBJECTS]; };
// Colour and opacity; and a normal's x and y, depth and roughness.
layout(set = 2, binding = 1) uniform sampler2D colorMap;
layout(set = 2, binding = 2) uniform sampler2D reliefMap;

layout(location = 0) in vec3 vWorld;
layout(location = 1) in vec3 vNormal;
layout(location = 2) in vec4 vTangent;
layout(location = 3) in vec2 vUv;
layout(location = 4) flat in uint vMaterial;

layout(location = 0) out vec4 target;

struct Surface {
    mat3 frame;
    vec3 smoothNormal;
    vec3 view;
    vec3 albedo;
    vec3 headOn;
    float roughness;
    float seen;
};

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float pow5(float x) { return square(x * x) * x; }
float facing(vec3 normal, vec3 direction) { return saturate(dot(normal, direction)); }
float schlick(float headOn, float cosine) { return headOn + (1.0 - headOn) * pow5(1.0 - cosine); }
vec3 schlick(vec3 headOn, float cosine) { return headOn + (1.0 - headOn) * pow5(1.0 - cosine); }

// Lights.

// The direction to a light, and in w how much of it arrives.
vec4 reaching(Light light, vec3 point) {
    if (light.kind == SUN) return vec4(light.position, 1.0);
    vec3 offset = light.position - point;
    if (light.kind == TUBE) {
        offset += light.axis * saturate(-dot(offset, light.axis) / dot(light.axis, light.axis));
    }
    float squared = dot(offset, offset);
    float window = saturate(1.0 - square(squared / (light.range * light.range)));
    vec3 direction = offset * inversesqrt(squared);
    float strength = window * window / (squared + 0.01);
    if (light.kind == SPOT) strength *= smoothstep(light.outer, light.inner, -dot(direction, light.axis));
    return vec4(direction, strength);
}

// Three bands of spherical harmonics, of which rough reflections see less of the higher.
vec3 environment(vec3 d, float roughness) {
    vec3 linear = sh[1] * d.y + sh[2] * d.z + sh[3] * d.x;
    vec3 quadratic = sh[4] * (d.x * d.y)
        + sh[5] * (d.y * d.z)
        + sh[6] * (3.0 * d.z * d.z - 1.0)
        + sh[7] * (d.x * d.z)
        + sh[8] * (d.x * d.x - d.y * d.y);
    return max(sh[0] + linear * mix(1.5, 1.0, roughness) + quadratic * mix(4.0, 1.0, roughness), 0.0);
}

// The density falls off exponentially with height, and Simpson's rule sums it along the ray.
vec3 addFog(vec3 color, vec3 eye, vec3 point) {
    vec3 densities = exp(-fog.falloff * vec3(eye.y, 0.5 * (eye.y + point.y), point.y));
    float depth = fog.density * distance(eye, point) * dot(densities, vec3(1.0, 4.0, 1.0) / 6.0);
    return mix(fog.color, color, exp(-depth));
}

// Lobes: the light that leaves for each unit that arrives, cosine included.

// Burley's diffuse reflection, which brightens rough surfaces towards their rims.
vec3 diffuse(Surface s, vec3 light, vec3 halfway) {
    float grazing = 0.5 + 2.0 * s.roughness * square(dot(light, halfway));
    float lit = facing(s.frame[2], light);
    float rims = (1.0 + (grazing - 1.0) * pow5(1.0 - lit)) * (1.0 + (grazing - 1.0) * pow5(1.0 - s.seen));
    return s.albedo * (rims * lit / PI);
}

// Anisotropic GGX, with Smith's height-correlated masking.
vec3 specular(Surface s, float anisotropy, vec3 light, vec3 halfway) {
    vec2 alpha = s.roughness * s.roughness * vec2(1.0 + anisotropy, 1.0 - anisotropy);
    vec3 stretch = vec3(alpha, 1.0);
    vec3 v = s.view * s.frame, l = light * s.frame, h = halfway * s.frame / stretch;
    float seen = max(v.z, 0.01), lit = max(l.z, 0.0);
    float distribution = 1.0 / (PI * alpha.x * alpha.y * square(dot(h, h)));
    float masking = 0.5 / (lit * length(v * stretch) + seen * length(l * stretch));
    return schlick(s.headOn, facing(s.view, halfway)) * (distribution * masking * lit);
}

vec3 translucent(Surface s, Translucency layer, vec3 light) {
    float behind = saturate((layer.wrap - dot(s.frame[2], light)) / (1.0 + layer.wrap));
    float forward = square(square(saturate(-dot(s.view, normalize(light + s.frame[2] * 0.3)))));
    return layer.color * (behind / PI + forward);
}

// Estevez and Kulla's fibres, with Neubelt's masking.
vec3 sheen(Surface s, Sheen layer, vec3 light, vec3 halfway) {
    float sharpness = 1.0 / square(layer.roughness);
    float sineSquared = max(1.0 - square(dot(s.frame[2], halfway)), 0.01);
    float distribution = (2.0 + sharpness) * pow(sineSquared, 0.5 * sharpness) / TAU;
    float seen = max(s.seen, 0.01), lit = facing(s.frame[2], light);
    return layer.color * (distribution * lit / (4.0 * (lit + seen - lit * seen)));
}

// Isotropic GGX, with Kelemen's masking.
float coat(Surface s, Coat layer, vec3 light, vec3 halfway) {
    float alphaSquared = square(square(layer.roughness));
    float spread = square(facing(s.smoothNormal, halfway)) * (alphaSquared - 1.0) + 1.0;
    float cosine = max(dot(light, halfway), 0.1);
    float peak = alphaSquared / (4.0 * PI * square(spread * cosine));
    return layer.strength * schlick(GLASS, cosine) * peak * facing(s.smoothNormal, light);
}

float sheenAlbedo(Surface s) { return mix(0.1, 0.6, square(1.0 - s.seen)); }

float sheenTransparency(Surface s, Sheen layer) {
    return 1.0 - max(max(layer.color.r, layer.color.g), layer.color.b) * sheenAlbedo(s);
}

float coatReflectance(Surface s, Coat layer) {
    return layer.strength * schlick(GLASS, facing(s.smoothNormal, s.view));
}

vec3 direct(Surface s, Material m, vec3 light) {
    vec3 halfway = normalize(s.view + light);
    vec3 color = diffuse(s, light, halfway);
    if (m.hasTranslucency) color = color * 0.75 + translucent(s, m.translucency, light);
    color += specular(s, m.base.anisotropy, light, halfway);
    if (m.hasSheen) color = color * sheenTransparency(s, m.sheen) + sheen(s, m.sheen, light, halfway);
    if (m.hasCoat) color = color * (1.0 - coatReflectance(s, m.coat)) + coat(s, m.coat, light, halfway);
    return color;
}

vec3 ambient(Surface s, Material m) {
    vec3 normal = s.frame[2];
    vec3 color = s.albedo * environment(normal, 1.0);
    if (m.hasTranslucency) color = color * 0.75 + m.translucency.color * environment(-normal, 1.0) * 0.25;

    vec3 grain = m.base.anisotropy >= 0.0 ? s.frame[1] : s.frame[0];
    vec3 bent = normalize(mix(normal, cross(cross(grain, s.view), grain), abs(m.base.anisotropy)));
    vec3 reflectance = mix(s.headOn, max(s.headOn, 1.0 - s.roughness), pow5(1.0 - s.seen));
    color += reflectance * environment(reflect(-s.view, bent), s.roughness);

    if (m.hasSheen) {
        color *= sheenTransparency(s, m.sheen);
        color += m.sheen.color * environment(normal, m.sheen.roughness) * sheenAlbedo(s);
    }
    if (m.hasCoat) {
        color = mix(color, environment(reflect(-s.view, s.smoothNormal), m.coat.roughness), coatReflectance(s, m.coat));
    }
    return color;
}

// Surfaces.

// How the reflections from a film's two faces interfere, at a wavelength for each channel.
vec3 interference(Film film, float cosine) {
    float path = 2.0 * film.nanometers * sqrt(film.index * film.index - 1.0 + cosine * cosine);
    return 0.65 - 0.35 * cos(path * (TAU / vec3(650.0, 530.0, 450.0)));
}

// Follows a ray, which moves by `drift` on its way to the greatest depth, to where it meets the relief.
vec2 parallax(vec2 uv, vec2 drift, vec2 dx, vec2 dy) {
    const float STEP = 1.0 / PARALLAX_STEPS;
    float above = textureGrad(reliefMap, uv, dx, dy).z;
    float reached = 1.0;
    for (int i = 1; i <= PARALLAX_STEPS; i++) {
        float depth = float(i) * STEP;
        float clearance = textureGrad(reliefMap, uv + drift * depth, dx, dy).z - depth;
        if (clearance < 0.0) {
            reached = depth + STEP * clearance / (above - clearance);
            break;
        }
        above = clearance;
    }
    return uv + drift * reached;
}

mat3 tangentFrame(vec3 normal, vec3 tangent) {
    vec3 along = normalize(tangent - normal * dot(normal, tangent));
    return mat3(along, cross(normal, along) * vTangent.w, normal);
}

Surface makeSurface(Material m, vec3 color, vec4 relief, mat3 smoothFrame, vec3 view) {
    vec2 bump = relief.xy * m.base.bumpiness;
    vec3 normal = smoothFrame * vec3(bump, sqrt(1.0 - dot(bump, bump)));
    float seen = facing(normal, view);
    vec3 headOn = mix(vec3(GLASS), color, m.base.metallic);
    if (m.hasFilm) headOn *= interference(m.film, seen);
    return Surface(
        tangentFrame(normal, smoothFrame[0]),
        smoothFrame[2],
        view,
        color * (1.0 - m.base.metallic),
        headOn,
        m.base.roughness * relief.w,
        seen);
}

vec3 toDisplay(vec3 x) {
    x = clamp(x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14), 0.0, 1.0);
    return mix(pow(x, vec3(1.0 / 2.4)) * 1.055 - 0.055, x * 12.92, lessThanEqual(x, vec3(0.0031308)));
}

void main() {
    Material material = materials[vMaterial];
    vec3 view = normalize(camera.eye - vWorld);
    mat3 smoothFrame = tangentFrame(normalize(vNormal), vTangent.xyz);

    vec2 uv = vUv * material.base.tiling;
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    if (material.hasParallax) {
        vec3 local = view * smoothFrame;
        uv = parallax(uv, vec2(-local.x, local.y) * (material.parallax.depth / max(local.z, 0.5)), dx, dy);
    }
    vec4 texel = textureGrad(colorMap, uv, dx, dy);
    if (texel.a < material.base.cutoff) discard;
    vec4 relief = textureGrad(reliefMap, uv, dx, dy);
    Surface surface = makeSurface(material, material.base.color * texel.rgb, relief, smoothFrame, view);

    vec3 radiance = ambient(surface, material) * (1.0 - 0.4 * relief.z) + material.base.emission;
    for (uint i = 0; i < lightCount; i++) {
        Light light = lights[i];
        vec4 arriving = reaching(light, vWorld);
        if (arriving.w > 0.0) radiance += light.color * arriving.w * direct(surface, material, arriving.xyz);
    }
    target = vec4(toDisplay(addFog(radiance, camera.eye, vWorld) * camera.exposure), 1.0);
}
