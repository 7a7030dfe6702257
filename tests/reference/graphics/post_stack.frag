// A camera's post-processing in one pass: projection, lens, focus and shutter, bloom, flare and shafts, outlines,
// exposure, grading with curves and a table, four tone maps side by side, film, an overlay, and four kinds of display.
#version 450

const float PI = 3.14159265;
const int BLOOM_TAPS = 12;
const int GHOSTS = 3;
const uint STRIPS = 4;
const uint BANDS = 4;
const int FOCUS_TAPS = 8;
const int SHUTTER_TAPS = 4;
const int SHAFT_TAPS = 6;
const float DARKEST = 1e-3;

const uint REINHARD = 0;
const uint ACES = 1;
const uint HABLE = 2;

const uint SRGB = 0;
const uint GAMMA = 1;
const uint PERCEPTUAL = 2;

struct Lens { float barrel; float pincushion; float dispersion; float sharpness; };
struct Bloom { vec3 tint; float threshold; float knee; float radius; };
struct Flare { vec3 tint; float spacing; float haloRadius; };
struct Vignette { vec3 color; float strength; vec2 center; float inner; float outer; };
struct Projection { float halfWidth; float panini; float shimmer; float time; };
struct Rain { float density; float bend; float speed; };
struct Shock { vec2 center; float radius; float width; float push; };
struct Focus { float distance; float aperture; float widest; float shutter; };
struct Shafts { vec3 tint; float decay; vec2 sun; float reach; };
struct Streak { vec3 tint; float spacing; };
struct Outline { vec3 color; float highlight; float ink; };
struct Metering { float key; float adaptation; float lowest; float highest; };

struct WhiteBalance { float temperature; float tint; };
struct Contrast { float slope; float pivot; };
struct Wheels { vec3 lift; vec3 gamma; vec3 gain; };
struct Secondary { float hue; float width; float shift; float saturation; };
struct ToneMap { uint kind; vec4 parameters; };
struct Night { vec3 tint; float level; };
struct SplitTone { vec3 shadows; float balance; vec3 highlights; };
struct Tube { float scanlines; float grille; float lines; };
struct Gamut { float threshold; float limit; };
struct Display { uint kind; vec4 parameters; };
// Which kind of cone is weak, from long to short waves.
struct Deficiency { uint cone; float severity; };

struct TonalRanges {
    vec3 shadows;
    float shadowsEnd;
    vec3 midtones;
    float highlightsStart;
    vec3 highlights;
    float highlightsEnd;
};

layout(set = 0, binding = 0) uniform sampler2D scene;

layout(set = 0, binding = 1, std140) uniform Camera {
    Lens lens;
    Bloom bloom;
    Flare flare;
    Vignette vignette;
    Projection projection;
    Focus focus;
    Shafts shafts;
    Streak streak;
    Outline outline;
    Metering metering;
    Rain rain;
    Shock shock;
    float exposure;
    float aspect;
    float grain;
    uint frame;
};

layout(set = 0, binding = 2, std140) uniform Grade {
    WhiteBalance balance;
    Contrast contrast;
    mat3 mixer;
    TonalRanges ranges;
    Wheels wheels;
    Secondary secondary;
    float vibrance;
    ToneMap toneMaps[STRIPS];
    vec4 curves[3];
    Gamut gamut;
    Night night;
    SplitTone split;
    float tableShare;
};

layout(set = 0, binding = 3, std140) uniform Output {
    Display displays[BANDS];
    bool hasDeficiency;
    Deficiency deficiency;
    bool hasTube;
    Tube tube;
    float bars;
};

// A texel's motion, its depth and whether it is selected.
layout(set = 0, binding = 4) uniform sampler2D geometryMap;
layout(set = 0, binding = 5) uniform sampler2D overlayMap;
// A cube's slices side by side.
layout(set = 0, binding = 6) uniform sampler2D table;

layout(location = 0) in vec2 vUv;
layout(location = 0) out vec4 target;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float max3(vec3 v) { return max(max(v.x, v.y), v.z); }
float min3(vec3 v) { return min(min(v.x, v.y), v.z); }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// Effects that gather from the picture.

vec3 picture(vec2 uv) {
    return textureLod(scene, uv, 0.0).rgb;
}

vec4 geometry(vec2 uv) {
    return textureLod(geometryMap, uv, 0.0);
}

