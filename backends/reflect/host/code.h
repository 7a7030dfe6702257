// Source code for the host. docs/host-types.md describes it. A `name` may be any text.
#pragma once

#include <string>
#include <string_view>

#include "backends/reflect/program.h"

namespace umber::reflect {

/// A C++17 header, all in the namespace `shaders::NAME`.
std::string write_cpp(const Program& program, std::string_view name);
/// The items of a Rust module.
std::string write_rust(const Program& program);
/// Puts a banner and an include guard around the contents of a header.
std::string as_guarded_header(std::string_view name, std::string_view contents);
/// A header for C and C++ with the array `NAME_spv`.
std::string write_c_header(List<uint32_t> words, std::string_view name);

}  // namespace umber::reflect
