// One material for every surface: parallax, normal and detail maps, cut-outs, decals, rain and snow, anisotropy, thin
// films, translucency, refraction, sheen and a clear coat, under four kinds of light with shadows, reflection probes
// and fog. A second target takes motion vectors.
#version 450

const float PI = 3.14159265;
const float TAU = 6.28318531;
const uint MAX_OBJECTS = 6;
const uint MAX_LIGHTS = 8;
const uint MAX_SHADOWS = 4;
const uint MAX_DECALS = 4;
const int PROBES = 2;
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
struct Detail { float tiling; float strength; float sharpness; };
struct Rim { vec3 color; float sharpness; float pulse; };
struct Transmission { vec3 tint; float share; float index; float thickness; };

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
    bool hasDetail;
    Detail detail;
    bool hasTransmission;
    Transmission transmission;
    bool hasRim;
    Rim rim;
    vec2 scroll;
};

// The sun keeps its direction in `position`, and a tube its extent in `axis`.
struct Light {
    uint kind;
    vec3 position;
    float range;
    vec3 axis;
    float outer;
    float inner;
    vec3 color;
    uint firstShadow;
    uint shadowCount;
};

struct Probe { vec3 center; float fade; vec3 extent; };
struct Decal { mat4 toBox; vec4 paint; float roughness; };
struct Weather { float wetness; float waterline; float snow; float snowline; };
struct Fog { vec3 color; float density; float falloff; };

layout(set = 0, binding = 0, std140) uniform Camera {
    mat4 viewProj;
    vec3 eye;
    float exposure;
    mat4 lastViewProj;
    vec2 jitter;
    float time;
} camera;

layout(set = 1, binding = 0, std140) uniform Scene {
    Light lights[MAX_LIGHTS];
    vec3 sh[9];
    mat4 casters[MAX_SHADOWS];
    Probe probes[PROBES];
    Decal decals[MAX_DECALS];
    Weather weather;
    Fog fog;
    uint lightCount;
    uint decalCount;
};

// A layer of depths for each caster, and an octahedral panorama for each probe.
layout(set = 1, binding = 1) uniform sampler2DArray shadowMaps;
layout(set = 1, binding = 2) uniform sampler2DArray probeMaps;
layout(set = 2, binding = 0, std140) uniform Materials { Material materials[MAX_OBJECTS]; };
// Colour and opacity; and a normal's x and y, depth and roughness.
layout(set = 2, binding = 1) uniform sampler2D colorMap;
layout(set = 2, binding = 2) uniform sampler2D reliefMap;
layout(set = 2, binding = 3) uniform sampler2D decalMap;

layout(location = 0) in vec3 vWorld;
layout(location = 1) in vec3 vNormal;
layout(location = 2) in vec4 vTangent;
layout(location = 3) in vec2 vUv;
layout(location = 4) flat in uint vMaterial;
// Clip space's x, y and w, in this frame and the last.
layout(location = 5) in vec3 vNow;
layout(location = 6) in vec3 vBefore;

layout(location = 0) out vec4 target;
// The way from the last frame, the roughness, and how little a temporal filter should trust history.
layout(location = 1) out vec4 motion;

// What maps, decals and weather make of a material at one point.
struct Paint { vec3 color; float metallic; vec2 bump; float roughness; };

struct Surface {
    mat3 frame;
    vec3 smoothNormal;
    vec3 view;
    vec3 albedo;
    vec3 headOn;
    float roughness;
    float seen;
    vec3 refracted;
    vec3 refractedTint;
};

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float min3(vec3 v) { return min(min(v.x, v.y), v.z); }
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

// Soft comparisons of three by three depths, under a quadratic spline.
float filterShadow(int layer, vec3 at) {
    ivec2 size = textureSize(shadowMaps, 0).xy;
    vec2 position = (at.xy * 0.5 + 0.5) * vec2(size), f = fract(position);
    ivec2 center = ivec2(floor(position));
    vec2 weights[3] = vec2[](0.5 * (1.0 - f) * (1.0 - f), 0.5 + f * (1.0 - f), 0.5 * f * f);
    float lit = 0.0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            ivec2 texel = clamp(center + ivec2(x, y) - 1, ivec2(0), size - 1);
            float depth = texelFetch(shadowMaps, ivec3(texel, layer), 0).x;
            lit += weights[x].x * weights[y].y * saturate(1.0 + (depth - at.z) * 8.0);
        }
    }
    return lit;
}

