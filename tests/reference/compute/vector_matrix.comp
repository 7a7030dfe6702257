// Swizzles, masks and non-square matrices, under names that other shading languages reserve.
#version 450

struct Operands { mat4 matrix; mat4x3 affine; mat2x4 wide; vec4 vector; };

layout(local_size_x = 32) in;
layout(set = 0, binding = 0, std430) readonly buffer Input { Operands src[]; };
layout(set = 0, binding = 1, std430) buffer Output { vec4 dst[][12]; };

vec2 rotate(float angle, vec2 v) {
    float sine = sin(angle), cosine = cos(angle);
    return mat2(cosine, sine, -sine, cosine) * v;
}

mat3 stiffen(mat3 m, float amount) {
    for (uint i = 0; i < 3; ++i) {
        m[i][i] += amount;
    }
    return m;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    mat4 matrix = src[id].matrix;
    mat4x3 affine = src[id].affine;
    mat2x4 wide = src[id].wide;
    vec4 vector = src[id].vector;

    mat2x3 narrow = affine * wide;
    dst[id][0] = vec4(affine * vector, vector.w);
    dst[id][1] = vector.zyx * affine;
    dst[id][2] = vec4(narrow * vector.xy, narrow[1].z);
    dst[id][3] = vec4(transpose(wide) * vector, rotate(0.5 * vector.x, vector.wz));
    dst[id][4] = (matrix * transpose(matrix) - matrix * 2.0)[id % 4];

    mat3 linear = stiffen(mat3(matrix), 4.0);
    dst[id][5] = vec4(inverse(linear) * vector.xyz, determinant(linear));

    vec4 mixed = vector;
    mixed.wx = mixed.xw;
    mixed.gb *= vec2(2.0, -3.0);
    mixed[id % 4] += 1.0;
    mixed.z -= 0.25;
    dst[id][6] = mixed;

    bvec4 mask = lessThan(vector, matrix[0]);
    dst[id][7] = mix(1.0 - vector, vector.xxyy, mask);
    dst[id][8] = vec4(any(mask), all(mask), vector.xw == mixed.wx, vector.xw != mixed.wx);

    ivec2 cell = ivec2(vector.xy * 8.0);
    float scaled = vector.z * 4.0;
    dst[id][9] = vec4(cell * 3 - cell.yx, scaled - trunc(scaled), fract(vector.w * 4.0));

    vec3 normal = normalize(linear[2]);
    dst[id][10] = vec4(cross(normal, vector.xyz), distance(vector.xyz, normal));
    dst[id][11] = mix(clamp(vector, -0.5, 0.5), step(0.0, matrix[1]), 0.25) / (2.0 + matrix[2]);
}
