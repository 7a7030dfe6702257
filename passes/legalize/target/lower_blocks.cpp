#include "passes/legalize/target/lower_blocks.h"

#include <vector>

#include "ir/layout.h"
#include "passes/legalize/retype_buffers.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kWordBytes = 4;
/// A `uvec4`, and a register of an HLSL constant buffer.
constexpr uint32_t kRowBytes = 16;

uint64_t round_up(uint64_t size, uint64_t alignment) { return (size + alignment - 1) / alignment * alignment; }

/// Judges whether a target can declare one block with its own fields.
class BlockJudge {
public:
    /// `implied` is the layout that the target's declaration would have: none if it takes any offsets and strides.
    BlockJudge(const TypeTable& types, Layouts& layouts, const TargetSupport& support, const Global& global,
               Layout implied)
        : types_(types), layouts_(layouts), support_(support), global_(global), implied_(implied) {}

    /// Whether the block differs from the implied layout in nothing but the strides of its matrices.
    bool differs_only_in_matrices() { return is_laid_out_alike() && has_other_matrix_; }
    bool accepts() { return is_laid_out_alike() && !has_other_matrix_; }

private:
    /// Where the members so far end.
    struct End {
        uint64_t implied = 0;
        uint64_t packed = 0;  ///< Without the padding that the last one ends in.
    };

    bool is_laid_out_alike() {
        // A block's own members may be given any offsets in HLSL, but not in OpenGL ES. A struct that ends in an
        // unsized array is no member: its fields are.
        uint64_t base = 0;
        End end;
        TypeId type = global_.type;
        while (types_[type].kind == TypeKind::Struct) {
            const Type& block = types_[type];
            const List<uint64_t> offsets = actual(type).offsets;
            for (size_t index = 0; index < block.fields.size() - (block.is_unsized ? 1 : 0); ++index) {
                if (!accepts_member(block.fields[index].type, base + offsets[index], end)) return false;
            }
            if (!block.is_unsized) return true;
            base += offsets.back();
            type = block.fields.back().type;
        }
        return accepts_member(type, base, end);
    }

    bool is_storage() const { return global_.space == AddressSpace::Storage; }
    bool is_constant_buffer() const { return support_.blocks == BlockRules::Hlsl && !is_storage(); }
    TypeLayout actual(TypeId type) const { return layouts_.of(type, global_.layout); }

    bool accepts_member(TypeId type, uint64_t offset, End& end) {
        if (implied_ == Layout::None) return accepts(type);
        const TypeLayout implied = layouts_.of(type, implied_);
        if (offset != round_up(end.implied, implied.alignment)) return false;
        // Unlike C, GLSL's scalar layout puts a member into the padding that ends the one before.
        if (implied_ == Layout::Scalar && offset != round_up(end.packed, implied.alignment)) return false;
        end = {offset + implied.size, types_[type].is_unsized ? 0 : offset + packed_size(type)};
        return accepts(type);
    }

    bool accepts(TypeId type) {
        if (types_[type].is_scalar_or_vector()) return accepts_lanes(type);
        if (is_accepted_.find(type.index) != nullptr) return true;
        const bool is_accepted = types_[type].fields.empty() ? accepts_sequence(type) : accepts_struct(type);
        if (is_accepted) is_accepted_[type.index] = true;
        return is_accepted;
    }

    bool accepts_lanes(TypeId type) const {
        const Type& scalar = types_[types_.scalar_of(type)];
        if (scalar.kind == TypeKind::Bool || scalar.bits == 32) return true;
        if (!support_.has(scalar)) return false;
        if (is_storage()) return support_.has_sized_storage_access;
        // `packoffset` counts whole words, and no vector may straddle two registers.
        return !is_constant_buffer() || (scalar.bits == 64 && actual(type).size <= kRowBytes);
    }

    bool accepts_sequence(TypeId type) {
        const TypeId element = types_[type].element;
        const uint64_t stride = actual(type).stride;
        const bool is_matrix = types_[type].kind == TypeKind::Matrix;
        if (implied_ != Layout::None && stride != layouts_.of(type, implied_).stride) {
            if (!is_matrix) return false;
            has_other_matrix_ = true;
        }
        if (!types_[element].is_scalar_or_vector()) return accepts(element);
        const uint64_t four_lanes = 4 * actual(types_.scalar_of(element)).size;
        // SPIRV-Cross takes every column in std140 for four lanes, which is wrong for `f16` and for two rows of `f64`.
        const bool may_be_std140 = implied_ == Layout::Std140 || implied_ == Layout::Scalar;
        if (is_matrix && may_be_std140 && layouts_.of(type, Layout::Std140).stride != four_lanes) return false;
        // Metal has no strides. A padded scalar or vector is declared as a wider vector.
        return (support_.blocks != BlockRules::Metal || stride <= four_lanes) && accepts(element);
    }