// Panini's projection, which keeps wide views from stretching at the sides.
vec2 unproject(vec2 uv) {
    vec2 p = (uv * 2.0 - 1.0) * projection.halfWidth;
    float d = projection.panini, x = p.x / (d + 1.0), k = x * x;
    float cosine = (sqrt(1.0 + k * (1.0 - d * d)) - k * d) / (k + 1.0);
    return p * ((d + cosine) / ((d + 1.0) * cosine * projection.halfWidth)) * 0.5 + 0.5;
}

// Hot air, which rises from the bottom of the picture.
vec2 shimmer(vec2 uv) {
    vec2 ripples = sin(uv.yx * vec2(23.0, 17.0) + projection.time * vec2(1.3, -0.9));
    return uv + ripples * (projection.shimmer * uv.y * uv.y);
}

// Brown's radial model, scaled so that the middles of the edges stay where they are.
vec2 distort(vec2 uv) {
    vec2 p = uv * 2.0 - 1.0;
    float r2 = dot(p, p);
    float scale = (1.0 + r2 * (lens.barrel - lens.pincushion * r2)) / (1.0 + lens.barrel - lens.pincushion);
    return p * scale * 0.5 + 0.5;
}

// Smears the spectrum along the radius.
vec3 dispersed(vec2 uv) {
    const vec3 SPECTRUM[4] = vec3[](vec3(0.7, 0.0, 0.0), vec3(0.3, 0.5, 0.0), vec3(0.0, 0.5, 0.3), vec3(0.0, 0.0, 0.7));
    vec2 stride = (0.5 - uv) * lens.dispersion;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        sum += picture(uv + stride * float(i)) * SPECTRUM[i];
    }
    return sum;
}

// What an unsharp mask adds, limited so that it cannot ring.
vec3 detail(vec2 uv, vec2 texel) {
    vec3 center = picture(uv);
    vec3 east = picture(uv + vec2(texel.x, 0.0));
    vec3 west = picture(uv - vec2(texel.x, 0.0));
    vec3 south = picture(uv + vec2(0.0, texel.y));
    vec3 north = picture(uv - vec2(0.0, texel.y));
    vec3 low = min(center, min(min(east, west), min(south, north)));
    vec3 high = max(center, max(max(east, west), max(south, north)));
    vec3 blurred = (east + west + south + north) * 0.25;
    return clamp(center + (center - blurred) * lens.sharpness, low, high) - center;
}

// The radius of the circle of confusion.
float blurAt(float depth) {
    return min(focus.aperture * abs(1.0 - focus.distance / depth), focus.widest);
}

// Gathers the texels whose circles reach `uv`. What lies behind may not spread further than the centre does.
vec3 defocus(vec3 sharp, vec2 uv, float depth) {
    // Offsets on a sunflower's spiral, with their lengths.
    const vec3 TAPS[FOCUS_TAPS] = vec3[](
        vec3(0.250000, 0.000000, 0.250000), vec3(-0.319290, 0.292496, 0.433013),
        vec3(0.048872, -0.556877, 0.559017), vec3(0.402445, 0.524918, 0.661438),
        vec3(-0.738535, -0.130636, 0.750000), vec3(0.699605, -0.445031, 0.829156),
        vec3(-0.234004, 0.870484, 0.901388), vec3(-0.446271, -0.859268, 0.968246));
    float own = blurAt(depth);
    vec4 sum = vec4(sharp, 1.0);
    for (int i = 0; i < FOCUS_TAPS; i++) {
        vec3 tap = TAPS[i];
        vec2 at = uv + tap.xy * focus.widest;
        float other = geometry(at).z, blur = blurAt(other);
        float reach = mix(blur, min(blur, own), saturate(other - depth)) / focus.widest;
        sum += vec4(picture(at), 1.0) * saturate(2.0 * (reach - tap.z) + 0.5);
    }
    return sum.rgb / sum.a;
}

// Smears along the centre's motion. A texel in front counts as far as it moves itself.
vec3 smear(vec3 still, vec2 uv, vec4 center) {
    float speed = length(center.xy) + 1e-3;
    vec4 sum = vec4(still, 1.0);
    for (int i = 0; i < SHUTTER_TAPS; i++) {
        vec2 at = uv + center.xy * (focus.shutter * ((float(i) + 0.5) / float(SHUTTER_TAPS) - 0.5));
        vec4 other = geometry(at);
        float weight = mix(1.0, saturate(length(other.xy) / speed), saturate(center.z - other.z));
        sum += vec4(picture(at), 1.0) * (weight * saturate(speed * 10.0));
    }
    return sum.rgb / sum.a;
}

