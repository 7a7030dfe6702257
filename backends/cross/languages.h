// What each language's file provides. Each may throw `spirv_cross::CompilerError`.
#pragma once

#include "backends/cross/cross.h"

namespace umber::cross {

std::string write_glsl(const Job& job);
std::string write_hlsl(const Job& job);
std::string write_msl(const Job& job);

}  // namespace umber::cross
