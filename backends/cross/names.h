// Source names as identifiers of the text.
#pragma once

#include <spirv_cross_parsed_ir.hpp>
#include <string>
#include <string_view>

namespace umber::cross {

/// What a language reserves beyond GLSL's words, which SPIRV-Cross avoids in every language. May be null.
using IsReserved = bool (*)(std::string_view name);

/// `material.albedo` becomes `material_albedo`, and a reserved `input` becomes `input_`.
std::string identifier_for(std::string_view name, IsReserved is_reserved);

/// Joins with one underscore, since two in a row are reserved.
std::string with_suffix(std::string_view identifier, std::string_view suffix);

/// Makes every name an identifier that hides no other. Where names collide, resources come first, then inputs and
/// outputs, types, constants, functions and locals.
void legalize_names(spirv_cross::ParsedIR& ir, IsReserved is_reserved);

}  // namespace umber::cross
