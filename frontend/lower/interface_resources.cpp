// Buffers, push constants, images and samplers.
#include <algorithm>
#include <tuple>

#include "frontend/lower/interface_builder.h"

namespace umber::lower {
namespace {

/// Equal for the handles that Vulkan binds with one type of descriptor.
std::tuple<ir::TypeKind, bool, ir::ImageDimension> descriptor_kind(const ir::Module& module, const ir::Global& global) {
    const ir::Type& handle = module.types[module.contents_of(global)];
    if (handle.kind != ir::TypeKind::Image) return {handle.kind, false, ir::ImageDimension::Cube};
    return {handle.kind, handle.image.is_storage, std::max(handle.image.dimension, ir::ImageDimension::Cube)};
}

}  // namespace

bool can_be_alias(Ty type) {
    const Ty element = descriptor_of(type);
    if (element == nullptr) return type->is(TyKind::View);
    return element->is(TyKind::View) || is_lang(element, Lang::Image) || is_lang(element, Lang::Sampled) ||
           (is_lang(element, Lang::Texture) && !is_input_attachment(element));
}

Port InterfaceBuilder::declare_resource(Declaration& declaration) {
    const Ty type = one_descriptor(declaration.type);
    ir::Global global{
        .name = module_.names.intern(declaration.name), .span = declaration.span, .space = AddressSpace::Handle};
    if (type->is(TyKind::View) || sema::is_constant_block(type)) {
        const LoweredType& contents = instantiator_.lower(type->target(), at(declaration.span));
        const bool is_storage = type->is(TyKind::View);
        if (is_storage && type->target()->is(TyKind::Adt) && is_resource(*type->target()->def)) {
            return reject(declaration, "is a view of a resource",
                          "take it by value, without `&` or `&mut`: even an image that is written");
        }
        if (contents.scalars == 0) return reject(declaration, "is a buffer with nothing in it");
        if (module_.types[contents.type].is_opaque)
            return reject(declaration, "is a buffer, which cannot hold a type that has no layout");
        if (module_.types[contents.type].has_pointer)
            return reject(declaration, "is a buffer, which cannot hold a view or a resource",
                          "pass those as parameters of their own, or as arrays of one kind, such as `&[Texture2d]`");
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
    const ir::GlobalId original = find_original(declaration);
    if (type != declaration.type && !make_descriptor_array(declaration, global, original)) return {};
    number_attachment(declaration, global);
    const bool can_change = global.space == AddressSpace::Storage || !global.is_immutable();
    if (!can_change && find_attribute(declaration.attributes, sym::kCoherent) != nullptr) {
        return reject(declaration, "cannot be `#[coherent]`", "only storage buffers and storage images can change");
    }
    global.is_coherent = declaration.is_coherent && can_change;
    if (original) return declare_alias(declaration, global, original);
    const bool is_push = global.space == AddressSpace::Push;
    if (is_push && (find_attribute(declaration.attributes, sym::kBind) != nullptr ||
                    find_attribute(declaration.attributes, sym::kSet) != nullptr)) {
        return reject(declaration, "is push constants, which have no set or binding");
    }
    interface_.globals.push_back(
        bindings_.declare(global, declaration.type, is_push ? Bindings::Request() : declaration.request));
    if (declaration.request.binding && !is_push) ++*declaration.request.binding;
    return {declaration.type, interface_.globals.back()};
}

ir::GlobalId InterfaceBuilder::find_original(const Declaration& declaration) {
    const ast::Attribute* alias = find_attribute(declaration.attributes, sym::kAlias);
    if (alias == nullptr || !can_be_alias(declaration.type)) return {};
    if (alias->arguments.size() != 1) throw Abandoned();
    // A field names another of its struct.
    const std::string_view written = program_.sources.text(alias->arguments[0]->span);
    const std::string name = declaration.name.substr(0, declaration.name.rfind('.') + 1).append(written);
    const bool is_buffer = one_descriptor(declaration.type)->is(TyKind::View);
    for (const ir::GlobalId id : interface_.globals) {
        const ir::Global& other = module_.globals[id];
        if (other.space == (is_buffer ? AddressSpace::Storage : AddressSpace::Handle) &&
            module_.names.text(other.name) == name)
            return id;
    }
    report(alias->arguments[0]->span,
           format("there is no {} `{}` before `{}`", is_buffer ? "storage buffer" : "array of textures or images", name,
                  declaration.name))
        .help("`#[alias]` names an earlier parameter, or on a field an earlier field");
    throw Abandoned();
}

Port InterfaceBuilder::declare_alias(const Declaration& declaration, const ir::Global& global, ir::GlobalId original) {
    if (find_attribute(declaration.attributes, sym::kBind) != nullptr ||
        find_attribute(declaration.attributes, sym::kSet) != nullptr) {
        return reject(declaration, "is an alias, which has the set and binding of what it names");
    }
    const std::string_view name = module_.names.text(module_.globals[original].name);
    const bool is_buffer = global.space == AddressSpace::Storage;
    if (!is_buffer && descriptor_kind(module_, global) != descriptor_kind(module_, module_.globals[original])) {
        return reject(declaration, format("is another kind of descriptor than `{}`", name),
                      "textures, combined textures, storage images and the two kinds of texel buffer each need a "
                      "binding of their own");
    }
    const auto descriptors_of = [&](const ir::Global& view) {
        return std::pair(view.descriptors,
                         view.descriptors != ir::DescriptorCount::One ? module_.types[view.type].count : 1);
    };
    if (descriptors_of(global) != descriptors_of(module_.globals[original])) {
        return reject(declaration, format("must be as many {} as `{}`", is_buffer ? "buffers" : "descriptors", name));
    }
    interface_.globals.push_back(bindings_.declare_alias(global, declaration.type, original));
    interface_.aliases.push_back(interface_.globals.back());
    return {declaration.type, interface_.globals.back()};
}

}  // namespace umber::lower
