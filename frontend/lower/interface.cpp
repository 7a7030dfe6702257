#include "frontend/lower/interface.h"

#include "frontend/lower/interface_builder.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {

std::optional<Interface> InterfaceBuilder::build(Ty function) {
    Def* def = function->def;
    try {
        read_stage_attribute(function);
    } catch (const Abandoned&) {
        return std::nullopt;
    }
    const auto params = enabled_params(program_, def);
    for (size_t i = 0; i < params.size(); ++i) {
        const auto* binding = params[i]->pattern->try_as<ast::BindingPattern>();
        const std::string name =
            binding != nullptr ? std::string(program_.text(binding->name.name)) : format("parameter{}", i);
        interface_.params.push_back(declare_root(
            {name, params[i]->span, params_of(program_, def)[i], params[i]->attributes, def, AddressSpace::Input},
            function->args));
    }
    const ast::Type* result = def->item->as<ast::FunctionItem>().result;
    const Span result_span = result != nullptr ? result->span : def->span;
    interface_.result = declare_root(
        {"result", result_span, type_of(program_, def), def->attributes, def, AddressSpace::Output}, function->args);
    if (is_valid_) require_primitives(def->span);
    if (stage_ == ir::Stage::Vertex || stage_ == ir::Stage::TessEval) require_position(result_span);
    if (stage_ == ir::Stage::Fragment && is_valid_) settle_fragment_outputs(*def);
    for (const AddressSpace direction : {AddressSpace::Input, AddressSpace::Output}) assign_locations(direction);
    return is_valid_ ? std::optional(std::move(interface_)) : std::nullopt;
}

Diagnostic& InterfaceBuilder::report(Span span, std::string message, DiagnosticCode code) {
    is_valid_ = false;
    return instantiator_.error(at(span), code, std::move(message));
}

Port InterfaceBuilder::reject(const Declaration& declaration, std::string_view why, std::string_view help) {
    Diagnostic& error = report(declaration.span, format("`{}`, of type `{}`, {}", declaration.name,
                                                        describe(program_, declaration.type), why));
    if (!help.empty()) error.help(std::string(help));
    return {};
}

Port InterfaceBuilder::declare_root(Declaration declaration, List<Ty> args) {
    try {
        declaration.type = instantiator_.concrete(declaration.type, args, at(declaration.span));
        if (std::optional<Port> port = declare_stage_port(declaration)) return std::move(*port);
        return declare(declaration);
    } catch (const Abandoned&) {
        is_valid_ = false;
        return {};
    }
}

std::optional<uint32_t> InterfaceBuilder::number(const Declaration& declaration, Symbol name, size_t index) {
    const ast::Attribute* attribute = find_attribute(declaration.attributes, name);
    if (attribute == nullptr || index >= attribute->arguments.size()) return std::nullopt;
    const auto value = known_constant(program_, declaration.scope, *attribute->arguments[index], program_.types.u32);
    if (!value) throw Abandoned();
    return static_cast<uint32_t>(*value);
}

void InterfaceBuilder::read_attributes(Declaration& declaration, bool is_resource) {
    for (const ast::Attribute& attribute : declaration.attributes) {
        const Symbol name = attribute.name.name;
        const bool is_for_resources = name == sym::kBind || name == sym::kSet || name == sym::kLayout ||
                                      name == sym::kAlias || name == sym::kCoherent;
        const bool is_for_data = name == sym::kLocation || name == sym::kFlat || name == sym::kNoperspective ||
                                 name == sym::kCentroid || name == sym::kSample || name == sym::kPerPrimitive;
        if (is_resource ? is_for_data : is_for_resources) {
            report(attribute.span, format("`#[{}]` is for {}, and `{}` is not one", program_.text(name),
                                          is_resource ? "stage inputs and outputs" : "resources", declaration.name));
        }
        if (name == sym::kPerPrimitive && !is_resource) read_per_primitive(declaration, attribute.span);
        if (name == sym::kAttachment && !is_input_attachment(one_descriptor(declaration.type))) {
            report(attribute.span,
                   format("`#[attachment]` is for input attachments, and `{}` is not one", declaration.name));
        }
        if (name == sym::kAlias && is_resource && !can_be_alias(declaration.type)) {
            report(attribute.span,
                   format("`#[alias]` is for a storage buffer or an array of textures or images, and `{}` is neither",
                          declaration.name));
        }
        declaration.is_coherent |= name == sym::kCoherent;
        if (name == sym::kFlat) declaration.interpolation = ir::Interpolation::Flat;
        if (name == sym::kNoperspective) declaration.interpolation = ir::Interpolation::NoPerspective;
        if (name == sym::kCentroid) declaration.sampling = ir::Sampling::Centroid;
        if (name == sym::kSample) declaration.sampling = ir::Sampling::Sample;
    }
    read_raster_attributes(declaration, is_resource);
    if (const auto set = number(declaration, sym::kSet, 0)) declaration.request = {set, {}};
    if (const auto set = number(declaration, sym::kBind, 0))
        declaration.request = {set, number(declaration, sym::kBind, 1)};
    if (const auto location = number(declaration, sym::kLocation, 0)) declaration.location = location;
    declaration.is_scalar_layout |= sema::has_word(declaration.attributes, sym::kLayout, sym::kScalar);
}

