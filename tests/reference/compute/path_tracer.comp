// A progressive path tracer: a thin lens, solids and a mesh, four materials, four kinds of light, haze and a sky,
// with multiple importance sampling and Russian roulette. It also gathers the guides that a denoiser needs.
#version 450

const float PI = 3.14159265;
const float TAU = 6.28318531;
const uint MAX_OBJECTS = 8;
const uint MAX_MATERIALS = 8;
const uint MAX_LIGHTS = 4;
const uint SAMPLES = 2;
const uint BOUNCES = 4;
const uint CERTAIN_BOUNCES = 2;
const float GAP = 2e-3;
const float FAR = 100.0;

const uint SPHERE = 0, QUAD = 1, BOX = 2;
const uint PLAIN = 0, CHECKS = 1;
const uint MATTE = 0, METAL = 1, PLASTIC = 2, GLASS = 3, HAZE = 4;
const uint PANEL = 0, GLOBE = 1, SPOT = 2;

// A sphere is `a`. A quad has a corner and two edges, and a solid a centre, a scale and a rotation.
struct Object { uint kind; vec4 a; vec4 b; vec4 c; uint material; };
struct Pattern { uint kind; vec3 color; float frequency; };
struct Finish { uint kind; vec4 parameters; };
struct Material { vec3 color; Pattern pattern; Finish finish; };
// As for objects. A spot has a position and an axis, and the sun a direction, each with a cosine.
struct Light { uint kind; vec4 a; vec4 b; vec4 c; vec3 color; };
struct Haze { vec3 albedo; float density; float asymmetry; float reach; };
struct Sky { vec3 zenith; vec3 horizon; vec3 ground; };

// Nodes lie in depth-first order, and `skip` leads past a node's descendants. `leaf` is `count << 28 | first`.
struct Node { vec3 low; uint skip; vec3 high; uint leaf; };
struct Vertex { vec3 position; vec3 normal; };
// Means over the frames so far. `moment` is that of the squared luminance.
struct Pixel { vec3 color; float moment; vec3 albedo; float depth; vec3 normal; float bounces; };

layout(local_size_x = 8, local_size_y = 4) in;

layout(set = 0, binding = 0, std140) uniform Camera {
    vec3 eye;
    float aperture;
    vec3 right;
    float focus;
    vec3 down;
    uint frame;
    vec3 forward;
    float brightest;
    float blades;
    float goodEnough;
} camera;

layout(set = 0, binding = 1, std140) uniform World {
    Object objects[MAX_OBJECTS];
    Material materials[MAX_MATERIALS];
    Light lights[MAX_LIGHTS];
    Haze haze;
    Sky sky;
    uint objectCount;
    uint lightCount;
    uint meshMaterial;
};

layout(set = 0, binding = 2, std430) readonly buffer Nodes { Node nodes[]; };
layout(set = 0, binding = 3, std430) readonly buffer Vertices { Vertex vertices[]; };
layout(set = 0, binding = 4, std430) readonly buffer Triangles { uint triangles[][3]; };
layout(set = 0, binding = 5, std430) buffer Film { Pixel film[]; };

float square(float x) { return x * x; }
float max3(vec3 v) { return max(max(v.x, v.y), v.z); }
float min3(vec3 v) { return min(min(v.x, v.y), v.z); }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// Random numbers.

uint state;

uint advance(uint x) { return x * 747796405u + 2891336453u; }

uint scramble(uint x) {
    uint word = ((x >> ((x >> 28) + 4)) ^ x) * 277803737u;
    return (word >> 22) ^ word;
}

uint randomBits() {
    state = advance(state);
    return scramble(state);
}

float random() { return float(randomBits() >> 8) * (1.0 / 16777216.0); }
vec2 random2() { return vec2(random(), random()); }
vec2 onCircle(float u) { return vec2(cos(TAU * u), sin(TAU * u)); }
vec2 inDisc(vec2 u) { return onCircle(u.y) * sqrt(u.x); }
vec3 atHeight(float z, float turn) { return vec3(onCircle(turn) * sqrt(max(1.0 - z * z, 0.0)), z); }
vec3 onCap(float lowest, vec2 u) { return atHeight(mix(1.0, lowest, u.x), u.y); }

