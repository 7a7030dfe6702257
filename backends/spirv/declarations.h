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
    Word type(ir::TypeId type) { return types_[type].id != 0 ? types_[type].id : declare_value_type(type); }
    Word type(Numeric type);
    void require_arithmetic(Numeric type) {
        if (type.bits == 8) sections_.require(Feature::Int8);
        if (type.bits == 16) sections_.require(type.is_float() ? Feature::Float16 : Feature::Int16);
    }
    /// `Numeric::of`, remembered.
    Numeric numeric(ir::TypeId type) {
        Numeric& known = types_[type].numeric;
        return known.lanes != 0 ? known : known = Numeric::of(module_.types, type);
    }
    /// A type that is only loaded, stored or changed in width, for which the storage features are enough.
    Word stored_type(Numeric type);
    /// How `type` lies in memory of the given layout, where a bool is a u32.
    Word stored_type(ir::TypeId type, ir::Layout layout);
    /// The struct that a buffer's variable points to. Contents that are no struct become its only member. Vulkan wants
    /// an unsized array to be the block's own last member, so the structs that lead to one are spliced into it.
    Word block_type(ir::TypeId contents, ir::Layout layout, spv::Decoration kind);
    Word pointer_type(spv::StorageClass storage, Word target);
    /// A pointer to the `stored_type`.
    Word pointer_type(spv::StorageClass storage, ir::TypeId target, ir::Layout layout) {
        KnownPointer& known = types_[target].pointers[layout == ir::Layout::None ? 0 : 1];
        if (known.id == 0 || known.storage != storage || known.layout != layout)
            known = {pointer_type(storage, stored_type(target, layout)), storage, layout};
        return known.id;
    }
    /// What an extended multiplication gives.
    Word pair_type(Word half);
    Word sampled_image_type(Word image);
    Word cooperative_matrix_type(Numeric element, ir::MatrixShape shape);  // In cooperative_matrices.cpp.
    /// Of a type that has been declared, in any layout.
    uint8_t narrow_scalars(ir::TypeId type);
    Word alignment(ir::TypeId type, ir::Layout layout) { return layouts_.of(type, layout).alignment; }
    /// Asks for arithmetic on each narrow type that no storage feature has made legal to declare. Called last.
    void require_remaining_narrow_types();

    // Constants (constants.cpp).

    Word constant(ir::ConstantId id) { return constants_[id] != 0 ? constants_[id] : declare_with_operands(id); }
    /// Has `bits` in every lane.
    Word constant(Numeric type, uint64_t bits);
    Word u32(uint32_t value) {
        return value < small_u32s_.size() && small_u32s_[value] != 0 ? small_u32s_[value] : constant(kU32, value);
    }
    Word array_length(const ir::Type& array);

private:
    struct Member {
        ir::Field field;
        uint64_t offset = 0;
    };

    struct KnownPointer {
        Word id = 0;
        spv::StorageClass storage = spv::StorageClassUniformConstant;
        ir::Layout layout = ir::Layout::None;
    };
    /// Each part is zero until it is asked for.
    struct KnownType {
        Word id = 0;
        Numeric numeric{ir::TypeKind::Void, 0, 0};
        std::array<KnownPointer, 2> pointers;  ///< The latest without a layout, and with one.
    };

    Word declare_value_type(ir::TypeId type);
    Word declare_type(ir::TypeId id, ir::Layout layout);
    Word declare_array(ir::TypeId id, ir::Layout layout);
    bool has_narrow_types() const;
    uint32_t namesake_rank(ir::TypeId type);
    Word declare_struct(std::string_view name, List<Member> members, ir::Layout layout);
    Word declare_image(const ir::Type& image);
    Word declare_declared(const ir::Type& declared);  // In declared.cpp.
    void append_members(SmallVector<Member>& members, ir::TypeId structure, ir::Layout layout, uint64_t base);

    Word declare_with_operands(ir::ConstantId id);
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
    IdVector<ir::TypeId, KnownType> types_;
    WordMap<Word> laid_out_types_;
    WordMap<uint32_t> namesake_ranks_;
    WordMap<uint8_t> narrow_scalars_;
    IdVector<ir::ConstantId, Word> constants_;
    std::array<Word, 32> small_u32s_{};  ///< By value. Every access chain asks for some.
};

/// Appends a number as `OpConstant` and `OpSwitch` take it.
void append_literal(WordList& words, Numeric type, uint64_t bits);

}  // namespace umber::spirv