// The part of a texel above the threshold, with a quadratic knee.
vec3 bright(vec2 uv) {
    vec3 color = picture(uv);
    float peak = max3(color);
    float soft = clamp(peak - bloom.threshold + bloom.knee, 0.0, 2.0 * bloom.knee);
    return color * (max(soft * soft / (4.0 * bloom.knee), peak - bloom.threshold) / max(peak, DARKEST));
}

vec3 glow(vec2 uv) {
    // Offsets on a sunflower's spiral, with Gaussian weights in z that sum to one.
    const vec3 TAPS[BLOOM_TAPS] = vec3[](
        vec3(0.204124, 0.000000, 0.177547), vec3(-0.260699, 0.238822, 0.150290),
        vec3(0.039904, -0.454688, 0.127218), vec3(0.328595, 0.428593, 0.107687),
        vec3(-0.603011, -0.106664, 0.091155), vec3(0.571225, -0.363367, 0.077161),
        vec3(-0.191063, 0.710747, 0.065316), vec3(-0.364379, -0.701590, 0.055289),
        vec3(0.790557, 0.288710, 0.046801), vec3(-0.822442, 0.339493, 0.039616),
        vec3(0.396471, -0.847237, 0.033534), vec3(0.292983, 0.934074, 0.028386));
    vec2 reach = vec2(bloom.radius / aspect, bloom.radius);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < BLOOM_TAPS; i++) {
        vec3 tap = TAPS[i];
        sum += bright(uv + tap.xy * reach) * tap.z;
    }
    return sum * bloom.tint;
}

vec3 faded(vec2 uv) {
    float fade = saturate(1.0 - 1.5 * distance(uv, vec2(0.5)));
    return bright(uv) * (fade * fade);
}

// Reflections between the elements of the lens, which lie on a line through the centre.
vec3 ghosts(vec2 uv) {
    vec2 mirrored = 1.0 - uv;
    vec2 inward = uv - 0.5;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < GHOSTS; i++) {
        sum += faded(mirrored + inward * (flare.spacing * float(i)));
    }
    vec3 halo = faded(mirrored + inward * (flare.haloRadius / max(length(inward), 0.05)));
    return (sum + 0.5 * halo) * flare.tint;
}

// Light that the air scatters on the way from the sun.
vec3 shaftGlow(vec2 uv) {
    vec2 stride = (shafts.sun - uv) * (shafts.reach / float(SHAFT_TAPS));
    float weight = 1.0 / float(SHAFT_TAPS);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < SHAFT_TAPS; i++) {
        uv += stride;
        weight *= shafts.decay;
        sum += bright(uv) * weight;
    }
    return sum * shafts.tint;
}

// The horizontal flare of an anamorphic lens.
vec3 streakGlow(vec2 uv) {
    vec3 sum = vec3(0.0);
    for (int i = 1; i < 4; i++) {
        vec2 offset = vec2(streak.spacing * float(i), 0.0);
        sum += (bright(uv - offset) + bright(uv + offset)) / float(i + 1);
    }
    return luminance(sum) * streak.tint;
}

// Ink where the depth changes, and a highlight around what is selected, by Roberts's cross.
vec3 addOutline(vec3 color, vec2 uv, vec2 texel) {
    vec2 across = vec2(texel.x, -texel.y);
    vec2 a = geometry(uv - texel).zw, b = geometry(uv + texel).zw;
    vec2 c = geometry(uv + across).zw, d = geometry(uv - across).zw;
    vec2 edges = sqrt((a - b) * (a - b) + (c - d) * (c - d) + 1e-3);
    float clear = 1.0 - outline.ink * saturate(edges.x / (a.x + b.x));
    return color * clear + outline.color * (outline.highlight * edges.y);
}

float logLuminance(vec2 uv) {
    return log2(luminance(picture(uv)) + DARKEST);
}

