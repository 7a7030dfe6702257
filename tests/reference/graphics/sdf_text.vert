// Instanced glyphs from an atlas of distances, slanted, with a gradient, an outline and a shadow, premultiplied.
#version 450

const uint MAX_GLYPHS = 5;
const vec2 CELL = vec2(8.0, 10.0);

struct Glyph { vec2 pen; uint index; uint color; };

layout(set = 0, binding = 0, std140) uniform Line {
    Glyph glyphs[MAX_GLYPHS];
    vec2 glyphSize;
    vec2 viewport;
    float slant;
};

layout(location = 0) out vec2 vLocal;
layout(location = 1) flat out vec2 vCell;
layout(location = 2) flat out vec4 vColor;

void main() {
    Glyph glyph = glyphs[gl_InstanceIndex];
    int index = gl_VertexIndex;
    vec2 corner = vec2(index == 1 || index == 4 || index == 5, index == 2 || index == 3 || index == 5);
    vec2 pixel = glyph.pen + corner * glyphSize;
    pixel.x += slant * (viewport.y - pixel.y);
    gl_Position = vec4(pixel / viewport * 2.0 - 1.0, 0.0, 1.0);
    vLocal = corner * CELL;
    vCell = vec2(float(glyph.index) * CELL.x, 0.0);
    vColor = vec4((uvec4(glyph.color) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}
