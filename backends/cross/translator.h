// What every language's translator derives from: one of SPIRV-Cross's compilers, set up for a job.
#pragma once

#include <spirv_glsl.hpp>

#include "backends/cross/cross.h"
#include "backends/cross/names.h"
#include "backends/cross/temporaries.h"

namespace umber::cross {

template <class Compiler>
class Translator : public Compiler {
public:
    explicit Translator(const Job& job, IsReserved is_reserved = nullptr) : Compiler(job.binary.words), job_(job) {
        this->options.vertex.flip_vert_y = job.options.flip_y;
        // It starts again whenever it learns that a parameter is written, which it does not count as progress.
        this->options.force_recompile_max_debug_iterations = 64;
        for (const uint32_t id : find_temporaries(this->ir)) this->forced_temporaries.insert(id);
        legalize_names(this->ir, is_reserved);
        this->ir.template for_each_typed_id<spirv_cross::SPIRFunction>([](uint32_t, auto& function) {
            // `out` would lose the parts of a variable that the function leaves alone.
            for (auto& parameter : function.arguments) parameter.read_count = 1;
        });
        this->ir.template for_each_typed_id<spirv_cross::SPIRBlock>([&](uint32_t, const auto& block) {
            // An insert must copy its aggregate, which a pasted expression or a later round may still read.
            for (const spirv_cross::Instruction& instruction : block.ops) {
                if (instruction.op != spv::OpCompositeInsert) continue;
                this->block_composite_insert_overwrite.insert(this->stream(instruction)[3]);
            }
        });
    }

protected:
    const Job& job_;
};

/// The SPIR-V variable of a resource, or 0 if the entry point does not use it. Ask before changing any binding.
uint32_t variable_of(const spirv_cross::Compiler& compiler, const reflect::Resource& resource);

}  // namespace umber::cross