// The stops that bring the geometric mean of five spots towards the key.
float meteredStops() {
    float corners = logLuminance(vec2(0.25, 0.25)) + logLuminance(vec2(0.75, 0.25))
        + logLuminance(vec2(0.25, 0.75)) + logLuminance(vec2(0.75, 0.75));
    float mean = logLuminance(vec2(0.5)) * 0.4 + corners * 0.15;
    return clamp((log2(metering.key) - mean) * metering.adaptation, metering.lowest, metering.highest);
}

// Effects on one colour.

vec3 vignetteFilter(vec2 uv) {
    float radius = length((uv - vignette.center) * vec2(aspect, 1.0));
    return mix(vec3(1.0), vignette.color, vignette.strength * smoothstep(vignette.inner, vignette.outer, radius));
}

// Von Kries's adaptation: a gain for each kind of cone.
vec3 whiteBalance(vec3 color) {
    const mat3 TO_CONES = mat3(0.3904, 0.0708, 0.0231, 0.5499, 0.9632, 0.1280, 0.0089, 0.0014, 0.9362);
    const mat3 FROM_CONES = mat3(
        2.858277, -0.210037, -0.041809,
        -1.628530, 1.158083, -0.118154,
        -0.024737, 0.000265, 1.068722);
    vec3 gains = exp2(balance.temperature * vec3(0.2, 0.0, -0.6) + balance.tint * vec3(0.1, -0.2, 0.1));
    return max(FROM_CONES * (TO_CONES * color * gains), DARKEST);
}

vec3 tonalRanges(vec3 color) {
    float level = luminance(color);
    float dark = 1.0 - smoothstep(0.0, ranges.shadowsEnd, level);
    float light = smoothstep(ranges.highlightsStart, ranges.highlightsEnd, level);
    return color * (ranges.shadows * dark + ranges.midtones * (1.0 - dark - light) + ranges.highlights * light);
}

vec3 rgbToHsv(vec3 rgb) {
    float value = max3(rgb);
    float chroma = value - min3(rgb);
    if (chroma == 0.0) return vec3(0.0, 0.0, value);
    vec3 sextants = (rgb.gbr - rgb.brg) / chroma + vec3(0.0, 2.0, 4.0);
    float sextant = rgb.r == value ? sextants.r : rgb.g == value ? sextants.g : sextants.b;
    return vec3(fract(sextant / 6.0), chroma / value, value);
}

vec3 hsvToRgb(vec3 hsv) {
    vec3 fromOpposite = abs(fract(hsv.x - vec3(0.0, 1.0 / 3.0, 2.0 / 3.0)) * 6.0 - 3.0);
    return mix(vec3(1.0), clamp(fromOpposite - 1.0, 0.0, 1.0), hsv.y) * hsv.z;
}

// Turns and saturates the hues near one.
vec3 correctSecondary(vec3 color) {
    vec3 hsv = rgbToHsv(color);
    float apart = abs(fract(hsv.x - secondary.hue + 0.5) - 0.5);
    float near = 1.0 - smoothstep(0.0, secondary.width, apart);
    float saturation = saturate(hsv.y * mix(1.0, secondary.saturation, near));
    return hsvToRgb(vec3(hsv.x + secondary.shift * near, saturation, hsv.z));
}

vec3 addVibrance(vec3 color) {
    vec3 saturated = max(mix(vec3(luminance(color)), color, 1.0 + vibrance), 0.0);
    return mix(color, saturated, min3(color) / max(max3(color), DARKEST));
}

// Draws the most saturated colours towards grey, so that `limit` lands on the gamut's edge.
vec3 compressGamut(vec3 color) {
    float peak = max(max3(color), DARKEST);
    vec3 apart = 1.0 - color / peak, beyond = max(apart - gamut.threshold, 0.0);
    float bend = 1.0 / (1.0 - gamut.threshold) - 1.0 / (gamut.limit - gamut.threshold);
    return (1.0 - (apart - beyond + beyond / (1.0 + beyond * bend))) * peak;
}

// Purkinje's shift: in the dark the rods take over, which see no colour and little red.
vec3 nightVision(vec3 color) {
    float rods = dot(color, vec3(0.03, 0.55, 0.42));
    return mix(color, night.tint * rods, night.level / (night.level + 8.0 * luminance(color)));
}

