// The data that goes to a device and comes back.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "ir/types.h"

namespace umber {

using Bytes = std::vector<uint8_t>;

inline uint64_t load_bits(const uint8_t* at, uint64_t bytes) {
    uint64_t bits = 0;
    std::memcpy(&bits, at, bytes);
    return bits;
}
inline void store_bits(uint8_t* at, uint64_t bytes, uint64_t bits) { std::memcpy(at, &bits, bytes); }

struct Image {
    ir::ImageFormat format = ir::ImageFormat::Rgba8;
    uint32_t width = 1;
    uint32_t height = 1;
    uint32_t depth = 1;   ///< Of a 3D image.
    uint32_t layers = 1;  ///< Of an array. A cube has six for each element: +x, -x, +y, -y, +z, -z.
    uint32_t levels = 1;
    /// Level after level, each holding its layers or slices, each holding its rows from the top, with no padding.
    /// Empty stands for zeros.
    Bytes texels;
    uint32_t samples = 1;  ///< With several, each layer holds a whole picture for each sample in turn.
    /// Makes a texture sparse: the levels before this one have no memory, and read as not resident.
    uint32_t first_resident_level = 0;
};

enum class Filter : uint8_t { Nearest, Linear };
enum class Addressing : uint8_t { Repeat, Mirror, Clamp };
enum class Comparison : uint8_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

struct Sampler {
    /// Within a level and between levels. Integers are never filtered, nor are depths unless they are compared.
    Filter filter = Filter::Linear;
    Addressing addressing = Addressing::Repeat;
    Comparison comparison = Comparison::LessEqual;  ///< Of a comparison sampler: the reference is on the left.
};

}  // namespace umber
