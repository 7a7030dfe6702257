// A whole program in IR.
//
// The front end uses pointers freely: it stores them, puts them in structs and returns them. `passes::resolve_views`
// then brings the module into the *resolved* form, which the optimiser and the back ends need:
//   - every pointer is a chain of `field`, `element` and `at_address` from a `var`, a global or a parameter;
//   - a pointer argument is a whole `var` or a pointer parameter, and no two of one call are the same;
//   - nothing else takes, holds or yields a pointer, and there is no `unsize` or `aliased`.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "ir/builtin.h"
#include "ir/function.h"
#include "ir/spirv_declaration.h"

namespace umber::ir {

enum class AddressSpace : uint8_t {
    Storage,
    Uniform,
    Push,
    Handle,  ///< An image or a sampler.
    Workgroup,
    TaskPayload,   ///< What a task shader's workgroup shares, and hands to its mesh shaders.
    RayPayload,    ///< That of the ray which a hit or miss shader runs for.
    CallableData,  ///< What a callable shader's caller passed.
    HitAttributes,
    ShaderRecord,  ///< A buffer that lies in the shader binding table.
    Input,
    Output,
    Constant,  ///< A read-only table with an initializer.
    /// All memory that device addresses reach, seen as an unsized array. `at_address` says where that starts.
    Device,
};

/// How a buffer's contents are laid out; see `layout.h`.
enum class Layout : uint8_t { None, Std140, Std430, Scalar };

enum class Interpolation : uint8_t { Perspective, Flat, NoPerspective };
enum class Sampling : uint8_t { Center, Centroid, Sample };

/// How many descriptors a resource's binding has. With several, the global's type is an array with an element for
/// each, which may be unsized. An unbounded array's length is a specialization constant that only the host knows.
enum class DescriptorCount : uint8_t { One, Fixed, Unbounded };

/// How the depth that a fragment shader returns compares with the one that it would have had.
enum class DepthBound : uint8_t { None, Greater, Less, Unchanged };
inline constexpr std::string_view kDepthBoundWords[] = {"", "greater", "less", "unchanged"};

struct Global {
    Symbol name;  ///< The path from the entry point's parameter, such as `material.albedo`.
    Span span;
    AddressSpace space = AddressSpace::Workgroup;
    /// The contents. A buffer may hold any type, and a storage buffer may be, or end in, an unsized array.
    /// An input or output is a scalar, vector or matrix, or an array of those.
    TypeId type;
    TypeId pointer_type;  ///< `Module::add_global` fills this in.
    Layout layout = Layout::None;
    bool is_read_only = false;            ///< Nothing writes it while the shader runs.
    bool has_only_atomic_writes = false;  ///< It would be read-only, but for its atomics.
    bool is_aliased = false;              ///< Another global of the same binding is a view of the same bytes.
    bool is_coherent = false;             ///< Every access goes to memory that the whole device shares, past any cache.
    /// A resource that is numbered together with those of the file's other vertex and fragment shaders.
    bool is_graphics_resource = false;
    uint32_t set = 0;
    uint32_t binding = 0;
    DescriptorCount descriptors = DescriptorCount::One;
    uint32_t attachment = 0;  ///< The index of an input attachment, or of the first in an array.
    uint32_t location = 0;    ///< Of an input or output that is no builtin.
    Builtin builtin = Builtin::None;
    Interpolation interpolation = Interpolation::Perspective;
    Sampling sampling = Sampling::Center;
    ConstantId initializer;
    Rate rate = Rate::Vertex;
    /// An input or output that is an array with an element for each vertex or primitive. They share its locations.
    bool is_arrayed = false;
    bool is_invariant = false;      ///< An output that every shader with the same code computes to the same bits.
    bool is_second_source = false;  ///< A fragment output for blending to use, beside the one at its location.
    DepthBound depth_bound = DepthBound::None;