mat3 basisAround(vec3 normal) {
    float pole = normal.z < 0.0 ? -1.0 : 1.0;
    vec3 bend = vec3(normal.xy / (normal.z + pole), 1.0);
    return mat3(vec3(1.0, 0.0, 0.0) - bend * (normal.x * pole), vec3(0.0, pole, 0.0) - bend * normal.y, normal);
}

// Geometry. A test that succeeds shortens `hit`.

struct Ray { vec3 origin; vec3 direction; };
struct Hit { float distance; vec3 normal; uint material; };

const vec2 NO_SPAN = vec2(1.0, -1.0);

vec3 along(Ray ray, float distance) { return ray.origin + ray.direction * distance; }
bool isAhead(float distance, float limit) { return distance > GAP && distance < limit; }

// Where the ray enters and leaves a box.
vec2 slabs(Ray ray, vec3 low, vec3 high) {
    vec3 inverse = 1.0 / ray.direction;
    vec3 a = (low - ray.origin) * inverse, b = (high - ray.origin) * inverse;
    return vec2(max3(min(a, b)), min3(max(a, b)));
}

// The point's two coordinates along the edges of a parallelogram, and its distance.
vec3 solve(Ray ray, vec3 corner, vec3 u, vec3 v) {
    vec3 offset = ray.origin - corner;
    vec3 p = cross(ray.direction, v), q = cross(offset, u);
    return vec3(dot(offset, p), dot(ray.direction, q), dot(v, q)) / dot(u, p);
}

// Where `offset + t * direction` is `radius` long.
vec2 roots(vec3 offset, vec3 direction, float radius) {
    float scale = 1.0 / dot(direction, direction);
    float middle = -dot(offset, direction) * scale;
    vec3 nearest = offset + direction * middle;
    float squared = (radius * radius - dot(nearest, nearest)) * scale;
    return squared > 0.0 ? middle + vec2(-1.0, 1.0) * sqrt(squared) : NO_SPAN;
}

bool firstAhead(vec2 span, inout float limit) {
    float distance = span.x > GAP ? span.x : span.y;
    bool isHit = span.x < span.y && isAhead(distance, limit);
    if (isHit) limit = distance;
    return isHit;
}

bool crossSphere(vec4 sphere, Ray ray, inout float limit) {
    return firstAhead(roots(ray.origin - sphere.xyz, ray.direction, sphere.w), limit);
}

bool crossQuad(vec3 corner, vec3 u, vec3 v, Ray ray, inout float limit) {
    vec3 at = solve(ray, corner, u, v);
    vec2 apart = abs(at.xy - 0.5);
    bool isHit = max(apart.x, apart.y) <= 0.5 && isAhead(at.z, limit);
    if (isHit) limit = at.z;
    return isHit;
}

vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + v * q.w); }

bool crossSolid(Object object, Ray ray, inout Hit hit) {
    vec4 back = vec4(object.c.xyz, -object.c.w);
    vec3 scale = object.b.xyz;
    Ray local = Ray(rotate(back, ray.origin - object.a.xyz) / scale, rotate(back, ray.direction) / scale);
    vec2 span;
    if (object.kind == BOX) {
        span = slabs(local, vec3(-1.0), vec3(1.0));
    } else {
        span = roots(vec3(local.origin.xz, 0.0), vec3(local.direction.xz, 0.0), 1.0);
        vec2 caps = (vec2(-1.0, 1.0) - local.origin.y) / local.direction.y;
        span = vec2(max(span.x, min(caps.x, caps.y)), min(span.y, max(caps.x, caps.y)));
    }
    bool isHit = firstAhead(span, hit.distance);
    if (isHit) {
        vec3 p = along(local, hit.distance);
        vec3 normal = object.kind == BOX ? sign(p) * step(max3(abs(p)), abs(p))
            : p.y * p.y > dot(p.xz, p.xz) ? vec3(0.0, p.y, 0.0) : vec3(p.x, 0.0, p.z);
        hit.normal = normalize(rotate(object.c, normal / scale));
    }
    return isHit;
}

