#include "backends/device/values.h"
#include "ir/scalar_bits.h"
#include "ir/support/format.h"
#include "tools/lib/runner.h"

namespace umber {
namespace {

using ir::TypeKind;
using reflect::Type;

/// The fewest digits that read back as the same value.
std::string format_float(uint64_t bits, uint32_t width) {
    const double value = ir::float_value(bits, width);
    std::string text = width == 64 ? format("{}", value) : format("{}", static_cast<float>(value));
    if (text.find_first_of(".en") == std::string::npos) text += ".0";
    return text;
}

/// As `--set` takes it.
std::string format_pointer(const Type& type, uint64_t address, const RunResult* run) {
    if (address == 0) return "null";
    std::string text = format("{:#x}", address);
    if (run == nullptr) return text;
    for (const auto& [name, start] : run->addresses) {
        const uint64_t offset = address - start, size = run->buffers.at(name).size();
        if (offset > size) continue;
        const bool is_element = type.stride != 0 && offset % type.stride == 0;
        text = offset == 0
                   ? "&" + name
                   : format("&{}{}{}", name, is_element ? '+' : '@', is_element ? offset / type.stride : offset);
        // The end of one buffer may be the start of another.
        if (offset < size) break;
    }
    return text;
}

class Printer {
public:
    Printer(List<Type> types, const Bytes& bytes, const RunResult* run) : types_(types), bytes_(bytes), run_(run) {}

    std::string print_buffer(const Type& type) {
        print(type, 0, true);
        return std::move(text_);
    }

private:
    void print(const Type& type, uint64_t offset, bool is_outermost = false) {
        if (type.is_enum()) return print_enum(type, offset);
        switch (type.kind) {
            case TypeKind::Struct: return print_fields(type, type.name == "(..)" ? "" : type.name, offset);
            case TypeKind::Vector:
            case TypeKind::Matrix:
                text_ += type.name + "(";
                print_elements(type, offset, type.count, ", ");
                text_ += ')';
                return;
            case TypeKind::Array: return print_array(type, offset, type.count, is_outermost);
            case TypeKind::UnsizedArray: return print_array(type, offset, (bytes_.size() - offset) / type.stride, true);
            case TypeKind::Pointer: text_ += format_pointer(type, load_bits(&bytes_[offset], type.size), run_); return;
            default: return print_scalar(type, load_bits(&bytes_[offset], type.size));
        }
    }

    void print_scalar(const Type& type, uint64_t bits) {
        const auto width = static_cast<uint32_t>(8 * type.size);
        switch (type.kind) {
            case TypeKind::Bool: text_ += bits != 0 ? "true" : "false"; break;
            case TypeKind::Signed: text_ += format("{}", ir::sign_extend(bits, width)); break;
            case TypeKind::Float: text_ += format_float(bits, width); break;
            default: text_ += format("{}", bits);
        }
    }

    void print_array(const Type& type, uint64_t offset, uint64_t count, bool may_break_lines) {
        const bool breaks_lines = may_break_lines && count != 0 && types_[type.element].kind > TypeKind::Float;
        text_ += breaks_lines ? "[\n    " : "[";
        print_elements(type, offset, count, breaks_lines ? ",\n    " : ", ");
        text_ += breaks_lines ? ",\n]" : "]";
    }

    void print_elements(const Type& type, uint64_t offset, uint64_t count, std::string_view separator) {
        for (uint64_t i = 0; i < count; ++i) {
            if (i != 0) text_ += separator;
            print(types_[type.element], offset + i * type.stride);
        }
    }

    void print_fields(const Type& type, std::string_view name, uint64_t offset) {
        const char first = type.members.front().name.empty() ? '0' : type.members.front().name.front();
        const bool is_tuple = first >= '0' && first <= '9';
        text_ += format("{}{}", name, is_tuple ? "(" : name.empty() ? "{ " : " { ");
        for (const Type::Member& member : type.members) {
            if (&member != &type.members.front()) text_ += ", ";
            if (!is_tuple) text_ += member.name + ": ";
            print(types_[member.type], offset + member.offset);
        }
        text_ += is_tuple ? ")" : " }";
    }

    void print_enum(const Type& type, uint64_t offset) {
        const uint64_t tag = load_bits(&bytes_[offset], 4);
        const Type::Member* payload = type.payload(tag);
        if (payload == nullptr) {
            const ir::Variant* variant = type.variant(tag);
            text_ += variant != nullptr ? variant->name : format("{}::{}", type.name, tag);
        } else if (types_[payload->type].kind == TypeKind::Struct) {
            print_fields(types_[payload->type], payload->name, offset + payload->offset);
        } else {
            text_ += payload->name + "(";
            print(types_[payload->type], offset + payload->offset);
            text_ += ')';
        }
    }

    List<Type> types_;
    const Bytes& bytes_;
    const RunResult* run_;
    std::string text_;
};

}  // namespace

std::string format_buffer(const reflect::EntryPoint& entry, const reflect::Resource& buffer, const Bytes& bytes,
                          const RunResult* run) {
    if (!buffer.is_buffer() || bytes.size() < bytes_needed(entry.types, buffer.type)) return "";
    return Printer(entry.types, bytes, run).print_buffer(entry.types[buffer.type]);
}

}  // namespace umber
