#include "tests/unit/syntax/harness.h"

#include <pthread.h>

#include <algorithm>
#include <functional>

#include "frontend/syntax/symbols.h"
#include "ir/support/render_diagnostics.h"

namespace umber::syntax {
namespace {

using namespace ast;
using std::string;

class Printer {
public:
    explicit Printer(Session& session) : session_(session) {}

    template <class Family>
    string text(const Family* node) {
        if (node == nullptr) return "";
        session_.depth = std::max(session_.depth, ++depth_);
        session_.spans.push_back(node->span);
        string result;
        if constexpr (requires { node->attributes; }) result = text(node->attributes);
        if (is_error(*node)) ++session_.error_nodes;
        result += contents(*node);
        --depth_;
        return result;
    }

    template <class T>
    string text(List<T> list, std::string_view separator = " ") {
        string result;
        for (const T& element : list) result.append(result.empty() ? "" : separator).append(text(element));
        return result;
    }

private:
    template <class Family>
    static bool is_error(const Family& node) {
        if constexpr (requires { Family::Kind::Error; }) return node.kind == Family::Kind::Error;
        return false;
    }

    /// The parts that are not empty, in parentheses. A braced list is evaluated in order.
    static string group(std::initializer_list<string> parts) {
        string result;
        for (const string& part : parts) {
            if (!part.empty()) result.append(result.empty() ? "(" : " ").append(part);
        }
        return result + ")";
    }
    static string join(std::initializer_list<string> parts) {
        string result;
        for (const string& part : parts) result += part;
        return result;
    }
    static string when(bool condition, const string& word) { return condition ? word : ""; }
    static string after(const char* prefix, const string& part) { return part.empty() ? part : prefix + part; }
    static string angled(const string& part) { return part.empty() ? part : "<" + part + ">"; }

    string text(Symbol symbol) const { return string(session_.symbols.text(symbol)); }
    string text(Ident ident) const { return text(ident.name); }
    static string text(Visibility visibility) {
        constexpr const char* kWords[] = {"", "super ", "crate ", "pub "};
        return kWords[static_cast<size_t>(visibility)];
    }
    string text(const Attribute& it) { return join({"#[", text(it.name), after(" ", text(it.arguments)), "]"}); }
    string text(const GenericArg& it) {
        return join({text(it.binding), when(!!it.binding.name, "="), text(it.type), after("const ", text(it.value))});
    }
    string text(const PathSegment& it) { return text(it.ident) + angled(text(it.arguments, ", ")); }
    string text(const Path& it) {
        const string head = join({text(it.self_type), it.as_trait != nullptr ? " as " + text(*it.as_trait) : ""});
        return angled(head) + when(!head.empty(), "::") + text(it.segments, "::");
    }
    string text(const FieldPattern& it) { return join({text(it.attributes), text(it.name), ":", text(it.pattern)}); }
    string text(const FieldInit& it) { return join({text(it.attributes), text(it.name), ":", text(it.value)}); }
    string text(const IfExpr::Branch& it) { return join({text(it.condition), " ", text(it.body)}); }
    string text(const MatchArm& it) {
        return group({text(it.attributes), text(it.pattern), after("if ", text(it.guard)), "=>", text(it.body)});
    }
    string text(const Param& it) { return join({text(it.attributes), text(it.pattern), after(":", text(it.type))}); }
    string text(const GenericParam& it) {
        return join({when(it.const_type != nullptr, "const "), text(it.name), after(":", text(it.const_type)),
                     after(":", text(it.bounds, "+")), after("=", text(it.default_value))});
    }
    string text(const WherePredicate& it) { return join({text(it.type), ":", text(it.bounds, "+")}); }
    string text(const Generics& it) {
        return angled(join({text(it.params, ", "), after(" where ", text(it.predicates, ", "))}));
    }
    string text(const FieldDecl& it) {
        return join(
            {text(it.attributes), text(it.visibility), text(it.name), when(!!it.name.name, ":"), text(it.type)});
    }
    string text(const Fields& it) {
        if (it.style == Fields::Style::Unit) return "";
        const string list = text(it.list) + when(it.has_errors, " ?");
        return it.style == Fields::Style::Named ? "{" + list + "}" : "(" + list + ")";
    }
    string text(const VariantDecl& it) {
        return join({text(it.attributes), text(it.name), text(it.fields), after("=", text(it.discriminant))});
    }
    string text(const Import& it) { return text(it.path, "::") + (it.is_glob ? "::*" : "=" + text(it.name)); }

