// A sky by single scattering in air, haze and ozone.
#version 450

const float PI = 3.14159265;

// Lengths are in kilometres.
const float PLANET = 6360.0;
const float TOP = 6440.0;
const int VIEW_STEPS = 12;
const int SUN_STEPS = 4;

layout(set = 0, binding = 0, std140) uniform Sky {
    vec3 sun;
    float irradiance;
    vec3 rayleigh;
    float mie;
    vec3 ozone;
    float anisotropy;
    vec3 ground;
    float altitude;
    vec2 extent;
    float rise;
} sky;

layout(location = 0) in vec2 vUv;
layout(location = 0) out vec4 target;

// How far along its line a ray enters and leaves a sphere around the planet's centre, or zeros if it misses.
vec2 crossings(vec3 origin, vec3 direction, float radius) {
    float middle = -dot(origin, direction);
    float height = length(origin);
    float squared = middle * middle + (radius - height) * (radius + height);
    return squared >= 0.0 ? middle + vec2(-1.0, 1.0) * sqrt(squared) : vec2(0.0);
}

// The densities of air, haze and ozone.
vec3 densities(vec3 point) {
    float height = max(length(point) - PLANET, 0.0);
    return vec3(exp(-height / vec2(8.0, 1.2)), max(1.0 - abs(height - 25.0) / 15.0, 0.0));
}

// The midpoint rule, with steps that lengthen away from the origin.
vec3 depthToSun(vec3 origin) {
    float span = crossings(origin, sky.sun, TOP).y;
    vec3 total = vec3(0.0);
    for (int i = 0; i < SUN_STEPS; i++) {
        float t = (float(i) + 0.5) / SUN_STEPS;
        total += densities(origin + sky.sun * (t * t * span)) * (t * (2.0 / SUN_STEPS));
    }
    return total * span;
}

float rayleighPhase(float cosine) { return 3.0 / (16.0 * PI) * (1.0 + cosine * cosine); }

float miePhase(float cosine, float g) {
    float spread = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * spread * sqrt(spread));
}

vec3 toSrgb(vec3 color) {
    return mix(pow(color, vec3(1.0 / 2.4)) * 1.055 - 0.055, color * 12.92, lessThanEqual(color, vec3(0.0031308)));
}

void main() {
    vec2 screen = (vUv * 2.0 - 1.0) * sky.extent;
    vec3 direction = normalize(vec3(screen.x, sky.rise - screen.y, 1.0));
    vec3 origin = vec3(0.0, PLANET + sky.altitude, 0.0);
    float toGround = crossings(origin, direction, PLANET).x;
    float span = toGround > 0.0 ? toGround : crossings(origin, direction, TOP).y;

    mat3 extinction = mat3(sky.rayleigh, vec3(1.11 * sky.mie), sky.ozone);
    float cosine = dot(direction, sky.sun);
    vec3 air = sky.rayleigh * rayleighPhase(cosine);
    float haze = sky.mie * miePhase(cosine, sky.anisotropy);

    vec3 depth = vec3(0.0), scattered = vec3(0.0);
    for (int i = 0; i < VIEW_STEPS; i++) {
        float t = (float(i) + 0.5) / VIEW_STEPS;
        vec3 point = origin + direction * (t * t * span);
        vec3 here = densities(point) * (t * (2.0 / VIEW_STEPS) * span);
        vec3 reaching = exp(-(extinction * (depth + 0.5 * here + depthToSun(point))));
        depth += here;
        scattered += reaching * (air * here.x + haze * here.y);
    }

    vec3 beyond;
    if (toGround > 0.0) {
        vec3 point = origin + direction * toGround;
        float facing = clamp(dot(normalize(point), sky.sun), 0.0, 1.0);
        beyond = sky.ground * exp(-(extinction * depthToSun(point))) * (facing / PI);
    } else {
        beyond = vec3(smoothstep(0.998, 0.9995, cosine));
    }
    vec3 radiance = (scattered + beyond * exp(-(extinction * depth))) * sky.irradiance;
    target = vec4(toSrgb(1.0 - exp(-radiance)), 1.0);
}
