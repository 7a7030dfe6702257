// What an entry point tells the rasterizer, and the inputs that a fragment shader does not take ready mixed.
#include <algorithm>

#include "frontend/lower/interface_builder.h"
#include "frontend/sema/describe.h"

namespace umber::lower {
namespace {

constexpr uint32_t kMostCorners = 3;
constexpr uint32_t kMostDistances = 64;

bool holds_vertices(const Port& port) { return port.vertices != 0 || std::ranges::any_of(port.fields, holds_vertices); }

}  // namespace

const ast::Attribute* InterfaceBuilder::attribute_named(const Declaration& declaration, std::string_view name) const {
    const Symbol symbol = program_.symbols.find(name);
    return symbol ? find_attribute(declaration.attributes, symbol) : nullptr;
}

std::optional<Port> InterfaceBuilder::declare_unmixed_input(Declaration& declaration) {
    const Ty type = declaration.type;
    const bool is_interpolant = is_lang(type, Lang::Interpolant);
    const bool is_per_vertex = attribute_named(declaration, "per_vertex") != nullptr && declaration.count == 0;
    if (!is_interpolant && !is_per_vertex) return std::nullopt;
    if (stage_ != ir::Stage::Fragment || declaration.direction != AddressSpace::Input) {
        return reject(declaration, is_interpolant ? "can only be an input of a fragment shader"
                                                  : "is `#[per_vertex]`, which only a fragment shader's input can be");
    }
    Declaration inner = declaration;
    inner.type = type->args.empty() ? type : type->args[0];
    if (is_per_vertex) {
        const uint64_t count = type->is(TyKind::Array) && type->args[1]->is(TyKind::Value) ? type->args[1]->bits() : 0;
        if (count == 0 || count > kMostCorners) {
            return reject(declaration, "is `#[per_vertex]`, so it must be an array of 1 to 3",
                          "write `[T; 3]` for a triangle's corners, where `T` is what the vertex shader returns");
        }
        inner.count = static_cast<uint32_t>(count);
    }
    const Port port{.type = type, .fields = {declare(inner)}, .vertices = is_per_vertex ? inner.count : 0};
    declaration.location = inner.location;
    if (is_interpolant && (declaration.count != 0 || holds_vertices(port)))
        return reject(declaration, "cannot be both an `Interpolant` and `#[per_vertex]`");
    if (is_per_vertex && inner.rate == ir::Rate::Primitive)
        return reject(declaration, "cannot be both `#[per_primitive]` and `#[per_vertex]`");
    return port;
}

void InterfaceBuilder::read_raster_attributes(Declaration& declaration, bool is_resource) {
    const bool is_output = declaration.direction == AddressSpace::Output;
    if (const ast::Attribute* invariant = attribute_named(declaration, "invariant")) {
        // A later stage may take the same struct.
        const ir::StageSet stages =
            is_output ? ir::stages::kWritesVertices : ir::stages::kReadsVertices | ir::Stage::Fragment;
        declaration.is_invariant = is_output;
        if (is_resource || !stages.contains(stage_))
            report(invariant->span, "`#[invariant]` is for a vertex's outputs, such as its position");
    }
    if (const ast::Attribute* second = attribute_named(declaration, "second_source")) {
        if (stage_ != ir::Stage::Fragment || !is_output || builtin_of(declaration) != nullptr) {
            report(second->span, "`#[second_source]` is for a colour that a fragment shader returns");
        } else if (!declaration.type->scalar()->is(TyKind::Float) || declaration.type->is(TyKind::Array)) {
            reject(declaration, "cannot be a `#[second_source]`", "blending takes floats, such as a `vec4`");
        }
    }
}

void InterfaceBuilder::apply_raster_attributes(const Declaration& declaration, ir::Global& global) const {
    global.is_invariant = declaration.is_invariant;
    global.is_second_source = attribute_named(declaration, "second_source") != nullptr;
    const ast::Attribute* depth = attribute_named(declaration, "frag_depth");
    if (depth == nullptr || depth->arguments.empty()) return;
    const auto* word = std::ranges::find(ir::kDepthBoundWords, program_.text(sema::as_word(*depth->arguments[0])));
    if (word != std::end(ir::kDepthBoundWords))
        global.depth_bound = static_cast<ir::DepthBound>(word - ir::kDepthBoundWords);
}

const ir::BuiltinInfo& InterfaceBuilder::variant_of(const Declaration& declaration, const ir::BuiltinInfo& written) {
    if (written.builtin == ir::Builtin::ShadingRate && declaration.direction == AddressSpace::Output)
        return ir::info(ir::Builtin::PrimitiveShadingRate);
    if (written.builtin == ir::Builtin::Barycentrics && declaration.interpolation == ir::Interpolation::NoPerspective)
        return ir::info(ir::Builtin::LinearBarycentrics);
    return written;
}

std::optional<Port> InterfaceBuilder::declare_raster_builtin(const Declaration& declaration,
                                                             const ir::BuiltinInfo& rule) {
    using ir::Builtin;
    if (stage_ == ir::Stage::Fragment && declaration.count != 0) {
        return reject(declaration, "is a builtin, which cannot be `#[per_vertex]`",
                      "put the other fields in a struct of their own, and take an array of that");
    }
    const Ty type = declaration.type;
    const bool is_distance = rule.builtin == Builtin::ClipDistance || rule.builtin == Builtin::CullDistance;
    if (is_distance && type->is(TyKind::Array) &&
        instantiator_.lower(type, at(declaration.span)).scalars > kMostDistances)
        return reject(declaration, format("has more than {} distances", kMostDistances), "most GPUs have 8 in all");
    const bool is_rate = rule.builtin == Builtin::ShadingRate || rule.builtin == Builtin::PrimitiveShadingRate;
    if (!is_rate && rule.builtin != Builtin::SampleMask) return std::nullopt;
    if (is_rate ? !is_lang(type, Lang::ShadingRate) : type != program_.types.u32) {
        report(declaration.span, format("`#[{}]` must be `{}`, not `{}`", is_rate ? "shading_rate" : "sample_mask",
                                        is_rate ? "ShadingRate" : "u32", describe(program_, type)));
        return Port();
    }
    // SPIR-V has a word for each 32 samples, and no device has more.
    const ir::TypeId stored = is_rate ? ir::TypeTable::kU32 : module_.types.array(ir::TypeTable::kU32, 1);
    return Port{type, add_builtin(declaration, rule.builtin, stored)};
}

void InterfaceBuilder::settle_fragment_outputs(const Def& function) {
    const ast::Attribute* stage = sema::stage_attribute(function);
    interface_.has_early_tests = !stage->arguments.empty();
    const ir::GlobalId depth = find_builtin(ir::Builtin::FragDepth, AddressSpace::Output);
    if (depth && interface_.has_early_tests) {
        report(module_.globals[depth].span, "a depth that is returned after `early_tests` has no effect")
            .label(stage->span, "the depth is tested and written before the shader runs")
            .help("without `early_tests`, `#[frag_depth(greater)]` or `(less)` lets a GPU still test early");
    }

    const auto is_second = [&](const Varying& varying) { return module_.globals[varying.global].is_second_source; };
    const auto second = std::ranges::find_if(varyings_, is_second);
    if (second == varyings_.end()) return;
    const ir::Global& source = module_.globals[second->global];
    varyings_.erase(second);
    uint32_t targets = 0;
    bool is_at_zero = source.location == 0;
    for (const Varying& varying : varyings_) {
        const ir::Global& global = module_.globals[varying.global];
        if (global.space != AddressSpace::Output) continue;
        targets += varying.size;
        is_at_zero = is_at_zero && global.location == 0 && !global.is_second_source;
    }
    if (targets == 1 && is_at_zero) return;
    report(source.span, "a `#[second_source]` must stand beside exactly one other output, and both at location 0")
        .note("dual-source blending takes two colours for a single target");
}

}  // namespace umber::lower
