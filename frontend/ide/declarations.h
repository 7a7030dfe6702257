// Definitions as a reader wants to see them: on one line, without attributes or bodies. Types are spelt as they were
// written, unless a macro put them together.
#pragma once

#include <string>
#include <vector>

#include "frontend/sema/program.h"

namespace umber::ide {

/// `head`, the parameters between commas, and `tail` make `pub fn name<T>(a: T, b: u32) -> T where T: Int`.
struct Signature {
    std::string head;
    std::vector<std::string> params;
    std::string tail;

    std::string text() const;
};

/// Of a function, or of the constructor of a tuple struct or variant.
Signature signature_of(sema::Program& program, sema::Def* function);

/// Such as `pub struct Pair<T>`, `impl<T> Add for Pair<T>`, `const N: u32 = 4` or `Some(T)`.
std::string declaration_of(sema::Program& program, sema::Def* def);
std::string declaration_of(sema::Program& program, const sema::FieldDef& field);

/// Such as `std::math::dot` or `crate::Pair::swap`. An impl stands as its type.
std::string full_name_of(sema::Program& program, sema::Def* def);

/// Without comments, and with each run of blanks as one space.
std::string on_one_line(std::string_view source);

}  // namespace umber::ide
