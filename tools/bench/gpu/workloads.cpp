#include "tools/bench/gpu/workloads.h"

#include <bit>

#include "ir/support/format.h"

namespace umber::bench {
namespace {

size_t texel_words(ImageSize size) { return size_t{4} * size.width * size.height; }

Workload attention(uint32_t scale) {
    constexpr uint32_t kTokens = 256, kTile = 16;
    const uint32_t heads = 2 * ((scale * scale + 3) / 4);
    const size_t words = size_t{16} * kTokens * heads;
    return {.groups = {kTokens / kTile, heads},
            .fields = {{"settings", format("{}, 128, 2, 0.8", kTokens)}},
            .inputs = {{"queries", random_floats(words)},
                       {"keys", random_floats(words / 2)},
                       {"values", random_floats(words / 2)}},
            .outputs = {{"output", words, 2e-4F}}};
}

Workload bilateral_filter(uint32_t scale) {
    const ImageSize size{64 * scale, 32 * scale};
    return {.groups = {size.width / 8, size.height / 8},
            .inputs = {{"source", random_floats(texel_words(size)), size}},
            .outputs = {{"result", texel_words(size), 1e-4F, size}}};
}

Workload bitonic_sort(uint32_t scale) {
    const uint32_t groups = 12 * scale * scale;
    const size_t words = size_t{2} * 128 * groups;
    return {.groups = {groups, 1},
            .fields = {{"push.pivot", "1234567890"}},
            .inputs = {{"input", random_words(words)}},
            .outputs = {{"output", words}}};
}

Workload block_encoder(uint32_t scale) {
    constexpr uint32_t kFormats = 8, kGroup = 16;
    const uint32_t side = 32 * scale, blocks = side * side / 16;
    return {.groups = {blocks / kGroup, kFormats},
            .fields = {{"job.size", format("{0}, {0}", side)}},
            .inputs = {{"texels", photograph(side, side)}},
            .outputs = {{"blocks", size_t{4} * kFormats * blocks}, {"errors", size_t{kFormats} * blocks}}};
}

Workload bvh_traversal(uint32_t scale) {
    const uint32_t side = 32 * scale;
    Terrain scene = terrain();
    return {.groups = {side * side / 64, 1},
            .inputs = {{"scene.nodes", std::move(scene.nodes)},
                       {"scene.vertices", std::move(scene.vertices)},
                       {"scene.triangles", std::move(scene.triangles)},
                       {"targets", ground_targets(side)}},
            .outputs = {{"results", size_t{4} * side * side, 1e-3F}},
            .outliers = 1e-3};
}

Workload cloth(uint32_t scale) {
    const uint32_t side = 32 * scale;
    const size_t words = size_t{8} * side * side;
    return {.groups = {side / 8, side / 8},
            .fields = {{"cloth.size", format("{0}, {0}", side)}, {"cloth.spacing", "0.03125"}},
            .inputs = {{"before", random_floats(words, -0.01F, 0.01F)}},
            .outputs = {{"after", words, 1e-3F}},
            .outliers = 1e-4};
}

Workload cook_torrance(uint32_t scale) {
    const uint32_t side = 32 * scale;
    const size_t pixels = size_t{side} * side;
    return {.groups = {side / 8, side / 8},
            .constants = {{"WIDTH", side}},
            .inputs = {{"input", random_floats(12 * pixels)}, {"uniforms", random_floats(1024)}},
            .outputs = {{"output", 4 * pixels, 1e-3F}},
            .outliers = 1e-4};
}

Workload denoiser(uint32_t scale) {
    const ImageSize size{32 * scale, 32 * scale};
    return {.groups = {size.width / 8, size.height / 8},
            .inputs = {{"noisy", random_floats(texel_words(size), 0, 1), size},
                       {"guide", random_floats(texel_words(size)), size}},
            .outputs = {{"result", texel_words(size), 2e-4F, size}}};
}

Workload fft(uint32_t scale) {
    constexpr size_t kFrameWords = 512;
    const uint32_t frames = 15 * scale * scale;
    return {.groups = {frames, 1},
            .inputs = {{"signal", random_floats(kFrameWords / 2 * (frames + 1))}},
            .outputs = {{"spectra", kFrameWords * frames, 1e-4F}}};
}

Workload fluid_step(uint32_t scale) {
    const uint32_t grids = 8 * scale * scale;
    const size_t words = size_t{4} * 144 * grids;
    return {.groups = {grids, 1}, .inputs = {{"before", random_floats(words)}}, .outputs = {{"after", words, 2e-4F}}};
}

Workload histogram(uint32_t scale) {
    constexpr size_t kWords = 3 + 128;
    return {.groups = {scale * scale, 1},
            .inputs = {{"input", random_words(size_t{8000} * scale * scale)}},
            .outputs = {{"output", kWords}}};
}

Workload matmul_tiled(uint32_t scale) {
    const uint32_t side = 32 * scale, m = side - 4, k = side - 6, n = side - 12;
    return {.groups = {side / 16, side / 16},
            .constants = {{"M", m}, {"K", k}, {"N", n}},
            .fields = {{"push", "0.5, 0.25"}},
            .inputs = {{"input", random_floats(size_t{k} * (m + n))}},
            .outputs = {{"output", size_t{m} * n, 1e-3F}}};
}

Workload nbody(uint32_t scale) {
    const uint32_t groups = scale * scale + 1;
    const size_t words = size_t{8} * 64 * groups;
    return {.groups = {groups, 1},
            .fields = {{"push", "0.01, 0.02"}},
            .inputs = {{"input", random_floats(words)}},
            .outputs = {{"output", words, 1e-3F}}};
}

Workload norm_softmax(uint32_t scale) {
    constexpr size_t kColumns = 1000;
    const uint32_t rows = 6 * scale * scale;
    return {.groups = {rows, 1},
            .fields = {{"shape", format("{}, 1, 0.01, 1.7", kColumns)}},
            .inputs = {{"input", random_floats(kColumns * rows)}, {"affine", random_floats(2 * kColumns)}},
            .outputs = {{"hidden", kColumns * rows, 1e-4F}, {"weights", kColumns * rows, 1e-5F}}};
}

Workload particle_compaction(uint32_t scale) {
    const uint32_t count = 2 * scale * scale;
    Data emitters;
    uint32_t particles = 0;
    for (const uint32_t word : random_words(count)) {
        const uint32_t own = 200 + word % 600;
        emitters.insert(emitters.end(), {particles, own});
        particles += own;
    }
    return {.groups = {count, 1},
            .inputs = {{"particles", random_floats(size_t{8} * particles)}, {"emitters", std::move(emitters)}},
            .outputs = {{"survivors", size_t{8} * particles, 1e-5F}, {"draws", size_t{4} * count}},
            .outliers = 1e-6};
}

/// The scene is the twin's own, with its octahedron.
Workload path_tracer(uint32_t scale) {
    const uint32_t side = 16 * scale;
    const auto word = [](uint32_t bits) { return std::bit_cast<float>(bits); };
    Data nodes, vertices;
    append_floats(nodes, {0.7F, 1, -1.9F, word(3), 2.3F, 2.4F, -0.3F, word(0)});
    append_floats(nodes, {0.7F, 1.7F, -1.9F, word(2), 2.3F, 2.4F, -0.3F, word(0x40000000)});
    append_floats(nodes, {0.7F, 1, -1.9F, word(3), 2.3F, 1.7F, -0.3F, word(0x40000004)});
    constexpr float kNormals[][3] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}};
    for (const auto& [x, y, z] : kNormals)
        append_floats(vertices, {1.5F + 0.8F * x, 1.7F + 0.7F * y, -1.1F + 0.8F * z, 0, x, y, z, 0});
    return {.groups = {side / 8, side / 4},
            .fields = {{"camera.good_enough", "0"}},  // No pixel settles, so every run does the same work.
            .inputs = {{"mesh.nodes", std::move(nodes)},
                       {"mesh.vertices", std::move(vertices)},
                       {"mesh.triangles", {0, 4, 1, 1, 4, 2, 2, 4, 3, 3, 4, 0, 0, 1, 5, 1, 2, 5, 2, 3, 5, 3, 0, 5}}},
            .outputs = {{"film", size_t{12} * side * side, 3e-3F}},
            .outliers = 2e-3};
}

