// A frame of a visual-effects system. Each group is an emitter, whose particles are born in a shape, flock, fly
// through a list of forces, hit a list of colliders, and become lit, animated quads with a box around them all.
// It also sorts the quads from back to front, and reports impacts and deaths to the emitters that feed on them.
#version 450

const float TAU = 6.28318531;
const uint GROUP = 16;
const uint MAX_EMITTERS = 8;
const uint MAX_STYLES = 2;
const uint MAX_FORCES = 8;
const uint MAX_COLLIDERS = 8;
const uint MAX_OCTAVES = 4;
const uint LAMPS = 2;

const uint GRAVITY = 0, DRAG = 1, ATTRACTOR = 2, VORTEX = 3, TURBULENCE = 4, FIELD = 5, SPRING = 6;
const uint PLANE = 0, BALL = 1, BOX = 2, CAPSULE = 3, WAVES = 5;
const uint IN_BALL = 0, IN_BOX = 1, IN_CONE = 2, IN_RING = 3, ON_ARC = 4;
const uint BOUNCE = 0, STICK = 1;
const uint CAMERA = 0, STRETCHED = 1, TUMBLING = 3;
const uint LIT = 0;

// Kinds of thing with up to eight and up to four parameters.
struct Wide { uint kind; vec4 a; vec4 b; };
struct Narrow { uint kind; vec4 a; };

struct Lamp { vec3 position; float range; vec3 color; };
// How many times a distance fits the view's half width and height; and the depths between which particles fade in.
struct Lens { vec2 zoom; float hidden; float shown; };
// `forces` and `colliders` are masks over the frame's lists. Each vec2 is a range to draw from.
struct Motion { vec3 origin; uint forces; vec3 velocity; uint colliders; vec2 speeds; vec2 lifetimes; vec2 masses; };
struct Flocking { float sight; float separation; float alignment; float cohesion; };

struct Emitter {
    Wide region;
    Motion motion;
    Narrow impact;
    bool flocks;
    Flocking flocking;
    Narrow facing;
    uint style;
};

struct Sheet { uvec2 cells; float loops; };
struct Style { vec4 sizeTimes; float sizes[4]; vec4 tintTimes; vec4 tints[4]; Narrow shading; Sheet sheet; };

// `age` runs from 0 to 1, and is negative while a particle waits for its turn.
struct Particle { vec3 position; float age; vec3 velocity; float spin; vec4 rotation; };
// `cells` has the corners of two pictures of the sheet, and `blend` the share of the second.
struct Quad { vec4 corners[4]; vec4 color; vec4 cells; vec3 normal; float blend; vec4 streak[3]; };
struct Bounds { vec3 low; float visible; vec3 high; float fastest; };
// Where a particle first hit something, how fast and against what normal; or where it died, and its last velocity.
struct Event { vec3 position; float strength; vec3 direction; float kind; };

layout(local_size_x = GROUP) in;

layout(set = 0, binding = 0, std140) uniform Frame {
    mat4 view;
    vec3 eye;
    float time;
    vec3 ambient;
    float step;
    Lens lens;
    Lamp lamps[LAMPS];
    Wide forces[MAX_FORCES];
    Wide colliders[MAX_COLLIDERS];
    uint number;
} frame;

layout(set = 0, binding = 1, std140) uniform Emitters { Emitter emitters[MAX_EMITTERS]; };
layout(set = 0, binding = 2, std140) uniform Styles { Style styles[MAX_STYLES]; };
layout(set = 0, binding = 3, std430) readonly buffer Field { vec3 field[]; };
// A path, whose w is the share of its length so far.
layout(set = 0, binding = 4, std430) readonly buffer Outline { vec4 outline[]; };
layout(set = 0, binding = 5, std430) buffer Particles { Particle particles[]; };
layout(set = 0, binding = 6, std430) writeonly buffer Quads { Quad quads[]; };
layout(set = 0, binding = 7, std430) writeonly buffer AllBounds { Bounds bounds[]; };
layout(set = 0, binding = 8, std430) writeonly buffer Order { uint order[]; };
layout(set = 0, binding = 9, std430) writeonly buffer Events { Event events[]; };

shared Particle flock[GROUP];
shared Bounds partials[GROUP];
shared float keys[GROUP];

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float between(vec2 range, float u) { return mix(range.x, range.y, u); }
vec2 onCircle(float u) { return vec2(cos(TAU * u), sin(TAU * u)); }
vec3 onSphere(vec2 u) { return vec3(onCircle(u.y) * (2.0 * sqrt(u.x * (1.0 - u.x))), 1.0 - 2.0 * u.x); }

