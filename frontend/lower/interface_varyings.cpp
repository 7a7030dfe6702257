// Stage inputs and outputs: the builtins, and those with a location.
#include <algorithm>

#include "frontend/lower/interface_builder.h"
#include "frontend/sema/describe.h"
#include "ir/raster.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace umber::lower {

const ir::BuiltinInfo* InterfaceBuilder::builtin_of(const Declaration& declaration) {
    const ir::BuiltinInfo* found = nullptr;
    for (const ast::Attribute& attribute : declaration.attributes) {
        const std::string_view name = program_.text(attribute.name.name);
        for (const ir::BuiltinInfo& rule : ir::builtins()) {
            if (rule.attribute != name) continue;
            if (found != nullptr)
                report(attribute.span, format("`{}` is already `#[{}]`", declaration.name, found->attribute));
            found = &variant_of(declaration, rule);
        }
    }
    const bool is_output = declaration.direction == AddressSpace::Output;
    const bool returns_vertex = stage_ == ir::Stage::Vertex || stage_ == ir::Stage::TessEval;
    const bool is_lone_vector =
        is_output && returns_vertex && declaration.name == "result" && declaration.type->is(TyKind::Vector);
    if (found == nullptr && (is_lone_vector || declaration.is_position)) return &ir::info(ir::Builtin::Position);
    const bool is_coordinate =
        found != nullptr && found->builtin == ir::Builtin::Position && stage_ == ir::Stage::Fragment && !is_output;
    return is_coordinate ? &ir::info(ir::Builtin::FragCoord) : found;
}

ir::GlobalId InterfaceBuilder::find_builtin(ir::Builtin builtin, AddressSpace direction) const {
    const auto found = std::ranges::find_if(interface_.globals, [&](ir::GlobalId id) {
        return module_.globals[id].builtin == builtin && module_.globals[id].space == direction;
    });
    return found != interface_.globals.end() ? *found : ir::GlobalId();
}

/// Unless a later stage of the same file may be the one to work the position out.
void InterfaceBuilder::require_position(Span span) {
    using namespace ir::stages;
    const ir::StageSet later = stage_ == ir::Stage::Vertex     ? kReadsVertices
                               : stage_ == ir::Stage::TessEval ? kGeometry
                                                               : kNone;
    if (!is_valid_ || find_builtin(ir::Builtin::Position, AddressSpace::Output) || !(later & companions_).empty())
        return;
    if (later.empty()) {
        report(span, format("the vertices of {} must have a position", ir::describe(stage_)))
            .help("make them a `vec4`, or a struct with a `#[position]` field");
    } else {
        report(span, format("{} must return its position", ir::describe(stage_)))
            .help("return a `vec4`, or a struct with a `#[position]` field");
    }
}

ir::GlobalId InterfaceBuilder::add_stage_data(const Declaration& declaration, ir::TypeId type) {
    interface_.globals.push_back(
        module_.add_global({.name = module_.names.intern(declaration.name),
                            .span = declaration.span,
                            .space = declaration.direction,
                            .type = declaration.count != 0 ? module_.types.array(type, declaration.count) : type,
                            .is_read_only = declaration.direction == AddressSpace::Input,
                            .rate = declaration.rate,
                            .is_arrayed = declaration.count != 0}));
    apply_raster_attributes(declaration, module_.globals[interface_.globals.back()]);
    return interface_.globals.back();
}

ir::GlobalId InterfaceBuilder::add_builtin(const Declaration& declaration, ir::Builtin builtin, ir::TypeId type) {
    if (const ir::GlobalId earlier = find_builtin(builtin, declaration.direction)) {
        if (declaration.direction == AddressSpace::Output)
            report(declaration.span, format("`#[{}]` is returned twice", ir::info(builtin).attribute),
                   sema::kInterfaceClash);
        return earlier;
    }
    const ir::GlobalId id = add_stage_data(declaration, type);
    module_.globals[id].builtin = builtin;
    if (ir::is_barycentric(builtin)) module_.globals[id].sampling = declaration.sampling;
    if (stage_ == ir::Stage::Fragment) module_.globals[id].rate = ir::Rate::Vertex;
    return id;
}

Port InterfaceBuilder::declare_builtin(const Declaration& declaration, const ir::BuiltinInfo& rule,
                                       const LoweredType& lowered) {
    const bool is_input = declaration.direction == AddressSpace::Input;
    // So that a fragment shader can take a mesh's struct whole: what is culled has no fragments.
    const bool is_culling = rule.builtin == ir::Builtin::CullPrimitive && lowered.type == ir::TypeTable::kBool;
    if (is_culling && is_input && declaration.rate == ir::Rate::Primitive)
        return {.type = declaration.type, .fixed = module_.boolean(false)};
    if (!(is_input ? rule.input_of : rule.output_of).contains(stage_)) {
        Diagnostic& error =
            report(declaration.span, format("`#[{}]` is {}", rule.attribute, ir::describe_places(rule)));
        if (rule.builtin == ir::Builtin::PointSize && stage_ == ir::Stage::Fragment && is_input)
            error.help("return it beside the struct that both stages share, not in it");
        return {};
    }
    if (!accepts_builtin(declaration, rule)) return {};
    if (std::optional<Port> port = declare_raster_builtin(declaration, rule)) return std::move(*port);
    const ir::TypeId type = lowered.type;
    if (rule.builtin == ir::Builtin::OuterLevels || rule.builtin == ir::Builtin::InnerLevels)
        return declare_levels(declaration, rule, type);
    if (!type || !ir::is_type_of(rule, module_.types, type) || declaration.type->is(TyKind::Adt)) {
        std::string expected = ir::print(module_, module_.types.vector(rule.scalar, rule.lanes));
        if (rule.length == ir::BuiltinInfo::kFourColumns) {
            expected = "mat4x3";
        } else if (rule.length != 0) {
            const bool is_any = rule.length == ir::BuiltinInfo::kAnyLength;
            expected = format("[{}; {}]", expected, is_any ? "N" : std::to_string(rule.length));
        }
        report(declaration.span, format("`#[{}]` must be `{}`, not `{}`", rule.attribute, expected,
                                        describe(program_, declaration.type)));
        return {};
    }
    return {declaration.type, add_builtin(declaration, rule.builtin, type)};
}

