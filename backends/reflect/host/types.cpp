#include "backends/reflect/host/types.h"

#include <algorithm>
#include <set>

#include "ir/support/format.h"
#include "ir/text/spelling.h"

namespace umber::reflect::host {
namespace {

using ir::TypeKind;

constexpr uint32_t kTagBytes = 4;

bool is_half(const Type& type) { return type.kind == TypeKind::Float && type.size == 2; }

std::string_view layout_word(ir::Layout layout) { return ir::text::word_for(ir::text::kLayoutWords, layout); }

/// Puts words for the punctuation that tells types apart, since an identifier loses the rest.
std::string spelled_out(std::string_view name) {
    std::string text;
    for (const char c : name) {
        text += c == '(' ? "Tuple " : c == '[' ? "Array " : c == '-' ? "minus" : std::string(1, c);
    }
    return text;
}

/// The fields that are no padding.
std::vector<Field*> typed_fields(std::vector<Field>& fields) {
    std::vector<Field*> typed;
    for (Field& field : fields) {
        if (field.type) typed.push_back(&field);
    }
    return typed;
}

}  // namespace

std::string without_paths(std::string_view text) {
    std::string result;
    for (size_t at = 0; at < text.size(); ++at) {
        if (!text.substr(at).starts_with("::")) {
            result += text[at];
            continue;
        }
        result.erase(result.find_last_of("<([ ") + 1);
        ++at;
    }
    return result;
}

Types::Types(List<Type> types, Language language) : types_(types), language_(language), is_added_(types.size()) {
    std::map<std::string, uint32_t> known;
    for (const Type& type : types) {
        shapes_.push_back(known.emplace(signature_of(type, shapes_), size32(known)).first->second);
        uint32_t alignment = has_element(type) ? alignments_[type.element]
                             : type.is_enum()  ? kTagBytes
                                               : type.alignment;
        if (type.kind == TypeKind::Struct) {
            alignment = 1;
            for (const Type::Member& member : type.members) {
                if (types[member.type].size != 0) alignment = std::max(alignment, alignments_[member.type]);
            }
        }
        alignments_.push_back(alignment);
    }
}

void Types::add(uint32_t index) {
    for (pointees_ = {index}; !pointees_.empty();) {
        const uint32_t next = pointees_.back();
        pointees_.pop_back();
        add_held(next);
    }
}

void Types::add_held(uint32_t index) {
    if (is_added_[index]) return;
    is_added_[index] = true;
    const Type& type = types_[index];
    has_halves_ |= is_half(type);
    if (type.pointee) {
        has_pointers_ = true;
        has_padded_elements_ |= type.stride > types_[*type.pointee].size;
        return pointees_.push_back(*type.pointee);
    }
    if (has_element(type)) {
        has_padded_elements_ |= type.stride > types_[type.element].size;
        return add_held(type.element);
    }
    if (type.is_enum()) {
        add_payloads(type);
    } else if (type.kind == TypeKind::Struct) {
        for (const Type::Member& member : type.members) add_held(member.type);
    } else {
        return;
    }
    if (named_by_shape_.find(shapes_[index]) == nullptr) {
        named_by_shape_[shapes_[index]] = size32(named_);
        named_.push_back({.type = index});
    }
    std::vector<ir::Layout>& layouts = named_[named_by_shape_[shapes_[index]]].layouts;
    if (std::ranges::find(layouts, type.layout) == layouts.end()) {
        layouts.insert(std::ranges::upper_bound(layouts, type.layout), type.layout);
    }
}

void Types::add_payloads(const Type& type) {
    for (size_t i = 1; i < type.members.size(); ++i) {
        const uint32_t payload = whole_payload(type.members[i]);
        add_held(payload);
        if (types_[payload].full_name.starts_with(type.full_name + "::") && types_[payload].kind == TypeKind::Struct) {
            named_[named_by_shape_[shapes_[payload]]].owner = &type;
        }
    }
}

/// A payload of one unnamed field is that field, and needs no struct.
uint32_t Types::whole_payload(const Type::Member& payload) const {
    const Type& type = types_[payload.type];
    const bool is_bare = type.kind == TypeKind::Struct && type.members.size() == 1 && type.members[0].name == "0";
    return is_bare ? type.members[0].type : payload.type;
}

std::vector<std::string*> Types::names() {
    std::map<std::string, std::set<std::string>> full_names;           // By short name.
    std::map<std::string, std::set<std::vector<ir::Layout>>> layouts;  // By full name.
    for (const Named& named : named_) {
        const std::string& name = types_[named.type].full_name;
        if (named.owner == nullptr) full_names[without_paths(name)].insert(name);
        layouts[name].insert(named.layouts);
    }
    std::vector<std::string*> names;
    for (Named& named : named_) {
        const Type& type = types_[named.type];
        const std::string& full_name = named.owner != nullptr ? named.owner->full_name : type.full_name;
        const std::string short_name = without_paths(full_name);
        named.stem = spelled_out(full_names[short_name].size() > 1 ? full_name : short_name);
        if (named.owner != nullptr) named.stem += " " + type.name;
        named.is_split = layouts[type.full_name].size() > 1;
        named.name = named.is_split ? format("{} {}", named.stem, layout_word(named.layouts[0])) : named.stem;
        names.push_back(&named.name);
    }
    return names;
}

void Types::declare(Scope& scope, Model& model) {
    if (has_halves_) half_ = model.half = scope.claim("Half");
    if (has_padded_elements_) model.padded = scope.claim("Padded");
    if (has_pointers_) model.pointer = scope.claim("Ptr");
    std::map<std::string, Declaration> tags;  // Every layout of an enum has the same.
    for (const Named& named : named_) {
        const Type& type = types_[named.type];
        Declaration declaration = declaration_of(named, scope);
        if (type.kind == TypeKind::Enum) {
            const auto [known, is_new] =
                tags.try_emplace(signature_of({.full_name = type.full_name, .variants = type.variants}, {}));
            if (is_new) {
                known->second = {.kind = Declaration::Kind::Tags,
                                 .name = scope.claim(named.stem + " Tag"),
                                 .comment = as_comment("The tag of " + type.full_name),
                                 .variants = tags_of(type)};
                model.declarations.push_back(known->second);
            }
            add_enum_members(type, known->second, scope, declaration);
        }
        model.declarations.push_back(std::move(declaration));
    }
}

Declaration Types::declaration_of(const Named& named, Scope& scope) const {
    const Type& type = types_[named.type];
    Declaration result{.name = named.name, .comment = as_comment(type.full_name), .size = type.size};
    for (const ir::Layout layout : named.layouts) {
        if (layout != ir::Layout::None) result.comment += format(", {}", layout_word(layout));
        if (named.is_split && layout != named.layouts[0]) {
            result.aliases.push_back(scope.claim(format("{} {}", named.stem, layout_word(layout))));
        }
    }
    if (type.kind == TypeKind::Enum) {
        result.kind = Declaration::Kind::Enum;
    } else if (type.is_enum()) {
        result.kind = Declaration::Kind::Tags;
        result.variants = tags_of(type);
    } else {
        result.fields = fields_of(type);
        if (type.size % alignments_[named.type] != 0)
            result.packing = static_cast<uint32_t>(type.size & (0 - type.size));
        if (const Type::Member& last = type.members.back(); types_[last.type].size == 0) {
            result.comment += as_comment(format(", up to `{}: {}`", last.name, types_[last.type].full_name));
        }
    }
    return result;
}

std::vector<Field> Types::fields_of(const Type& type) const {
    std::vector<Field> fields;
    uint64_t end = 0;
    const auto pad_to = [&](uint64_t offset) {
        if (offset > end) fields.push_back({.offset = end, .size = offset - end});
    };
    for (const Type::Member& member : type.members) {
        const Type& field = types_[member.type];
        if (field.size == 0) continue;
        pad_to(member.offset);
        const bool shows_its_type = !has_element(field) && field.kind != TypeKind::Bool;
        fields.push_back(
            {member.name, use(member.type), member.offset, field.size, shows_its_type ? "" : as_comment(field.name)});
        end = member.offset + field.size;
    }
    pad_to(type.size);

    Scope scope(language_);
    std::vector<std::string*> names;
    for (Field* field : typed_fields(fields)) names.push_back(&field->name);
    scope.claim_all(names);
    uint32_t paddings = 0;
    for (Field& field : fields) {
        if (!field.type) field.name = scope.claim(format("_pad{}", paddings++));
    }
    return fields;
}

std::vector<Variant> Types::tags_of(const Type& type) const {
    std::vector<Variant> variants;
    variants.reserve(type.variants.size());
    std::vector<std::string*> names;
    for (const ir::Variant& variant : type.variants) {
        names.push_back(&variants.emplace_back(Variant{variant.name, variant.tag}).name);
    }
    Scope(language_).claim_all(names);
    return variants;
}

void Types::add_enum_members(const Type& type, const Declaration& tags, const Scope& outer, Declaration& result) const {
    const uint64_t start = type.members.size() > 1 ? type.members[1].offset : type.size;
    result.fields.push_back({"tag", TypeUse{.name = tags.name}, 0, kTagBytes});
    if (start > kTagBytes) result.fields.push_back({"_pad0", {}, kTagBytes, start - kTagBytes});
    if (start < type.size) result.fields.push_back({"payload", {}, start, type.size - start});

    Scope members(language_);
    members.reserve(result.name);
    for (const Field& field : result.fields) members.reserve(field.name);
    result.variants = tags.variants;
    for (Variant& variant : result.variants) {
        variant.tag_name = variant.name;
        variant.name = members.claim(variant.name);
    }
    for (Variant& variant : result.variants) {
        const Type::Member* member = type.payload(variant.tag);
        if (member == nullptr) continue;
        const uint32_t payload = whole_payload(*member);
        variant.accessor = members.claim("as_" + variant.tag_name);
        variant.payload = use(payload);

        // In Rust, a parameter with the name of a constant would be a pattern.
        Scope parameters(language_, &outer);
        for (const Field& field : result.fields) parameters.reserve(field.name);
        if (payload != member->type || types_[payload].kind != TypeKind::Struct) {
            variant.parameters.push_back({parameters.claim("value"), use(payload)});
            continue;
        }
        std::vector<Field> fields = fields_of(types_[payload]);
        for (const Field* field : typed_fields(fields)) {
            variant.parameters.push_back({parameters.claim(field->name), field->type.value_or(TypeUse()), field->name});
        }
    }
}

TypeUse Types::use(uint32_t index) const {
    const Type& type = types_[index];
    if (has_element(type)) {
        TypeUse result = use_element(type);
        result.wrappers.push_back({.count = type.count});
        return result;
    }
    if (type.pointee) {
        TypeUse result = use_element({.stride = type.stride, .element = *type.pointee});
        result.wrappers.push_back({TypeUse::Wrapper::Kind::Pointer});
        return result;
    }
    if (type.kind == TypeKind::Pointer) return {.bits = 64};
    if (const uint32_t* named = named_by_shape_.find(shapes_[index])) return {.name = named_[*named].name};
    return {is_half(type) ? half_ : "", type.kind, static_cast<uint32_t>(8 * type.size)};
}

TypeUse Types::use_element(const Type& sequence) const {
    TypeUse result = use(sequence.element);
    const uint64_t padding = sequence.stride - types_[sequence.element].size;
    if (padding != 0) result.wrappers.push_back({TypeUse::Wrapper::Kind::Padding, padding});
    return result;
}

}  // namespace umber::reflect::host