    bool accepts_struct(TypeId type) {
        const List<Field> fields = types_[type].fields;
        const List<uint64_t> offsets = actual(type).offsets;
        End end;
        for (size_t index = 0; index < fields.size(); ++index) {
            if (is_constant_buffer() && offsets[index] != packed_offset(fields[index].type, end.packed)) return false;
            if (!accepts_member(fields[index].type, offsets[index], end)) return false;
        }
        return true;
    }

    /// The size without any padding at the end.
    uint64_t packed_size(TypeId id) const {
        const Type& type = types_[id];
        const TypeLayout layout = actual(id);
        if (type.is_scalar_or_vector()) return layout.size;
        if (type.fields.empty()) return layout.size - layout.stride + packed_size(type.element);
        return layout.offsets.back() + packed_size(type.fields.back().type);
    }

    /// Where a constant buffer puts a field after `end`: a vector is aligned as its scalar, within one register.
    uint64_t packed_offset(TypeId type, uint64_t end) const {
        if (types_[type].is_scalar_or_vector()) {
            const uint64_t offset = round_up(end, actual(types_.scalar_of(type)).size);
            if (offset % kRowBytes + actual(type).size <= kRowBytes) return offset;
        }
        return round_up(end, kRowBytes);
    }

    const TypeTable& types_;
    Layouts& layouts_;
    const TargetSupport& support_;
    const Global& global_;
    Layout implied_;
    bool has_other_matrix_ = false;
    WordMap<bool> is_accepted_;  ///< Fields may share a type many times over.
};

bool can_declare(const TypeTable& types, Layouts& layouts, const TargetSupport& support, const Global& global) {
    const auto as = [&](Layout implied) { return BlockJudge(types, layouts, support, global, implied); };
    const bool is_storage = global.space == AddressSpace::Storage;
    switch (support.blocks) {
        case BlockRules::OpenGl: return as(is_storage ? Layout::Std430 : Layout::Std140).accepts();
        case BlockRules::Hlsl: return as(is_storage ? Layout::None : Layout::Std140).accepts();
        case BlockRules::VulkanGlsl:
            // SPIRV-Cross writes the first layout that has the block's offsets, and does not look at matrices' strides.
            return as(global.layout).accepts() &&
                   (global.layout != Layout::Scalar ||
                    (!as(Layout::Std430).differs_only_in_matrices() && !as(Layout::Std140).differs_only_in_matrices()));
        default: return as(Layout::None).accepts();
    }
}

BufferChange as_words(Module& module, Layouts& layouts, const TargetSupport& support, GlobalId id) {
    TypeTable& types = module.types;
    const Global& global = module.globals[id];
    const bool is_push_uniform = support.blocks == BlockRules::OpenGl || support.blocks == BlockRules::Hlsl;
    // No array in a uniform block is tighter than one of `uvec4`.
    const bool has_rows =
        global.space == AddressSpace::Uniform || (global.space == AddressSpace::Push && is_push_uniform);
    const uint32_t bytes = has_rows ? kRowBytes : kWordBytes;
    const TypeId element = types.vector(TypeTable::kU32, bytes / kWordBytes);
    const auto count = static_cast<uint32_t>(round_up(layouts.of(global.type, global.layout).size, bytes) / bytes);
    return {.global = id,
            .type = types[global.type].is_unsized ? types.unsized_array(element) : types.array(element, count),
            .layout = has_rows ? Layout::Std140 : Layout::Std430,
            .is_words = true};
}

/// The atomics of HLSL's byte-address buffers are documented for `uint` alone.
std::vector<bool> find_signed_atomics(const Module& module) {
    std::vector<bool> by_global(module.globals.size());
    for (const Function& function : module.functions) {
        const Body& body = function.body;
        for (const Inst& inst : body.insts) {
            if (!is_memory_atomic(inst.op)) continue;
            const Value pointer = body.operands(inst)[0];
            const bool is_signed = module.types[module.type_of(body, pointer)].element == TypeTable::kI32;
            if (const GlobalId root = body.root_of(pointer).global(); root && is_signed) by_global[root.index] = true;
        }
    }
    return by_global;
}

}  // namespace

bool lower_blocks(Module& module, const TargetSupport& support) {
    Layouts layouts(module.types);
    std::vector<BufferChange> changes;
    const std::vector<bool> has_signed_atomics = find_signed_atomics(module);
    for (const GlobalId id : module.globals.ids()) {
        const Global& global = module.globals[id];
        // A target that lacks some blocks has no arrays of them, so such an array is unused.
        if (global.layout == Layout::None || global.descriptors != DescriptorCount::One) continue;
        const bool needs_words = support.operations == OperationRules::Hlsl && has_signed_atomics[id.index];
        if (!needs_words && can_declare(module.types, layouts, support, global)) continue;
        changes.push_back(as_words(module, layouts, support, id));
    }
    retype_buffers(module, changes);
    return !changes.empty();
}

}  // namespace umber::passes
