// The JSON value of all that the library writes.
#pragma once

#define JSON_NO_IO
#include <nlohmann/json.hpp>

namespace umber {

/// As `nlohmann::ordered_json`. `long long` makes it a type of our own, so what follows leaves a host's JSON alone.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, long long>;

}  // namespace umber

/// The original allocates, to spare the stack, and so ends the process if memory runs out. We have stack to spare.
template <>
inline void umber::Json::json_value::destroy(value_t kind) {
    if (kind == value_t::object) delete object;
    if (kind == value_t::array) delete array;
    if (kind == value_t::string) delete string;
    if (kind == value_t::binary) delete binary;
}
