// Constants where types need them: array lengths, generic arguments, attributes and patterns.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

struct Expr;

/// An expression as a constant of the given type. It is not evaluated until it is normalised.
Ty constant_in_type(Program& program, Def* scope, const ast::Expr& expr, Ty type);

/// The value of an expression that cannot wait for generic arguments or specialization. Nothing after an error.
std::optional<int64_t> known_constant(Program& program, Def* scope, const ast::Expr& expr, Ty type);

/// One step of normalising a `Const` that is no trait's: its value, or the arithmetic that defines it, or itself.
Ty unfold_constant(Program& program, Ty constant);

/// A checked expression as a constant in a type, or null if it is more than arithmetic on literals and constants.
Ty as_constant(Program& program, const Expr& expr);

/// The `#[spec]` attribute of a constant, unless `-D` has fixed it.
const ast::Attribute* spec_attribute(const Def& constant);
bool is_specialized(Program& program, Ty constant);

}  // namespace umber::sema