uvec3 stir(uvec3 v) {
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return v;
}

vec3 random(uvec3 seed) {
    uvec3 v = stir(seed * 1664525u + 1013904223u);
    return vec3(stir(v ^ (v >> 16)) >> 8) * (1.0 / 16777216.0);
}

// Birth.

void alongOutline(float share, out vec3 position, out vec3 tangent) {
    uint low = 1, high = outline.length() - 1;
    while (low < high) {
        uint middle = (low + high) / 2;
        if (outline[middle].w <= share) low = middle + 1; else high = middle;
    }
    vec4 a = outline[low - 1], b = outline[low];
    position = mix(a.xyz, b.xyz, (share - a.w) / (b.w - a.w));
    tangent = b.xyz - a.xyz;
}

// A point, and the direction away from the shape there.
void launch(Wide region, vec3 u, out vec3 position, out vec3 direction) {
    vec4 a = region.a;
    if (region.kind == IN_BALL) {
        direction = onSphere(u.xy);
        position = direction * (a.x * pow(mix(a.y * a.y * a.y, 1.0, u.z), 1.0 / 3.0));
    } else if (region.kind == IN_BOX) {
        position = (u * 2.0 - 1.0) * a.xyz;
        direction = vec3(0.0, 1.0, 0.0);
    } else if (region.kind == IN_CONE) {
        vec2 disc = onCircle(u.y) * sqrt(u.x);
        vec3 outward = vec3(disc.x, 0.0, disc.y);
        position = outward * a.x;
        direction = normalize(outward * a.y + vec3(0.0, 1.0, 0.0));
    } else if (region.kind == IN_RING) {
        vec2 around = onCircle(u.x), section = onCircle(u.y);
        vec3 outward = vec3(around.x, 0.0, around.y);
        direction = outward * section.x + vec3(0.0, section.y, 0.0);
        position = outward * a.x + direction * (a.y * sqrt(u.z));
    } else {
        vec3 tangent;
        if (region.kind == ON_ARC) {
            vec3 first = a.xyz * u.z, second = mix(a.xyz, region.b.xyz, u.z);
            position = mix(first, second, u.z);
            tangent = second - first;
        } else {
            alongOutline(u.z, position, tangent);
        }
        direction = normalize(cross(tangent, onSphere(u.xy)));
    }
}

Particle spawn(Wide region, Motion motion, uint index) {
    vec3 position, direction;
    launch(region, random(uvec3(index, frame.number, 1)), position, direction);
    vec3 u = random(uvec3(index, frame.number, 2));
    vec2 turn = onCircle(u.z * 0.5);
    vec3 velocity = motion.velocity + direction * between(motion.speeds, u.x);
    return Particle(motion.origin + position, 0.0, velocity, u.y * 2.0 - 1.0, vec4(direction * turn.y, turn.x));
}

// Forces.

// The curl of a vector of smooth value noise, which is a flow without sources or sinks.
vec3 curlNoise(vec3 point) {
    ivec3 cell = ivec3(floor(point));
    vec3 f = fract(point), ease = f * f * (3.0 - 2.0 * f), slope = 6.0 * f * (1.0 - f), sum = vec3(0.0);
    for (int i = 0; i < 8; i++) {
        ivec3 side = (ivec3(i) >> ivec3(0, 1, 2)) & 1;
        vec3 weights = mix(1.0 - ease, ease, vec3(side));
        sum += cross(slope * (vec3(side) * 2.0 - 1.0) * weights.yzx * weights.zxy, random(uvec3(cell + side)));
    }
    return sum;
}

vec3 fieldAt(vec3 point, uvec3 size) {
    vec3 last = vec3(size - 1);
    point = clamp(point, vec3(0.0), last);
    vec3 cell = min(floor(point), last - 1.0), f = point - cell, sum = vec3(0.0);
    for (uint i = 0; i < 8; i++) {
        uvec3 side = (uvec3(i) >> uvec3(0, 1, 2)) & 1, at = uvec3(cell) + side;
        vec3 weights = mix(1.0 - f, f, vec3(side));
        sum += field[(at.z * size.y + at.y) * size.x + at.x] * (weights.x * weights.y * weights.z);
    }
    return sum;
}

