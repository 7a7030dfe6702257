// An edge-preserving blur from a texture to a storage image, through a tile with an apron in workgroup memory.
#version 450
#extension GL_EXT_samplerless_texture_functions : require

const uint GROUP = 8;
const uint RADIUS = 2;
const uint SIDE = GROUP + 2 * RADIUS;
const float WEIGHTS[5] = float[](1.0, 4.0, 6.0, 4.0, 1.0);

layout(local_size_x = GROUP, local_size_y = GROUP) in;
layout(set = 0, binding = 0) uniform texture2D source;
layout(set = 0, binding = 1, rgba32f) uniform writeonly image2D result;
layout(push_constant) uniform Settings { float sharpness; };

shared vec4 tile[SIDE][SIDE];

float luminance(vec4 color) {
    return dot(color.rgb, vec3(0.2126, 0.7152, 0.0722));
}

void main() {
    uvec2 id = gl_GlobalInvocationID.xy, local = gl_LocalInvocationID.xy;
    ivec2 size = imageSize(result);
    ivec2 origin = ivec2(id - local) - int(RADIUS);
    for (uint i = gl_LocalInvocationIndex; i < SIDE * SIDE; i += GROUP * GROUP) {
        uvec2 at = uvec2(i % SIDE, i / SIDE);
        tile[at.y][at.x] = texelFetch(source, clamp(origin + ivec2(at), ivec2(0), size - 1), 0);
    }
    barrier();
    if (any(greaterThanEqual(id, uvec2(size)))) {
        return;
    }

    float center = luminance(tile[local.y + RADIUS][local.x + RADIUS]);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (uint y = 0; y < 5; y++) {
        for (uint x = 0; x < 5; x++) {
            vec4 color = tile[local.y + y][local.x + x];
            float difference = luminance(color) - center;
            float weight = WEIGHTS[y] * WEIGHTS[x] * exp(-difference * difference * sharpness);
            sum += color * weight;
            total += weight;
        }
    }
    imageStore(result, ivec2(id), sum / total);
}
