#include "frontend/ide/declarations.h"

#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/solver.h"
#include "frontend/syntax/scan.h"

namespace umber::ide {
namespace {

using sema::Def;
using sema::DefKind;
using sema::Ty;

void append_item(std::string& list, std::string_view separator, std::string_view item) {
    list.append(list.empty() ? "" : separator).append(item);
}

class DeclarationWriter {
public:
    DeclarationWriter(sema::Program& program, Def* subject) : program_(program), subject_(subject) {}

    Signature signature(Def* def) const {
        const List<Ty> types = params_of(program_, def);
        if (!def->is(DefKind::Function)) {
            Signature constructor{format("{}(", name(def)), {}, ")"};
            for (const Ty field : types) constructor.params.push_back(describe(program_, field));
            return constructor;
        }
        Signature function{start("fn", def) + "(", {}, ")"};
        for (const ast::Param* param : enabled_params(program_, def)) {
            const size_t index = function.params.size();
            function.params.push_back(parameter(*param, index < types.size() ? types[index] : program_.types.error));
        }
        if (const ast::Type* result = function_syntax(def).result)
            function.tail += " -> " + type(*result, type_of(program_, def));
        function.tail += where_clause(def);
        return function;
    }

    std::string declaration(Def* def) const {
        switch (def->kind) {
            case DefKind::Function: return signature(def).text();
            case DefKind::Module: return start("mod", def);
            case DefKind::Struct: return start("struct", def) + tuple_fields(def) + where_clause(def);
            case DefKind::Enum: return start("enum", def) + where_clause(def);
            case DefKind::Variant: return variant(def);
            case DefKind::Alias: return alias(def);
            case DefKind::Trait:
                return start("trait", def) + bounds(def->item->as<ast::TraitItem>().supertraits) + where_clause(def);
            case DefKind::Impl: return impl(def);
            case DefKind::Const: return def->item != nullptr ? constant(def) : written(def->span);
            case DefKind::Macro: return format("macro_rules! {}", name(def));
            case DefKind::Export:
                return format("export {} as {}", path(def->item->as<ast::ExportItem>().path), name(def));
            default: return def->param_syntax != nullptr ? generic_param(*def->param_syntax) : name(def);
        }
    }

private:
    std::string name(const Def* def) const { return std::string(program_.text(def->name)); }

    /// Empty if the text would show a macro's workings.
    std::string written(Span span) const {
        const std::string_view text = program_.sources.text(span);
        return text.find('$') == text.npos && text.find("!(") == text.npos ? on_one_line(text) : "";
    }

    std::string type(const ast::Type& syntax, Ty resolved) const {
        std::string text = written(syntax.span);
        if (!text.empty()) return text;
        // What a macro has put together reads better as `vec2` than as `Texture2d<T>::Coordinate`.
        const Ty normal =
            resolved->has(sema::kHasAlias) ? sema::Solver(program_, subject_).normalize(resolved, {}) : resolved;
        return describe(program_, normal->has(sema::kHasVariable | sema::kHasError) ? resolved : normal);
    }

    std::string path(const ast::Path& syntax) const {
        std::string text = written(syntax.span);
        return text.empty() ? std::string(program_.text(syntax.segments.back().ident.name)) : text;
    }

    std::string bounds(List<ast::Path> syntax) const {
        std::string list;
        for (const ast::Path& bound : syntax) append_item(list, " + ", path(bound));
        return list.empty() ? "" : ": " + list;
    }

    std::string generic_param(const ast::GenericParam& param) const {
        const std::string_view own = program_.text(param.name.name);
        std::string text = param.const_type != nullptr ? format("const {}: {}", own, written(param.const_type->span))
                                                       : std::string(own) + bounds(param.bounds);
        if (param.default_value.type != nullptr) text += " = " + written(param.default_value.type->span);
        if (param.default_value.value != nullptr) text += " = " + written(param.default_value.value->span);
        return text;
    }

    std::string generics(const Def* def) const {
        const ast::Generics* syntax = generics_syntax(def);
        if (syntax == nullptr || syntax->params.empty()) return "";
        std::string list;
        for (const ast::GenericParam& param : syntax->params) append_item(list, ", ", generic_param(param));
        return format("<{}>", list);
    }

    std::string where_clause(const Def* def) const {
        std::string list;
        for (const ast::WherePredicate& clause : generics_syntax(def)->predicates)
            append_item(list, ", ", type(*clause.type, program_.types.error) + bounds(clause.bounds));
        return list.empty() ? "" : " where " + list;
    }

