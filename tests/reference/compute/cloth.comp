// A step of a mass-and-spring cloth in the wind, pinned at two corners, against colliders of three kinds.
#version 450

// Two neighbours of each kind: structural, shear and bending. The opposite ones follow from them.
const ivec2 SPRINGS[6] = ivec2[](ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1), ivec2(2, 0), ivec2(0, 2));

const uint CAPSULE = 1;
const uint PLANE = 2;

// `offset` is from the particle's place in the flat grid.
struct Particle { vec3 offset; vec3 velocity; };
// A plane keeps its normal in `position` and its height in `radius`.
struct Collider { uint kind; vec3 position; float radius; vec3 extent; };

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, std430) readonly buffer Before { Particle before[]; };
layout(set = 0, binding = 1, std430) writeonly buffer After { Particle after[]; };
layout(set = 0, binding = 2, std140) uniform Cloth {
    ivec2 size;
    float spacing;
    float seconds;
    vec3 gravity;
    float damping;
    vec3 wind;
    float friction;
    vec3 stiffness;
    Collider colliders[3];
};

bool contains(ivec2 at) { return all(lessThan(uvec2(at), uvec2(size))); }
int index(ivec2 at) { return at.y * size.x + at.x; }
vec3 flatPosition(ivec2 at) { return vec3(vec2(at) * spacing, 0.0); }
vec3 position(ivec2 at) { return flatPosition(at) + before[index(at)].offset; }
vec3 slope(ivec2 at, ivec2 axis) { return position(min(at + axis, size - 1)) - position(max(at - axis, 0)); }

// The way out, and in w how far it is.
vec4 contact(Collider collider, vec3 point) {
    vec4 result;
    if (collider.kind == PLANE) {
        result = vec4(collider.position, collider.radius - dot(point, collider.position));
    } else {
        vec3 offset = point - collider.position;
        if (collider.kind == CAPSULE) {
            vec3 extent = collider.extent;
            offset -= extent * clamp(dot(offset, extent) / dot(extent, extent), 0.0, 1.0);
        }
        result = vec4(normalize(offset), collider.radius - length(offset));
    }
    return result;
}

void main() {
    ivec2 here = ivec2(gl_GlobalInvocationID.xy);
    if (!contains(here)) return;
    int self = index(here);
    if (here.y == 0 && (here.x == 0 || here.x == size.x - 1)) {
        after[self] = Particle(before[self].offset, vec3(0.0));
        return;
    }

    vec3 point = position(here), velocity = before[self].velocity;
    vec3 force = gravity;
    for (uint i = 0; i < 2 * SPRINGS.length(); i++) {
        ivec2 reach = SPRINGS[i / 2] * (i % 2 == 0 ? 1 : -1), there = here + reach;
        if (!contains(there)) continue;
        vec3 span = position(there) - point;
        vec3 along = normalize(span);
        float stretch = length(span) - length(vec2(reach)) * spacing;
        float parting = dot(before[index(there)].velocity - velocity, along);
        force += along * (stiffness[i / 4] * stretch + damping * parting);
    }

    vec3 normal = normalize(cross(slope(here, ivec2(1, 0)), slope(here, ivec2(0, 1))));
    float gust = dot(wind - velocity, normal);
    velocity += (force + normal * (gust * abs(gust))) * seconds;
    point += velocity * seconds;

    for (int i = 0; i < colliders.length(); i++) {
        vec4 outward = contact(colliders[i], point);
        if (outward.w <= 0.0) continue;
        float leaving = dot(velocity, outward.xyz);
        point += outward.xyz * outward.w;
        velocity = (velocity - outward.xyz * leaving) * (1.0 - friction) + outward.xyz * max(leaving, 0.0);
    }
    after[self] = Particle(point - flatPosition(here), velocity);
}
