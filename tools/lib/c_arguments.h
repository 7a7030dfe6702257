// Reading the arguments of a C call, for both public libraries.
#pragma once

#include <umber/umber.h>

#include <cstring>

#include "tools/lib/compiler.h"

namespace umber::api {

/// C lets any number into an enum, and C++ may not even load it as one.
template <class Enum>
uint32_t number_in(const Enum& value) {
    uint32_t number = 0;
    std::memcpy(&number, &value, sizeof(number));
    return number;
}

/// None unless it has a path, and either a text or bytes.
inline std::optional<FieldValue> field_value_of(const UmberFieldValue* field) {
    if (field == nullptr || field->path == nullptr || (field->text == nullptr) == (field->data == nullptr)) return {};
    if (field->text != nullptr) return FieldValue{field->path, field->text};
    if (field->size > PTRDIFF_MAX) return {};
    return FieldValue{field->path, std::string(static_cast<const char*>(field->data), field->size), true};
}

}  // namespace umber::api
