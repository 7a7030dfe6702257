// Instanced glyphs from an atlas of distances, slanted, with a gradient, an outline and a shadow, premultiplied.
#version 450

const vec2 CELL = vec2(8.0, 10.0);

layout(set = 0, binding = 1) uniform sampler2D atlas;
layout(set = 0, binding = 2, std140) uniform Style {
    vec4 outline;
    vec4 shadow;
    vec2 shadowOffset;
    float weight;
    float outlineWidth;
    float softness;
} style;

// In texels of the glyph's cell.
layout(location = 0) in vec2 vLocal;
layout(location = 1) flat in vec2 vCell;
layout(location = 2) flat in vec4 vColor;

layout(location = 0) out vec4 target;

float outside(vec2 local, vec2 size) {
    return texture(atlas, (vCell + clamp(local, vec2(0.5), CELL - 0.5)) / size).r - style.weight;
}

float coverage(float gap, float pixel) { return clamp(0.5 - gap / pixel, 0.0, 1.0); }
vec4 premultiplied(vec4 color, float amount) { return vec4(color.rgb, 1.0) * (color.a * amount); }
vec4 over(vec4 top, vec4 under) { return top + under * (1.0 - top.a); }

void main() {
    vec2 size = vec2(textureSize(atlas, 0));
    vec2 footprint = fwidth(vLocal);
    float pixel = 0.5 * (footprint.x + footprint.y);

    float gap = outside(vLocal, size);
    float shade = 1.0 - smoothstep(-style.softness, style.softness, outside(vLocal - style.shadowOffset, size) - 0.3);
    vec4 fill = vec4(vColor.rgb * mix(1.0, 0.5, vLocal.y / CELL.y), vColor.a);
    vec4 color = premultiplied(fill, coverage(gap, pixel));
    color = over(color, premultiplied(style.outline, coverage(gap - style.outlineWidth, pixel)));
    color = over(color, premultiplied(style.shadow, shade));
    if (color.a < 1.0 / 512.0) discard;
    target = color;
}