    /// A call of an unknown macro is printed with the number of its tokens, and one that fails as `!`.
    template <class Parse>
    string expand(const MacroCall& call, Parse parse) {
        const auto found = session_.macros.find(call.path.segments.back().ident.name);
        if (found == session_.macros.end()) return format("{}!{}", text(call.path), call.tokens.size());
        const std::optional<List<Token>> tokens = session_.expander.expand(*found->second, call);
        if (!tokens) return "!";
        const auto& result = parse(session_.context, *tokens, call.span);
        if constexpr (requires { result.kind; }) {
            return text(&result);
        } else {
            return text(result);
        }
    }

    string contents(const ast::Type& node) {
        switch (node.kind) {
            case TypeKind::Error: return "?";
            case TypeKind::Infer: return "_";
            case TypeKind::Never: return "never";
            case TypeKind::Path: return text(node.as<PathType>().path);
            case TypeKind::View:
                return (node.as<ViewType>().is_mutable ? "&mut " : "&") + text(node.as<ViewType>().target);
            case TypeKind::Array:
                return join({"[", text(node.as<ArrayType>().element), "; ", text(node.as<ArrayType>().length), "]"});
            case TypeKind::Slice: return "[" + text(node.as<SliceType>().element) + "]";
            case TypeKind::Tuple: return group({"tuple", text(node.as<TupleType>().elements)});
            case TypeKind::Impl: return "impl " + text(node.as<ImplType>().bounds, "+");
            case TypeKind::Macro: return expand(node.as<MacroType>().call, parse_type);
        }
        return {};
    }

    template <class Range>
    string range(const Range& it) {
        return join({"(", text(it.low), it.is_inclusive ? "..=" : "..", text(it.high), ")"});
    }

    string contents(const Pattern& node) {
        switch (node.kind) {
            case PatternKind::Error: return "?";
            case PatternKind::Wildcard: return "_";
            case PatternKind::Rest: return "..";
            case PatternKind::Binding: {
                const auto& it = node.as<BindingPattern>();
                return when(it.is_ref, "ref ") + when(it.is_mutable, "mut ") + text(it.name) +
                       after("@", text(it.subpattern));
            }
            case PatternKind::Literal: return text(node.as<LiteralPattern>().value);
            case PatternKind::Range: return range(node.as<RangePattern>());
            case PatternKind::Path: return group({"path", text(node.as<PathPattern>().path)});
            case PatternKind::TupleStruct:
                return group({text(node.as<TupleStructPattern>().path), text(node.as<TupleStructPattern>().elements)});
            case PatternKind::Struct: {
                const auto& it = node.as<StructPattern>();
                return join({text(it.path), "{", text(it.fields), when(it.has_rest, " .."), "}"});
            }
            case PatternKind::Tuple: return group({"tuple", text(node.as<TuplePattern>().elements)});
            case PatternKind::Slice: return "[" + text(node.as<SlicePattern>().elements) + "]";
            case PatternKind::View:
                return group({node.as<ViewPattern>().is_mutable ? "&mut" : "&", text(node.as<ViewPattern>().target)});
            case PatternKind::Or: return group({"or", text(node.as<OrPattern>().alternatives)});
            case PatternKind::Macro: return expand(node.as<MacroPattern>().call, parse_pattern);
        }
        return {};
    }

    string contents(const Stmt& node) {
        if (const auto* it = node.try_as<LetStmt>()) {
            return group({"let", join({text(it->pattern), after(":", text(it->type))}), text(it->value),
                          after("else ", text(it->otherwise))});
        }
        if (const auto* it = node.try_as<SharedStmt>()) return group({"shared", text(it->name) + ":" + text(it->type)});
        if (const auto* it = node.try_as<ItemStmt>()) return text(it->item);
        const auto& it = node.as<ExprStmt>();
        const auto* macro = it.value->try_as<MacroExpr>();
        return (macro != nullptr ? expand(macro->call, parse_statements) : text(it.value)) +
               when(it.has_semicolon, ";");
    }

