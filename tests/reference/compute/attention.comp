// Causal attention with rotary positions, a sliding window and heads that share their keys. Keys and values pass
// through workgroup memory a tile at a time, and the softmax is kept up to date as they do.
#version 450

const uint TILE = 16;
const uint WIDTH = 4;
const uint MAX_TOKENS = 256;

layout(local_size_x = TILE) in;
layout(set = 0, binding = 0, std430) readonly buffer Queries { vec4 queries[][WIDTH]; };
layout(set = 0, binding = 1, std430) readonly buffer Keys { vec4 keys[][WIDTH]; };
layout(set = 0, binding = 2, std430) readonly buffer Values { vec4 values[][WIDTH]; };
layout(set = 0, binding = 3, std430) writeonly buffer Results { vec4 results[][WIDTH]; };
layout(push_constant) uniform Settings { uint tokenCount; uint window; uint headsPerKey; float scale; };

shared vec4 keyTile[TILE][WIDTH];
shared vec4 valueTile[TILE][WIDTH];

// Turns each pair of features by an angle that grows with the position.
vec4 rotated(vec4 features, uint part, uint position) {
    vec2 angles = float(position) * exp2(-1.5 * (2.0 * float(part) + vec2(0.0, 1.0)) - 3.0);
    return features * cos(angles).xxyy + features.yxwz * sin(angles).xxyy * vec4(-1.0, 1.0, -1.0, 1.0);
}

void main() {
    uint lane = gl_LocalInvocationIndex, head = gl_WorkGroupID.y, tokens = min(tokenCount, MAX_TOKENS);
    uint first = gl_WorkGroupID.x * TILE, token = min(first + lane, tokens - 1);
    uint sharedHead = head / headsPerKey * tokens;
    vec4 query[WIDTH], sum[WIDTH];
    for (uint part = 0; part < WIDTH; part++) {
        query[part] = rotated(queries[head * tokens + token][part], part, token);
        sum[part] = vec4(0.0);
    }

    float peak = -1e30, total = 0.0;
    for (uint tile = (first - min(first, window)) / TILE; tile <= gl_WorkGroupID.x; tile++) {
        uint source = min(tile * TILE + lane, tokens - 1);
        for (uint part = 0; part < WIDTH; part++) {
            keyTile[lane][part] = rotated(keys[sharedHead + source][part], part, source);
            valueTile[lane][part] = values[sharedHead + source][part];
        }
        barrier();
        for (uint i = 0; i < TILE; i++) {
            // A later token wraps around, far outside the window.
            if (token - (tile * TILE + i) >= window) continue;
            float score = 0.0;
            for (uint part = 0; part < WIDTH; part++) score += dot(query[part], keyTile[i][part]);
            score *= scale;
            float higher = max(peak, score), kept = exp(peak - higher), weight = exp(score - higher);
            for (uint part = 0; part < WIDTH; part++) sum[part] = sum[part] * kept + valueTile[i][part] * weight;
            peak = higher;
            total = total * kept + weight;
        }
        barrier();
    }
    if (first + lane < tokens) {
        for (uint part = 0; part < WIDTH; part++) results[head * tokens + token][part] = sum[part] / total;
    }
}
