// The typed numbers of `in`, `image` and `expect` lines.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "backends/device/data.h"

namespace umber::conformance {

struct NumberType {
    char kind = 'u';  ///< The first letter of its name.
    uint32_t bytes = 4;
};

struct Values {
    struct Item {
        NumberType type;
        double tolerance = 0;
        bool is_ignored = false;
    };

    Bytes bytes;
    std::vector<Item> items;
    /// The `&NAME@BYTES` among them, by offset. Each is a `u64` that is zero until a device gives addresses.
    std::map<uint64_t, std::pair<std::string, uint64_t>> pointers;
    /// Set by `twin`: `items` then holds one item, which stands for all that the twin gives.
    bool from_twin = false;
};

/// `seed` decides the random values. Throws `harness::Failure` at a word that it cannot read.
Values parse_values(std::string_view text, std::string_view seed);

/// What `pattern` stands for, once the twin has given `bytes`. Throws if they are too uniform to show anything.
Values twin_values(const Values& pattern, const Bytes& bytes);

/// Says how the start of `actual` differs from `expected`. Empty if at most `outliers` values do.
std::string describe_difference(const Values& expected, const Bytes& actual, size_t outliers = 0);

}  // namespace umber::conformance
