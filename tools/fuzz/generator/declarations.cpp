// Choosing types, and declaring structs and enums.
#include "tools/fuzz/generator/writer.h"

namespace umber::fuzz {
namespace {

constexpr uint32_t kMaxScalarsInPart = 6;

std::vector<std::string> for_each_field(const Variant& variant, const std::function<std::string(size_t)>& text) {
    std::vector<std::string> texts;
    for (size_t index = 0; index < variant.fields.size(); ++index) texts.push_back(text(index));
    return texts;
}

std::string declaration(Variant variant, const std::string& name) {
    variant.path = name;
    return variant.with(for_each_field(variant, [&](size_t index) { return variant.fields[index]->name; }));
}

}  // namespace

Type Writer::any_scalar() { return random_.pick(shared_.scalars); }

Type Writer::any_int() {
    if (random_.percent(4)) {
        const uint32_t bits = 8U << random_.below(4);
        return int_type(bits, random_.percent(50));
    }
    const Type type = any_scalar();
    return type->kind == Kind::Int ? type : u32_type();
}

Type Writer::any_concrete_type() {
    return shared_.favourites.empty() || random_.percent(55) ? any_scalar() : random_.pick(shared_.favourites);
}

Type Writer::any_type() { return is_generic_ && random_.percent(35) ? generic_type() : any_concrete_type(); }

Type Writer::new_type() {
    const auto part = [&] {
        const Type type = any_concrete_type();
        return type->scalar_count > kMaxScalarsInPart ? any_scalar() : type;
    };
    if (!shared_.is_rust && random_.percent(45)) {
        const Type element = random_.percent(30) ? float_type(32) : any_int();
        shared_.scalars.push_back(element);
        return declared_vector(element, random_.between(2, 4));
    }
    const Type first = part();
    switch (random_.below(9)) {
        case 0: return tuple_of(first, part());
        case 1: return option_of(first);
        case 2: return result_of(first, part());
        case 3:
        case 4:
        case 5: return array_of(first, random_.between(1, first->scalar_count > 2 ? 3 : kMaxLength));
        default: return new_record();
    }
}

Type Writer::declared_vector(const Type& element, uint32_t length) {
    Type type = vector_of(element, length);
    if (shared_.vector_names.insert(type->name).second) {
        shared_.items += piece(format("type {} = vec<{}, {}>;\n", type->name, element->name, length));
    }
    return type;
}

Type Writer::new_record() {
    const bool is_enum = random_.percent(55);
    const bool has_discriminants = is_enum && random_.percent(15);
    const std::string name = shared_.fresh_name(is_enum ? "Enum" : "Struct");
    std::vector<Variant> variants(is_enum ? random_.between(1, 4) : 1);
    std::vector<std::string> declarations;
    for (Variant& variant : variants) {
        const std::string own_name = is_enum ? format("V{}", declarations.size()) : name;
        variant.path = is_enum ? format("{}::{}", name, own_name) : name;
        variant.has_names = random_.percent(is_enum ? 30 : 75);
        const uint32_t field_count = has_discriminants ? 0 : is_enum ? random_.below(3) : random_.between(1, 4);
        while (variant.fields.size() < field_count) {
            const Type field = any_concrete_type();
            if (field->scalar_count <= kMaxScalarsInPart) variant.fields.push_back(field);
        }
        std::string text = declaration(variant, own_name);
        if (has_discriminants) text += format(" = {}", declarations.size() * 7 % 5 * 10 + random_.below(10));
        declarations.push_back(text);
    }
    Type type = record(is_enum ? Kind::Enum : Kind::Struct, name, variants);
    const Code definition = is_enum ? format("enum {} {{ {} }}", name, join(declarations))
                                    : format("struct {}{}", declarations[0], variants[0].has_names ? "" : ";");
    shared_.items += piece(format("#[derive(Clone, Copy, PartialEq{})]\npub {}\n{}",
                                  type->is_ordered ? ", PartialOrd" : "", definition, value_impl(*type)));
    return type;
}

Code Writer::value_impl(const TypeInfo& type) {
    Code makers;
    Code digests;
    for (size_t tag = 0; tag < type.variants.size(); ++tag) {
        const Variant& variant = type.variants[tag];
        const auto make = [](size_t index) { return format("Value::make(stir(seed, {}))", index); };
        makers += format("{} => {},\n", tag + 1 == type.variants.size() ? "_" : format("{}", tag),
                         variant.with(for_each_field(variant, make)));

        const std::vector<std::string> names =
            for_each_field(variant, [](size_t index) { return format("p{}", index); });
        Code digest = format("{}", tag);
        for (const std::string& name : names) digest = format("stir({}, {}.digest())", digest, name);
        digests += format("{} => {},\n", variant.with(names), digest);
    }
    return format(
        "impl Value for {} {{\nconst TAG: u32 = {};\n"
        "fn make(seed: u32) -> Self {{\nmatch seed % {} {{\n{}}}\n}}\n"
        "fn digest(self) -> u32 {{\nmatch self {{\n{}}}\n}}\n}}\n",
        type.name, random_.below(100), type.variants.size(), makers, digests);
}

}  // namespace umber::fuzz
