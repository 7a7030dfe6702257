#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Another way to declare the bytes of a buffer.
struct BufferChange {
    ir::GlobalId global;
    /// The old type with `{ tag, words }` in place of each enum that has payloads, or with `is_words` an array of `u32`
    /// or `uvec4` that covers it all.
    ir::TypeId type;
    ir::Layout layout = ir::Layout::None;
    bool is_words = false;
};

/// Makes the changes in a resolved module, and rewrites every access to those buffers.
void retype_buffers(ir::Module& module, List<BufferChange> changes);

}  // namespace umber::passes