vec3 acceleration(Wide force, vec3 position, vec3 velocity, float lightness, float time) {
    vec4 a = force.a, b = force.b;
    vec3 offset = a.xyz - position, result;
    switch (force.kind) {
        case GRAVITY:
            result = a.xyz;
            break;
        case DRAG: {
            vec3 relative = a.xyz - velocity;
            result = relative * ((a.w + b.x * length(relative)) * lightness);
            break;
        }
        case ATTRACTOR: {
            float nearness = inversesqrt(dot(offset, offset) + b.x * b.x);
            result = offset * (a.w * nearness * nearness * nearness);
            break;
        }
        case VORTEX: {
            vec3 tangent = cross(offset, b.xyz);
            result = (tangent * a.w + cross(b.xyz, tangent) * b.w) * (lightness / (1.0 + dot(tangent, tangent)));
            break;
        }
        case TURBULENCE: {
            vec3 point = (position - a.xyz * time) * a.w, sum = vec3(0.0);
            for (uint octave = 0; octave < min(floatBitsToUint(b.y), MAX_OCTAVES); octave++) {
                float scale = float(1 << octave);
                sum += curlNoise(point * scale) / scale;
            }
            result = sum * (b.x * lightness);
            break;
        }
        case FIELD:
            result = fieldAt(-offset * a.w, floatBitsToUint(b.xyz)) * (b.w * lightness);
            break;
        case SPRING: {
            vec3 direction = normalize(offset);
            result = direction * ((b.x * (length(offset) - a.w) - b.y * dot(velocity, direction)) * lightness);
            break;
        }
        default: {
            float distance = length(offset), behind = (distance - b.x * (time - a.w)) / b.y;
            result = offset * (-b.z * lightness * exp(-behind * behind) / (distance * distance + 0.25));
            break;
        }
    }
    return result;
}

// Reynolds's three rules, with neighbours that count for less towards the limit of sight.
vec3 steer(Flocking rules, Particle own) {
    vec4 sum = vec4(0.0);
    for (uint i = 0; i < GROUP; i++) {
        if (flock[i].age < 0.0) continue;
        vec3 offset = flock[i].position - own.position;
        float squared = dot(offset, offset), weight = 1.0 - squared / (rules.sight * rules.sight);
        if (weight > 0.0) {
            float spacing = rules.cohesion - rules.separation / (squared + 0.1);
            sum += vec4(offset * spacing + (flock[i].velocity - own.velocity) * rules.alignment, 1.0) * weight;
        }
    }
    return sum.xyz / max(sum.w, 1.0);
}

// Flight.

// A step of the classic Runge-Kutta method.
void fly(inout Particle particle, uint forces, vec3 steering, float lightness) {
    // Each stage's time, its weight, and the time of the next.
    const vec3 STAGES[4] = vec3[](
        vec3(0.0, 1.0 / 6.0, 0.5), vec3(0.5, 1.0 / 3.0, 0.5), vec3(0.5, 1.0 / 3.0, 1.0), vec3(1.0, 1.0 / 6.0, 0.0));
    vec3 startPosition = particle.position, startVelocity = particle.velocity;
    vec3 position = startPosition, velocity = startVelocity;
    for (int stage = 0; stage < 4; stage++) {
        vec3 times = STAGES[stage] * frame.step, sum = steering;
        for (uint i = 0; i < MAX_FORCES; i++) {
            if (((forces >> i) & 1) == 0) continue;
            sum += acceleration(frame.forces[i], position, velocity, lightness, frame.time + times.x);
        }
        particle.position += velocity * times.y;
        particle.velocity += sum * times.y;
        position = startPosition + velocity * times.z;
        velocity = startVelocity + sum * times.z;
    }
}

vec4 turned(vec4 q, vec3 by) { return normalize(q + 0.5 * vec4(by * q.w + cross(by, q.xyz), -dot(by, q.xyz))); }
vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + v * q.w); }

// Collisions.

// The normal, and in w the depth. All but the plane and the waves are what lies within a radius of a core.
vec4 contact(Wide collider, vec3 point) {
    vec4 a = collider.a;
    vec3 b = collider.b.xyz;
    if (collider.kind == PLANE) return vec4(a.xyz, a.w - dot(point, a.xyz));
    if (collider.kind == WAVES) {
        vec2 phases = point.xz * a.xy - frame.time * b.x, slopes = cos(phases) * a.xy * a.z, heights = sin(phases);
        vec3 normal = normalize(vec3(-slopes.x, 1.0, -slopes.y));
        return vec4(normal, (a.w + a.z * (heights.x + heights.y) - point.y) * normal.y);
    }
    vec3 offset = point - a.xyz;
    float radius = a.w;
    if (collider.kind == BOX) {
        offset -= clamp(offset, -b, b);
    } else if (collider.kind == CAPSULE) {
        offset -= b * saturate(dot(offset, b) / dot(b, b));
    } else if (collider.kind != BALL) {
        offset -= normalize(vec3(offset.x, 0.0, offset.z)) * a.w;
        radius = b.x;
    }
    float distance = length(offset);
    return vec4(offset / max(distance, 1e-3), radius - distance);
}

