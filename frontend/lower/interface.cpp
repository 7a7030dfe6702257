#include "frontend/lower/interface.h"

#include <algorithm>

#include "frontend/sema/constants.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace umber::lower {
namespace {

using ir::AddressSpace;
using sema::find_attribute;

/// A parameter, a result or a field on the way down to a global, with what the attributes so far have said.
struct Declaration {
    std::string name;
    Span span;
    Ty type;
    ast::Attributes attributes;
    Def* scope;  ///< Of the attributes' arguments.
    AddressSpace direction;
    Bindings::Request request = {};
    bool is_scalar_layout = false;
    std::optional<uint32_t> location = {};
    ir::Interpolation interpolation = ir::Interpolation::Perspective;
    ir::Sampling sampling = ir::Sampling::Center;
};

class InterfaceBuilder {
public:
    InterfaceBuilder(Instantiator& instantiator, ir::Stage stage, const Site& site, Bindings& bindings)
        : instantiator_(instantiator),
          program_(instantiator.program()),
          module_(instantiator.module()),
          stage_(stage),
          site_(site),
          bindings_(bindings) {}

    std::optional<Interface> build(Ty function) {
        Def* def = function->def;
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
        interface_.result =
            declare_root({"result", result_span, type_of(program_, def), def->attributes, def, AddressSpace::Output},
                         function->args);
        if (stage_ == ir::Stage::Vertex && is_valid_ && !find_builtin(ir::Builtin::Position)) {
            report(result_span, "a vertex shader must return its position")
                .help("return a `vec4`, or a struct with a `#[position]` field");
        }
        for (const AddressSpace direction : {AddressSpace::Input, AddressSpace::Output}) assign_locations(direction);
        return is_valid_ ? std::optional(std::move(interface_)) : std::nullopt;
    }

private:
    struct Varying {
        ir::GlobalId global;
        uint32_t size;
        bool is_placed;
    };

    Site at(Span span) const { return {site_.context, site_.instance, span}; }
    Diagnostic& report(Span span, std::string message, DiagnosticCode code = sema::kBadInterface) {
        is_valid_ = false;
        return instantiator_.error(at(span), code, std::move(message));
    }
    Port reject(const Declaration& declaration, std::string_view why, std::string_view help = {}) {
        Diagnostic& error = report(declaration.span, format("`{}`, of type `{}`, {}", declaration.name,
                                                            describe(program_, declaration.type), why));
        if (!help.empty()) error.help(std::string(help));
        return {};
    }

    Port declare_root(Declaration declaration, List<Ty> args) {
        try {
            declaration.type = instantiator_.concrete(declaration.type, args, at(declaration.span));
            return declare(declaration);
        } catch (const Abandoned&) {
            is_valid_ = false;
            return {};
        }
    }

    std::optional<uint32_t> number(const Declaration& declaration, Symbol name, size_t index) {
        const ast::Attribute* attribute = find_attribute(declaration.attributes, name);
        if (attribute == nullptr || index >= attribute->arguments.size()) return std::nullopt;
        const auto value =
            known_constant(program_, declaration.scope, *attribute->arguments[index], program_.types.u32);
        if (!value) throw Abandoned();
        return static_cast<uint32_t>(*value);
    }

    void read_attributes(Declaration& declaration, bool is_resource) {
        for (const ast::Attribute& attribute : declaration.attributes) {
            const Symbol name = attribute.name.name;
            const bool is_for_resources = name == sym::kBind || name == sym::kSet || name == sym::kLayout;
            const bool is_for_data = name == sym::kLocation || name == sym::kFlat || name == sym::kNoperspective ||
                                     name == sym::kCentroid || name == sym::kSample;
            if (is_resource ? is_for_data : is_for_resources) {
                report(attribute.span,
                       format("`#[{}]` is for {}, and `{}` is not one", program_.text(name),
                              is_resource ? "stage inputs and outputs" : "resources", declaration.name));
            }
            if (name == sym::kFlat) declaration.interpolation = ir::Interpolation::Flat;
            if (name == sym::kNoperspective) declaration.interpolation = ir::Interpolation::NoPerspective;
            if (name == sym::kCentroid) declaration.sampling = ir::Sampling::Centroid;
            if (name == sym::kSample) declaration.sampling = ir::Sampling::Sample;
        }
        if (const auto set = number(declaration, sym::kSet, 0)) declaration.request = {set, {}};
        if (const auto set = number(declaration, sym::kBind, 0))
            declaration.request = {set, number(declaration, sym::kBind, 1)};
        if (const auto location = number(declaration, sym::kLocation, 0)) declaration.location = location;
        declaration.is_scalar_layout |= sema::has_word(declaration.attributes, sym::kLayout, sym::kScalar);
    }