bool crossObject(Object object, Ray ray, inout Hit hit) {
    bool isHit;
    if (object.kind == SPHERE) {
        isHit = crossSphere(object.a, ray, hit.distance);
        if (isHit) hit.normal = (along(ray, hit.distance) - object.a.xyz) / object.a.w;
    } else if (object.kind == QUAD) {
        isHit = crossQuad(object.a.xyz, object.b.xyz, object.c.xyz, ray, hit.distance);
        if (isHit) hit.normal = normalize(cross(object.b.xyz, object.c.xyz));
    } else {
        isHit = crossSolid(object, ray, hit);
    }
    return isHit;
}

bool crossTriangle(uint triangle, Ray ray, inout Hit hit) {
    Vertex a = vertices[triangles[triangle][0]];
    Vertex b = vertices[triangles[triangle][1]];
    Vertex c = vertices[triangles[triangle][2]];
    vec3 at = solve(ray, a.position, b.position - a.position, c.position - a.position);
    vec3 weights = vec3(1.0 - at.x - at.y, at.xy);
    bool isHit = min3(weights) >= 0.0 && isAhead(at.z, hit.distance);
    if (isHit) hit = Hit(at.z, normalize(mat3(a.normal, b.normal, c.normal) * weights), meshMaterial);
    return isHit;
}

// A ray that hits nothing ends at `limit`.
Hit trace(Ray ray, float limit, bool anyWillDo) {
    Hit hit = Hit(limit, vec3(0.0), 0);
    for (uint i = 0; i < min(objectCount, MAX_OBJECTS); i++) {
        if (crossObject(objects[i], ray, hit)) {
            if (anyWillDo) return hit;
            hit.material = objects[i].material;
        }
    }
    for (uint index = 0; index < nodes.length();) {
        Node node = nodes[index];
        vec2 span = slabs(ray, node.low, node.high);
        if (max(span.x, 0.0) > min(span.y, hit.distance)) {
            index = node.skip;
            continue;
        }
        uint first = node.leaf & 0xfffffff;
        for (uint triangle = first; triangle < first + (node.leaf >> 28); triangle++) {
            if (crossTriangle(triangle, ray, hit) && anyWillDo) return hit;
        }
        index++;
    }
    return hit;
}

// Scattering, in a frame whose z is the normal. A response is what is scattered along a direction, cosine included,
// and in w the density with which that direction is picked.

struct Lobe { uint kind; vec3 albedo; vec2 alpha; float index; float reflected; };

// Fresnel's equations. `ratio` is the index beyond the surface over the one before it.
float dielectric(float cosine, float ratio) {
    float beyond = sqrt(max(ratio * ratio - 1.0 + cosine * cosine, 0.0));
    vec2 near = vec2(cosine, ratio * ratio * cosine);
    vec2 amplitudes = (near - beyond) / (near + beyond);
    return 0.5 * dot(amplitudes, amplitudes);
}

// Oren and Nayar's rough diffuse reflection.
vec4 diffuse(vec3 albedo, float variance, vec3 view, vec3 light) {
    float backward = max(dot(view.xy, light.xy), 0.0) / max(view.z, light.z);
    float gain = 1.0 - 0.5 * variance / (variance + 0.33) + 0.45 * variance / (variance + 0.09) * backward;
    return vec4(albedo * gain, 1.0) * (light.z / PI);
}

// Anisotropic GGX, alone or on a diffuse base.
vec4 facets(Lobe lobe, vec3 view, vec3 light) {
    vec3 stretch = vec3(lobe.alpha, 1.0);
    vec3 halfway = normalize(view + light), h = halfway / stretch;
    float distribution = 1.0 / (PI * lobe.alpha.x * lobe.alpha.y * square(dot(h, h)));
    float seen = length(view * stretch), lit = length(light * stretch);
    float masked = 0.5 * distribution * light.z / (light.z * seen + view.z * lit);
    float density = 0.5 * distribution / (view.z + seen), cosine = dot(view, halfway);
    if (lobe.kind == METAL) {
        return vec4(mix(lobe.albedo, vec3(1.0), square(square(1.0 - cosine)) * (1.0 - cosine)) * masked, density);
    }
    float base = light.z / PI;
    vec3 value = dielectric(cosine, lobe.index) * masked + lobe.albedo * ((1.0 - lobe.reflected) * base);
    return vec4(value, mix(base, density, mix(0.25, 1.0, lobe.reflected)));
}