    string operation(const Expr& node) {
        constexpr const char* kUnary[] = {"-", "!", "*"};
        if (const auto* it = node.try_as<UnaryExpr>())
            return group({kUnary[static_cast<size_t>(it->op)], text(it->operand)});
        if (const auto* it = node.try_as<BorrowExpr>())
            return group({it->is_mutable ? "&mut" : "&", text(it->operand)});
        if (const auto* it = node.try_as<BinaryExpr>())
            return group({string(spelling(it->op)), text(it->left), text(it->right)});
        if (const auto* it = node.try_as<AssignExpr>()) {
            return group({when(it->is_compound, string(spelling(it->op))) + "=", text(it->target), text(it->value)});
        }
        if (const auto* it = node.try_as<CastExpr>()) return group({"as", text(it->operand), text(it->type)});
        if (const auto* it = node.try_as<CallExpr>()) return group({"call", text(it->callee), text(it->arguments)});
        if (const auto* it = node.try_as<MethodCallExpr>())
            return group({"." + text(it->method) + "()", text(it->receiver), text(it->arguments)});
        if (const auto* it = node.try_as<FieldExpr>()) return group({"." + text(it->name), text(it->base)});
        if (const auto* it = node.try_as<IndexExpr>()) return group({"index", text(it->base), text(it->index)});
        if (const auto* it = node.try_as<TryExpr>()) return group({"try", text(it->operand)});
        return control(node);
    }

    string control(const Expr& node) {
        if (const auto* it = node.try_as<BlockExpr>())
            return text(it->label) + when(it->is_const, "const") + "{" + text(it->statements) + "}";
        if (const auto* it = node.try_as<IfExpr>())
            return group({"if", text(it->branches, " elif "), after("else ", text(it->otherwise))});
        if (const auto* it = node.try_as<LetExpr>()) return group({"let", text(it->pattern), text(it->value)});
        if (const auto* it = node.try_as<MatchExpr>()) return group({"match", text(it->value), text(it->arms)});
        if (const auto* it = node.try_as<LoopExpr>()) return group({"loop", text(it->label), text(it->body)});
        if (const auto* it = node.try_as<WhileExpr>())
            return group({"while", text(it->label), text(it->condition), text(it->body)});
        if (const auto* it = node.try_as<ForExpr>())
            return group({"for", text(it->label), text(it->pattern), text(it->source), text(it->body)});
        if (const auto* it = node.try_as<BreakExpr>()) return group({"break", text(it->label), text(it->value)});
        if (const auto* it = node.try_as<ContinueExpr>()) return group({"continue", text(it->label)});
        if (const auto* it = node.try_as<ReturnExpr>()) return group({"return", text(it->value)});
        const auto& it = node.as<ClosureExpr>();
        return group(
            {when(it.is_move, "move"), "|" + text(it.params) + "|", after("-> ", text(it.result)), text(it.body)});
    }

    string contents(const Expr& node) {
        switch (node.kind) {
            case ExprKind::Error: return "?";
            case ExprKind::Underscore: return "_";
            case ExprKind::Integer:
                return format("{}{}", node.as<IntegerExpr>().value, text(node.as<IntegerExpr>().suffix));
            case ExprKind::Float:
                return format("{:#}{}", node.as<FloatExpr>().value, text(node.as<FloatExpr>().suffix));
            case ExprKind::Bool: return node.as<BoolExpr>().value ? "true" : "false";
            case ExprKind::String: return format("\"{}\"", node.as<StringExpr>().value);
            case ExprKind::Path: return text(node.as<PathExpr>().path);
            case ExprKind::Paren: return group({"paren", text(node.as<ParenExpr>().inner)});
            case ExprKind::Range: return range(node.as<RangeExpr>());
            case ExprKind::Tuple: return group({"tuple", text(node.as<TupleExpr>().elements)});
            case ExprKind::Array: return "[" + text(node.as<ArrayExpr>().elements) + "]";
            case ExprKind::Repeat:
                return join({"[", text(node.as<RepeatExpr>().element), "; ", text(node.as<RepeatExpr>().length), "]"});
            case ExprKind::Struct: {
                const auto& it = node.as<StructExpr>();
                return join({text(it.path), "{", text(it.fields), when(it.has_rest, " .."), text(it.base), "}"});
            }
            case ExprKind::Macro: return expand(node.as<MacroExpr>().call, parse_expr);
            default: return operation(node);
        }
    }