void collide(inout Particle particle, vec3 normal, float depth, Narrow impact) {
    particle.position += normal * depth;
    if (impact.kind == BOUNCE) {
        float away = dot(particle.velocity, normal), impulse = max(-away, 0.0) * (1.0 + impact.a.x);
        vec3 sliding = particle.velocity - normal * away;
        float speed = length(sliding), grip = min(impact.a.y * impulse / max(speed, 1e-3), 1.0);
        particle.velocity += normal * impulse - sliding * grip;
        particle.spin += grip * speed;
    } else if (impact.kind == STICK) {
        particle.velocity = vec3(0.0);
        particle.spin = 0.0;
    } else {
        particle.age = 1.0;
    }
}

// Appearance.

// The key before `age`, and the share of the next.
uint keyAt(vec4 times, float age, out float share) {
    uint key = uint(age >= times.y) + uint(age >= times.z);
    share = smoothstep(times[key], times[key + 1], age);
    return key;
}

// A puff of smoke is lit from all sides, as far as it is translucent.
vec3 lampLight(Lamp lamp, vec3 point, vec3 normal, float translucency) {
    vec3 offset = lamp.position - point;
    float squared = dot(offset, offset), window = saturate(1.0 - squared / (lamp.range * lamp.range));
    float facing = mix(saturate(dot(normal, offset) * inversesqrt(squared)), 0.5, translucency);
    return lamp.color * (facing * window * window / (squared + 0.25));
}

// Planck's law at a wavelength for each channel, in micrometres, relative to green at 3,000 kelvins.
vec3 blackbody(float kelvins) {
    return vec3(3648.7, 6123.2, 14175.1) / (exp(14388.0 / (vec3(0.61, 0.55, 0.465) * kelvins)) - 1.0);
}

vec3 radiance(Narrow shading, Particle particle, vec3 normal) {
    if (shading.kind != LIT) return blackbody(between(shading.a.xy, particle.age));
    vec3 sum = frame.ambient;
    for (uint i = 0; i < LAMPS; i++) sum += lampLight(frame.lamps[i], particle.position, normal, shading.a.x);
    return sum;
}

// The quad's half width and half height, for a size of one.
void axes(Narrow facing, Particle particle, out vec3 right, out vec3 up) {
    if (facing.kind == CAMERA) {
        vec2 roll = onCircle(particle.spin * particle.age);
        right = vec3(roll, 0.0) * mat3(frame.view);
        up = vec3(-roll.y, roll.x, 0.0) * mat3(frame.view);
    } else if (facing.kind == TUMBLING) {
        right = rotate(particle.rotation, vec3(1.0, 0.0, 0.0));
        up = rotate(particle.rotation, vec3(0.0, 1.0, 0.0));
    } else {
        vec3 heading = particle.velocity + vec3(0.0, 0.05, 0.0);
        up = facing.kind == STRETCHED ? normalize(heading) + heading * facing.a.x : facing.a.xyz;
        right = normalize(cross(up, frame.eye - particle.position));
    }
}

// Zero for a ball that is outside the view, and otherwise how far it has faded in.
float visibility(Lens lens, vec3 center, float radius) {
    vec2 outside = (abs(center.xy) * lens.zoom + center.z) * inversesqrt(lens.zoom * lens.zoom + 1.0);
    return max(outside.x, outside.y) > radius ? 0.0 : smoothstep(lens.hidden, lens.shown, -center.z);
}

vec3 toView(vec3 point) { return (frame.view * vec4(point, 1.0)).xyz; }

