// What every language's translator derives from: one of SPIRV-Cross's compilers, set up for a job.
#pragma once

#include <spirv_glsl.hpp>

#include "backends/cross/cross.h"

namespace umber::cross {

template <class Compiler>
class Translator : public Compiler {
public:
    explicit Translator(const Job& job) : Compiler(job.binary.words), job_(job) {
        this->options.vertex.flip_vert_y = job.options.flip_y;
    }

protected:
    const Job& job_;
};

/// The SPIR-V variable of a resource, or 0 if the entry point does not use it. Ask before changing any binding.
uint32_t variable_of(const spirv_cross::Compiler& compiler, const reflect::Resource& resource);

}  // namespace umber::cross