Port InterfaceBuilder::declare_varying(Declaration& declaration, const LoweredType& lowered) {
    const bool is_input = declaration.direction == AddressSpace::Input;
    if (ir::stages::kRayTracing.contains(stage_)) {
        return reject(declaration, "cannot be an input of " + ir::describe(stage_),
                      "mark it as a builtin, or as `#[hit_attributes]`; or pass it in `Push<T>` or `Uniform<T>`");
    }
    if (stage_ == ir::Stage::Compute) {
        return reject(declaration, "cannot be an input: a compute shader has only builtins and resources",
                      "pass it in `Push<T>` or `Uniform<T>`, or mark a builtin, as in `#[global_id] id: uvec3`");
    }
    if (ir::has_workgroups(stage_) && is_input) {
        return reject(declaration, format("cannot be an input: {} has no vertices to read", ir::describe(stage_)),
                      "read them from a buffer, or mark a builtin, as in `#[local_index] lane: u32`");
    }
    if (!settle_rate(declaration)) return {};
    const Ty element = declaration.type->is(TyKind::Array) ? declaration.type->element() : declaration.type;
    const Ty scalar = element->scalar();
    const bool is_target = stage_ == ir::Stage::Fragment && !is_input;
    if (!scalar->is_number() || lowered.has_spec_length ||
        (is_target && (element->is(TyKind::Matrix) || scalar->bits() == 64)) || scalar->bits() == 8) {
        return reject(declaration,
                      format("cannot be {} of a {} shader", is_input ? "an input" : "an output", ir::info(stage_).name),
                      "pass it as `u32`s or `f32`s, alone or in vectors");
    }
    const bool is_interpolated =
        stage_ != (is_input ? ir::Stage::Vertex : ir::Stage::Fragment) && declaration.rate != ir::Rate::Patch;
    if (stage_ == ir::Stage::Fragment && is_input && (scalar->is_integer() || scalar->bits() == 64))
        declaration.interpolation = ir::Interpolation::Flat;
    const bool is_wide = scalar->bits() == 64 && element != scalar && element->args.back()->value > 2;
    const uint64_t size = uint64_t{is_wide ? 2U : 1U} * (element->is(TyKind::Matrix) ? element->args[1]->bits() : 1) *
                          (element != declaration.type ? declaration.type->args[1]->bits() : 1);
    if (declaration.location.value_or(0) + size > ir::kMostLocations)
        return reject(declaration, format("would lie past location {}", ir::kMostLocations));

    ir::Global& global = module_.globals[add_stage_data(declaration, lowered.type)];
    global.location = declaration.location.value_or(0);
    if (is_interpolated) {
        global.interpolation = declaration.interpolation;
        global.sampling = declaration.sampling;
    }
    varyings_.push_back({interface_.globals.back(), static_cast<uint32_t>(size), declaration.location.has_value()});
    if (declaration.location) *declaration.location += static_cast<uint32_t>(size);
    return {declaration.type, interface_.globals.back()};
}

void InterfaceBuilder::assign_locations(AddressSpace direction) {
    WordMap<ir::GlobalId> taken;
    uint32_t next = 0;
    for (const bool is_placed : {true, false}) {
        for (const Varying& varying : varyings_) {
            ir::Global& global = module_.globals[varying.global];
            if (global.space != direction || varying.is_placed != is_placed) continue;
            for (uint32_t free = 0; !is_placed && free < varying.size; ++next) {
                free = taken.find(next) == nullptr ? free + 1 : 0;
                global.location = next + 1 - free;
            }
            if (global.location + varying.size > ir::kMostLocations) {
                report(global.span,
                       format("`{}` would lie past location {}", module_.names.text(global.name), ir::kMostLocations));
                return;
            }
            for (uint32_t location = global.location; location < global.location + varying.size; ++location) {
                const ir::GlobalId other = std::exchange(taken[location], varying.global);
                if (!other) continue;
                report(global.span,
                       format("`{}` and `{}` are both at location {}", module_.names.text(module_.globals[other].name),
                              module_.names.text(global.name), location),
                       sema::kInterfaceClash)
                    .label(module_.globals[other].span, "the other");
                break;
            }
        }
    }
}

}  // namespace umber::lower