vec3 look(vec3 color) {
    color = whiteBalance(nightVision(color));
    color = pow(color / contrast.pivot, vec3(contrast.slope)) * contrast.pivot;
    color = max(mixer * color, DARKEST);
    color = tonalRanges(color);
    color = pow(max(color * wheels.gain + wheels.lift, DARKEST), 1.0 / wheels.gamma);
    color = correctSecondary(color);
    return compressGamut(addVibrance(color));
}

vec3 hable(vec3 color, float white) {
    vec4 x = vec4(color, white);
    vec4 curve = (x * (x * 0.15 + 0.05) + 0.004) / (x * (x * 0.15 + 0.5) + 0.06) - 0.004 / 0.06;
    return curve.rgb / curve.a;
}

vec3 shoulder(vec3 color, float start, float desaturation) {
    float peak = max3(color);
    if (peak > start) {
        float room = 1.0 - start;
        float compressed = 1.0 - room * room / (peak + room - start);
        float whiteness = 1.0 - 1.0 / (desaturation * (peak - compressed) + 1.0);
        color = mix(color * (compressed / peak), vec3(compressed), whiteness);
    }
    return color;
}

vec3 toneMap(vec3 color, uint kind, vec2 parameters) {
    switch (kind) {
        case REINHARD:
            color = color / (color + 1.0) * (color / (parameters.x * parameters.x) + 1.0);
            break;
        case ACES:
            color *= 0.6;
            color = color * (color * 2.51 + 0.03) / (color * (color * 2.43 + 0.59) + 0.14);
            break;
        case HABLE:
            color = hable(color, parameters.x);
            break;
        default:
            color = shoulder(color, parameters.x, parameters.y);
            break;
    }
    return clamp(color, 0.0, 1.0);
}

float bezier(vec4 points, float t) {
    float s = 1.0 - t;
    return dot(points, vec4(s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t));
}

vec3 entry(ivec3 at, int side) {
    return texelFetch(table, ivec2(at.x + at.z * side, at.y), 0).rgb;
}

// A cube of colours, interpolated over tetrahedra, which keeps greys grey.
vec3 lookUp(vec3 color) {
    int side = textureSize(table, 0).y;
    float last = float(side - 1);
    vec3 position = clamp(color, 0.0, 1.0) * last, cell = min(floor(position), last - 1.0), f = position - cell;
    // Ranks the channels, and breaks ties in their order.
    ivec3 wins = ivec3(bvec3(f.x >= f.y, f.y >= f.z, f.z > f.x)), at = ivec3(cell);
    float high = max3(f), low = min3(f), middle = f.x + f.y + f.z - high - low;
    return entry(at, side) * (1.0 - high)
        + entry(at + (wins & (1 - wins.zxy)), side) * (high - middle)
        + entry(at + (wins | (1 - wins.zxy)), side) * (middle - low)
        + entry(at + 1, side) * low;
}

vec3 softLight(vec3 color, vec3 tone, float share) {
    return color + (2.0 * tone - 1.0) * share * color * (1.0 - color);
}

// What follows the tone map, on colours from 0 to 1.
vec3 finish(vec3 color) {
    color = vec3(bezier(curves[0], color.r), bezier(curves[1], color.g), bezier(curves[2], color.b));
    float light = saturate(luminance(color) + split.balance);
    color = softLight(softLight(color, split.shadows, 1.0 - light), split.highlights, light);
    return mix(color, lookUp(color), tableShare);
}

uvec3 stir(uvec3 v) {
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return v;
}

vec3 random3(uvec3 seed) {
    uvec3 v = stir(seed * 1664525u + 1013904223u);
    return vec3(stir(v ^ (v >> 16)) >> 8) * (1.0 / 16777216.0);
}

vec3 toSrgb(vec3 color) {
    return mix(pow(color, vec3(1.0 / 2.4)) * 1.055 - 0.055, color * 12.92, lessThanEqual(color, vec3(0.0031308)));
}

// Drops that run down the lens, one in each cell of a grid, and each a small lens itself.
vec2 throughRain(vec2 uv) {
    float pace = 0.5 + fract(floor(uv.x * rain.density) * 0.618);
    vec2 grid = uv * rain.density - vec2(0.0, projection.time * rain.speed * pace);
    vec3 drop = random3(uvec3(ivec2(floor(grid)), 0));
    vec2 offset = (fract(grid) - mix(vec2(0.35), vec2(0.65), drop.xy)) / mix(0.15, 0.35, drop.z);
    return uv - offset * (rain.bend * saturate(1.0 - dot(offset, offset)));
}

