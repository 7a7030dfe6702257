// A pass of a variance-guided wavelet denoiser.
#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 8, local_size_y = 8) in;
// A colour and its standard deviation; and an octahedral normal, a depth and the depth's slope.
layout(set = 0, binding = 0) uniform texture2D noisy;
layout(set = 0, binding = 1) uniform texture2D guide;
layout(set = 0, binding = 2, rgba32f) uniform writeonly image2D result;

layout(push_constant) uniform Settings {
    int stride;
    float normalSharpness;
    float depthTolerance;
    float lightTolerance;
};

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec3 fromOctahedral(vec2 p) {
    float z = 1.0 - abs(p.x) - abs(p.y);
    vec2 fold = vec2(max(-z, 0.0));
    return normalize(vec3(p - mix(fold, -fold, lessThan(p, vec2(0.0))), z));
}

void main() {
    const float NEAR[3] = float[](1.0, 2.0, 1.0);
    const float WIDE[5] = float[](1.0, 4.0, 6.0, 4.0, 1.0);
    uvec2 size = uvec2(imageSize(result));
    if (any(greaterThanEqual(gl_GlobalInvocationID.xy, size))) return;
    ivec2 center = ivec2(gl_GlobalInvocationID.xy);

    float variance = 0.0, total = 0.0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            ivec2 at = center + ivec2(x, y) - 1;
            if (any(greaterThanEqual(uvec2(at), size))) continue;
            float deviation = texelFetch(noisy, at, 0).w, weight = NEAR[x] * NEAR[y];
            variance += deviation * deviation * weight;
            total += weight;
        }
    }
    float lightScale = 1.0 / (lightTolerance * sqrt(variance / total) + 1e-3);

    vec4 own = texelFetch(guide, center, 0), sum = vec4(0.0);
    vec3 normal = fromOctahedral(own.xy);
    float light = luminance(texelFetch(noisy, center, 0).rgb);
    total = 0.0;
    for (int y = 0; y < 5; y++) {
        for (int x = 0; x < 5; x++) {
            ivec2 offset = (ivec2(x, y) - 2) * stride, at = center + offset;
            if (any(greaterThanEqual(uvec2(at), size))) continue;
            vec4 color = texelFetch(noisy, at, 0), other = texelFetch(guide, at, 0);
            float expected = depthTolerance * abs(own.w) * length(vec2(offset)) + 0.05;
            float unlikeness = (1.0 - dot(normal, fromOctahedral(other.xy))) * normalSharpness
                + abs(other.z - own.z) / expected
                + abs(luminance(color.rgb) - light) * lightScale;
            float weight = WIDE[x] * WIDE[y] * exp(-unlikeness);
            sum += vec4(color.rgb, color.w * color.w * weight) * weight;
            total += weight;
        }
    }
    imageStore(result, center, vec4(sum.rgb, sqrt(sum.w)) / total);
}
