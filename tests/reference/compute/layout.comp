// The same types in std140, std430, push constants and workgroup memory, copied bit for bit.
#version 450

const uint GROUP = 16;

struct Triple { float a; float b; float c; };
struct Sphere { vec3 center; float radius; };
struct Node { Triple triple; Sphere bounds; };
struct Settings { float gain; bool enabled; float weights[3]; float last; mat2 twist; };
struct Pair { float first; vec2 second; };

struct Record {
    Settings settings;
    mat3x2 warp;
    Node node;
    mat3 basis;
    float picks[5];
    vec2 taps[GROUP];
    vec2 offsets[3];
    uint nodeCount;
};

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) readonly buffer Source { float header; vec2 taps[GROUP]; mat3 basis; Node nodes[]; } src;
layout(set = 0, binding = 1, std430) buffer Output { Record dst[]; };
layout(set = 0, binding = 2, std140) uniform Block {
    float lead;
    mat3x2 warp;
    Settings settings[2];
    vec2 offsets[3];
    Node node;
    Pair pair;
    float tail;
} block;
layout(push_constant) uniform Constants { float lead; mat3x2 warp; float weights[3]; vec3 axis; float tail; } push;

shared vec2 taps[GROUP];

void main() {
    uint id = gl_GlobalInvocationID.x, lane = gl_LocalInvocationIndex;
    if (lane == 0) {
        taps = src.taps;
    }
    barrier();
    taps[lane] = taps[lane].yx;
    barrier();

    Node node = src.nodes[id];
    // Field by field: glslang 12 emits invalid SPIR-V for a copy of the whole struct.
    uint side = lane % 2;
    dst[id].settings.gain = block.settings[side].gain;
    dst[id].settings.enabled = block.settings[side].enabled;
    dst[id].settings.weights = block.settings[side].weights;
    dst[id].settings.last = block.settings[side].last;
    dst[id].settings.twist = block.settings[side].twist;
    dst[id].settings.enabled = dst[id].settings.enabled && node.triple.a > 0.0;
    dst[id].warp = lane < 8 ? block.warp : push.warp;
    dst[id].warp[lane % 3] = block.warp[(lane + 1) % 3];
    dst[id].node = Node(node.triple, block.node.bounds);
    dst[id].node.bounds.center.yz = node.bounds.center.xy;
    dst[id].basis = transpose(src.basis);
    dst[id].basis[1] = push.axis;
    dst[id].picks = float[](node.bounds.radius, block.pair.second.y, block.tail, push.weights[lane % 3], push.tail);
    dst[id].taps = taps;
    dst[id].offsets = block.offsets;
    dst[id].nodeCount = src.nodes.length();
}
