// Culls meshlets by level of detail, frustum, cone of normals, size and a pyramid of depths. It writes a verdict for
// each and a mask of the survivors, and counts the verdicts.
#version 450

const uint TOO_COARSE = 1, OUTSIDE = 2, FACING_AWAY = 3, TOO_SMALL = 4, HIDDEN = 5;

// The sign of `radius` is a flag that culling ignores. A meshlet that is too coarse gives way to its children.
struct Meshlet { vec3 center; float radius; vec3 axis; float error; };

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) readonly buffer Meshlets { Meshlet meshlets[]; };
layout(set = 0, binding = 1) uniform sampler2D pyramid;

layout(set = 0, binding = 2, std140) uniform Camera {
    mat4 toView;
    vec2 zoom;
    float near;
    float radiusScale;
    float tolerance;
    float smallest;
};

layout(set = 0, binding = 3, std430) writeonly buffer Verdicts { uint verdicts[]; };
layout(set = 0, binding = 4, std430) buffer Survivors { uint survivors[]; };
layout(set = 0, binding = 5, std430) buffer Counts { uint counts[]; };

// The exact box around a sphere's picture, from 0 to 1.
vec4 screenBox(vec3 center, float radius) {
    float depth = center.z * center.z - radius * radius;
    vec2 reach = radius * sqrt(center.xy * center.xy + depth), middle = center.xy * center.z;
    return clamp(vec4(middle - reach, middle + reach) * (zoom * (0.5 / depth)).xyxy + 0.5, 0.0, 1.0);
}

// The reason for culling, or a key to sort by above three zero bits.
uint judge(Meshlet meshlet) {
    vec3 center = (toView * vec4(meshlet.center, 1.0)).xyz;
    float radius = abs(meshlet.radius) * radiusScale, distance = length(center);
    if (meshlet.error > tolerance * (distance - radius)) return TOO_COARSE;
    vec2 outside = (abs(center.xy) * zoom - center.z) * inversesqrt(zoom * zoom + 1.0);
    if (max(max(outside.x, outside.y), near - center.z) > radius) return OUTSIDE;
    if (dot(center, mat3(toView) * meshlet.axis) > 0.7 * distance + radius) return FACING_AWAY;
    if (center.z - radius > near) {
        vec4 box = screenBox(center, radius);
        float extent = max(box.z - box.x, box.w - box.y);
        if (extent < smallest) return TOO_SMALL;
        ivec2 size = textureSize(pyramid, 0);
        int longest = max(size.x, size.y), level = min(findMSB(uint(extent * float(longest))) + 1, findMSB(longest));
        vec4 texels = vec2(max(size >> level, 1)).xyxy, at = (floor(box * texels) + 0.5) / texels;
        float furthest = max(
            max(textureLod(pyramid, at.xy, level).x, textureLod(pyramid, at.zy, level).x),
            max(textureLod(pyramid, at.xw, level).x, textureLod(pyramid, at.zw, level).x));
        if (center.z - radius > furthest) return HIDDEN;
    }
    return uint(distance * 16.0) << 3;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= meshlets.length()) return;
    uint verdict = judge(meshlets[id]);
    if ((verdict & 7) == 0) atomicOr(survivors[id / 32], 1u << (id % 32));
    verdicts[id] = verdict;
    atomicAdd(counts[verdict & 7], 1);
}
