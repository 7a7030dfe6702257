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
    /// Otherwise each invocation would copy them into variables.
    void declare_tables_as_const() {
        this->ir.template for_each_typed_id<spirv_cross::SPIRVariable>([&](uint32_t id, auto& table) {
            if (table.storage != spv::StorageClassPrivate || table.initializer == 0) return;
            auto* contents = this->template maybe_get<spirv_cross::SPIRConstant>(table.initializer);
            if (contents == nullptr || contents->specialization) return;
            contents->is_used_as_lut = true;
            if (this->get_name(contents->self).empty()) this->set_name(contents->self, this->get_name(id));
            table.static_expression = table.initializer;
            table.statically_assigned = table.remapped_variable = true;
        });
    }

    /// `symbol` takes a variable and its location.
    template <class Symbol>
    void report_varyings(const Symbol& symbol) {
        this->ir.template for_each_typed_id<spirv_cross::SPIRVariable>([&](uint32_t id, const auto& variable) {
            if (!this->has_decoration(id, spv::DecorationLocation)) return;
            const uint32_t location = this->get_decoration(id, spv::DecorationLocation);
            reflect::EntryPoint& entry = job_.description;
            for (reflect::Varying& varying :
                 variable.storage == spv::StorageClassInput ? entry.inputs : entry.outputs) {
                const bool is_second = this->has_decoration(id, spv::DecorationIndex);
                if (varying.location == location && varying.is_second_source == is_second)
                    varying.symbol = symbol(variable, location);
            }
        });
    }

    /// Those of everything but the entry point.
    std::unordered_set<std::string> all_names() const {
        std::unordered_set<std::string> names;
        for (const auto& [id, meta] : this->ir.meta) {
            if (id != this->ir.default_entry_point) names.insert(meta.decoration.alias);
        }
        return names;
    }

    /// For a language in which it need not be `main`.
    std::string entry_name(IsReserved is_reserved) const {
        std::string name = this->get_entry_point().name;
        if (name == "main") return name;
        const std::unordered_set<std::string> taken = all_names();
        for (name = identifier_for(name, is_reserved); taken.contains(name);) name = with_suffix(name, "main");
        return name;
    }

    const Job& job_;
};

/// The SPIR-V variable of a resource, or 0 if the entry point does not use it. Ask before changing any binding.
uint32_t variable_of(const spirv_cross::Compiler& compiler, const reflect::Resource& resource);

}  // namespace umber::cross
