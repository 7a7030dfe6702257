// HLSL for Direct3D.
#include <spirv_hlsl.hpp>

#include "backends/cross/languages.h"
#include "backends/cross/translator.h"

namespace umber::cross {

std::string write_hlsl(const Job& job) {
    Translator<spirv_cross::CompilerHLSL> translator(job);
    spirv_cross::CompilerHLSL::Options options;
    options.shader_model = job.version;
    translator.set_hlsl_options(options);
    return translator.compile();
}

}  // namespace umber::cross