    /// Whether a workgroup's invocations, and no others, read and write it together.
    bool is_shared_by_workgroup() const {
        return space == AddressSpace::Workgroup || (space == AddressSpace::TaskPayload && !is_read_only);
    }
    /// Whether its contents stay the same while the shader runs.
    bool is_immutable() const {
        return is_read_only || space == AddressSpace::Uniform || space == AddressSpace::Push ||
               space == AddressSpace::Input || space == AddressSpace::Constant;
    }
};

struct EntryPoint {
    Symbol name;
    Span span;
    Stage stage = Stage::Compute;
    FunctionId function;                       ///< Takes and returns nothing.
    std::array<ConstantId, 3> workgroup_size;  ///< Each a u32, perhaps specialized. If `has_workgroups`.
    /// Every resource, input and output that it declares, used or not, in declaration order.
    std::vector<GlobalId> interface;
    PrimitiveModes primitives = {};
    bool has_early_tests = false;  ///< Of a fragment shader that runs only after the depth and stencil tests.
};

struct Module {
    Interner names;
    TypeTable types;
    ConstantTable constants;
    IdVector<GlobalId, Global> globals;
    /// Calls form no cycle. The front end leaves functions that no entry point reaches: `resolve_views` checks those
    /// in `also_checked` and drops them all. The others may have no body.
    IdVector<FunctionId, Function> functions;
    std::vector<FunctionId> also_checked;
    std::vector<EntryPoint> entry_points;
    IdVector<DeclarationId, SpirvDeclaration> declarations;

    /// A copy to change. It shares the names, types and constants of `original`, which must not change any more, so
    /// any number of threads may do this at once.
    static Module copy_of(std::shared_ptr<const Module> original);

    GlobalId add_global(Global global);
    /// Gives the id of an equal declaration, if there is one.
    DeclarationId declare(SpirvDeclaration declaration);
    /// What one descriptor of a resource holds. For any other global, its type.
    TypeId contents_of(const Global& global) const {
        return global.descriptors == DescriptorCount::One ? global.type : types[global.type].element;
    }
    /// What an input or output holds for one vertex or primitive.
    TypeId varying_type(const Global& global) const {
        return global.is_arrayed ? types[global.type].element : global.type;
    }
    /// Void for none.
    TypeId type_of(const Body& body, Value value) const {
        if (const InstId inst = value.inst()) return body[inst].type;
        if (const ConstantId constant = value.constant()) return constants[constant].type;
        return value ? globals[value.global()].pointer_type : TypeTable::kVoid;
    }

    /// Drops the bits beyond the type's width.
    ConstantId scalar(TypeId type, uint64_t bits);
    ConstantId boolean(bool value) { return constants.scalar(TypeTable::kBool, value ? 1 : 0); }
    ConstantId u32(uint32_t value) { return constants.scalar(TypeTable::kU32, value); }
    /// Rounds to the nearest value of a float type.
    ConstantId floating(TypeId type, double value);
    ConstantId composite(TypeId type, List<ConstantId> parts);
    /// An aggregate whose members are all `part`. If `type` is the part's own, that is the result.
    ConstantId splat(TypeId type, ConstantId part);
    ConstantId zero(TypeId type);
    ConstantId undefined(TypeId type);
    ConstantId spec(Symbol name, uint32_t spec_id, ConstantId default_value);
    /// Folds if no operand is specialized. None if specialization cannot compute `op`, or the default value faults.
    ConstantId spec_op(Op op, TypeId type, List<ConstantId> operands);
    /// A member of a composite, zero or undefined constant.
    ConstantId member(ConstantId aggregate, uint32_t index);
    /// The bits of `value`, if it is a scalar constant that specialization cannot change.
    std::optional<uint64_t> known_bits(Value value) const {
        const ConstantId id = value.constant();
        if (!id || constants[id].kind != ConstantKind::Scalar) return std::nullopt;
        return constants[id].bits;
    }
    bool is_undefined(Value value) const {
        return value.constant() && constants[value.constant()].kind == ConstantKind::Undefined;
    }

private:
    WordMap<ConstantId> zeros_;  ///< By type, since members may share one many times over.
    std::shared_ptr<const Module> original_;
};

}  // namespace umber::ir
