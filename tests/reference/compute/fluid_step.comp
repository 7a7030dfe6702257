// A step of smoke in a box around an obstacle: advection, buoyancy, vorticity confinement, and a red-black solve for
// the pressure. Each group has a grid of its own.
#version 450

const uint SIDE = 12;
const uint MAX_SWEEPS = 32;
const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);

layout(local_size_x = SIDE, local_size_y = SIDE) in;
// Velocity, heat and smoke.
layout(set = 0, binding = 0, std430) readonly buffer Before { vec4 before[]; };
layout(set = 0, binding = 1, std430) writeonly buffer After { vec4 after[]; };

layout(push_constant) uniform Settings {
    vec2 obstacle;
    float radius;
    float timeStep;
    float buoyancy;
    float confinement;
    float decay;
    uint sweeps;
};

shared vec2 velocities[SIDE * SIDE];
shared float curls[SIDE * SIDE];
shared float pressures[SIDE * SIDE];

uint index(ivec2 at) {
    uvec2 inside = uvec2(clamp(at, 0, int(SIDE) - 1));
    return inside.y * SIDE + inside.x;
}

vec4 old(ivec2 at) { return before[gl_WorkGroupID.x * SIDE * SIDE + index(at)]; }

vec4 bilinear(vec2 at) {
    ivec2 cell = ivec2(floor(at));
    vec2 f = fract(at);
    return mix(mix(old(cell), old(cell + X), f.x), mix(old(cell + Y), old(cell + 1), f.x), f.y);
}

bool isOpen(ivec2 at) {
    vec2 offset = vec2(at) - obstacle;
    return max(uint(at.x), uint(at.y)) < SIDE && dot(offset, offset) > radius * radius;
}

vec2 flow(ivec2 at) { return isOpen(at) ? velocities[index(at)] : vec2(0.0); }

// A wall mirrors the pressure beside it.
uint facing(ivec2 beside) { return isOpen(beside) ? index(beside) : gl_LocalInvocationIndex; }

void main() {
    uint lane = gl_LocalInvocationIndex;
    ivec2 at = ivec2(gl_LocalInvocationID.xy);

    vec2 halfway = vec2(at) - old(at).xy * (0.5 * timeStep);
    vec4 carried = bilinear(vec2(at) - bilinear(halfway).xy * timeStep);
    float curl = (old(at + X).y - old(at - X).y - old(at + Y).x + old(at - Y).x) * 0.5;
    curls[lane] = abs(curl);
    pressures[lane] = 0.0;
    barrier();

    vec2 towards = vec2(curls[index(at + X)] - curls[index(at - X)], curls[index(at + Y)] - curls[index(at - Y)]) * 0.5;
    vec2 swirl = vec2(towards.y, -towards.x) * (curl * confinement / (length(towards) + 0.05));
    vec2 velocity = carried.xy + (swirl + vec2(0.0, buoyancy * (carried.z - carried.w))) * timeStep;
    velocities[lane] = velocity;
    barrier();

    float divergence = (flow(at + X).x - flow(at - X).x + flow(at + Y).y - flow(at - Y).y) * 0.5;
    uint east = facing(at + X), west = facing(at - X), north = facing(at + Y), south = facing(at - Y);
    for (uint i = 0; i < 2 * min(sweeps, MAX_SWEEPS); i++) {
        if (((at.x + at.y + i) & 1) == 0) {
            float around = pressures[east] + pressures[west] + pressures[north] + pressures[south];
            pressures[lane] = (around - divergence) * 0.25;
        }
        barrier();
    }

    velocity -= vec2(pressures[east] - pressures[west], pressures[north] - pressures[south]) * 0.5;
    after[gl_WorkGroupID.x * SIDE * SIDE + lane] = vec4(isOpen(at) ? velocity : vec2(0.0), carried.zw * decay);
}
