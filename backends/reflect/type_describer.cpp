#include "backends/reflect/type_describer.h"

#include "ir/support/format.h"
#include "ir/text.h"

namespace umber::reflect {
namespace {

using ir::TypeKind;

uint64_t stride_of(const Type& element) {
    return (element.size + element.alignment - 1) / element.alignment * element.alignment;
}

/// IR text names only the variants that have a payload, but `Option`'s other one is known.
void add_known_variants(Type& type) {
    if (type.name == "Option" && type.members.size() == 2 && type.members[1].tag == 1) {
        type.variants.push_back({"None", 0});
    }
    for (const Type::Member& payload : List<Type::Member>(type.members).subspan(1)) {
        type.variants.push_back({payload.name, payload.tag});
    }
}

}  // namespace

uint32_t TypeDescriber::index_of(ir::TypeId id, ir::Layout layout, ir::SourceTypeId origin) {
    const uint32_t index = add(id, layout, origin);
    // A target may hold the pointer to it, so it waits until that is complete.
    while (!open_pointers_.empty()) {
        const auto [pointer, source] = open_pointers_.back();
        open_pointers_.pop_back();
        const uint32_t pointee = add(source->pointee, source->pointee_layout, source->members[0]);
        types_[pointer].pointee = pointee;
        types_[pointer].stride = stride_of(types_[pointee]);
    }
    return index;
}

uint32_t TypeDescriber::add(ir::TypeId id, ir::Layout layout, ir::SourceTypeId origin) {
    const ir::SourceType& source = origin ? source_.types[origin] : no_source_;
    if (origin) id = source.type;
    const ir::Type& shape = module_.types[id];
    const ir::Layout own_layout = shape.is_scalar() || shape.is_address ? ir::Layout::None : layout;
    WordMap<uint32_t>& indices = origin ? by_source_ : by_ir_;
    const uint64_t key = pair_key(origin ? origin.index : id.index, static_cast<uint32_t>(own_layout));
    if (const uint32_t* known = indices.find(key)) return *known;

    const auto part = [&](ir::TypeId type, size_t at) {
        return add(type, layout, at < source.members.size() ? source.members[at] : ir::SourceTypeId());
    };
    const ir::TypeLayout laid_out = layouts_.of(id, layout);
    Type type{.kind = shape.kind,
              .size = laid_out.size,
              .stride = laid_out.stride,
              .count = shape.count,
              .alignment = laid_out.alignment,
              .layout = own_layout,
              .variants = source.variants};
    if (shape.is_address) {
        type = {.kind = TypeKind::Pointer, .size = laid_out.size, .alignment = laid_out.alignment};
        if (source.pointee) open_pointers_.emplace_back(size32(types_), &source);
    } else if (shape.element) {
        type.element = part(shape.element, 0);
    }
    for (size_t i = 0; i < shape.fields.size(); ++i) {
        const ir::Field& field = shape.fields[i];
        type.members.push_back({text(field.name), part(field.type, i), laid_out.offsets[i], field.tag});
    }
    type.name = source.name.empty() ? name_of(id, type) : source.name;
    type.full_name = origin ? source.full_name : type.name;
    if (!origin && type.kind == TypeKind::Enum) add_known_variants(type);
    types_.push_back(std::move(type));
    return indices[key] = size32(types_) - 1;
}

std::string TypeDescriber::name_of(ir::TypeId id, const Type& type) const {
    switch (type.kind) {
        case TypeKind::Array: return format("[{}; {}]", types_[type.element].name, type.count);
        case TypeKind::UnsizedArray: return format("[{}]", types_[type.element].name);
        case TypeKind::Struct:
        case TypeKind::Enum: return module_.types[id].name ? text(module_.types[id].name) : "(..)";
        default: return ir::print(module_, id);
    }
}

}  // namespace umber::reflect
