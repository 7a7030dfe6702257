// Macro calls in expressions, and the macros and methods that are built in because they take strings.
#include <algorithm>

#include "frontend/sema/body/message_builder.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/names.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/suggest.h"

namespace umber::sema {
namespace {

enum class Builtin : uint8_t { Assert, AssertEqual, AssertNotEqual, AssertClose, Panic, Print, Debug, Cfg };

struct BuiltinMacro {
    std::string_view name;
    Builtin kind;
    size_t operands;           ///< Before the message.
    std::string_view message;  ///< What comes before the one that is given.
};

constexpr BuiltinMacro kBuiltinMacros[] = {
    {"assert", Builtin::Assert, 1, ""},
    {"assert_eq", Builtin::AssertEqual, 2, ""},
    {"assert_ne", Builtin::AssertNotEqual, 2, ""},
    {"assert_approx_eq", Builtin::AssertClose, 2, ""},
    {"debug_assert", Builtin::Assert, 1, ""},
    {"debug_assert_eq", Builtin::AssertEqual, 2, ""},
    {"debug_assert_ne", Builtin::AssertNotEqual, 2, ""},
    {"panic", Builtin::Panic, 0, ""},
    {"unreachable", Builtin::Panic, 0, "entered unreachable code"},
    {"todo", Builtin::Panic, 0, "not yet implemented"},
    {"unimplemented", Builtin::Panic, 0, "not implemented"},
    {"print", Builtin::Print, 0, ""},
    {"println", Builtin::Print, 0, ""},
    {"eprint", Builtin::Print, 0, ""},
    {"eprintln", Builtin::Print, 0, ""},
    {"dbg", Builtin::Debug, 0, ""},
    {"cfg", Builtin::Cfg, 1, ""},
};

const BuiltinMacro* builtin_named(std::string_view name) {
    const auto* found = std::find_if(std::begin(kBuiltinMacros), std::end(kBuiltinMacros),
                                     [&](const BuiltinMacro& macro) { return macro.name == name; });
    return found != std::end(kBuiltinMacros) ? found : nullptr;
}

Ty approx_function(Program& program, std::string_view name, Ty type) {
    Def* module = find_member(program, program.standard, program.symbols.intern("approx"), Namespace::Type);
    Def* function = find_member(program, module, program.symbols.intern(name), Namespace::Value);
    return program.types.apply(TyKind::Function, function, Tys{type});
}

}  // namespace

std::vector<std::string_view> builtin_macro_names() {
    std::vector<std::string_view> names;
    for (const BuiltinMacro& macro : kBuiltinMacros) names.push_back(macro.name);
    return names;
}

bool BodyChecker::is_builtin_macro(const ast::MacroCall& call) {
    const List<ast::PathSegment> path = call.path.segments;
    if (builtin_named(program_.text(path.back().ident.name)) == nullptr) return false;
    if (path.size() == 2) return path[0].ident.name == sym::kStd || path[0].ident.name == sym::kCore;
    return path.size() == 1 && lookup(program_, scope_, path[0].ident, Namespace::Macro) == nullptr;
}

Expr* BodyChecker::check_macro(const ast::MacroCall& call, Ty expected) {
    if (is_builtin_macro(call)) return check_builtin_macro(call);
    const auto tokens = expand_macro(program_, scope_, call);
    return tokens ? check(syntax::parse_expr(program_.syntax, *tokens, call.span), expected) : error_node(call.span);
}

Expr* BodyChecker::check_builtin_macro(const ast::MacroCall& call) {
    const BuiltinMacro& macro = *builtin_named(program_.text(call.path.segments.back().ident.name));
    const Arguments arguments = syntax::parse_arguments(program_.syntax, call.tokens, call.span);
    if (arguments.size() < macro.operands) {
        report_argument_count(call.span, format("`{}!`", macro.name), macro.operands, arguments.size(), nullptr);
        return error_node(call.span);
    }
    MessageBuilder message(*this);
    switch (macro.kind) {
        case Builtin::Cfg:
            return integer_node(call.span, types_.boolean, evaluate_cfg(program_, scope_, *arguments[0]) ? 1 : 0);
        case Builtin::Print: return message.add_format(arguments).print_node(call.span);
        case Builtin::Debug: return check_dbg(call.span, arguments);
        case Builtin::Panic:
            message.add(macro.message);
            if (macro.message.empty() == arguments.empty()) message.add(arguments.empty() ? "explicit panic" : ": ");
            return message.add_format(arguments).panic_node(call.span);
        case Builtin::Assert: {
            Expr* condition = check_as(*arguments[0], types_.boolean);
            start_failure(message, arguments.subspan(1));
            if (arguments.size() == 1) message.add_source(arguments[0]->span);
            return message.assert_node(call.span, condition);
        }
        case Builtin::AssertEqual: return check_assert_compare(call.span, ast::BinaryOp::Equal, arguments);
        case Builtin::AssertNotEqual: return check_assert_compare(call.span, ast::BinaryOp::NotEqual, arguments);
        case Builtin::AssertClose: break;
    }
    return check_assert_close(call.span, arguments);
}

void BodyChecker::start_failure(MessageBuilder& message, Arguments given) {
    // An assertion's message is only worked out when it fails, and then nothing else matters.
    const bool diverged = diverges_;
    message.add("assertion failed: ").add_format(given);
    diverges_ = diverged;
}

BodyChecker::Held BodyChecker::hold(Expr* value, Exprs& statements) {
    const bool is_view = value->is_place() && !is_numeric(solver_, settle(value->type));
    if (is_view) value = borrow(value, false);
    Local* local = make_local({{}, value->span}, value->type);
    statements.push_back(let_node(local, value));
    return {local, is_view};
}

Expr* BodyChecker::use_held(Held held) {
    Expr* use = use_local(held.local, held.local->span);
    return held.is_view ? deref(use) : use;
}

Expr* BodyChecker::check_assert_compare(Span span, ast::BinaryOp op, Arguments arguments) {
    Exprs statements;
    const Held left = hold(check(*arguments[0]), statements), right = hold(check(*arguments[1]), statements);
    Expr* condition = apply_binary(op, span, span, use_held(left), use_held(right));
    MessageBuilder message(*this);
    start_failure(message, arguments.subspan(2));
    if (arguments.size() == 2)
        message.add_source(arguments[0]->span).add(format(" {} ", ast::spelling(op))).add_source(arguments[1]->span);
    message.add(" (left: ").add(use_held(left)).add(", right: ").add(use_held(right)).add(")");
    statements.push_back(message.assert_node(span, condition));
    return node(ExprKind::Block, span, types_.unit, statements);
}

Expr* BodyChecker::check_assert_close(Span span, Arguments arguments) {
    Exprs statements;
    Expr* first = check(*arguments[0]);
    const Ty type = first->type;
    const Held left = hold(first, statements), right = hold(check_as(*arguments[1], type), statements);
    Exprs compared{borrow(use_held(left), false), borrow(use_held(right), false)};
    std::optional<Held> tolerance;
    if (arguments.size() > 2 && as_string(*arguments[2]) == nullptr) {
        tolerance = hold(check_as(*arguments[2], types_.f32), statements);
        compared.push_back(use_held(*tolerance));
    }
    const Ty function = approx_function(program_, tolerance ? "is_within" : "is_close", type);
    solver_.require_bounds(function->def, function->args, span);
    Expr* condition = call_node(function, span, compared);

    const Arguments given = arguments.subspan(compared.size());
    MessageBuilder message(*this);
    start_failure(message, given);
    if (given.empty()) message.add_source(arguments[0]->span).add(" is close to ").add_source(arguments[1]->span);
    message.add(" (left: ").add(use_held(left)).add(", right: ").add(use_held(right));
    if (tolerance) message.add(", tolerance: ").add(use_held(*tolerance));
    statements.push_back(message.add(")").assert_node(span, condition));
    return node(ExprKind::Block, span, types_.unit, statements);
}

Expr* BodyChecker::check_dbg(Span span, Arguments arguments) {
    if (arguments.empty()) return MessageBuilder(*this).print_node(span);
    Exprs statements, results;
    Tys types;
    for (const ast::Expr* argument : arguments) {
        Expr* value = check(*argument);
        Local* copy = make_local({{}, value->span}, value->type);
        statements.push_back(let_node(copy, value));
        statements.push_back(
            MessageBuilder(*this).add_source(argument->span).add(" = ").add(use_held({copy})).print_node(span));
        results.push_back(use_held({copy}));
        types.push_back(value->type);
    }
    statements.push_back(results.size() == 1 ? results[0] : node(ExprKind::Tuple, span, types_.tuple(types), results));
    return node(ExprKind::Block, span, statements.back()->type, statements);
}

/// `value.expect("text")` is `match value { Some(v) => v, None => panic!("text") }`, and likewise for a `Result`.
Expr* BodyChecker::check_expect(const ast::MethodCallExpr& syntax, Expr* receiver) {
    const ast::Ident name = syntax.method.ident;
    if (name.name != sym::kExpect && name.name != sym::kExpectErr) return nullptr;
    const std::string_view method = program_.text(name.name);
    const Ty type = solver_.resolve(strip_view(solver_, receiver->type));
    const bool is_result = is_lang(type, Lang::Result), wants_error = is_result && method == "expect_err";
    if (!wants_error && !(method == "expect" && (is_result || is_lang(type, Lang::Option)))) return nullptr;
    const ast::StringExpr* text = syntax.arguments.size() == 1 ? as_string(*syntax.arguments[0]) : nullptr;
    if (text == nullptr) {
        program_.error(kMisplacedSyntax, name.span, "`{}` takes one string literal", method);
        return error_node(syntax.span);
    }
    if (solver_.shallow(receiver->type)->is(TyKind::View)) receiver = deref(receiver);

    // `Some` and `Err` are the second variants.
    const uint32_t wanted = is_result && !wants_error ? 0 : 1;
    Local* payload = make_local({{}, name.span}, type->args[wants_error ? 1 : 0]);
    MessageBuilder message(*this);
    message.add(text->value);
    Pattern* other = nullptr;
    if (is_result) {
        other = binding_pattern(make_local({{}, name.span}, type->args[wants_error ? 0 : 1]));
        message.add(": ").add(use_held({other->local}));
    }
    Expr* success =
        arm_node(variant_pattern(name.span, type, wanted, binding_pattern(payload)), nullptr, use_held({payload}));
    Expr* failure =
        arm_node(variant_pattern(name.span, type, 1 - wanted, other), nullptr, message.panic_node(name.span));
    return node(ExprKind::Match, syntax.span, payload->type, {receiver, success, failure});
}

}  // namespace umber::sema
