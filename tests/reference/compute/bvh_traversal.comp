// Rays through a bounding volume hierarchy, for the nearest hit and for a shadow.
#version 450

const uint DEPTH = 16;
const float FAR = 100.0;

// A leaf has `count` triangles from `first`. Any other node has its two children there.
struct Node { vec3 low; uint first; vec3 high; uint count; };
struct Hit { float distance; int triangle; float u; };

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) readonly buffer Nodes { Node nodes[]; };
layout(set = 0, binding = 1, std430) readonly buffer Vertices { vec3 vertices[]; };
layout(set = 0, binding = 2, std430) readonly buffer Triangles { uint triangles[][3]; };
layout(set = 0, binding = 3, std430) readonly buffer Targets { vec3 targets[]; };
layout(set = 0, binding = 4, std430) writeonly buffer Results { vec4 results[]; };
layout(push_constant) uniform View { vec3 eye; float spread; vec3 sun; };

bool enters(uint index, vec3 origin, vec3 inverse, float limit, out float entry) {
    vec3 a = (nodes[index].low - origin) * inverse, b = (nodes[index].high - origin) * inverse;
    vec3 near = min(a, b), far = max(a, b);
    entry = max(max(near.x, near.y), max(near.z, 0.0));
    return entry <= min(min(far.x, far.y), min(far.z, limit));
}

void edges(uint triangle, out vec3 corner, out vec3 ab, out vec3 ac) {
    corner = vertices[triangles[triangle][0]];
    ab = vertices[triangles[triangle][1]] - corner;
    ac = vertices[triangles[triangle][2]] - corner;
}

// Moeller and Trumbore's test.
void intersect(vec3 origin, vec3 direction, uint triangle, inout Hit hit) {
    vec3 corner, ab, ac;
    edges(triangle, corner, ab, ac);
    vec3 offset = origin - corner;
    vec3 p = cross(direction, ac), q = cross(offset, ab);
    vec3 s = vec3(dot(offset, p), dot(direction, q), dot(ac, q)) / dot(ab, p);
    if (min(min(s.x, s.y), s.z) >= 0.0 && s.x + s.y <= 1.0 && s.z < hit.distance) hit = Hit(s.z, int(triangle), s.x);
}

Hit trace(vec3 origin, vec3 direction, bool anyWillDo) {
    Hit hit = Hit(FAR, -1, 0.0);
    vec3 inverse = 1.0 / direction;
    uint stack[DEPTH];
    stack[0] = 0;
    uint height = 1;
    while (height > 0) {
        uint index = stack[--height];
        uint first = nodes[index].first, count = nodes[index].count;
        if (count > 0) {
            for (uint triangle = first; triangle < first + count; triangle++) {
                intersect(origin, direction, triangle, hit);
                if (anyWillDo && hit.triangle >= 0) return hit;
            }
            continue;
        }
        float left, right;
        bool entersLeft = enters(first, origin, inverse, hit.distance, left);
        bool entersRight = enters(first + 1, origin, inverse, hit.distance, right);
        if (entersLeft && entersRight) {
            uint nearer = uint(right < left);
            stack[height++] = first + 1 - nearer;
            stack[height++] = first + nearer;
        } else if (entersLeft || entersRight) {
            stack[height++] = first + uint(entersRight);
        }
    }
    return hit;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= targets.length()) return;
    vec3 direction = normalize(targets[id] * spread - eye);
    Hit hit = trace(eye, direction, false);
    float light = 0.0;
    if (hit.triangle >= 0) {
        vec3 corner, ab, ac;
        edges(hit.triangle, corner, ab, ac);
        vec3 normal = normalize(cross(ab, ac));
        normal = faceforward(normal, direction, normal);
        float facing = dot(normal, sun);
        if (facing > 0.0 && trace(eye + direction * hit.distance + normal * 1e-3, sun, true).triangle < 0) {
            light = facing;
        }
    }
    results[id] = vec4(hit.distance, float(hit.triangle), hit.u, light);
}
