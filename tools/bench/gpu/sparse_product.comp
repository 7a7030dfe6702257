// A sparse matrix, stored row by row, times a vector. Each row gets a subgroup, whatever its size.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

const uint GROUP = 128, ROWS_OF_GROUP = 16;

struct Entry { uint column; float value; };

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) readonly buffer Starts { uint starts[]; };
layout(set = 0, binding = 1, std430) readonly buffer Entries { Entry entries[]; };
layout(set = 0, binding = 2, std430) readonly buffer Vector { float vector[]; };
layout(set = 0, binding = 3, std430) writeonly buffer Product { float product[]; };

void main() {
    uint first = gl_WorkGroupID.x * ROWS_OF_GROUP;
    uint end = min(first + ROWS_OF_GROUP, product.length());
    for (uint row = first + gl_SubgroupID; row < end; row += gl_NumSubgroups) {
        uint last = starts[row + 1];
        float sum = 0.0;
        for (uint i = starts[row] + gl_SubgroupInvocationID; i < last; i += gl_SubgroupSize) {
            sum += entries[i].value * vector[entries[i].column];
        }
        sum = subgroupAdd(sum);
        if (subgroupElect()) product[row] = sum;
    }
}