    std::string start(std::string_view keyword, const Def* def) const {
        constexpr std::string_view kVisibilities[] = {"", "pub(super) ", "pub(crate) ", "pub "};
        const ast::Visibility visibility = def->item != nullptr ? def->item->visibility : ast::Visibility::Private;
        return format("{}{} {}{}", kVisibilities[static_cast<size_t>(visibility)], keyword,
                      def == program_.root() && !def->name ? "crate" : name(def), generics(def));
    }

    std::string parameter(const ast::Param& param, Ty resolved) const {
        const auto* binding = param.pattern->try_as<ast::BindingPattern>();
        if (binding == nullptr) return format("{}: {}", written(param.pattern->span), type(*param.type, resolved));
        if (binding->name.name != sym::kSelfValue)
            return format("{}: {}", program_.text(binding->name.name), type(*param.type, resolved));
        const auto* view = param.type->try_as<ast::ViewType>();
        return view == nullptr ? "self" : view->is_mutable ? "&mut self" : "&self";
    }

    std::string tuple_fields(Def* def) const {
        if (def->field_syntax->style != ast::Fields::Style::Tuple) return "";
        return signature(def).text().substr(name(def).size());
    }

    std::string variant(Def* def) const {
        std::string text = name(def) + tuple_fields(def);
        if (def->field_syntax->style == ast::Fields::Style::Named) {
            std::string list;
            for (const sema::FieldDef& field : fields_of(program_, def))
                append_item(list, ", ", declaration_of(program_, field));
            text += format(" {{ {} }}", list);
        }
        return def->value_syntax != nullptr ? format("{} = {}", text, discriminant_of(program_, def)) : text;
    }

    std::string alias(Def* def) const {
        const auto& item = def->item->as<ast::AliasItem>();
        return start("type", def) + bounds(item.bounds) +
               (item.type != nullptr ? " = " + type(*item.type, type_of(program_, def)) : "");
    }

    std::string impl(Def* def) const {
        const auto& item = def->item->as<ast::ImplItem>();
        return format("impl{} {}{}{}", generics(def), item.trait != nullptr ? path(*item.trait) + " for " : "",
                      type(*item.self_type, type_of(program_, def)), where_clause(def));
    }

    std::string constant(Def* def) const {
        constexpr size_t kLongestValue = 80;
        const auto& item = def->item->as<ast::ConstItem>();
        const std::string value = item.value != nullptr ? written(item.value->span) : "";
        return format("{}: {}{}", start("const", def), type(*item.type, type_of(program_, def)),
                      value.empty() || value.size() > kLongestValue ? "" : " = " + value);
    }

    sema::Program& program_;
    Def* subject_;
};

}  // namespace

std::string Signature::text() const {
    std::string list;
    for (const std::string& param : params) append_item(list, ", ", param);
    return head + list + tail;
}

Signature signature_of(sema::Program& program, Def* function) {
    return DeclarationWriter(program, function).signature(function);
}

std::string declaration_of(sema::Program& program, Def* def) {
    return DeclarationWriter(program, def).declaration(def);
}

std::string declaration_of(sema::Program& program, const sema::FieldDef& field) {
    return format("{}: {}", program.text(field.name), describe(program, field.type));
}

std::string full_name_of(sema::Program& program, Def* def) {
    if (def->is(DefKind::Impl)) return describe(program, type_of(program, def));
    if (def->parent == nullptr) return def->name ? std::string(program.text(def->name)) : "crate";
    if (def->is(DefKind::Primitive)) return std::string(program.text(def->name));
    const std::string outer = full_name_of(program, def->parent);
    return def->name ? format("{}::{}", outer, program.text(def->name)) : outer;
}

std::string on_one_line(std::string_view source) {
    const std::string terminated(source);
    const char* const end = terminated.data() + terminated.size();
    std::string line;
    for (const char *at = terminated.data(), *next = nullptr; at < end; at = next) {
        next = syntax::skip_atom(at, end);
        if (!syntax::starts_comment(at) && static_cast<unsigned char>(*at) > ' ') {
            line.append(at, next);
        } else if (!line.empty() && line.back() != ' ') {
            line += ' ';
        }
    }
    if (line.ends_with(' ')) line.pop_back();
    return line;
}

}  // namespace umber::ide
