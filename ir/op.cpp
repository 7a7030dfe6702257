#include "ir/op.h"

#include <iterator>

namespace umber::ir {

std::optional<Op> op_named(std::string_view text) {
    for (size_t index = 0; index < std::size(kOpTable); ++index) {
        if (kOpTable[index].text == text) return static_cast<Op>(index);
    }
    return std::nullopt;
}

}  // namespace umber::ir