// A light's maps are cascades, finest first, and each fades out at its border.
float shadow(Light light, vec3 point) {
    float sum = 0.0, left = 1.0;
    for (uint layer = light.firstShadow; layer < light.firstShadow + light.shadowCount; layer++) {
        vec4 clip = casters[layer] * vec4(point, 1.0);
        vec3 at = clip.xyz / clip.w;
        float share = saturate((1.0 - max(abs(at.x), abs(at.y))) * 4.0) * left;
        if (share > 0.0) {
            sum += filterShadow(int(layer), at) * share;
            left -= share;
        }
    }
    return sum + left;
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

vec2 toOctahedral(vec3 d) {
    vec2 p = d.xy / (abs(d.x) + abs(d.y) + abs(d.z)), folded = 1.0 - abs(p.yx);
    return d.z < 0.0 ? mix(folded, -folded, lessThan(p, vec2(0.0))) : p;
}

// Probes stand in for the distant environment, except on the roughest surfaces. Each is projected onto its box.
vec3 reflection(vec3 direction, float roughness) {
    vec3 sum = vec3(0.0);
    float left = 1.0;
    for (int i = 0; i < PROBES; i++) {
        vec3 offset = vWorld - probes[i].center, extent = probes[i].extent;
        float share = saturate(min3(extent - abs(offset)) / probes[i].fade) * (1.0 - roughness) * left;
        if (share > 0.0) {
            float reach = min3((extent - offset * sign(direction)) / max(abs(direction), 1e-4));
            vec2 at = toOctahedral(offset + direction * reach) * 0.5 + 0.5;
            sum += textureLod(probeMaps, vec3(at, float(i)), roughness * 6.0).rgb * share;
            left -= share;
        }
    }
    return sum + environment(direction, roughness) * left;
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
    if (m.hasTransmission) {
        float sharpness = 2.0 / square(s.roughness);
        color *= 1.0 - m.transmission.share;
        color += s.refractedTint * (exp(sharpness * (dot(s.refracted, light) - 1.0)) * sharpness / TAU);
    }
    color += specular(s, m.base.anisotropy, light, halfway);
    if (m.hasSheen) color = color * sheenTransparency(s, m.sheen) + sheen(s, m.sheen, light, halfway);
    if (m.hasCoat) color = color * (1.0 - coatReflectance(s, m.coat)) + coat(s, m.coat, light, halfway);
    return color;
}

vec3 ambient(Surface s, Material m) {
    vec3 normal = s.frame[2];
    vec3 color = s.albedo * environment(normal, 1.0);
    if (m.hasTranslucency) color = color * 0.75 + m.translucency.color * environment(-normal, 1.0) * 0.25;
    if (m.hasTransmission) {
        color *= 1.0 - m.transmission.share;
        color += s.refractedTint * reflection(s.refracted, s.roughness * saturate(2.0 * m.transmission.index - 2.0));
    }

    vec3 grain = m.base.anisotropy >= 0.0 ? s.frame[1] : s.frame[0];
    vec3 bent = normalize(mix(normal, cross(cross(grain, s.view), grain), abs(m.base.anisotropy)));
    vec3 reflectance = mix(s.headOn, max(s.headOn, 1.0 - s.roughness), pow5(1.0 - s.seen));
    color += reflectance * reflection(reflect(-s.view, bent), s.roughness);

    if (m.hasSheen) {
        color *= sheenTransparency(s, m.sheen);
        color += m.sheen.color * reflection(normal, m.sheen.roughness) * sheenAlbedo(s);
    }
    if (m.hasCoat) {
        color = mix(color, reflection(reflect(-s.view, s.smoothNormal), m.coat.roughness), coatReflectance(s, m.coat));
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

// Hides the surface under something that is no metal and that fills its grooves.
void cover(inout Paint paint, vec3 color, float roughness, float opacity) {
    paint.color = mix(paint.color, color, opacity);
    paint.metallic *= 1.0 - opacity;
    paint.bump *= 1.0 - 0.5 * opacity;
    paint.roughness = mix(paint.roughness, roughness, opacity);
}

// A slope from three projections of a map, along the world's axes.
vec2 detailBump(Detail detail, mat3 frame) {
    vec3 p = vWorld * detail.tiling;
    vec3 weights = pow(abs(frame[2]) + 0.01, vec3(detail.sharpness + 1.0));
    vec2 x = textureLod(reliefMap, p.yz, 0.0).xy;
    vec2 y = textureLod(reliefMap, p.zx, 0.0).xy;
    vec2 z = textureLod(reliefMap, p.xy, 0.0).xy;
    vec3 slope = mat3(vec3(0.0, x), vec3(y.y, 0.0, y.x), vec3(z, 0.0)) * weights;
    return (slope * frame).xy * (detail.strength / (weights.x + weights.y + weights.z));
}

void applyDecal(inout Paint paint, Decal decal) {
    vec3 local = (decal.toBox * vec4(vWorld, 1.0)).xyz;
    float inside = min3(1.0 - abs(local));
    if (inside > 0.0) {
        vec4 color = textureLod(decalMap, local.xy * 0.5 + 0.5, 0.0) * decal.paint;
        cover(paint, color.rgb, decal.roughness, color.a * saturate(inside * 3.0));
    }
}

// Water darkens porous surfaces and pools in their hollows. Snow lies high up on what faces the sky.
void applyWeather(inout Paint paint, float upward, float hollow) {
    float wet = weather.wetness * saturate(weather.waterline - vWorld.y + hollow);
    paint.color *= 1.0 - 0.7 * paint.roughness * (1.0 - paint.metallic) * wet;
    paint.roughness = mix(paint.roughness, 0.4, wet);
    paint.bump *= 1.0 - wet;
    float snow = weather.snow * saturate(vWorld.y - weather.snowline) * smoothstep(0.1, 0.6, upward);
    cover(paint, vec3(0.85, 0.88, 0.92), 0.8, snow);
}

// Jimenez's fit of the light that bounces out of a crevice, which is more for bright colours.
vec3 occlusion(float openness, vec3 albedo) {
    vec3 a = 2.0404 * albedo - 0.3324, b = 0.6417 - 4.7951 * albedo, c = 2.7552 * albedo + 0.6903;
    return max(((a * openness + b) * openness + c) * openness, openness);
}

Surface makeSurface(Material m, Paint paint, mat3 smoothFrame, vec3 view) {
    vec3 normal = smoothFrame * vec3(paint.bump, sqrt(1.0 - dot(paint.bump, paint.bump)));
    Surface s;
    s.frame = tangentFrame(normal, smoothFrame[0]);
    s.smoothNormal = smoothFrame[2];
    s.view = view;
    s.albedo = paint.color * (1.0 - paint.metallic);
    s.headOn = mix(vec3(GLASS), paint.color, paint.metallic);
    s.roughness = paint.roughness;
    s.seen = facing(normal, view);
    if (m.hasFilm) s.headOn *= interference(m.film, s.seen);
    if (m.hasTransmission) {
        s.refracted = refract(-view, normal, 1.0 / m.transmission.index);
        float path = m.transmission.thickness / max(-dot(s.refracted, normal), 0.1);
        s.refractedTint = pow(m.transmission.tint, vec3(path)) * m.transmission.share;
    }
    return s;
}

// A pulsing glow towards the silhouette, which marks what can be picked up.
vec3 glow(Rim rim, float cosine) {
    return rim.color * (pow(1.001 - cosine, rim.sharpness) * (0.75 + 0.25 * sin(camera.time * rim.pulse)));
}

vec3 toDisplay(vec3 x) {
    x = clamp(x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14), 0.0, 1.0);
    return mix(pow(x, vec3(1.0 / 2.4)) * 1.055 - 0.055, x * 12.92, lessThanEqual(x, vec3(0.0031308)));
}

void main() {
    Material material = materials[vMaterial];
    vec3 view = normalize(camera.eye - vWorld);
    mat3 smoothFrame = tangentFrame(normalize(vNormal), vTangent.xyz);

    vec2 uv = vUv * material.base.tiling + material.scroll * camera.time;
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    if (material.hasParallax) {
        vec3 local = view * smoothFrame;
        uv = parallax(uv, vec2(-local.x, local.y) * (material.parallax.depth / max(local.z, 0.5)), dx, dy);
    }
    vec4 texel = textureGrad(colorMap, uv, dx, dy);
    if (texel.a < material.base.cutoff) discard;
    vec4 relief = textureGrad(reliefMap, uv, dx, dy);

    Base base = material.base;
    Paint paint = Paint(base.color * texel.rgb, base.metallic, relief.xy * base.bumpiness, base.roughness * relief.w);
    if (material.hasDetail) paint.bump += detailBump(material.detail, smoothFrame);
    for (uint i = 0; i < decalCount; i++) applyDecal(paint, decals[i]);
    applyWeather(paint, smoothFrame[2].y, relief.z);
    Surface surface = makeSurface(material, paint, smoothFrame, view);

    vec3 radiance = ambient(surface, material) * occlusion(1.0 - 0.4 * relief.z, paint.color) + base.emission;
    if (material.hasRim) radiance += glow(material.rim, facing(smoothFrame[2], view));
    for (uint i = 0; i < lightCount; i++) {
        Light light = lights[i];
        vec4 arriving = reaching(light, vWorld);
        if (arriving.w > 0.0) {
            float lit = shadow(light, vWorld + smoothFrame[2] * 0.02);
            radiance += light.color * (arriving.w * lit) * direct(surface, material, arriving.xyz);
        }
    }
    target = vec4(toDisplay(addFog(radiance, camera.eye, vWorld) * camera.exposure), 1.0);

    vec2 moved = (vNow.xy / vNow.z - camera.jitter - vBefore.xy / vBefore.z) * 0.5;
    motion = vec4(moved, paint.roughness, material.hasTransmission ? material.transmission.share : 0.0);
}
