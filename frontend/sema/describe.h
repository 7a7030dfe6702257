// Types and definitions in the words that diagnostics use.
#pragma once

#include <string>

#include "frontend/sema/program.h"

namespace umber::sema {

class Solver;

/// A type as a programmer would write it. The solver, if given, knows what its variables stand for.
std::string describe(const Program& program, Ty type, const Solver* solver = nullptr);

/// "struct", "function" and so on.
std::string_view describe_kind(const Def& def);

/// "`a`", "`a` and `b`", "`a`, `b` and `c`"; a long list is cut short.
std::string quoted_list(const std::vector<std::string>& names);

/// "1 argument", "2 arguments".
std::string counted(size_t count, std::string_view noun);

}  // namespace umber::sema
