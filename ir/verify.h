#pragma once

#include <string>

#include "ir/module.h"

namespace umber::ir {

/// Of a cooperative matrix.
inline constexpr uint32_t kLongestMatrixSide = 256;

/// Of a stage's inputs, or its outputs. Far more than any device has, and few enough that counting components cannot
/// wrap.
constexpr uint32_t kMostLocations = 1024;

struct Violation {
    Span span;
    std::string message;
};

/// See `module.h`.
enum class Form : uint8_t { AnyPointers, Resolved };

/// The first broken rule of structure, scope or typing, if there is one. Functions without a body that nothing with a
/// body calls are passed over. What a correct front end lets through, such as an op in the wrong stage or at a width
/// that GPUs lack, is for `passes::check_entry_points` to report.
std::optional<Violation> verify(const Module& module, Form form);
/// The same for one function's body alone.
std::optional<Violation> verify(const Module& module, FunctionId function, Form form);

}  // namespace umber::ir