Workload radix_pass(uint32_t scale) {
    const uint32_t groups = 15 * scale * scale;
    const size_t words = size_t{2} * 128 * groups - 10;
    return {.groups = {groups, 1},
            .fields = {{"shift", "8"}},
            .inputs = {{"input", random_floats(words)}},
            .outputs = {{"output", words}, {"counts", size_t{16} * groups}}};
}

Workload ray_spheres(uint32_t scale) {
    const uint32_t side = 48 * scale;
    return {.groups = {side / 8, side / 8},
            .constants = {{"SIZE", side}},
            .inputs = {{"input", random_floats(48)}},
            .outputs = {{"output", size_t{4} * side * side, 1e-3F}},
            .outliers = 1e-3};
}

Workload scan_monoid(uint32_t scale) {
    const uint32_t groups = 12 * scale * scale;
    const size_t items = size_t{128} * groups;
    return {.groups = {groups, 1}, .inputs = {{"input", random_words(2 * items)}}, .outputs = {{"output", 4 * items}}};
}

Workload sparse_product(uint32_t scale) {
    const uint32_t groups = 3 * scale * scale, rows = 16 * groups - 5;
    SparseMatrix matrix = sparse_matrix(rows);
    return {.groups = {groups, 1},
            .inputs = {{"starts", std::move(matrix.starts)},
                       {"entries", std::move(matrix.entries)},
                       {"vector", random_floats(rows)}},
            .outputs = {{"product", rows, 1e-4F}}};
}

constexpr GpuKernel kKernels[] = {
    {"attention", "Shared memory, iterators", attention},
    {"bilateral_filter", "Images, shared memory", bilateral_filter},
    {"bitonic_sort", "Shared memory, closures", bitonic_sort},
    {"block_encoder", "Integers, branches", block_encoder},
    {"bvh_traversal", "Pointer chasing, iterators", bvh_traversal},
    {"cloth", "A stencil, enums", cloth},
    {"cook_torrance", "Arithmetic, traits", cook_torrance},
    {"denoiser", "Images, iterators", denoiser},
    {"fft", "Memory, generics", fft},
    {"fluid_step", "Barriers, closures", fluid_step},
    {"histogram", "Memory, atomics", histogram},
    {"matmul_tiled", "Shared memory, slices", matmul_tiled},
    {"nbody", "Arithmetic", nbody},
    {"norm_softmax", "Memory, generics", norm_softmax},
    {"particle_compaction", "Memory, slices", particle_compaction},
    {"path_tracer", "Branches, enums, traits", path_tracer},
    {"radix_pass", "Shared memory, generics", radix_pass},
    {"ray_spheres", "Arithmetic, enums", ray_spheres},
    {"scan_monoid", "Barriers, generics", scan_monoid},
    {"sparse_product", "Memory, subgroups", sparse_product, "tools/bench/gpu"},
};

}  // namespace

std::span<const GpuKernel> gpu_kernels() { return kKernels; }

}  // namespace umber::bench