// Corners are in view space, with the depth to sort by in w. The streak has the widths of a fading tail.
Quad makeQuad(uint style, Narrow facing, Particle particle) {
    float share;
    uint key = keyAt(styles[style].sizeTimes, particle.age, share);
    float size = mix(styles[style].sizes[key], styles[style].sizes[key + 1], share);
    key = keyAt(styles[style].tintTimes, particle.age, share);
    vec4 tint = mix(styles[style].tints[key], styles[style].tints[key + 1], share);
    vec3 center = toView(particle.position), right, up;
    axes(facing, particle, right, up);

    Quad quad;
    quad.corners[0] = vec4(toView(particle.position - (right + up) * size), -center.z);
    quad.corners[1] = vec4(toView(particle.position + (right - up) * size), -center.z);
    quad.corners[2] = vec4(toView(particle.position - (right - up) * size), -center.z);
    quad.corners[3] = vec4(toView(particle.position + (right + up) * size), -center.z);
    quad.normal = normalize(cross(right, up));
    float opacity = tint.a * visibility(frame.lens, center, size * (length(up) + 1.0));
    quad.color = vec4(tint.rgb * radiance(styles[style].shading, particle, quad.normal), 1.0) * opacity;

    Sheet sheet = styles[style].sheet;
    uint count = sheet.cells.x * sheet.cells.y;
    float progress = particle.age * sheet.loops * float(count);
    uvec2 cells = (uint(progress) + uvec2(0, 1)) % count;
    quad.cells = vec4(cells % sheet.cells.x, cells / sheet.cells.x).xzyw / vec2(sheet.cells).xyxy;
    quad.blend = fract(progress);
    for (int i = 0; i < 3; i++) {
        float back = float(i + 1) / 3.0;
        quad.streak[i] = vec4(toView(particle.position - particle.velocity * (frame.step * back)), size * (1.0 - back));
    }
    return quad;
}

void main() {
    uint id = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x, lane = gl_LocalInvocationIndex;
    Motion motion = emitters[group].motion;
    vec3 traits = random(uvec3(id, 0, 0));
    Particle particle = particles[id];
    float due = particle.age < 0.0 ? 0.0 : 1.0;
    particle.age += frame.step / between(motion.lifetimes, traits.x);
    Event event = Event(vec3(0.0), 0.0, vec3(0.0), 0.0);
    if (particle.age >= due) {
        if (due > 0.0) event = Event(particle.position, particle.spin, particle.velocity, 2.0);
        particle = spawn(emitters[group].region, motion, id);
    }
    flock[lane] = particle;
    barrier();

    if (particle.age >= 0.0) {
        vec3 steering = emitters[group].flocks ? steer(emitters[group].flocking, particle) : vec3(0.0);
        fly(particle, motion.forces, steering, 1.0 / between(motion.masses, traits.y));
        particle.rotation = turned(particle.rotation, (traits * 2.0 - 1.0) * (particle.spin * frame.step));
        for (uint i = 0; i < MAX_COLLIDERS; i++) {
            if (((motion.colliders >> i) & 1) == 0) continue;
            vec4 touch = contact(frame.colliders[i], particle.position);
            if (touch.w <= 0.0) continue;
            if (event.kind == 0.0) {
                float strength = max(-dot(particle.velocity, touch.xyz), 0.0);
                event = Event(particle.position + touch.xyz * touch.w, strength, touch.xyz, 1.0);
            }
            collide(particle, touch.xyz, touch.w, emitters[group].impact);
        }
    }
    particles[id] = particle;
    events[id] = event;

    const vec4 ZERO = vec4(0.0);
    Quad quad = Quad(vec4[](ZERO, ZERO, ZERO, ZERO), ZERO, ZERO, vec3(0.0), 0.0, vec4[](ZERO, ZERO, ZERO));
    Bounds box = Bounds(vec3(1e6), 0.0, vec3(-1e6), 0.0);
    if (particle.age >= 0.0 && particle.age < 1.0) {
        quad = makeQuad(emitters[group].style, emitters[group].facing, particle);
        box = Bounds(particle.position, quad.color.a, particle.position, length(particle.velocity));
    }
    quads[id] = quad;

    float key = quad.corners[0].w;
    keys[lane] = key;
    barrier();
    uint rank = 0;
    for (uint i = 0; i < GROUP; i++) rank += uint(keys[i] > key || (keys[i] == key && i < lane));
    order[group * GROUP + rank] = id;

    partials[lane] = box;
    for (uint reach = GROUP / 2; reach > 0; reach /= 2) {
        barrier();
        if (lane < reach) {
            Bounds other = partials[lane + reach];
            box = Bounds(
                min(box.low, other.low),
                box.visible + other.visible,
                max(box.high, other.high),
                max(box.fastest, other.fastest));
            partials[lane] = box;
        }
    }
    if (lane == 0) bounds[group] = box;
}