// The ring of an explosion's pressure wave.
vec2 throughShock(vec2 uv) {
    vec2 offset = uv - shock.center;
    float distance = max(length(offset * vec2(aspect, 1.0)), DARKEST), across = (distance - shock.radius) / shock.width;
    return uv - offset * (shock.push * across * saturate(1.0 - across * across) / distance);
}

// A picture tube's scan lines, which bright colours widen, and its grille of three phosphors.
vec3 onTube(vec3 color) {
    float gap = tube.scanlines * (0.5 + 0.5 * cos(fract(vUv.y * tube.lines) * (2.0 * PI) - PI));
    bvec3 isLit = equal(uvec3(0, 1, 2), uvec3(uint(gl_FragCoord.x) % 3));
    vec3 phosphors = mix(vec3(1.0 - tube.grille), vec3(1.0 + 2.0 * tube.grille), isLit);
    return color * phosphors * (1.0 - gap * (1.0 - 0.5 * color));
}

// Moves the contrast that a viewer would miss into the channels that they see.
vec3 assist(vec3 color) {
    uint cone = deficiency.cone;
    vec3 lost = cone == 0 ? vec3(0.85, -1.05, 0.2) : cone == 1 ? vec3(-0.28, 0.33, -0.05) : vec3(0.0, -0.69, 0.69);
    vec3 gain = cone == 0 ? vec3(0.0, 0.6, 0.7) : cone == 1 ? vec3(0.7, 0.0, 0.7) : vec3(0.7, 0.7, 0.0);
    return color + gain * (dot(lost, color) * deficiency.severity);
}

vec3 encode(vec3 color, uint kind, float parameter) {
    const mat3 TO_REC2020 = mat3(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.0880, 0.0433, 0.0114, 0.8956);
    color = max(color, DARKEST);
    if (kind == SRGB) {
        color = toSrgb(color);
    } else if (kind == GAMMA) {
        color = pow(color, vec3(1.0 / parameter));
    } else if (kind == PERCEPTUAL) {
        vec3 y = pow(TO_REC2020 * color * (parameter / 10000.0), vec3(0.15930176));
        color = pow((0.8359375 + 18.8515625 * y) / (1.0 + 18.6875 * y), vec3(78.84375));
    } else {
        vec3 x = TO_REC2020 * color * (12.0 * parameter);
        color = mix(0.17883277 * log(max(x, 1.0) - 0.28466892) + 0.5599107, 0.5 * sqrt(x), lessThanEqual(x, vec3(1.0)));
    }
    return color;
}

// Black bars, a premultiplied overlay, the display's encoding, and a triangular dither for a panel of six bits.
vec3 present(vec3 color, vec2 noise) {
    vec4 overlay = textureLod(overlayMap, vUv, 0.0);
    color = color * (step(bars, min(vUv.y, 1.0 - vUv.y)) * (1.0 - overlay.a)) + overlay.rgb;
    if (hasTube) color = onTube(color);
    if (hasDeficiency) color = assist(color);
    uint band = min(uint(vUv.y * float(BANDS)), BANDS - 1);
    return encode(color, displays[band].kind, displays[band].parameters.x) + (noise.x - noise.y) / 63.0;
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(scene, 0));
    vec2 bent = distort(shimmer(throughShock(unproject(throughRain(vUv)))));
    vec4 center = geometry(bent);
    vec3 soft = defocus(dispersed(bent) + detail(bent, texel), bent, center.z);
    vec3 light = smear(soft, bent, center) + glow(bent) + ghosts(bent) + shaftGlow(bent) + streakGlow(bent);

    uint strip = min(uint(vUv.x * float(STRIPS)), STRIPS - 1);
    vec3 color = look(addOutline(light * exp2(exposure + meteredStops()), bent, texel) * vignetteFilter(vUv));
    color = finish(toneMap(color, toneMaps[strip].kind, toneMaps[strip].parameters.xy));

    // Grain shows most in the shadows.
    vec3 noise = random3(uvec3(uvec2(gl_FragCoord.xy), frame));
    color *= 1.0 + grain * (noise.x * 2.0 - 1.0) * (1.0 - 0.8 * luminance(color));
    color = present(color, noise.yz);
    target = vec4(color, luminance(color));
}