    /// Moves an explicit binding or location of `declaration` on, past those that it used.
    Port declare(Declaration& declaration) {
        if (++ports_ > sema::kMaxPorts) {
            program_.current_span = declaration.span;
            throw sema::LimitExceeded{
                format("an entry point has more than {} inputs, outputs and resources", sema::kMaxPorts)};
        }
        const Ty type = declaration.type;
        const LoweredType& lowered = instantiator_.lower(type, at(declaration.span));
        const bool is_single_resource = type->is(TyKind::View) || (type->is(TyKind::Adt) && is_resource(*type->def));
        const bool holds_resources = is_single_resource || (lowered.type && module_.types[lowered.type].has_pointer);
        read_attributes(declaration, holds_resources);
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
                if (!declared.attributes.empty() && find_attribute(declared.attributes, sym::kCfg) == nullptr)
                    field.span = declared.span;
            }
            field.name +=
                "." + (type->is(TyKind::Adt) ? std::string(program_.text(fields_of(program_, type->def)[i].name))
                                             : std::to_string(i));
            port.fields.push_back(declare(field));
            if (declaration.request.binding && find_attribute(field.attributes, sym::kBind) == nullptr &&
                field.request.binding)
                declaration.request = field.request;
            if (declaration.location) declaration.location = field.location;
        }
        return port;
    }

    Port declare_resource(Declaration& declaration) {
        const Ty type = declaration.type;
        ir::Global global{
            .name = module_.names.intern(declaration.name), .span = declaration.span, .space = AddressSpace::Handle};
        if (type->is(TyKind::View) || sema::is_constant_block(type)) {
            const LoweredType& contents = instantiator_.lower(type->target(), at(declaration.span));
            const bool is_storage = type->is(TyKind::View);
            if (contents.scalars == 0) return reject(declaration, "is a buffer with nothing in it");
            if (module_.types[contents.type].has_pointer)
                return reject(declaration, "is a buffer, which cannot hold a view or a resource",
                              "pass those as parameters of their own");
            if (contents.has_spec_length)
                return reject(declaration, "has a layout, which cannot depend on a specialization constant");
            if (!is_storage && (contents.is_unsized || contents.has_atomic))
                return reject(declaration, "cannot hold a slice or an atomic", "use a storage buffer, `&T`");
            global.space = is_storage                  ? AddressSpace::Storage
                           : is_lang(type, Lang::Push) ? AddressSpace::Push
                                                       : AddressSpace::Uniform;
            global.layout = declaration.is_scalar_layout            ? ir::Layout::Scalar
                            : global.space == AddressSpace::Uniform ? ir::Layout::Std140
                                                                    : ir::Layout::Std430;
            global.type = contents.type;
            global.is_read_only = !type->is_mutable_view() && !contents.has_atomic;
            global.has_only_atomic_writes = !type->is_mutable_view() && contents.has_atomic;
        } else {
            global.type = module_.types[instantiator_.lower(type, at(declaration.span)).type].element;
            global.is_read_only = type->def->lang != Lang::Image;
        }
        const bool is_push = global.space == AddressSpace::Push;
        if (is_push && (find_attribute(declaration.attributes, sym::kBind) != nullptr ||
                        find_attribute(declaration.attributes, sym::kSet) != nullptr)) {
            return reject(declaration, "is push constants, which have no set or binding");
        }
        interface_.globals.push_back(
            bindings_.declare(global, type, is_push ? Bindings::Request() : declaration.request));
        if (declaration.request.binding && !is_push) ++*declaration.request.binding;
        return {type, interface_.globals.back()};
    }

    const ir::BuiltinInfo* builtin_of(const Declaration& declaration) {
        const ir::BuiltinInfo* found = nullptr;
        for (const ast::Attribute& attribute : declaration.attributes) {
            for (const ir::BuiltinInfo& rule : ir::builtins()) {
                if (rule.attribute != program_.text(attribute.name.name)) continue;
                if (found != nullptr)
                    report(attribute.span, format("`{}` is already `#[{}]`", declaration.name, found->attribute));
                found = &rule;
            }
        }
        const bool is_output = declaration.direction == AddressSpace::Output;
        // A vertex shader that returns a lone vector returns its position.
        if (found == nullptr && is_output && stage_ == ir::Stage::Vertex && declaration.name == "result" &&
            declaration.type->is(TyKind::Vector)) {
            return &ir::info(ir::Builtin::Position);
        }
        const bool is_coordinate =
            found != nullptr && found->builtin == ir::Builtin::Position && stage_ == ir::Stage::Fragment && !is_output;
        return is_coordinate ? &ir::info(ir::Builtin::FragCoord) : found;
    }

    ir::GlobalId find_builtin(ir::Builtin builtin) const {
        const auto found = std::find_if(interface_.globals.begin(), interface_.globals.end(),
                                        [&](ir::GlobalId id) { return module_.globals[id].builtin == builtin; });
        return found != interface_.globals.end() ? *found : ir::GlobalId();
    }

    Port declare_builtin(const Declaration& declaration, const ir::BuiltinInfo& rule, const LoweredType& lowered) {
        const bool is_input = declaration.direction == AddressSpace::Input;
        if (!(is_input ? rule.input_of : rule.output_of).contains(stage_)) {
            report(declaration.span, format("`#[{}]` is {}", rule.attribute, ir::describe_places(rule)));
            return {};
        }
        const ir::TypeId type = lowered.type;
        if (!type || !ir::is_type_of(rule, module_.types, type) || declaration.type->is(TyKind::Adt)) {
            std::string expected = ir::print(module_, module_.types.vector(rule.scalar, rule.lanes));
            if (rule.length != 0) {
                const bool is_any = rule.length == ir::BuiltinInfo::kAnyLength;
                expected = format("[{}; {}]", expected, is_any ? "N" : std::to_string(rule.length));
            }
            report(declaration.span, format("`#[{}]` must be `{}`, not `{}`", rule.attribute, expected,
                                            describe(program_, declaration.type)));
            return {};
        }
        if (const ir::GlobalId earlier = find_builtin(rule.builtin)) {
            if (!is_input)
                report(declaration.span, format("`#[{}]` is returned twice", rule.attribute), sema::kInterfaceClash);
            return {declaration.type, earlier};
        }
        interface_.globals.push_back(module_.add_global({.name = module_.names.intern(declaration.name),
                                                         .span = declaration.span,
                                                         .space = declaration.direction,
                                                         .type = type,
                                                         .is_read_only = is_input,
                                                         .builtin = rule.builtin}));
        return {declaration.type, interface_.globals.back()};
    }

    Port declare_varying(Declaration& declaration, const LoweredType& lowered) {
        const bool is_input = declaration.direction == AddressSpace::Input;
        if (stage_ == ir::Stage::Compute) {
            return reject(declaration, "cannot be an input: a compute shader has only builtins and resources",
                          "pass it in `Push<T>` or `Uniform<T>`, or mark a builtin, as in `#[global_id] id: uvec3`");
        }
        const Ty element = declaration.type->is(TyKind::Array) ? declaration.type->element() : declaration.type;
        const Ty scalar = element->scalar();
        const bool is_target = stage_ == ir::Stage::Fragment && !is_input;
        if (!scalar->is_number() || lowered.has_spec_length ||
            (is_target && (element->is(TyKind::Matrix) || scalar->bits() == 64)) || scalar->bits() == 8) {
            return reject(
                declaration,
                format("cannot be {} of a {} shader", is_input ? "an input" : "an output", ir::info(stage_).name),
                "pass it as `u32`s or `f32`s, alone or in vectors");
        }
        const bool is_interpolated = (stage_ == ir::Stage::Fragment) == is_input;
        if (stage_ == ir::Stage::Fragment && is_input && (scalar->is_integer() || scalar->bits() == 64))
            declaration.interpolation = ir::Interpolation::Flat;
        const bool is_wide = scalar->bits() == 64 && element != scalar && element->args.back()->value > 2;
        const uint64_t size = uint64_t{is_wide ? 2U : 1U} *
                              (element->is(TyKind::Matrix) ? element->args[1]->bits() : 1) *
                              (element != declaration.type ? declaration.type->args[1]->bits() : 1);
        if (declaration.location.value_or(0) + size > ir::kMostLocations)
            return reject(declaration, format("would lie past location {}", ir::kMostLocations));

        interface_.globals.push_back(module_.add_global(
            {.name = module_.names.intern(declaration.name),
             .span = declaration.span,
             .space = declaration.direction,
             .type = lowered.type,
             .is_read_only = is_input,
             .location = declaration.location.value_or(0),
             .interpolation = is_interpolated ? declaration.interpolation : ir::Interpolation::Perspective,
             .sampling = is_interpolated ? declaration.sampling : ir::Sampling::Center}));
        varyings_.push_back({interface_.globals.back(), static_cast<uint32_t>(size), declaration.location.has_value()});
        if (declaration.location) *declaration.location += static_cast<uint32_t>(size);
        return {declaration.type, interface_.globals.back()};
    }

    /// Those without a location take the lowest that are free, in order.
    void assign_locations(AddressSpace direction) {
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
                    report(global.span, format("`{}` would lie past location {}", module_.names.text(global.name),
                                               ir::kMostLocations));
                    return;
                }
                for (uint32_t location = global.location; location < global.location + varying.size; ++location) {
                    const ir::GlobalId other = std::exchange(taken[location], varying.global);
                    if (!other) continue;
                    report(
                        global.span,
                        format("`{}` and `{}` are both at location {}", module_.names.text(module_.globals[other].name),
                               module_.names.text(global.name), location),
                        sema::kInterfaceClash)
                        .label(module_.globals[other].span, "the other");
                    break;
                }
            }
        }
    }

    Instantiator& instantiator_;
    sema::Program& program_;
    ir::Module& module_;
    ir::Stage stage_;
    Site site_;
    Bindings& bindings_;
    Interface interface_;
    std::vector<Varying> varyings_;
    bool is_valid_ = true;
    uint32_t ports_ = 0;
};

}  // namespace

std::optional<Interface> declare_interface(Instantiator& instantiator, Ty function, ir::Stage stage, const Site& site,
                                           Bindings& bindings) {
    return InterfaceBuilder(instantiator, stage, site, bindings).build(function);
}

}  // namespace umber::lower
