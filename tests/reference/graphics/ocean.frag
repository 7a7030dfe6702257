// Gerstner waves on a grid, shaded with a reflected sky, absorption down to a sloping bed, glints and foam.
#version 450

const float TAU = 6.28318531;
const uint MAX_WAVES = 8;
const float GRAVITY = 9.81;

struct Wave { vec2 direction; float wavelength; float steepness; };

layout(set = 0, binding = 0, std140) uniform Camera { mat4 viewProj; vec3 eye; } camera;
layout(set = 0, binding = 1, std140) uniform Sea {
    Wave waves[MAX_WAVES];
    vec3 absorption;
    float time;
    vec3 scatter;
    uint count;
    vec3 sun;
} sea;

layout(location = 0) in vec2 vRest;
layout(location = 0) out vec4 target;

float saturate(float x) { return clamp(x, 0.0, 1.0); }

vec3 sky(vec3 direction) {
    float glint = pow(saturate(dot(direction, sea.sun)), 24.0);
    return mix(vec3(0.8, 0.85, 0.9), vec3(0.2, 0.4, 0.8), saturate(direction.y)) + vec3(16.0, 13.0, 9.0) * glint;
}

// The light that comes back along a ray into the water.
vec3 depths(vec3 point, vec3 direction) {
    float bed = -2.2 - 0.25 * point.x;
    float path = max(point.y - bed, 0.0) / -direction.y;
    vec2 sand = point.xz + direction.xz * path;
    float ripples = 0.85 + 0.15 * sin(3.0 * sand.x + sin(2.0 * sand.y));
    return mix(sea.scatter, vec3(0.8, 0.7, 0.5) * ripples, exp(-sea.absorption * path));
}

void main() {
    vec3 point = vec3(vRest.x, 0.0, vRest.y), byX = vec3(1.0, 0.0, 0.0), byZ = vec3(0.0, 0.0, 1.0);
    for (uint i = 0; i < sea.count; i++) {
        Wave wave = sea.waves[i];
        float number = TAU / wave.wavelength;
        float phase = number * dot(wave.direction, vRest) - sqrt(GRAVITY * number) * sea.time;
        float sine = sin(phase), cosine = cos(phase);
        vec3 slope = vec3(wave.direction * -sine, cosine).xzy * wave.steepness;
        point += vec3(wave.direction * cosine, sine).xzy * (wave.steepness / number);
        byX += slope * wave.direction.x;
        byZ += slope * wave.direction.y;
    }
    vec3 area = cross(byZ, byX);
    vec3 normal = normalize(area);
    vec3 view = normalize(point - camera.eye);

    float fresnel = 0.02 + 0.98 * pow(1.0 - saturate(-dot(view, normal)), 5.0);
    vec3 throughCrest = vec3(0.0, 0.25, 0.2) * (saturate(point.y) * saturate(dot(view, sea.sun) + 0.3));
    vec3 below = depths(point, refract(view, normal, 0.75)) + throughCrest;
    vec3 water = mix(below, sky(reflect(view, normal)), fresnel);

    // Foam gathers where the waves squeeze the surface.
    float foam = 1.0 - smoothstep(0.3, 0.75, area.y);
    target = vec4(mix(water, vec3(0.5 + 0.5 * saturate(dot(normal, sea.sun))), foam), 1.0);
}
