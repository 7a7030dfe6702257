// What builder.cpp and builder_regions.cpp share.
#pragma once

#include "ir/builder.h"
#include "ir/value_table.h"

namespace umber::ir {

/// An open construct. A `Label` is its place in the stack.
struct Builder::Frame {
    Op op = Op::Block;  ///< As the caller opened it. The opener itself may be a `Block` instead.
    InstId opener;      ///< None if the construct is unreachable.
    InstId last_arm;    ///< The opener, or the latest `Else` or `Case`.
    /// The breaks form a list from the last to the first, through their `next_arm`, until the construct ends.
    InstId last_break;
    uint32_t break_count = 0;
    uint32_t arm_count = 0;
    std::optional<uint64_t> known_selector;  ///< Of a constant `if` or `switch`.
    bool has_taken_arm = false;              ///< Whether the arm for `known_selector` has begun.
    bool has_last_arm = false;               ///< Whether the `else` or the default has begun.
    bool is_continued = false;
};

struct Builder::State {
    SmallVector<Frame, 4> frames;
    ValueTable values;
    uint32_t simplification_depth = 0;
    uint32_t room = 0;  ///< How many instructions the body can hold before it has to grow.
};

}  // namespace umber::ir
