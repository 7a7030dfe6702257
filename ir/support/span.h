#pragma once

#include <cstdint>

namespace umber {

/// A range of bytes in a `SourceMap`, which gives every file and macro expansion its own offsets.
/// Offset 0 belongs to nothing, so a default span means "nowhere".
struct Span {
    uint32_t begin = 0;
    uint32_t end = 0;

    explicit operator bool() const { return begin != 0; }
    bool operator==(const Span&) const = default;
};

}  // namespace umber
