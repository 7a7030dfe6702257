// What an assertion, a panic or a print says. The values that it shows are operands of its node.
#pragma once

#include "ir/message_format.h"
#include "ir/support/span.h"

namespace umber::sema {

struct Message {
    static constexpr uint32_t kNoValue = UINT32_MAX;

    /// Plain text, and then perhaps a value. Values are counted from the first that the message has.
    struct Piece {
        std::string_view text;
        uint32_t value = kNoValue;
        ir::FormatSpec spec;
        uint32_t width = kNoValue;  ///< If a value gives it, as for the precision.
        uint32_t precision = kNoValue;
        Span span;
    };

    List<Piece> pieces;
};

}  // namespace umber::sema
