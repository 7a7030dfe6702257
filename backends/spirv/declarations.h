// Types and constants, each declared when it is first asked for. They share a class because each needs the other: an
// array's length is a constant.
//
// An IR struct or array has one SPIR-V type for each layout that it is stored in, and an undecorated one for values
// and for function, private and workgroup memory.
#pragma once

#include <array>

#include "backends/spirv/queries.h"
#include "backends/spirv/sections.h"
#include "ir/layout.h"

namespace umber::spirv {

/// The 8- and 16-bit scalars inside a type.
enum NarrowScalars : uint8_t { kHas8Bits = 1, kHas16Bits = 2 };

class Declarations {
public:
    Declarations(const ir::Module& module, Sections& sections);

    // Types (types.cpp).

    /// The type of a value that takes part in arithmetic, which for a narrow one is a feature of its own.
    Word type(ir::TypeId type);
    Word type(Numeric type);
    void require_arithmetic(Numeric type);
    /// A type that is only loaded, stored or changed in width, for which the storage features are enough.
    Word stored_type(Numeric type);
    /// How `type` lies in memory of the given layout, where a bool is a u32.
    Word stored_type(ir::TypeId type, ir::Layout layout);
    /// The struct that a buffer's variable points to. Contents that are no struct become its only member. Vulkan wants
    /// an unsized array to be the block's own last member, so the structs that lead to one are spliced into it.
    Word block_type(ir::TypeId contents, ir::Layout layout, spv::Decoration kind);
    Word pointer_type(spv::StorageClass storage, Word target);
    /// What an extended multiplication gives.
    Word pair_type(Word half);
    Word sampled_image_type(Word image);
    Word cooperative_matrix_type(Numeric element, ir::MatrixShape shape);  // In cooperative_matrices.cpp.
    uint8_t narrow_scalars(ir::TypeId type);
    Word alignment(ir::TypeId type, ir::Layout layout) { return layouts_.of(type, layout).alignment; }
    /// Asks for arithmetic on each narrow type that no storage feature has made legal to declare. Called last.
    void require_remaining_narrow_types();

    // Constants (constants.cpp).

    Word constant(ir::ConstantId constant);
    /// Has `bits` in every lane.
    Word constant(Numeric type, uint64_t bits);
    Word u32(uint32_t value) { return constant(kU32, value); }
    Word array_length(const ir::Type& array);

private:
    struct Member {
        ir::Field field;
        uint64_t offset = 0;
    };

    Word declare_type(ir::TypeId id, ir::Layout layout);
    Word declare_array(ir::TypeId id, ir::Layout layout);
    uint32_t namesake_rank(ir::TypeId type);
    Word declare_struct(std::string_view name, List<Member> members, ir::Layout layout);
    Word declare_image(const ir::Type& image);
    Word declare_declared(const ir::Type& declared);  // In declared.cpp.
    void append_members(SmallVector<Member>& members, ir::TypeId structure, ir::Layout layout, uint64_t base);

    Word declare_constant(const ir::Constant& constant);
    Word declare_composite(const ir::Constant& constant);
    Word declare_spec(const ir::Constant& constant);
    Word declare_spec_op(const ir::Constant& constant);
    Word spec_conversion(Word operand, Numeric from, Numeric to);
    Word spec_op(spv::Op op, Numeric type, Operands operands);
    Word zero(ir::TypeId type);

    const ir::Module& module_;
    Sections& sections_;
    ir::Layouts layouts_;
    std::array<Word, 64> numeric_types_{};
    IdVector<ir::TypeId, Word> types_;
    WordMap<Word> laid_out_types_;
    WordMap<uint32_t> namesake_ranks_;
    WordMap<uint8_t> narrow_scalars_;
    IdVector<ir::ConstantId, Word> constants_;
};

/// Appends a number as `OpConstant` and `OpSwitch` take it.
void append_literal(WordList& words, Numeric type, uint64_t bits);

}  // namespace umber::spirv
