// Tiled light culling: a tile's range of depths bounds its frustum, and the lights that touch it are listed in order.
#version 450
#extension GL_EXT_samplerless_texture_functions : require

const uint TILE = 8;
const uint WORDS = 4;
const uint MAX_PER_TILE = 15;
const float FAR = 1000.0;

// A spot light if `cosine`, of half its angle, is positive.
struct Light { vec3 position; float range; vec3 direction; float cosine; };
struct Tile { uint count; uint lights[MAX_PER_TILE]; };

layout(local_size_x = TILE, local_size_y = TILE) in;
layout(set = 0, binding = 0) uniform texture2D depths;
layout(set = 0, binding = 1, std430) readonly buffer Lights { Light lights[]; };
layout(set = 0, binding = 2, std140) uniform Camera { mat4 view; vec2 tanHalfFov; float near; float lightScale; };
layout(set = 0, binding = 3, std430) writeonly buffer Tiles { Tile tiles[]; };

shared uint nearest, farthest;
shared uint visible[WORDS];

vec4 boundingSphere(Light light) {
    float range = abs(light.range) * lightScale;
    float along = 0.0, radius = 1.0;
    if (light.cosine > 0.7071) {
        along = radius = 0.5 / light.cosine;
    } else if (light.cosine > 0.0) {
        along = light.cosine;
        radius = sqrt(1.0 - along * along);
    }
    vec3 apex = (view * vec4(light.position, 1.0)).xyz;
    return vec4(apex + normalize(mat3(view) * light.direction) * (along * range), radius * range);
}

vec2 slope(uvec2 corner, uvec2 size) {
    return (vec2(corner * TILE) / vec2(size) * 2.0 - 1.0) * tanHalfFov;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0) {
        nearest = floatBitsToUint(FAR);
        farthest = 0;
    }
    if (lane < WORDS) visible[lane] = 0;
    barrier();

    // Depth is reversed, so the sky is 0. Positive floats are in the order of their bits.
    uvec2 size = textureSize(depths, 0);
    float depth = texelFetch(depths, ivec2(min(gl_GlobalInvocationID.xy, size - 1)), 0).r;
    if (depth > 0.0) {
        uint bits = floatBitsToUint(near / depth);
        atomicMin(nearest, bits);
        atomicMax(farthest, bits);
    }
    barrier();

    vec2 low = slope(gl_WorkGroupID.xy, size), high = slope(gl_WorkGroupID.xy + 1, size);
    mat4x3 sides = mat4x3(
        normalize(vec3(1.0, 0.0, -low.x)), normalize(vec3(-1.0, 0.0, high.x)),
        normalize(vec3(0.0, 1.0, -low.y)), normalize(vec3(0.0, -1.0, high.y)));
    float front = uintBitsToFloat(nearest), back = uintBitsToFloat(farthest);
    uint count = min(lights.length(), 32 * WORDS);
    for (uint index = lane; index < count; index += TILE * TILE) {
        vec4 sphere = boundingSphere(lights[index]);
        bool isDeepEnough = sphere.z + sphere.w >= front && sphere.z - sphere.w <= back;
        if (isDeepEnough && all(greaterThanEqual(sphere.xyz * sides, vec4(-sphere.w)))) {
            atomicOr(visible[index / 32], 1u << (index % 32));
        }
    }
    barrier();

    if (lane < WORDS) {
        uint tile = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
        uint slot = 0;
        for (uint i = 0; i < lane; i++) slot += bitCount(visible[i]);
        for (uint bits = visible[lane]; bits != 0 && slot < MAX_PER_TILE; bits &= bits - 1) {
            tiles[tile].lights[slot++] = lane * 32 + findLSB(bits);
        }
        if (lane == WORDS - 1) tiles[tile].count = min(slot, MAX_PER_TILE);
    }
}
