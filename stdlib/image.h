// The form in which `snapshot/` stores the checked library, and from which `stdlib.cpp` loads it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace umber::stdlib {

/// Where the image's pointers are right as they stand. It is far from all that a system or a runtime places by itself.
inline constexpr uintptr_t kImageAddress = 0x2a5b'0000'0000;
inline constexpr size_t kImageAlignment = 4096;

/// The image is these words, in whole pages, and then a bit for each that says whether it is a pointer.
struct ImageHeader {
    uint64_t words;
    uint64_t root;  ///< The word at which the `StandardLibrary` starts.
};

}  // namespace umber::stdlib