    string function(const FunctionItem& it) {
        return group({it.has_self ? "method" : "fn",
                      join({text(it.name), text(it.generics), "(", text(it.params), ")"}),
                      after("-> ", text(it.result)), text(it.body)});
    }

    string contents(const Item& node) { return text(node.visibility) + declaration(node, text(node.name)); }

    string declaration(const Item& node, const string& name) {
        if (const auto* it = node.try_as<FunctionItem>()) return function(*it);
        if (const auto* it = node.try_as<ConstItem>())
            return group({"const", name + ":" + text(it->type), text(it->value)});
        if (const auto* it = node.try_as<StructItem>())
            return group({"struct", name + text(it->generics), text(it->fields)});
        if (const auto* it = node.try_as<EnumItem>())
            return group({"enum", name + text(it->generics), text(it->variants)});
        if (const auto* it = node.try_as<AliasItem>()) {
            return group({"type", name + text(it->generics), after(":", text(it->bounds, "+")), text(it->type)});
        }
        if (const auto* it = node.try_as<TraitItem>()) {
            return group({"trait", name + text(it->generics), after(":", text(it->supertraits, "+")), text(it->items)});
        }
        if (const auto* it = node.try_as<ImplItem>()) {
            return group({"impl" + text(it->generics), it->trait != nullptr ? text(*it->trait) + " for" : "",
                          text(it->self_type), text(it->items)});
        }
        if (const auto* it = node.try_as<ModuleItem>())
            return group({"mod", name, it->is_inline ? "{" + text(it->items) + "}" : ""});
        if (const auto* it = node.try_as<UseItem>()) return group({"use", text(it->imports)});
        if (const auto* it = node.try_as<ExportItem>()) return group({"export", text(it->path), name});
        if (const auto* it = node.try_as<MacroItem>()) return expand(it->call, parse_items);
        if (const auto* it = node.try_as<MacroRulesItem>()) {
            session_.macros[node.name.name] = it;
            session_.expander.check(*it);
            return "";
        }
        return "?" + name;
    }

    Session& session_;
    uint32_t depth_ = 0;
};

/// The printer's frames are far larger than the parser's, which runs on the ordinary stack.
void run_on_large_stack(std::function<void()> work) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size_t{256} << 20);
    const auto call = [](void* function) -> void* {
        (*static_cast<std::function<void()>*>(function))();
        return nullptr;
    };
    pthread_t thread;
    const int failure = pthread_create(&thread, &attributes, call, &work);
    pthread_attr_destroy(&attributes);
    if (failure != 0) throw std::runtime_error("cannot start a thread");
    pthread_join(thread, nullptr);
}

}  // namespace

Session::Session() { sym::intern_known(symbols); }

string Session::file(string bytes) {
    const SourceFile* source = load_source(context, "test.umb", std::move(bytes));
    if (source == nullptr) return {};
    tree = &parse_file(context, *source);
    Printer printer(*this);
    string text = printer.text(tree->attributes);
    if (!expects_deep_trees) return text + printer.text(tree->items);
    run_on_large_stack([&] { text += printer.text(tree->items); });
    return text;
}

string Session::body(const string& text) {
    constexpr std::string_view kBefore = "(fn f() {", kAfter = "})";
    const string whole = file("fn f() { " + text + "\n}");
    if (!whole.starts_with(kBefore) || !whole.ends_with(kAfter)) return "not one function: " + whole;
    return whole.substr(kBefore.size(), whole.size() - kBefore.size() - kAfter.size());
}

string Session::codes() const {
    string result;
    for (const Diagnostic& diagnostic : arrange_diagnostics(sources, diagnostics)) {
        const uint32_t line = sources.locate(reported_place(sources, diagnostic)).line;
        result += format("{}{}:{}", result.empty() ? "" : " ", line, diagnostic.code.id);
    }
    return result;
}

string Session::report() const {
    string result;
    for (const Diagnostic& diagnostic : arrange_diagnostics(sources, diagnostics))
        result += render_human(sources, diagnostic);
    return result;
}

}  // namespace umber::syntax