vec4 respond(Lobe lobe, vec3 view, vec3 light) {
    vec4 response = vec4(0.0);
    if (lobe.kind == HAZE) {
        float g = haze.asymmetry, spread = 1.0 + g * g - 2.0 * g * light.z;
        response = vec4(haze.albedo, 1.0) * ((1.0 - g * g) / (4.0 * PI * spread * sqrt(spread)));
    } else if (light.z > 0.0) {
        response = lobe.kind == MATTE ? diffuse(lobe.albedo, lobe.alpha.x, view, light) : facets(lobe, view, light);
    }
    return response;
}

vec3 sampleLobe(Lobe lobe, vec3 view, vec3 u) {
    vec3 onward;
    if (lobe.kind == HAZE) {
        float g = haze.asymmetry, root = (1.0 - g * g) / (1.0 - g + 2.0 * g * u.x);
        onward = atHeight((1.0 + g * g - root * root) / (2.0 * g), u.y);
    } else if (lobe.kind == GLASS) {
        onward = u.z < lobe.reflected ? vec3(-view.xy, view.z) : refract(-view, vec3(0.0, 0.0, 1.0), 1.0 / lobe.index);
    } else if (lobe.kind == METAL || (lobe.kind == PLASTIC && u.z < mix(0.25, 1.0, lobe.reflected))) {
        // Picks among the visible facets, from a spherical cap.
        vec3 stretch = vec3(lobe.alpha, 1.0), axis = normalize(view * stretch);
        onward = reflect(-view, normalize((onCap(-axis.z, u.xy) + axis) * stretch));
    } else {
        onward = vec3(inDisc(u.xy), sqrt(1.0 - u.x));
    }
    return onward;
}

vec3 albedoAt(Material material, vec3 point) {
    Pattern pattern = material.pattern;
    vec3 color = material.color;
    if (pattern.kind == CHECKS) {
        vec2 waves = sin(point.xz * (pattern.frequency * PI));
        color = mix(color, pattern.color, smoothstep(-0.2, 0.2, waves.x * waves.y));
    } else if (pattern.kind != PLAIN) {
        color = mix(color, pattern.color, 0.5 + 0.5 * sin(length(point.xy) * pattern.frequency));
    }
    return color;
}

Lobe lobeAt(Material material, vec3 point, bool isInside, float cosine) {
    vec2 p = material.finish.parameters.xy;
    Lobe lobe = Lobe(material.finish.kind, albedoAt(material, point), vec2(p.x * p.x), p.y, 0.0);
    if (lobe.kind == METAL) lobe.alpha *= vec2(1.0 + p.y, 1.0 - p.y);
    if (lobe.kind == GLASS) lobe.index = isInside ? 1.0 / p.x : p.x;
    if (lobe.kind >= PLASTIC) lobe.reflected = dielectric(cosine, lobe.index);
    return lobe;
}

// Lights.

// Light on its way to a point. Its density is zero if no path can find the light by chance.
struct Arrival { vec3 direction; float distance; vec3 weight; float density; };

// The density of directions towards evenly spread points, or zero from behind.
float panelDensity(Light light, vec3 direction, float distance) {
    float seen = -dot(cross(light.b.xyz, light.c.xyz), direction);
    return seen > 1e-4 ? distance * distance / seen : 0.0;
}

// The cosine of the cone that a sphere fills.
float cone(vec4 sphere, vec3 point) {
    vec3 offset = sphere.xyz - point;
    return sqrt(max(1.0 - sphere.w * sphere.w / dot(offset, offset), 0.0));
}

float coneDensity(float cosine) { return 1.0 / (TAU * (1.0 - cosine)); }

