// A camera's post-processing in one pass: lens, bloom and flare, grading, four tone maps side by side, and film.
#version 450

const int BLOOM_TAPS = 12;
const int GHOSTS = 3;
const uint STRIPS = 4;
const float DARKEST = 1e-3;

const uint REINHARD = 0;
const uint ACES = 1;
const uint HABLE = 2;

struct Lens { float barrel; float pincushion; float dispersion; float sharpness; };
struct Bloom { vec3 tint; float threshold; float knee; float radius; };
struct Flare { vec3 tint; float spacing; float haloRadius; };
struct Vignette { vec3 color; float strength; vec2 center; float inner; float outer; };

struct WhiteBalance { float temperature; float tint; };
struct Contrast { float slope; float pivot; };
struct Wheels { vec3 lift; vec3 gamma; vec3 gain; };
struct Secondary { float hue; float width; float shift; float saturation; };
struct ToneMap { uint kind; vec4 parameters; };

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
};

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

vec3 look(vec3 color) {
    color = whiteBalance(color);
    color = pow(color / contrast.pivot, vec3(contrast.slope)) * contrast.pivot;
    color = max(mixer * color, DARKEST);
    color = tonalRanges(color);
    color = pow(max(color * wheels.gain + wheels.lift, DARKEST), 1.0 / wheels.gamma);
    color = correctSecondary(color);
    return addVibrance(color);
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

// Grain, which shows most in the shadows, then sRGB and a triangular dither for a panel of six bits.
vec3 film(vec3 color) {
    vec3 noise = random3(uvec3(uvec2(gl_FragCoord.xy), frame));
    color *= 1.0 + grain * (noise.x * 2.0 - 1.0) * (1.0 - 0.8 * luminance(color));
    return toSrgb(color) + (noise.y - noise.z) / 63.0;
}

void main() {
    vec2 bent = distort(vUv);
    vec3 light = dispersed(bent) + detail(bent, 1.0 / vec2(textureSize(scene, 0))) + glow(bent) + ghosts(bent);

    uint strip = min(uint(vUv.x * float(STRIPS)), STRIPS - 1);
    vec3 color = look(light * exp2(exposure) * vignetteFilter(vUv));
    color = film(toneMap(color, toneMaps[strip].kind, toneMaps[strip].parameters.xy));
    target = vec4(color, luminance(color));
}
