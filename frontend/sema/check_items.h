// The checks that nothing asks for on demand.
#pragma once

#include "frontend/sema/attributes.h"
#include "frontend/sema/program.h"

namespace umber::sema {

/// Checks the declarations of every package that has been read, and the bodies of the program's own, but for those that
/// `waits_to_be_reached`. Called again, it goes on where it stopped.
void check_items(Program& program);

/// Whether a definition is a function that `check_items` leaves to `check_reached_functions`.
bool waits_to_be_reached(const Program& program, const Def& def);
/// All of a function but its body.
void check_signature(Program& program, Def* function);
/// Checks the functions that the request's entry point may need.
void check_reached_functions(Program& program);

/// An impl against its trait, and against the other impls of that trait.
void check_impl(Program& program, Def* impl);
/// A function or constant against its declaration, if it is in the impl of a trait. One that differs loses its body.
void check_against_trait(Program& program, Def* member);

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
