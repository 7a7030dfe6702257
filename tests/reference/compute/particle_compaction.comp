// Advances each emitter's particles and packs the survivors in order.
#version 450

const uint GROUP = 64;

struct Particle { vec3 position; float life; vec3 velocity; float size; };
struct Emitter { uint first; uint count; };
struct Draw { uint vertices; uint instances; uint firstVertex; uint firstInstance; };

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) readonly buffer Particles { Particle particles[]; };
layout(set = 0, binding = 1, std430) readonly buffer Emitters { Emitter emitters[]; };
layout(set = 0, binding = 2, std430) writeonly buffer Survivors { Particle survivors[]; };
layout(set = 0, binding = 3, std430) writeonly buffer Draws { Draw draws[]; };
layout(push_constant) uniform Step { vec3 gravity; float seconds; float drag; float floorHeight; float bounce; };

shared uint tree[GROUP];

// Blelloch's scan: the sum over the earlier lanes, and over all.
uint prefixSum(uint value, uint lane, out uint total) {
    tree[lane] = value;
    for (uint reach = 1; reach < GROUP; reach *= 2) {
        barrier();
        uint right = (lane + 1) * 2 * reach - 1;
        if (right < GROUP) tree[right] += tree[right - reach];
    }
    barrier();
    total = tree[GROUP - 1];
    barrier();
    if (lane == 0) tree[GROUP - 1] = 0;
    for (uint reach = GROUP / 2; reach > 0; reach /= 2) {
        barrier();
        uint right = (lane + 1) * 2 * reach - 1;
        if (right < GROUP) {
            uint left = tree[right - reach], before = tree[right];
            tree[right - reach] = before;
            tree[right] = before + left;
        }
    }
    barrier();
    return tree[lane];
}

bool advance(inout Particle particle) {
    particle.life -= seconds;
    bool isAlive = particle.life > 0.0;
    if (isAlive) {
        particle.velocity += (gravity - particle.velocity * drag) * seconds;
        particle.position += particle.velocity * seconds;
        if (particle.position.y < floorHeight) {
            particle.position.y = floorHeight;
            particle.velocity.y = abs(particle.velocity.y) * bounce;
        }
        particle.size *= 1.0 + 0.5 * seconds;
    }
    return isAlive;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    Emitter emitter = emitters[gl_WorkGroupID.x];
    uint kept = 0;
    for (uint start = 0; start < emitter.count; start += GROUP) {
        Particle particle;
        bool isAlive = false;
        if (start + lane < emitter.count) {
            particle = particles[emitter.first + start + lane];
            isAlive = advance(particle);
        }
        uint total;
        uint before = prefixSum(uint(isAlive), lane, total);
        if (isAlive) survivors[emitter.first + kept + before] = particle;
        kept += total;
    }
    if (lane == 0) draws[gl_WorkGroupID.x] = Draw(6, kept, 0, emitter.first);
}
