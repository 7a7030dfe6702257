// What names.cpp and unknown_names.cpp need of each other.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

/// What an import names in one namespace, or null. Reports nothing.
Def* import_target(Program& program, Import& import, Namespace space);

/// Reports that a module or enum has nothing of this name, with the best advice.
void report_missing_member(Program& program, Def* owner, ast::Ident name, Namespace space);

}  // namespace umber::sema