Arrival sampleLight(Light light, vec3 point, vec2 u) {
    vec3 offset = light.a.xyz - point;
    if (light.kind == PANEL) offset += light.b.xyz * u.x + light.c.xyz * u.y;
    Arrival arrival = Arrival(normalize(offset), length(offset), light.color, 0.0);
    if (light.kind == PANEL) {
        arrival.density = panelDensity(light, arrival.direction, arrival.distance);
        arrival.weight = arrival.density > 0.0 ? light.color / arrival.density : vec3(0.0);
    } else if (light.kind == GLOBE) {
        float cosine = cone(light.a, point);
        arrival.direction = basisAround(arrival.direction) * onCap(cosine, u);
        arrival.distance -= light.a.w;
        arrival.density = coneDensity(cosine);
        arrival.weight /= arrival.density;
    } else if (light.kind == SPOT) {
        float strength = smoothstep(light.a.w, light.b.w, -dot(arrival.direction, light.b.xyz));
        arrival.weight *= strength / square(arrival.distance);
    } else {
        arrival.direction = basisAround(light.a.xyz) * onCap(light.a.w, u);
        arrival.distance = FAR;
    }
    return arrival;
}

// If the light shines along a ray, the density with which that ray would have been picked. Otherwise zero.
float foundBy(Light light, Ray ray, float limit) {
    float density = 0.0;
    if (light.kind == PANEL) {
        if (crossQuad(light.a.xyz, light.b.xyz, light.c.xyz, ray, limit)) {
            density = panelDensity(light, ray.direction, limit);
        }
    } else if (light.kind == GLOBE && crossSphere(light.a, ray, limit)) {
        density = coneDensity(cone(light.a, ray.origin));
    }
    return density;
}

vec3 skyRadiance(vec3 direction) {
    return mix(direction.y > 0.0 ? sky.zenith : sky.ground, sky.horizon, square(square(1.0 - abs(direction.y))));
}

// Veach's power heuristic. A strategy without a density is the only one that can find its path.
float share(float own, float other) { return own > 0.0 ? own * own / (own * own + other * other) : 1.0; }

// Paths.

// Owen's scrambling of a fraction's bits, which are given in reverse, by Laine and Karras's hash.
uint owen(uint reversed, uint seed) {
    uint x = reversed + seed;
    x ^= x * 0x6c50b47cu;
    x ^= x * 0xb82f1e52u;
    x ^= x * 0xc7afe638u;
    x ^= x * 0x8d22f6e6u;
    return bitfieldReverse(x);
}

// A point of Sobol's sequence, scrambled by `seed`.
vec2 sobol(uint index, uint seed) {
    uint second = 0;
    for (uint direction = 1, rest = index; rest != 0; rest >>= 1) {
        second ^= direction * (rest & 1);
        direction ^= direction << 1;
    }
    return vec2(uvec2(owen(index, seed), owen(second, scramble(advance(seed)))) >> 8) * (1.0 / 16777216.0);
}

// Spreads uniform numbers as a tent from -1 to 1.
vec2 tent(vec2 u) {
    vec2 centered = u * 2.0 - 1.0;
    return sign(centered) * (1.0 - sqrt(1.0 - abs(centered)));
}

// A uniform point in the polygon that the iris's blades leave open.
vec2 iris(vec2 u) {
    float blade = u.y * camera.blades;
    vec2 a = onCircle(floor(blade) / camera.blades), b = onCircle((floor(blade) + 1.0) / camera.blades);
    return mix(a, b, fract(blade)) * (sqrt(u.x) * camera.aperture);
}

// A ray through a thin lens. `at` runs from -1 to 1.
Ray cameraRay(vec2 at, vec2 u) {
    vec2 lens = iris(u);
    vec3 offset = camera.right * lens.x + camera.down * lens.y;
    vec3 sharp = (camera.forward + camera.right * at.x + camera.down * at.y) * camera.focus;
    return Ray(camera.eye + offset, normalize(sharp - offset));
}

