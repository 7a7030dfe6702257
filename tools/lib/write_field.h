#pragma once

#include "backends/device/values.h"
#include "ir/support/format.h"
#include "tools/lib/compiler.h"

namespace umber {

/// Puts a value into the bytes that the first `root_length` characters of its path name.
inline void write_field(const TypedBytes& target, const FieldValue& field, size_t root_length) {
    if (field.is_raw) return apply_bytes(target, field.path, root_length, field.value);
    // A path that is found holds no `=`.
    find_field(target, field.path, root_length);
    apply_setting(target, format("{}={}", field.path, field.value), root_length);
}

}  // namespace umber
