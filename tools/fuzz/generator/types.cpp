#include "tools/fuzz/generator/types.h"

#include "ir/support/format.h"

namespace umber::fuzz {
namespace {

Type make(TypeInfo info) { return std::make_shared<const TypeInfo>(std::move(info)); }

Type repeated(Kind kind, std::string name, const Type& element, uint32_t length) {
    return make({.kind = kind,
                 .name = std::move(name),
                 .element = element,
                 .length = length,
                 .scalar_count = element->scalar_count * length,
                 .is_ordered = element->is_ordered && kind != Kind::Vector,
                 .is_generic = element->is_generic});
}

}  // namespace

std::string Variant::field_name(size_t index) const { return format("{}{}", has_names ? "m" : "", index); }

std::string Variant::with(const std::vector<std::string>& texts, const std::string& more) const {
    if (fields.empty()) return path;
    std::vector<std::string> parts;
    for (size_t index = 0; index < texts.size(); ++index) {
        parts.push_back(has_names ? format("{}: {}", field_name(index), texts[index]) : texts[index]);
    }
    if (!more.empty()) parts.push_back(more);
    return has_names ? format("{} {{ {} }}", path, join(parts)) : format("{}({})", path, join(parts));
}

Type bool_type() { return make({.kind = Kind::Bool, .name = "bool"}); }

Type int_type(uint32_t bits, bool is_signed) {
    return make(
        {.kind = Kind::Int, .name = format("{}{}", is_signed ? 'i' : 'u', bits), .bits = bits, .is_signed = is_signed});
}

Type u32_type() { return int_type(32, false); }

Type float_type(uint32_t bits) { return make({.kind = Kind::Float, .name = format("f{}", bits), .bits = bits}); }

Type generic_type() {
    return make({.kind = Kind::Generic, .name = "T", .scalar_count = 4, .is_ordered = false, .is_generic = true});
}

Type vector_of(const Type& element, uint32_t length) {
    return repeated(Kind::Vector, format("{}x{}", element->name, length), element, length);
}

Type array_of(const Type& element, uint32_t length) {
    return repeated(Kind::Array, format("[{}; {}]", element->name, length), element, length);
}

Type slice_of(const Type& element) { return repeated(Kind::Slice, format("[{}]", element->name), element, kMaxLength); }

Type tuple_of(const Type& first, const Type& second) {
    return record(Kind::Tuple, format("({}, {})", first->name, second->name), {{"", {first, second}}});
}

Type option_of(const Type& value) {
    return record(Kind::Option, format("Option<{}>", value->name), {{"Some", {value}}, {"None", {}}});
}

Type result_of(const Type& value, const Type& error) {
    return record(Kind::Result, format("Result<{}, {}>", value->name, error->name),
                  {{"Ok", {value}}, {"Err", {error}}});
}

Type record(Kind kind, std::string name, std::vector<Variant> variants) {
    TypeInfo info{.kind = kind, .name = std::move(name), .variants = std::move(variants)};
    info.scalar_count = info.has_tag() ? 1 : 0;
    for (const Variant& variant : info.variants) {
        for (const Type& field : variant.fields) {
            info.scalar_count += field->scalar_count;
            info.is_ordered &= field->is_ordered;
            info.is_generic |= field->is_generic;
        }
    }
    return make(std::move(info));
}

Type substitute(const Type& type, const Type& argument) {
    if (!type || !type->is_generic) return type;
    const auto field = [&](size_t variant, size_t index) {
        return substitute(type->variants[variant].fields[index], argument);
    };
    switch (type->kind) {
        case Kind::Array: return array_of(substitute(type->element, argument), type->length);
        case Kind::Slice: return slice_of(substitute(type->element, argument));
        case Kind::Tuple: return tuple_of(field(0, 0), field(0, 1));
        case Kind::Option: return option_of(field(0, 0));
        case Kind::Result: return result_of(field(0, 0), field(1, 0));
        default: return argument;
    }
}

std::string join(const std::vector<std::string>& texts, const char* separator) {
    std::string joined;
    for (size_t index = 0; index < texts.size(); ++index) joined += (index == 0 ? "" : separator) + texts[index];
    return joined;
}

}  // namespace umber::fuzz
