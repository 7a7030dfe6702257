#pragma once

#include "ir/module.h"

namespace umber::passes {

/// What holds the payloads in a buffer that is only read. In others, a store must not touch a neighbouring word.
enum class PayloadWords : uint8_t {
    Single,
    InVectors,  ///< As wide as the enum's alignment allows, so that one load serves several fields.
};

/// SPIR-V members cannot overlap, as an enum's payloads do in a buffer. So in each global that has a layout, this turns
/// every enum into a struct of its tag and words, with the same size and alignment, and rewrites the accesses.
/// A store writes the tag and the active variant only. Any enum that is left can be treated as a struct.
/// Takes a resolved module.
void flatten_buffer_enums(ir::Module& module, PayloadWords read_only = PayloadWords::Single);

}  // namespace umber::passes
