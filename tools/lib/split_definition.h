#pragma once

#include <string>

#include "frontend/frontend.h"

namespace umber {

/// `NAME=VALUE` as `-D` takes it. A name alone is `true`.
inline frontend::Definition split_definition(const std::string& text) {
    const size_t equals = text.find('=');
    return {text.substr(0, equals), equals == text.npos ? "true" : text.substr(equals + 1)};
}

}  // namespace umber
