// What the shaders of a ray-tracing pipeline get from each other and from the shader binding table.
#include <algorithm>

#include "frontend/lower/interface_builder.h"
#include "frontend/lower/ray_data.h"

namespace umber::lower {
namespace {

const RayChannel* channel_of(const sema::Program& program, const ast::Attribute& attribute) {
    const auto* found = std::ranges::find(kRayChannels, program.text(attribute.name.name), &RayChannel::attribute);
    return found != std::end(kRayChannels) ? found : nullptr;
}

}  // namespace

std::optional<Port> InterfaceBuilder::declare_ray_port(const Declaration& declaration, const LoweredType& lowered) {
    const RayChannel* channel = nullptr;
    for (const ast::Attribute& attribute : declaration.attributes) {
        const RayChannel* named = channel_of(program_, attribute);
        if (named == nullptr) continue;
        if (channel != nullptr) {
            report(attribute.span, format("`{}` is already `#[{}]`", declaration.name, channel->attribute));
        }
        channel = named;
    }
    if (channel != nullptr) return declare_ray_data(declaration, *channel);
    if (!ir::stages::kRayTracing.contains(stage_) || declaration.direction != AddressSpace::Output) return {};

    const bool is_any_hit = stage_ == ir::Stage::AnyHit;
    if (!lowered.type || (is_any_hit && is_lang(declaration.type, Lang::Verdict))) return Port{declaration.type};
    return reject(declaration, "cannot be returned by " + ir::describe(stage_),
                  is_any_hit ? "return a `std::ray::Verdict`, or nothing to accept every hit"
                             : "write it to a buffer or to a `#[payload]`, a parameter of type `&mut T`");
}

Port InterfaceBuilder::declare_ray_data(const Declaration& declaration, const RayChannel& channel) {
    if (!channel.stages.contains(stage_) || declaration.direction == AddressSpace::Output) {
        report(declaration.span, format("`#[{}]` is an input of {}", channel.attribute, ir::describe(channel.stages)));
        return {};
    }
    const bool is_record = channel.space == AddressSpace::ShaderRecord;
    const Ty type = declaration.type;
    const std::string_view form = !type->is(TyKind::View) ? "T" : type->is_mutable_view() ? "&mut T" : "&T";
    // A shader may promise not to write what it could.
    const bool only_reads = form == "&T" && channel.form == "&mut T";
    if (form != channel.form && !only_reads) {
        return reject(declaration, format("cannot be `#[{}]`", channel.attribute),
                      format("give it a type of the form `{}`", channel.form));
    }
    for (const ast::Attribute& attribute : declaration.attributes) {
        const Symbol name = attribute.name.name;
        if (channel_of(program_, attribute) != nullptr || (is_record && name == sym::kLayout)) continue;
        const bool is_builtin =
            std::ranges::count(ir::builtins(), program_.text(name), &ir::BuiltinInfo::attribute) != 0;
        if (is_builtin || name == sym::kBind || name == sym::kSet || name == sym::kLayout || name == sym::kLocation) {
            report(attribute.span, format("`#[{}]` does not go with `#[{}]`", program_.text(name), channel.attribute));
        }
    }

    const Ty contents = type->is(TyKind::View) ? type->target() : type;
    const LoweredType& lowered = instantiator_.lower(contents, at(declaration.span));
    if (const std::string_view problem = ray_data_problem(module_, lowered); !problem.empty()) {
        return reject(declaration, format("cannot be `#[{}]`: it {}", channel.attribute, problem));
    }
    if (!lowered.type) return {type};
    const auto earlier = std::ranges::find(interface_.globals, channel.space,
                                           [&](ir::GlobalId id) { return module_.globals[id].space; });
    if (earlier != interface_.globals.end()) {
        report(declaration.span, format("`{}` is a second `#[{}]`", declaration.name, channel.attribute),
               sema::kInterfaceClash)
            .label(module_.globals[*earlier].span, "the other")
            .help("a shader has only one: put both in a struct");
        return {};
    }
    const ir::Layout record_layout = declaration.is_scalar_layout ? ir::Layout::Scalar : ir::Layout::Std430;
    interface_.globals.push_back(module_.add_global({.name = module_.names.intern(declaration.name),
                                                     .span = declaration.span,
                                                     .space = channel.space,
                                                     .type = lowered.type,
                                                     .layout = is_record ? record_layout : ir::Layout::None,
                                                     .is_read_only = channel.form != "&mut T"}));
    instantiator_.ray_receivers.push_back({channel.space, contents, declaration.span});
    return {type, interface_.globals.back()};
}

}  // namespace umber::lower
