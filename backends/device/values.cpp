#include "backends/device/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "backends/device/refuse.h"
#include "ir/scalar_bits.h"

namespace umber {
namespace {

using ir::TypeKind;
using reflect::Type;

template <class Number, class... Base>
std::optional<Number> parse_number(std::string_view text, Base... base) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

std::optional<uint64_t> parse_integer(std::string_view word, bool is_signed, uint32_t width) {
    const bool is_negative = word.starts_with('-');
    if (is_negative) word.remove_prefix(1);
    const bool is_hex = word.starts_with("0x");
    const std::optional<uint64_t> size = parse_number<uint64_t>(word.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
    const uint64_t most_negative = is_signed ? ir::sign_bit(width) : 0;
    if (!size || *size > (is_negative ? most_negative : ir::width_mask(width) - most_negative)) return std::nullopt;
    return is_negative ? 0 - *size : *size;
}

std::optional<uint64_t> parse_scalar(std::string_view word, const Type& type) {
    const auto width = static_cast<uint32_t>(8 * type.size);
    if (type.kind == TypeKind::Bool) {
        if (word == "true" || word == "1") return 1;
        if (word == "false" || word == "0") return 0;
        return std::nullopt;
    }
    if (word.starts_with('+')) word.remove_prefix(1);
    if (type.kind != TypeKind::Float) return parse_integer(word, type.kind == TypeKind::Signed, width);
    // Going through a double would round an f32 twice.
    std::optional<double> value = parse_number<double>(word);
    if (width == 32) value = parse_number<float>(word);
    constexpr double kF16Overflow = 65520;
    if (!value || (width == 16 && std::isfinite(*value) && std::abs(*value) >= kF16Overflow)) return std::nullopt;
    return ir::float_bits(*value, width);
}

class FieldSetter {
public:
    FieldSetter(const TypedBytes& target, std::string_view path, std::string_view value)
        : target_(target), path_(path), value_(value), words_(split_words(value)) {}

    void apply(size_t root_length) {
        const Place place = follow_path(root_length);
        whole_ = place.type;
        write_shorthand_or_value(place);
        if (next_ != words_.size()) refuse("`{}` is too many values for `{}: {}`", value_, path_, whole_->name);
    }

    FieldPlace find(size_t root_length) {
        const Place place = follow_path(root_length);
        return {static_cast<uint32_t>(place.type - target_.types.data()), place.offset};
    }

private:
    struct Place {
        const Type* type;
        uint64_t offset;
    };

    Place follow_path(size_t root_length) {
        Place place{&target_.types[target_.type], 0};
        for (size_t at = root_length; at < path_.size();) {
            const std::string_view parent = path_.substr(0, at);
            const bool is_index = path_[at] == '[';
            const size_t end = is_index ? path_.find(']', at) : path_.find_first_of(".[", at + 1);
            if (is_index ? end == std::string_view::npos : path_[at] != '.') refuse("`{}` is not a path", path_);
            const std::string_view step = path_.substr(at + 1, end - at - 1);
            place = is_index ? element(place, parent, step) : field(place, parent, step);
            at = is_index ? end + 1 : end;
        }
        return place;
    }

    Place member_of(Place place, const Type::Member& member) const {
        return {&target_.types[member.type], place.offset + member.offset};
    }

    Place element_of(Place place, uint64_t index) const {
        return {&target_.types[place.type->element], place.offset + index * place.type->stride};
    }

    Place field(Place place, std::string_view parent, std::string_view name) const {
        const Type& type = *place.type;
        for (const Type::Member& member : type.members) {
            if (member.name == name) return member_of(place, member);
        }
        std::vector<std::string> names = names_of(type.members);
        for (uint32_t lane = 0; type.kind == TypeKind::Vector && lane < type.count; ++lane) {
            if (name.size() == 1 && (name[0] == "xyzw"[lane] || name[0] == "rgba"[lane]))
                return element_of(place, lane);
            names.emplace_back(1, "xyzw"[lane]);
        }
        refuse("`{}: {}` has no field `{}`; it has {}", parent, type.name, name, list_names(names));
    }

    Place element(Place place, std::string_view parent, std::string_view text) {
        const Type& type = *place.type;
        const std::optional<uint32_t> index = parse_number<uint32_t>(text);
        if (!index) refuse("`{}` is not an index, in `{}`", text, path_);
        if (type.kind == TypeKind::UnsizedArray) return slice_element(place, *index);
        if (type.count == 0) refuse("`{}: {}` cannot be indexed", parent, type.name);
        if (*index >= type.count) refuse("the index {} is out of range for `{}: {}`", *index, parent, type.name);
        return element_of(place, *index);
    }

    Place slice_element(Place slice, uint64_t index) {
        const uint64_t stride = slice.type->stride;
        const uint64_t length = (target_.bytes.size() - slice.offset) / stride;
        if (index >= length) {
            if (!target_.may_grow) refuse("`{}` reaches element {} of a slice of {}", path_, index, length);
            if (index >= kMaxImpliedBytes / stride) refuse("`{}` needs more than {} bytes", path_, kMaxImpliedBytes);
            target_.bytes.resize(slice.offset + (index + 1) * stride);
        }
        return element_of(slice, index);
    }

    /// One number fills a vector, and `identity` a matrix.
    void write_shorthand_or_value(Place place) {
        const Type& type = *place.type;
        if (type.kind == TypeKind::Vector && words_.size() == 1) {
            words_.assign(type.count, std::string_view(words_.front()));
        } else if (type.kind == TypeKind::Matrix && value_ == "identity") {
            const uint32_t rows = target_.types[type.element].count;
            words_.clear();
            for (uint32_t i = 0; i < type.count * rows; ++i) words_.emplace_back(i / rows == i % rows ? "1" : "0");
        }
        write(place);
    }

    void write(Place place) {
        const Type& type = *place.type;
        if (type.kind == TypeKind::Struct) {
            for (const Type::Member& member : type.members) write(member_of(place, member));
        } else if (type.is_enum()) {
            write_enum(place);
        } else if (type.kind == TypeKind::UnsizedArray) {
            for (uint64_t i = 0; next_ < words_.size(); ++i) write(slice_element(place, i));
        } else if (type.kind == TypeKind::Pointer) {
            write_pointer(place);
        } else if (type.count != 0) {
            for (uint32_t i = 0; i < type.count; ++i) write(element_of(place, i));
        } else {
            const std::string_view word = next_word();
            const std::optional<uint64_t> bits = parse_scalar(word, type);
            if (!bits) refuse("`{}` is not a `{}`, as `{}` needs", word, type.name, path_);
            store(place.offset, type.size, *bits);
        }
    }

    /// A variant's name or tag, then its payload.
    void write_enum(Place place) {
        const Type& type = *place.type;
        const std::string_view word = next_word();
        std::optional<uint64_t> tag = parse_integer(word, false, 32);
        for (const ir::Variant& variant : type.variants) {
            if (word == variant.name || word == format("{}::{}", type.name, variant.name)) tag = variant.tag;
        }
        if (!tag) {
            refuse("`{}` is not a `{}`, as `{}` needs; give a tag, or a variant: {}", word, type.name, path_,
                   list_names(names_of(type.variants)));
        }
        if (const Type::Member* payload = type.payload(*tag)) write(member_of(place, *payload));
        store(place.offset, 4, *tag);
    }

    void write_pointer(Place place) {
        const std::string_view word = next_word();
        const bool is_named = word.starts_with('&') && word.size() > 1;
        if (is_named && target_.targets == nullptr) {
            refuse("`{}` has no address yet; give `{}` a number or `null`", word, path_);
        }
        const size_t sign = is_named ? word.find_first_of("+@") : word.npos;
        std::optional<uint64_t> number = 0;
        if (sign != word.npos) number = parse_integer(word.substr(sign + 1), false, 32);
        if (!is_named && word != "null") number = parse_integer(word, false, 64);
        if (!number) {
            refuse(
                "`{}` is not a pointer, as `{}` needs; give `null`, `&BUFFER`, `&BUFFER+ELEMENTS` or `&BUFFER@BYTES`",
                word, path_);
        }
        store(place.offset, place.type->size, is_named ? 0 : *number);
        if (!is_named) return;
        const uint64_t unit = sign != word.npos && word[sign] == '+' ? place.type->stride : 1;
        (*target_.targets)[place.offset] = {std::string(word.substr(1, sign - 1)), *number * unit,
                                            static_cast<uint32_t>(place.type - target_.types.data())};
    }

    /// Also forgets any pointer that lay there.
    void store(uint64_t offset, uint64_t size, uint64_t bits) {
        store_bits(&target_.bytes[offset], size, bits);
        if (target_.targets == nullptr) return;
        PointerTargets& targets = *target_.targets;
        targets.erase(targets.lower_bound(offset - offset % sizeof(uint64_t)), targets.lower_bound(offset + size));
    }

    std::string_view next_word() {
        if (next_ == words_.size()) refuse("`{}` is too few values for `{}: {}`", value_, path_, whole_->name);
        return words_[next_++];
    }

    const TypedBytes& target_;
    std::string_view path_;
    std::string_view value_;
    std::vector<std::string_view> words_;
    size_t next_ = 0;
    const Type* whole_ = nullptr;
};

bool is_constructor(std::string_view word) {
    return word.starts_with("mat") || word.starts_with("vec") || word.substr(1).starts_with("vec");
}

}  // namespace

void store_float(uint8_t* at, uint64_t bytes, double value) {
    store_bits(at, bytes, ir::float_bits(value, static_cast<uint32_t>(8 * bytes)));
}

FieldPlace find_field(const TypedBytes& target, std::string_view path, size_t root_length) {
    return FieldSetter(target, path, "").find(root_length);
}

bool leads_into(std::string_view path, std::string_view root) {
    return path.starts_with(root) &&
           (path.size() == root.size() || path[root.size()] == '.' || path[root.size()] == '[');
}

void apply_setting(const TypedBytes& target, std::string_view setting, size_t root_length) {
    const size_t equals = setting.find('=');
    FieldSetter(target, setting.substr(0, equals), setting.substr(equals + 1)).apply(root_length);
}

void apply_bytes(const TypedBytes& target, std::string_view path, size_t root_length, std::string_view value) {
    const FieldPlace place = find_field(target, path, root_length);
    const Type& type = target.types[place.type];
    const uint64_t needed = bytes_needed(target.types, place.type);
    if (value.size() < needed || value.size() > type.size) {
        refuse("`{}: {}` takes {} bytes, but was given {}", path, type.name, type.size, value.size());
    }
    std::copy_n(value.begin(), needed, target.bytes.begin() + static_cast<ptrdiff_t>(place.offset));
}

std::vector<std::string_view> split_words(std::string_view text) {
    constexpr std::string_view kSeparators = " \t,()[]{}";
    std::vector<std::string_view> words;
    for (size_t at = text.find_first_not_of(kSeparators); at != std::string_view::npos;) {
        const size_t end = std::min(text.find_first_of(kSeparators, at), text.size());
        const std::string_view word = text.substr(at, end - at);
        if (!is_constructor(word) || !text.substr(end).starts_with('(')) words.push_back(word);
        at = text.find_first_not_of(kSeparators, end);
    }
    return words;
}

uint64_t bytes_needed(List<Type> types, uint32_t type) {
    const Type& whole = types[type];
    if (whole.kind == TypeKind::Struct) {
        return whole.members.back().offset + bytes_needed(types, whole.members.back().type);
    }
    if (whole.count != 0) return (whole.count - 1) * whole.stride + bytes_needed(types, whole.element);
    return whole.size;
}

const Type* trailing_slice(List<Type> types, uint32_t type) {
    while (types[type].kind == TypeKind::Struct) type = types[type].members.back().type;
    return types[type].kind == TypeKind::UnsizedArray ? &types[type] : nullptr;
}

}  // namespace umber
