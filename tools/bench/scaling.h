// Tables on large generated programs. `programs` is the folder that holds `umber`; `shrink` divides every size.
#pragma once

#include <string>

namespace umber::bench {

/// How time and memory grow with ten times the input, in each shape.
std::string scaling_table(const std::string& programs, unsigned rounds, unsigned shrink);

/// A function of 100,000 lines, against glslang.
std::string long_function_table(const std::string& programs, unsigned rounds, unsigned shrink);

}  // namespace umber::bench
