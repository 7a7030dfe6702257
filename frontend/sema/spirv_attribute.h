// `#[spirv(...)]`, which declares a function or a type as a piece of SPIR-V. See docs/extensions.md.
#pragma once

#include "frontend/sema/attributes.h"
#include "ir/spirv_declaration.h"

namespace umber::sema {

struct SpirvAttribute {
    /// Just one of `parameter`, `type`, `constant` and `text` is set.
    struct Operand {
        Span span;
        bool is_literal = false;
        std::optional<uint32_t> parameter;
        Ty type = nullptr;      ///< Like the next, it may mention generic parameters.
        Ty constant = nullptr;  ///< A `u32`.
        std::string_view text;
    };

    ir::SpirvDeclaration declaration;  ///< Without its name and operands.
    ir::Op op = ir::Op::Spirv;
    std::vector<Operand> operands;
};

inline bool is_declared_as_spirv(const Def& def) { return find_attribute(def.attributes, sym::kSpirv) != nullptr; }

/// Takes a definition that has the attribute. Gives nothing after reporting a mistake in it.
std::optional<SpirvAttribute> read_spirv_attribute(Program& program, Def* def);

}  // namespace umber::sema