Pixel follow(Ray ray) {
    Pixel pixel = Pixel(vec3(0.0), 0.0, vec3(1.0), FAR, vec3(0.0), 0.0);
    vec3 throughput = vec3(1.0);
    float density = 0.0;
    uint count = min(lightCount, MAX_LIGHTS);
    for (uint bounce = 0; bounce < BOUNCES; bounce++) {
        Hit hit = trace(ray, FAR, false);
        float freePath = -log(1.0 - random()) / haze.density;
        bool isInHaze = freePath < min(hit.distance, haze.reach);
        float distance = isInHaze ? freePath : hit.distance;

        for (uint i = 0; i < count; i++) {
            float found = foundBy(lights[i], ray, distance);
            if (found > 0.0) pixel.color += throughput * lights[i].color * share(density, found / float(count));
        }
        if (distance >= FAR) {
            pixel.color += throughput * skyRadiance(ray.direction);
            break;
        }

        vec3 point = along(ray, distance);
        uint chosen, unused;
        umulExtended(randomBits(), count, chosen, unused);
        Arrival arrival = sampleLight(lights[chosen], point, random2());
        vec3 u = vec3(random2(), random());
        bool isInside = dot(hit.normal, ray.direction) > 0.0;
        vec3 normal = isInHaze ? ray.direction : isInside ? -hit.normal : hit.normal;
        mat3 frame = basisAround(normal);
        vec3 view = -ray.direction * frame;
        Lobe lobe = Lobe(HAZE, vec3(0.0), vec2(0.0), 0.0, 0.0);
        if (!isInHaze) {
            lobe = lobeAt(materials[hit.material], point, isInside, view.z);
            if (bounce == 0) {
                pixel.albedo = lobe.albedo;
                pixel.depth = distance;
                pixel.normal = normal;
            }
        }

        vec3 onward = sampleLobe(lobe, view, u);
        if (lobe.kind == GLASS) {
            if (isInside) throughput *= pow(lobe.albedo, vec3(distance));
            density = 0.0;
        } else {
            vec4 response = respond(lobe, view, arrival.direction * frame);
            vec3 direct = arrival.weight * response.rgb;
            Ray toLight = Ray(point, arrival.direction);
            if (max3(direct) > 0.0 && trace(toLight, arrival.distance, true).distance == arrival.distance) {
                float clearness = exp(-haze.density * min(arrival.distance, haze.reach));
                float weight = share(arrival.density / float(count), response.w);
                pixel.color += throughput * direct * (clearness * weight * float(count));
            }
            response = respond(lobe, view, onward);
            density = response.w;
            throughput *= response.rgb / max(density, 1e-6);
        }

        float strength = max3(throughput);
        float survival = bounce < CERTAIN_BOUNCES ? sign(strength) : min(strength, 0.95);
        if (random() >= survival) break;
        throughput /= survival;
        ray = Ray(point, normalize(frame * onward));
        pixel.bounces += 1.0;
    }
    pixel.color *= camera.brightest / max(luminance(pixel.color), camera.brightest);
    pixel.moment = square(luminance(pixel.color));
    return pixel;
}

void main() {
    uvec2 id = gl_GlobalInvocationID.xy, size = gl_NumWorkGroups.xy * gl_WorkGroupSize.xy;
    uint index = id.y * size.x + id.x;
    Pixel mean = film[index];
    // A pixel is settled once its mean has a small relative error.
    uint count = camera.frame * SAMPLES, seed = scramble(advance(index));
    float level = luminance(mean.color);
    if (abs(mean.moment - level * level) < float(count) * square(camera.goodEnough * level)) return;
    state = scramble(advance(seed + camera.frame));
    for (uint i = 0; i < SAMPLES; i++) {
        vec2 at = (vec2(id) + 0.5 + tent(sobol(count + i, seed))) / vec2(size) * 2.0 - 1.0;
        Pixel path = follow(cameraRay(at, random2()));
        float weight = 1.0 / float(count + i + 1);
        mean.color = mix(mean.color, path.color, weight);
        mean.moment = mix(mean.moment, path.moment, weight);
        mean.albedo = mix(mean.albedo, path.albedo, weight);
        mean.depth = mix(mean.depth, path.depth, weight);
        mean.normal = mix(mean.normal, path.normal, weight);
        mean.bounces = mix(mean.bounces, path.bounces, weight);
    }
    film[index] = mean;
}
