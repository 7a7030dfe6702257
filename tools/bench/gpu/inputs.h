// The data that the kernels are timed on. It is the same in every run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace umber::bench {

/// The contents of a buffer or an image.
using Data = std::vector<uint32_t>;

Data random_words(size_t count);
Data random_floats(size_t count, float low = -1, float high = 1);
void append_floats(Data& data, std::initializer_list<float> numbers);

/// Packed RGBA texels: smooth shades with some edges and a little noise.
Data photograph(uint32_t width, uint32_t height);

/// Hills over the square from -3 to 3, in a hierarchy of boxes as `bvh_traversal` takes it.
struct Terrain {
    Data nodes;
    Data vertices;
    Data triangles;
};
Terrain terrain();
/// A grid of `vec3`s on the ground, from -2 to 2.
Data ground_targets(uint32_t side);

/// Square and banded, with rows of uneven lengths.
struct SparseMatrix {
    Data starts;
    Data entries;
};
SparseMatrix sparse_matrix(uint32_t rows);

}  // namespace umber::bench
