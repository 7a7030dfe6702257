// Gerstner waves on a grid, shaded with a reflected sky, absorption down to a sloping bed, glints and foam.
#version 450

const float TAU = 6.28318531;
const uint CELLS = 12;
const float SIDE = 12.0;
const uint MAX_WAVES = 8;
// The waves that are long enough to move vertices.
const uint SWELLS = 2;
const float GRAVITY = 9.81;
const uvec2 CORNERS[6] = uvec2[](uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(0, 1), uvec2(1, 0), uvec2(1, 1));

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

layout(location = 0) out vec2 vRest;

// The far rows come first, so the near ones cover them.
void main() {
    uint index = gl_VertexIndex, cell = index / 6;
    uvec2 node = uvec2(cell % CELLS, cell / CELLS) + CORNERS[index % 6];
    vec2 rest = (0.5 - vec2(node) / CELLS) * SIDE;

    vec3 point = vec3(rest.x, 0.0, rest.y);
    for (uint i = 0; i < SWELLS; i++) {
        Wave wave = sea.waves[i];
        float number = TAU / wave.wavelength;
        float phase = number * dot(wave.direction, rest) - sqrt(GRAVITY * number) * sea.time;
        point += vec3(wave.direction * cos(phase), sin(phase)).xzy * (wave.steepness / number);
    }
    gl_Position = camera.viewProj * vec4(point, 1.0);
    vRest = rest;
}
