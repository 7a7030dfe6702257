#include "ir/text/declarations.h"

#include <charconv>
#include <cmath>

#include "ir/scalar_bits.h"
#include "ir/support/format.h"
#include "ir/text.h"
#include "ir/text/spelling.h"
#include "ir/text/spirv_declarations.h"

namespace umber::ir::text {
namespace {

// Longer tuples, and larger constants that are used twice, get a name, which keeps the text linear in the module.
constexpr size_t kLongestInlineTuple = 80;
constexpr uint32_t kMostRepeatedScalars = 16;

std::string spell_scalar_type(const Type& type) {
    if (type.kind == TypeKind::Bool) return "bool";
    return format("{}{}", type.kind == TypeKind::Float ? 'f' : type.kind == TypeKind::Signed ? 'i' : 'u', type.bits);
}

std::string spell_vector_type(const std::string& scalar, uint32_t lanes) {
    constexpr std::pair<std::string_view, std::string_view> kPrefixes[] = {{"f32", ""},   {"u32", "u"}, {"i32", "i"},
                                                                           {"bool", "b"}, {"f16", "h"}, {"f64", "d"}};
    for (const auto& [name, prefix] : kPrefixes) {
        if (name == scalar) return format("{}vec{}", prefix, lanes);
    }
    return format("vec<{}, {}>", scalar, lanes);
}

std::string spell_matrix_type(const TypeTable& types, TypeId id) {
    const uint32_t columns = types[id].count;
    const uint32_t rows = types.lanes(types[id].element);
    if (types.scalar_of(id) != TypeTable::kF32) {
        return format("mat<{}, {}, {}>", spell_scalar_type(types[types.scalar_of(id)]), columns, rows);
    }
    return rows == columns ? format("mat{}", rows) : format("mat{}x{}", columns, rows);
}

std::string spell_image_type(const ImageShape& shape, const std::string& texel) {
    std::string text = format("image<{}, {}", word_for(kDimensionWords, shape.dimension), texel);
    if (shape.is_array) text += ", array";
    if (shape.is_depth) text += ", depth";
    if (shape.is_multisampled) text += ", multisampled";
    if (shape.is_storage) text += ", storage";
    if (shape.format != ImageFormat::Unknown) text += format("({})", word_for(kFormatWords, shape.format));
    return text + '>';
}

/// Spells one level of a type, and a struct or enum as a tuple. `spec_length` is the name of an array's length.
template <class SpellMember>
std::string spell_type(const TypeTable& types, TypeId id, std::string_view spec_length, SpellMember member) {
    const Type& type = types[id];
    switch (type.kind) {
        case TypeKind::Void: return "()";
        case TypeKind::Vector: return type.is_address ? "address" : spell_vector_type(member(type.element), type.count);
        case TypeKind::Matrix: return spell_matrix_type(types, id);
        case TypeKind::Array:
            if (type.spec_length) return format("[{}; {}]", member(type.element), spec_length);
            return format("[{}; {}]", member(type.element), type.count);
        case TypeKind::UnsizedArray: return format("[{}]", member(type.element));
        case TypeKind::Pointer: return format("*{}", member(type.element));
        case TypeKind::CooperativeMatrix:
            return format("coop<{}, {}, {}, {}>", member(type.element), type.cooperative.rows, type.cooperative.columns,
                          word_for(kMatrixUseWords, type.cooperative.use));
        case TypeKind::Declared: return "spirv<_>";
        case TypeKind::Image: return spell_image_type(type.image, member(type.element));
        case TypeKind::Sampler: return type.is_comparison ? "comparison_sampler" : "sampler";
        case TypeKind::AccelerationStructure: return "acceleration_structure";
        case TypeKind::RayQuery: return "ray_query";
        case TypeKind::SampledImage: return format("sampled<{}>", member(type.element));
        case TypeKind::Struct:
        case TypeKind::Enum: {
            std::string text = "(";
            for (const Field& field : type.fields) text += (text.size() == 1 ? "" : ", ") + member(field.type);
            return text + ')';
        }
        default: return spell_scalar_type(type);
    }
}

/// For messages: `budget` counts the types left to spell before the rest is elided.
std::string describe_type(const Module& module, TypeId id, uint32_t& budget) {
    const Type& type = module.types[id];
    if (type.name) return std::string(text_of(module, type.name));
    if (budget == 0 && !type.is_scalar()) return "...";
    budget -= budget == 0 ? 0 : 1;
    const std::string_view length = type.spec_length ? text_of(module, module.constants[type.spec_length].name) : "";
    return spell_type(module.types, id, format("${}", length.empty() ? "_" : length),
                      [&](TypeId member) { return describe_type(module, member, budget); });
}

bool is_tuple(const Module& module, const Type& type) {
    if (type.kind != TypeKind::Struct || type.name) return false;
    for (size_t index = 0; index < type.fields.size(); ++index) {
        if (text_of(module, type.fields[index].name) != std::to_string(index)) return false;
    }
    return true;
}

/// The shortest decimal that gives the same bits.
std::string spell_finite(uint64_t bits, uint32_t width) {
    double value = float_value(bits, width);
    for (int digits = 1; width == 16; ++digits) {
        const std::string candidate = format("{:.{}g}", value, digits);
        double rounded = 0;
        std::from_chars(candidate.data(), candidate.data() + candidate.size(), rounded);
        if (float_bits(rounded, width) != bits) continue;
        value = rounded;
        break;
    }
    const std::string text = width == 32 ? format("{}", static_cast<float>(value)) : format("{}", value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string spell_scalar(const Type& type, uint64_t bits, bool is_type_known) {
    if (type.kind == TypeKind::Bool) return bits != 0 ? "true" : "false";
    const std::string suffix = is_type_known ? "" : spell_scalar_type(type);
    if (type.kind == TypeKind::Unsigned) return std::to_string(bits) + suffix;
    if (type.kind == TypeKind::Signed) return std::to_string(sign_extend(bits, type.bits)) + suffix;
    if (!std::isfinite(float_value(bits, type.bits))) return format("f{}({:#x})", type.bits, bits);
    return spell_finite(bits, type.bits) + suffix;
}

}  // namespace

std::string Namespace::add(std::string_view source) {
    if (source.empty() || is_digit(source.front())) return std::to_string(next_number_++);
    // A source name that seems to have a suffix needs a real one.
    const uint32_t number = counts_[source]++ + (source_name(source) == source ? 0 : 1);
    return number == 0 ? std::string(source) : format("{}.{}", source, number);
}

std::string as_clause(std::string_view name, std::string_view source) {
    return source_name(name) == source ? "" : " as " + quoted(source);
}

// Members are interned before what holds them, so sweeps in the order of ids need no recursion.
Declarations::Declarations(const Module& module)
    : module_(module),
      is_type_used_(module.types.size()),
      use_counts_(module.constants.size()),
      type_names_(module.types.size()) {
    mark_uses();
    mark_members();
    declare_spirv();
    for (const ConstantId id : use_counts_.ids()) declare_spec(id);
    for (const TypeId id : is_type_used_.ids()) declare_type(id);
    for (const ConstantId id : use_counts_.ids()) declare_shared(id);
}

void Declarations::mark_uses() {
    const auto use = [&](ConstantId id) {
        if (id) ++use_counts_[id];
    };
    for (const Global& global : module_.globals) {
        is_type_used_[global.type] = 1;
        use(global.initializer);
    }
    for (const Function& function : module_.functions) {
        if (function.body.insts.empty()) continue;
        is_type_used_[function.result] = 1;
        for (const Inst& inst : function.body.insts) {
            if (inst.op == Op::Nop) continue;
            is_type_used_[inst.type] = 1;
            for (const Value operand : function.body.operands(inst)) use(operand.constant());
        }
    }
    for (const EntryPoint& entry : module_.entry_points) {
        if (!has_workgroups(entry.stage)) continue;
        for (const ConstantId size : entry.workgroup_size) use(size);
    }
}

void Declarations::mark_members() {
    // The parts of a composite have member types, which the next sweep finds.
    for (const ConstantId id : use_counts_.ids()) {
        if (use_counts_[id] != 0) is_type_used_[module_.constants[id].type] = 1;
    }
    for (TypeId id(is_type_used_.size() - 1); id; --id.index) {
        if (is_type_used_[id] == 0) continue;
        const Type& type = module_.types[id];
        if (type.element) is_type_used_[type.element] = 1;
        if (type.spec_length) ++use_counts_[type.spec_length];
        for (const Field& field : type.fields) is_type_used_[field.type] = 1;
    }
    for (ConstantId id(use_counts_.size() - 1); id; --id.index) {
        if (use_counts_[id] == 0) continue;
        for (const ConstantId part : module_.constants[id].parts) ++use_counts_[part];
    }
}

void Declarations::declare_spirv() {
    Namespace names;
    for (const SpirvDeclaration& declaration : module_.declarations) {
        const std::string_view source = text_of(module_, declaration.name);
        const std::string name = names.add(source);
        spirv_names_.push('$' + quoted_if_needed(name));
        text_ += format("spirv ${}{} = {}\n", quoted_if_needed(name), as_clause(name, source),
                        spell_declaration(declaration));
    }
}

void Declarations::declare_spec(ConstantId id) {
    const Constant& constant = module_.constants[id];
    if (use_counts_[id] == 0 || !constant.is_specialized()) return;
    const Type& type = module_.types[constant.type];
    const std::string_view source = text_of(module_, constant.name);
    const std::string name = constant_namespace_.add(source);
    text_ += format("spec ${}{}: {} = ", quoted_if_needed(name), as_clause(name, source), spell_scalar_type(type));
    if (constant.kind == ConstantKind::Spec) {
        text_ += format("{} id({})", spell_scalar(type, constant.bits, true), constant.spec_id);
    } else {
        text_ += info(constant.op).text;
        for (const ConstantId& part : constant.parts) {
            text_ += &part == constant.parts.data() ? " " : ", ";
            write(text_, part);
        }
    }
    text_ += '\n';
    constant_names_[id.index] = '$' + quoted_if_needed(name);
}

void Declarations::declare_type(TypeId id) {
    if (is_type_used_[id] == 0) return;
    const Type& type = module_.types[id];
    if (type.kind == TypeKind::Declared) {
        type_names_[id] = format("spirv<{}{}>", name(type.declaration), type.element ? ", " + spell(type.element) : "");
        return;
    }
    if (type.fields.empty() || is_tuple(module_, type)) {
        const std::string* length = type.spec_length ? constant_names_.find(type.spec_length.index) : nullptr;
        type_names_[id] = spell_type(module_.types, id, length != nullptr ? *length : "",
                                     [&](TypeId member) { return spell(member); });
        if (type.fields.empty() || type_names_[id].size() <= kLongestInlineTuple) return;
    }
    const std::string_view source = text_of(module_, type.name);
    const std::string name = type_namespace_.add(source_name(source).empty() ? "tuple" : source);
    type_names_[id] = is_reserved(name) ? quoted(name) : quoted_if_needed(name);
    const bool is_enum = type.kind == TypeKind::Enum;
    text_ += format("{} {}{} {{", is_enum ? "enum" : "struct", type_names_[id], as_clause(name, source));
    for (const Field& field : type.fields) {
        const bool is_first = &field == type.fields.data();
        text_ +=
            format("{} {}: {}", is_first ? "" : ",", quoted_if_needed(text_of(module_, field.name)), spell(field.type));
        if (is_enum && !is_first) text_ += format(" = {}", field.tag);
    }
    text_ += " }\n";
}

void Declarations::declare_shared(ConstantId id) {
    const Constant& constant = module_.constants[id];
    if (use_counts_[id] < 2 || constant.kind != ConstantKind::Composite) return;
    if (module_.types[constant.type].scalar_count <= kMostRepeatedScalars) return;
    const std::string name = '$' + constant_namespace_.add("");
    text_ += format("const {} = ", name);
    write(text_, id);
    text_ += '\n';
    constant_names_[id.index] = name;
}

void Declarations::write(std::string& out, ConstantId id, bool is_type_known) const {
    const Constant& constant = module_.constants[id];
    if (const std::string* name = constant_names_.find(id.index)) {
        out += *name;
    } else if (constant.kind == ConstantKind::Scalar) {
        out += spell_scalar(module_.types[constant.type], constant.bits, is_type_known);
    } else if (constant.kind == ConstantKind::Composite) {
        if (!is_type_known) out += spell(constant.type);
        for (const ConstantId& part : constant.parts) {
            out += &part == constant.parts.data() ? "(" : ", ";
            write(out, part, true);
        }
        out += ')';
    } else {
        out += constant.kind == ConstantKind::Zero ? "zero" : "undef";
        if (!is_type_known) out += format("({})", spell(constant.type));
    }
}

}  // namespace umber::ir::text

namespace umber::ir {

std::string print(const Module& module, TypeId type) {
    uint32_t budget = 32;
    return text::describe_type(module, type, budget);
}

}  // namespace umber::ir
