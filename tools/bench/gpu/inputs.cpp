#include "tools/bench/gpu/inputs.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace umber::bench {
namespace {

/// Each call goes on from the last, so that no two inputs are alike.
uint32_t random_word() {
    static uint64_t state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return static_cast<uint32_t>(state >> 32);
}

uint32_t random_float(float low, float high) {
    return std::bit_cast<uint32_t>(low + (high - low) * 0x1p-32F * static_cast<float>(random_word()));
}

constexpr uint32_t kTerrainCells = 128;
constexpr uint32_t kLeafCells = 4;
constexpr uint32_t kNodeWords = 8;

std::array<float, 3> terrain_point(uint32_t column, uint32_t row) {
    const float x = 6 * static_cast<float>(column) / kTerrainCells - 3;
    const float z = 6 * static_cast<float>(row) / kTerrainCells - 3;
    return {x, 0.6F * std::sin(1.7F * x) * std::cos(2.3F * z) + 0.12F * std::sin(7 * x + 3 * z), z};
}

struct Cells {
    uint32_t left, top, width, height;
};

void fill_node(Terrain& scene, size_t node, Cells cells) {
    std::array<float, 3> low = terrain_point(cells.left, cells.top), high = low;
    for (uint32_t row = cells.top; row <= cells.top + cells.height; ++row) {
        for (uint32_t column = cells.left; column <= cells.left + cells.width; ++column) {
            const std::array<float, 3> point = terrain_point(column, row);
            for (size_t axis = 0; axis < 3; ++axis) {
                low[axis] = std::min(low[axis], point[axis]);
                high[axis] = std::max(high[axis], point[axis]);
            }
        }
    }
    const bool is_leaf = cells.width * cells.height <= kLeafCells;
    const auto first = static_cast<uint32_t>(is_leaf ? scene.triangles.size() / 3 : scene.nodes.size() / kNodeWords);
    uint32_t* words = &scene.nodes[node * kNodeWords];
    for (size_t axis = 0; axis < 3; ++axis) {
        words[axis] = std::bit_cast<uint32_t>(low[axis]);
        words[4 + axis] = std::bit_cast<uint32_t>(high[axis]);
    }
    words[3] = first;
    words[7] = is_leaf ? 2 * kLeafCells : 0;

    if (is_leaf) {
        for (uint32_t cell = 0; cell < kLeafCells; ++cell) {
            const uint32_t near =
                (cells.top + cell / cells.width) * (kTerrainCells + 1) + cells.left + cell % cells.width;
            const uint32_t far = near + kTerrainCells + 1;
            scene.triangles.insert(scene.triangles.end(), {near, near + 1, far, near + 1, far + 1, far});
        }
        return;
    }
    scene.nodes.resize(scene.nodes.size() + size_t{2} * kNodeWords);
    const bool splits_columns = cells.width >= cells.height;
    (splits_columns ? cells.width : cells.height) /= 2;
    fill_node(scene, first, cells);
    (splits_columns ? cells.left : cells.top) += splits_columns ? cells.width : cells.height;
    fill_node(scene, first + 1, cells);
}

}  // namespace

Data random_words(size_t count) {
    Data data(count);
    std::ranges::generate(data, random_word);
    return data;
}

Data random_floats(size_t count, float low, float high) {
    Data data(count);
    for (uint32_t& word : data) word = random_float(low, high);
    return data;
}

void append_floats(Data& data, std::initializer_list<float> numbers) {
    for (const float number : numbers) data.push_back(std::bit_cast<uint32_t>(number));
}

Data photograph(uint32_t width, uint32_t height) {
    const auto wave = [](uint32_t phase) { return std::min(phase % 480, 480 - phase % 480); };
    Data texels;
    for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
            const uint32_t patch = (x / 37 + y / 23) * 90;
            const uint32_t alpha = patch % 4 == 0 ? 0xff : wave(3 * y);
            const uint32_t shade = wave(x + patch) | wave(2 * y) << 8 | wave(x + y + 3 * patch) << 16 | alpha << 24;
            texels.push_back(shade + (random_word() & 0x000f0f0f));
        }
    }
    return texels;
}

Terrain terrain() {
    Terrain scene{.nodes = Data(kNodeWords)};
    for (uint32_t row = 0; row <= kTerrainCells; ++row) {
        for (uint32_t column = 0; column <= kTerrainCells; ++column) {
            const auto [x, y, z] = terrain_point(column, row);
            append_floats(scene.vertices, {x, y, z, 0});
        }
    }
    fill_node(scene, 0, {0, 0, kTerrainCells, kTerrainCells});
    return scene;
}

Data ground_targets(uint32_t side) {
    const auto place = [&](uint32_t index) {
        return 4 * (static_cast<float>(index) + 0.37F) / static_cast<float>(side) - 2;
    };
    Data targets;
    for (uint32_t index = 0; index < side * side; ++index)
        append_floats(targets, {place(index % side), 0, place(index / side), 0});
    return targets;
}

SparseMatrix sparse_matrix(uint32_t rows) {
    constexpr uint32_t kShortestRow = 16, kLongestRow = 208, kWidestGap = 8;
    SparseMatrix matrix{.starts = {0}};
    for (uint32_t row = 0; row < rows; ++row) {
        const uint32_t length = kShortestRow + random_word() % (kLongestRow - kShortestRow + 1);
        for (uint32_t entry = 0, column = row; entry < length; ++entry, column += 1 + random_word() % kWidestGap) {
            matrix.entries.push_back(column % rows);
            matrix.entries.push_back(random_float(-1, 1));
        }
        matrix.starts.push_back(matrix.starts.back() + length);
    }
    return matrix;
}

}  // namespace umber::bench
