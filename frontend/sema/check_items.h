// The checks that nothing asks for on demand.
#pragma once

#include "frontend/sema/attributes.h"
#include "frontend/sema/program.h"

namespace umber::sema {

/// Checks the declarations of every package that has been read, and the bodies of the program's own.
/// Call it again after more have been read: it goes on from `program.checked_defs`.
void check_items(Program& program);

/// An impl against its trait, and against the other impls of that trait.
void check_impl(Program& program, Def* impl);

/// Reports functions that call themselves, directly or not, and marks their bodies as having errors.
/// Calls through a trait are left to lowering.
void check_recursion(Program& program);
Diagnostic& report_recursion(Program& program, Span call, std::string_view callee, std::string_view caller);

/// An import or a private function that nothing uses, as `report_lint` takes it.
struct UnusedItem {
    Lint lint;
    LintLevel level;
    Span span;
    std::string message;
};

/// Those whose lint is not allowed.
std::vector<UnusedItem> find_unused_items(Program& program);

}  // namespace umber::sema
