// The templates of `assert` and `print`. A template alone says how to show the instruction's scalars, so a report can
// be decoded without the module. docs/messages.md has the grammar:
//
//     x = {f32:.3}, hit = {match}{case 0}None{case 1}Some({u32:?}){end}, {{braces}}
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/types.h"

namespace umber::ir {

struct MessageScalar {
    TypeKind kind = TypeKind::Bool;
    uint8_t bits = 0;  ///< As in `Type`: 0 for a bool.

    bool operator==(const MessageScalar&) const = default;
};

/// The scalars that a template takes, in order, or nothing if it is malformed.
std::optional<std::vector<MessageScalar>> message_scalars(std::string_view text);

/// Fills in a template, with no line break at the end. Bits above a scalar's width are ignored.
/// A template that is malformed, or that takes more scalars than there are, comes back as it is.
std::string render_message(std::string_view text, List<uint64_t> scalar_bits);

/// The template that shows `text` as it is.
std::string escape_message(std::string_view text);

}  // namespace umber::ir
