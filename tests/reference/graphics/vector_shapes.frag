// A user interface from a list of commands: each has a shape, a style and a paint.
#version 450

const uint MAX_COMMANDS = 16;
const vec3 PAPER = vec3(0.8, 0.82, 0.85);

const uint DISC = 0, PANEL = 1, LINE = 2, ARC = 3;
const uint FILL = 0, STROKE = 1;
const uint SOLID = 0, LINEAR = 1, RADIAL = 2;

// What the fields after `kind` mean depends on it.
struct Points { vec2 a; vec2 b; vec2 c; };
struct Shape { uint kind; Points points; };
struct Style { uint kind; vec4 size; };
struct Paint { uint kind; vec4 from; vec4 to; vec2 a; vec2 b; };
struct Command { Shape shape; Style style; Paint paint; };

layout(set = 0, binding = 0, std140) uniform Canvas { Command commands[MAX_COMMANDS]; vec2 size; uint count; };

layout(location = 0) in vec2 vUv;
layout(location = 0) out vec4 target;

float saturate(float x) { return clamp(x, 0.0, 1.0); }

// How far along `extent` the point nearest to `offset` lies.
float progress(vec2 offset, vec2 extent) { return saturate(dot(offset, extent) / dot(extent, extent)); }

vec2 fromSegment(vec2 offset, vec2 extent) { return offset - extent * progress(offset, extent); }

// The squared distance to an edge, and which side of it the point lies on.
vec2 fromEdge(vec2 q, vec2 edge) {
    vec2 gap = fromSegment(q, edge);
    return vec2(dot(gap, gap), edge.x * q.y - edge.y * q.x);
}

float distanceTo(Shape shape, vec2 p) {
    vec2 a = shape.points.a, b = shape.points.b, c = shape.points.c;
    switch (shape.kind) {
        case DISC:
            return distance(p, a) - b.x;
        case PANEL: {
            vec2 q = abs(p - a) - b + c.x;
            return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - c.x;
        }
        case LINE:
            return length(fromSegment(p - a, b - a));
        case ARC: {
            vec2 q = vec2(abs(p.x - a.x), a.y - p.y);
            return b.y * q.x > b.x * q.y ? distance(q, b * c.x) : abs(length(q) - c.x);
        }
        default: {
            vec2 nearest = min(min(fromEdge(p - a, b - a), fromEdge(p - b, c - b)), fromEdge(p - c, a - c));
            return -sqrt(nearest.x) * sign(nearest.y);
        }
    }
}

float coverageOf(Style style, float gap, float pixel) {
    switch (style.kind) {
        case FILL: return saturate(0.5 - gap / pixel);
        case STROKE: return saturate(0.5 - (abs(gap) - 0.5 * style.size.x) / pixel);
        default: return 1.0 - smoothstep(-style.size.x, style.size.x, gap);
    }
}

vec4 paintAt(Paint paint, vec2 p) {
    switch (paint.kind) {
        case SOLID: return paint.from;
        case LINEAR: return mix(paint.from, paint.to, progress(p - paint.a, paint.b));
        case RADIAL: return mix(paint.from, paint.to, saturate(distance(p, paint.a) / paint.b.x));
        default: return mix(paint.from, paint.to, smoothstep(0.15, 0.35, abs(fract(dot(p, paint.a)) - 0.5)));
    }
}

void main() {
    vec2 p = vUv * size;
    float pixel = fwidth(p.x);
    vec3 color = PAPER;
    for (uint i = 0; i < count; i++) {
        float coverage = coverageOf(commands[i].style, distanceTo(commands[i].shape, p), pixel);
        if (coverage > 0.0) {
            vec4 paint = paintAt(commands[i].paint, p);
            color = mix(color, paint.rgb, paint.a * coverage);
        }
    }
    target = vec4(color, 1.0);
}
