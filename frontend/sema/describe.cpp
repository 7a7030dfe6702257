#include "frontend/sema/describe.h"

#include "frontend/sema/solver.h"

namespace umber::sema {
namespace {

class TypeWriter {
public:
    TypeWriter(const Program& program, const Solver* solver) : program_(program), solver_(solver) {}

    std::string write(Ty type) const {
        constexpr size_t kLongest = 400;
        std::string text = write_in_full(known(type));
        if (text.size() <= kLongest) return text;
        size_t cut = kLongest;
        while ((static_cast<unsigned char>(text[cut]) & 0xc0) == 0x80) --cut;
        return text.substr(0, cut) + "...";
    }

private:
    Ty known(Ty type) const { return solver_ != nullptr ? solver_->shallow(type) : type; }
    std::string name(Ty type) const { return std::string(program_.text(type->def->name)); }

    std::string write_in_full(Ty type) const {
        switch (type->kind) {
            case TyKind::Error: return "_";
            case TyKind::Never: return "!";
            case TyKind::Bool: return "bool";
            case TyKind::Signed: return format("i{}", type->value);
            case TyKind::Unsigned: return format("u{}", type->value);
            case TyKind::Float: return format("f{}", type->value);
            case TyKind::Vector: return vector(type);
            case TyKind::Matrix: return matrix(type);
            case TyKind::Array: return format("[{}; {}]", write(type->args[0]), write(type->args[1]));
            case TyKind::Slice: return format("[{}]", write(type->element()));
            case TyKind::Tuple: return format("({}{})", join(type->args, ", "), type->args.size() == 1 ? "," : "");
            case TyKind::View: return (type->is_mutable_view() ? "&mut " : "&") + write(type->target());
            case TyKind::Adt: return name(type) + arguments(type->args);
            case TyKind::Function: return "fn " + name(type);
            case TyKind::Closure:
                return format("{{closure on line {}}}", program_.sources.locate(type->def->span).line);
            case TyKind::Opaque: return source_text(type);
            case TyKind::Projection: return format("{}::{}", write(type->args[0]), name(type));
            case TyKind::Param:
            case TyKind::Const: return type->def->name ? name(type) : source_text(type);
            case TyKind::Variable: return variable(type);
            case TyKind::Trait: return trait(type);
            case TyKind::Value: return std::to_string(type->value);
            case TyKind::Sum: return sum(type);
            case TyKind::Product: return (type->value == 1 ? "" : format("{} * ", type->value)) + factors(type, " * ");
            case TyKind::Arithmetic:
                return factors(type, format(" {} ", ast::spelling(static_cast<ast::BinaryOp>(type->value))));
        }
        return {};
    }

    std::string source_text(Ty type) const { return std::string(program_.sources.text(type->def->span)); }

    std::string join(List<Ty> types, std::string_view separator) const {
        std::string text;
        for (const Ty type : types) text.append(text.empty() ? "" : separator).append(write(type));
        return text;
    }

    std::string arguments(List<Ty> args) const { return args.empty() ? "" : format("<{}>", join(args, ", ")); }

    std::string variable(Ty type) const {
        const VariableKind kind = solver_ != nullptr ? solver_->kind_of(type) : VariableKind::Any;
        return kind == VariableKind::Integer ? "{integer}" : kind == VariableKind::Float ? "{float}" : "_";
    }

    std::string vector(Ty type) const {
        static constexpr std::pair<std::string_view, std::string_view> kPrefixes[] = {
            {"f32", ""}, {"i32", "i"}, {"u32", "u"}, {"bool", "b"}, {"f16", "h"}, {"f64", "d"}};
        const std::string scalar = write(type->args[0]);
        const Ty lanes = known(type->args[1]);
        for (const auto& [candidate, prefix] : kPrefixes) {
            if (candidate == scalar && lanes->is(TyKind::Value)) return format("{}vec{}", prefix, lanes->value);
        }
        return "vec" + arguments(type->args);
    }

    std::string matrix(Ty type) const {
        const Ty columns = known(type->args[1]), rows = known(type->args[2]);
        if (known(type->args[0]) != program_.types.f32 || !columns->is(TyKind::Value) || !rows->is(TyKind::Value)) {
            return "mat" + arguments(type->args);
        }
        return columns == rows ? format("mat{}", rows->value) : format("mat{}x{}", columns->value, rows->value);
    }

    std::string trait(Ty type) const {
        const List<Ty> args = type->args.subspan(1);
        const bool is_call = type->def->lang >= Lang::FnOnce && type->def->lang <= Lang::Fn;
        if (is_call && known(args[0])->is(TyKind::Tuple)) {
            return format("{}({})", name(type), join(known(args[0])->args, ", "));
        }
        const bool is_default =
            args.size() == 1 && type->def->lang != Lang::None && known(args[0]) == known(type->args[0]);
        return name(type) + (is_default ? "" : arguments(args));
    }

    /// Constant and negative terms go last, as people write them.
    std::string sum(Ty type) const {
        std::string first, last;
        for (const Ty term : type->args) {
            const std::string text = write(term);
            if (text.starts_with('-')) {
                last += " - " + text.substr(text.starts_with("-1 * ") ? 5 : 1);
            } else {
                (term->is(TyKind::Value) ? last : first) += " + " + text;
            }
        }
        const std::string text = first + last;
        return text.starts_with(" + ") ? text.substr(3) : "-" + text.substr(3);
    }

    std::string factors(Ty type, const std::string& separator) const {
        std::string text;
        for (const Ty factor : type->args) {
            const bool is_compound = factor->kind >= TyKind::Sum;
            text += (text.empty() ? "" : separator) + (is_compound ? "(" + write(factor) + ")" : write(factor));
        }
        return text;
    }

    const Program& program_;
    const Solver* solver_;
};

}  // namespace

std::string describe(const Program& program, Ty type, const Solver* solver) {
    return TypeWriter(program, solver).write(type);
}

std::string_view describe_kind(const Def& def) {
    switch (def.kind) {
        case DefKind::Module: return "module";
        case DefKind::Primitive:
        case DefKind::Alias:
        case DefKind::Opaque: return "type";
        case DefKind::Struct: return "struct";
        case DefKind::Enum: return "enum";
        case DefKind::Variant: return "variant";
        case DefKind::Trait: return "trait";
        case DefKind::Function: return "function";
        case DefKind::Const: return "constant";
        case DefKind::TypeParam: return "type parameter";
        case DefKind::ConstParam: return "constant parameter";
        case DefKind::Macro: return "macro";
        default: return "item";
    }
}

std::string quoted_list(const std::vector<std::string>& names) {
    constexpr size_t kMostShown = 8;
    std::string text;
    for (size_t i = 0; i < names.size(); ++i) {
        if (i == kMostShown) return text + format(" and {} more", names.size() - i);
        text += format("{}`{}`", i == 0 ? "" : i + 1 == names.size() ? " and " : ", ", names[i]);
    }
    return text;
}

std::string counted(size_t count, std::string_view noun) {
    return format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace umber::sema
