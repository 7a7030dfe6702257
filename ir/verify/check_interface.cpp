// The rules for globals and entry points.
#include <algorithm>

#include "ir/raster.h"
#include "ir/signature.h"
#include "ir/verify/checker.h"

namespace umber::ir {
namespace {

bool is_varying(const Global& global) {
    return global.space == AddressSpace::Input || global.space == AddressSpace::Output;
}

bool is_interpolated_specially(const Global& global) {
    return global.interpolation != Interpolation::Perspective || global.sampling != Sampling::Center;
}

TypeId innermost_element(const TypeTable& types, TypeId type) {
    while (types[type].kind == TypeKind::Array) type = types[type].element;
    return type;
}

const Type& scalar_within(const TypeTable& types, TypeId type) {
    return types[types.scalar_of(innermost_element(types, type))];
}

void check_varying(const Checker& checker, const Global& global) {
    const TypeTable& types = checker.module.types;
    if (global.builtin == Builtin::None) {
        const Type& scalar = scalar_within(types, global.type);
        checker.require(scalar.is_scalar() && scalar.kind != TypeKind::Bool && scalar.bits != 8,
                        "an input or output is made of numbers of 16 bits or more");
        return;
    }
    const BuiltinInfo& builtin = info(global.builtin);
    const bool is_input = global.space == AddressSpace::Input;
    if ((is_input ? builtin.input_of : builtin.output_of).empty()) {
        checker.fail("`{}` is an {}", builtin.attribute, is_input ? "output" : "input");
    }
    if (!is_type_of(builtin, types, checker.module.varying_type(global))) {
        checker.fail("the builtin `{}` has another type", builtin.attribute);
    }
}

void check_varying_in_stage(const Checker& checker, const Global& global, Stage stage) {
    if (global.builtin != Builtin::None) {
        const BuiltinInfo& builtin = info(global.builtin);
        if (!(global.space == AddressSpace::Input ? builtin.input_of : builtin.output_of).contains(stage)) {
            checker.fail("the builtin `{}` belongs to another stage", builtin.attribute);
        }
        return;
    }
    checker.require(stage != Stage::Compute, "a compute shader has no inputs or outputs but builtins");
    const TypeTable& types = checker.module.types;
    const bool is_input = global.space == AddressSpace::Input;
    checker.require(((is_input ? ~stages::kMesh : stages::kAll) & stages::kGraphics & ~stages::kTask).contains(stage),
                    "in this stage it can only be a builtin");
    if (stage == (is_input ? Stage::Vertex : Stage::Fragment)) {
        checker.require(!is_interpolated_specially(global), "vertex inputs and fragment outputs are not interpolated");
    } else if (stage == Stage::Fragment) {
        const Type& scalar = scalar_within(types, global.type);
        checker.require(global.interpolation == Interpolation::Flat || (!scalar.is_integer() && scalar.bits != 64),
                        "a fragment input of integers or `f64` must be flat");
    }
}

/// The stages that get what lies in one of the spaces of ray tracing, and for any other space none.
StageSet receivers_of(AddressSpace space) {
    switch (space) {
        case AddressSpace::RayPayload: return stages::kClosestHit | stages::kAnyHit | stages::kMiss;
        case AddressSpace::CallableData: return stages::kCallable;
        case AddressSpace::HitAttributes: return stages::kClosestHit | stages::kAnyHit;
        case AddressSpace::ShaderRecord: return stages::kRayTracing;
        default: return stages::kNone;
    }
}

void check_ray_interface(Checker& checker, const EntryPoint& entry) {
    WordMap<bool> spaces;
    for (const GlobalId id : entry.interface) {
        const Global& global = checker.module.globals[id];
        checker.span = global.span;
        checker.require(
            !stages::kRayTracing.contains(entry.stage) || !is_varying(global) || global.builtin != Builtin::None,
            "a ray-tracing shader has no inputs or outputs but builtins");
        if (receivers_of(global.space).empty()) continue;
        checker.require(receivers_of(global.space).contains(entry.stage),
                        "this address space belongs to another stage");
        checker.require(!std::exchange(spaces[static_cast<uint8_t>(global.space)], true),
                        "an entry point has one global in this address space at most");
        checker.require(global.is_read_only == (global.space >= AddressSpace::HitAttributes),
                        "hit attributes and shader records are read-only, and payloads and callable data are not");
    }
}

void check_locations(Checker& checker, const EntryPoint& entry, AddressSpace space) {
    std::vector<const Global*> placed;
    for (const GlobalId id : entry.interface) {
        const Global& global = checker.module.globals[id];
        if (global.space == space && global.builtin == Builtin::None && !global.is_second_source)
            placed.push_back(&global);
    }
    std::stable_sort(placed.begin(), placed.end(),
                     [](const Global* a, const Global* b) { return a->location < b->location; });
    uint64_t first_free = 0;
    for (const Global* global : placed) {
        checker.span = global->span;
        if (global->location < first_free) checker.fail("location {} is taken already", global->location);
        first_free = global->location + location_count(checker.module.types, checker.module.varying_type(*global));
        if (first_free > kMostLocations) checker.fail("this would lie past location {}", kMostLocations);
    }
}

void check_signature(Checker& checker, const EntryPoint& entry) {
    const Function& function = checker.module.functions[entry.function];
    checker.require(function.params.empty() && function.result == TypeTable::kVoid,
                    "an entry point's function takes and returns nothing");
    if (!has_workgroups(entry.stage)) return;
    for (const ConstantId id : entry.workgroup_size) {
        checker.require(static_cast<bool>(id), "this stage needs a workgroup size");
        const Constant& size = checker.checked(id);
        checker.require(size.type == TypeTable::kU32 && size.bits != 0, "a workgroup size is a `u32` above zero");
    }
}

void check_descriptor_count(Checker& checker, const Global& global) {
    const Type& type = checker.checked(global.type);
    const bool is_array = type.kind == TypeKind::Array;
    if (global.descriptors == DescriptorCount::One) {
        return checker.require(!is_array || !type.is_unsized, "an array's elements must have a size");
    }
    const AddressSpace space = global.space;
    checker.require(space == AddressSpace::Storage || space == AddressSpace::Uniform || space == AddressSpace::Handle,
                    "only what has a binding can be an array of descriptors");
    checker.require(is_array, "an array of descriptors has an array's type");
    const bool is_unbounded = type.spec_length && checker.module.constants[type.spec_length].kind == ConstantKind::Spec;
    checker.require(global.descriptors == DescriptorCount::Unbounded ? is_unbounded : !type.spec_length,
                    "an unbounded array of descriptors, and no other, has a specialization constant for its length");
}

}  // namespace

void check_global(Checker& checker, const Global& global) {
    checker.span = global.span;
    check_descriptor_count(checker, global);
    const Type& type = checker.checked(checker.module.contents_of(global));
    const Type& pointer = checker.checked(global.pointer_type);
    const AddressSpace space = global.space;
    const bool is_buffer = space == AddressSpace::Storage || space == AddressSpace::Uniform ||
                           space == AddressSpace::Push || space == AddressSpace::ShaderRecord ||
                           space == AddressSpace::Device;

    checker.require(pointer.kind == TypeKind::Pointer && pointer.element == global.type,
                    "a global's pointer type must lead to its contents");
    checker.require(!type.has_pointer, "a global cannot hold a pointer");
    checker.require(type.kind != TypeKind::RayQuery, "a ray query is a local variable");
    checker.require(type.is_handle() == (space == AddressSpace::Handle),
                    "images and samplers, and nothing else, are in the `handle` space");
    checker.require(!type.is_unsized || space == AddressSpace::Device || space == AddressSpace::Storage,
                    "only a storage buffer can be unsized");
    checker.require(space != AddressSpace::Device || (type.kind == TypeKind::UnsizedArray && !global.is_read_only),
                    "a `device` global is an unsized array, and not read-only");
    checker.require(!type.is_specialized || space == AddressSpace::Workgroup,
                    "only workgroup memory and variables can have a specialized length");
    checker.require(is_buffer == (global.layout != Layout::None), "buffers, and nothing else, have a layout");
    checker.require(space != AddressSpace::Uniform || global.layout != Layout::Std430,
                    "a uniform buffer's layout is `std140` or `scalar`");
    checker.require(!global.is_read_only || (space != AddressSpace::Workgroup && space != AddressSpace::Output),
                    "workgroup memory and outputs cannot be read-only");
    checker.require(static_cast<bool>(global.initializer) == (space == AddressSpace::Constant),
                    "constant globals, and no others, have an initializer");
    if (global.initializer) {
        const Constant& initializer = checker.checked(global.initializer);
        checker.require_type(initializer.type, global.type, "the initializer");
        checker.require(!initializer.is_specialized(), "an initializer cannot be specialized");
    }
    const bool has_location = is_varying(global) && global.builtin == Builtin::None;
    const bool is_weight = is_barycentric(global.builtin) && global.interpolation == Interpolation::Perspective;
    checker.require(has_location || is_weight || !is_interpolated_specially(global),
                    "only what has a location is interpolated");
    checker.require(is_varying(global) || global.builtin == Builtin::None, "a builtin is an input or an output");
    checker.require(is_varying(global) || (global.rate == Rate::Vertex && !global.is_arrayed),
                    "only an input or output has a rate, or is `arrayed`");
    checker.require(!global.is_arrayed || type.kind == TypeKind::Array, "what is `arrayed` is an array");
    if (is_varying(global)) check_varying(checker, global);
}

void check_entry_point(Checker& checker, const EntryPoint& entry, List<GlobalId> used) {
    const Module& module = checker.module;
    checker.require(entry.name.index < module.names.size() && !module.names.text(entry.name).empty(),
                    "an entry point needs a name");
    check_signature(checker, entry);

    WordMap<bool> listed;
    WordMap<bool> builtins;
    bool has_push = false;
    for (const GlobalId id : entry.interface) {
        checker.require(id.index < module.globals.size(), "this global does not exist");
        checker.require(!std::exchange(listed[id.index], true), "the interface lists a global twice");
    }
    for (const GlobalId id : used) {
        if (listed.find(id.index) == nullptr) {
            checker.fail("`{}` is used, but missing from the interface", module.names.text(module.globals[id].name));
        }
    }
    for (const GlobalId id : entry.interface) {
        const Global& global = module.globals[id];
        checker.span = global.span;
        checker.require(global.space != AddressSpace::Push || !std::exchange(has_push, true),
                        "an entry point has one block of push constants at most");
        checker.require(
            global.builtin == Builtin::None ||
                !std::exchange(
                    builtins[pair_key(static_cast<uint8_t>(global.builtin), static_cast<uint8_t>(global.space))], true),
            "an entry point has each builtin once at most");
        if (is_varying(global)) check_varying_in_stage(checker, global, entry.stage);
    }
    check_primitives(checker, entry);
    check_ray_interface(checker, entry);
    check_raster_modes(checker, entry);
    check_locations(checker, entry, AddressSpace::Input);
    check_locations(checker, entry, AddressSpace::Output);
}

}  // namespace umber::ir
