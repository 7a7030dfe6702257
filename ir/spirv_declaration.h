// What `#[spirv]` declares: a piece of SPIR-V that the compiler passes on without knowing its meaning.
#pragma once

#include <string>
#include <vector>

#include "ir/op.h"
#include "ir/support/span.h"
#include "ir/types.h"

namespace umber::ir {

struct SpirvDeclaration {
    static constexpr uint32_t kNeverCore = UINT32_MAX;

    enum class Kind : uint8_t {
        Needs,  ///< Nothing but the modes, capabilities and extensions.
        Instruction,
        Builtin,  ///< An input variable, which the op reads.
        Type,
    };

    struct Operand {
        enum class Kind : uint8_t {
            Value,     ///< The id of the op's operand number `word`.
            TypeOf,    ///< The id of that operand's type. For a type, the id of its `element`.
            Constant,  ///< The id of the `u32` constant `word`.
            Literal,
        };

        Kind kind = Kind::Literal;
        uint32_t word = 0;

        bool operator==(const Operand&) const = default;
    };

    struct Mode {
        uint32_t number = 0;
        std::vector<uint32_t> literals;

        bool operator==(const Mode&) const = default;
    };

    Symbol name;
    Span span;
    Kind kind = Kind::Needs;
    uint32_t number = 0;  ///< Of the instruction or the builtin.
    std::string set;      ///< Of an extended instruction.
    std::vector<Operand> operands;

    std::vector<Mode> modes;  ///< Execution modes, for each entry point that reaches it.
    std::vector<uint32_t> capabilities;
    std::vector<std::string> extensions;
    std::vector<std::string> vulkan_extensions;
    std::vector<std::string> features;  ///< Members of Vulkan's feature structs.
    // Minor versions of Vulkan 1.
    uint32_t least_vulkan = 0;
    uint32_t core_vulkan = kNeverCore;  ///< From which it needs no extensions.

    StageSet stages = stages::kAll;
    bool is_uniform = false;  ///< Uniform operands give a result that a whole workgroup agrees on.
    bool is_library = false;  ///< Of the standard library, and so known to be valid.

    bool operator==(const SpirvDeclaration&) const = default;
};

/// Whether an op's immediate is a declaration.
constexpr bool is_declared(Op op) { return op >= Op::Spirv && op <= Op::SpirvPure; }

}  // namespace umber::ir