Port InterfaceBuilder::declare(Declaration& declaration) {
    if (++ports_ > sema::kMaxPorts) {
        program_.current_span = declaration.span;
        throw sema::LimitExceeded{
            format("an entry point has more than {} inputs, outputs and resources", sema::kMaxPorts)};
    }
    const Ty type = declaration.type;
    const LoweredType& lowered = instantiator_.lower(type, at(declaration.span));
    if (std::optional<Port> port = declare_unmixed_input(declaration)) return std::move(*port);
    if (lowered.type && module_.types[lowered.type].is_opaque) {
        return reject(declaration, "has no layout, so it cannot enter or leave a shader");
    }
    const bool is_single_resource =
        type->is(TyKind::View) || descriptor_of(type) != nullptr || (type->is(TyKind::Adt) && is_resource(*type->def));
    const bool holds_resources = is_single_resource || (lowered.type && module_.types[lowered.type].has_pointer);
    read_attributes(declaration, holds_resources);
    if (std::optional<Port> port = declare_ray_port(declaration, lowered)) return std::move(*port);
    if (const ir::BuiltinInfo* builtin = builtin_of(declaration))
        return declare_builtin(declaration, *builtin, lowered);
    if (holds_resources && declaration.direction == AddressSpace::Output)
        return reject(declaration, "cannot be returned by an entry point");
    if (is_single_resource) return declare_resource(declaration);
    if (!lowered.type) return {type};
    if (stage_ == ir::Stage::Compute && declaration.direction == AddressSpace::Output) {
        return reject(declaration, "cannot be returned by a compute shader",
                      "write it to a buffer, a parameter of type `&mut T`");
    }
    const bool is_record = type->is(TyKind::Tuple) ||
                           (type->is(TyKind::Adt) && type->def->is(DefKind::Struct) && !lowered.records.empty());
    if (!is_record && holds_resources) return reject(declaration, "is not a resource or a struct of them");
    if (!is_record) return declare_varying(declaration, lowered);

    Port port{type};
    const bool had_errors = !is_valid_;
    for (size_t i = 0; i < lowered.records[0].fields.size() && (had_errors || is_valid_); ++i) {
        Declaration field = declaration;
        field.type = lowered.records[0].fields[i];
        field.attributes = {};
        if (type->is(TyKind::Adt)) {
            const sema::FieldDef& declared = fields_of(program_, type->def)[i];
            field.attributes = declared.attributes;
            field.scope = type->def;
            if (!declared.attributes.empty() && find_attribute(declared.attributes, sym::kCfg) == nullptr &&
                !type->def->is_library)
                field.span = declared.span;
        }
        field.name += "." + (type->is(TyKind::Adt) ? std::string(program_.text(fields_of(program_, type->def)[i].name))
                                                   : std::to_string(i));
        port.fields.push_back(declare(field));
        if (declaration.request.binding && find_attribute(field.attributes, sym::kBind) == nullptr &&
            field.request.binding)
            declaration.request = field.request;
        if (declaration.location) declaration.location = field.location;
    }
    return port;
}

std::optional<Interface> declare_interface(Instantiator& instantiator, Ty function, ir::Stage stage,
                                           ir::StageSet companions, const Site& site, Bindings& bindings) {
    return InterfaceBuilder(instantiator, stage, companions, site, bindings).build(function);
}

}  // namespace umber::lower
