// The Metal Shading Language.
#include <spirv_msl.hpp>

#include "backends/cross/languages.h"
#include "backends/cross/translator.h"

namespace umber::cross {

std::string write_msl(const Job& job) {
    Translator<spirv_cross::CompilerMSL> translator(job);
    spirv_cross::CompilerMSL::Options options;
    options.set_msl_version(job.version / 10, job.version % 10);
    translator.set_msl_options(options);
    return translator.compile();
}

}  // namespace umber::cross
