// Macro calls in expressions, and the macros that are built in because they take strings.
#include <algorithm>

#include "frontend/sema/body/checker.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/suggest.h"

namespace umber::sema {
namespace {

enum class Builtin : uint8_t { Assert, AssertEqual, AssertNotEqual, Panic, Print, Cfg };

struct BuiltinMacro {
    std::string_view name;
    Builtin kind;
    size_t operands;           ///< Before the message.
    std::string_view message;  ///< When none is given.
};

constexpr BuiltinMacro kBuiltinMacros[] = {
    {"assert", Builtin::Assert, 1, ""},
    {"assert_eq", Builtin::AssertEqual, 2, ""},
    {"assert_ne", Builtin::AssertNotEqual, 2, ""},
    {"debug_assert", Builtin::Assert, 1, ""},
    {"debug_assert_eq", Builtin::AssertEqual, 2, ""},
    {"debug_assert_ne", Builtin::AssertNotEqual, 2, ""},
    {"panic", Builtin::Panic, 0, "explicit panic"},
    {"unreachable", Builtin::Panic, 0, "entered unreachable code"},
    {"todo", Builtin::Panic, 0, "not yet implemented"},
    {"unimplemented", Builtin::Panic, 0, "not implemented"},
    {"print", Builtin::Print, 0, ""},
    {"println", Builtin::Print, 0, ""},
    {"cfg", Builtin::Cfg, 1, ""},
};

const BuiltinMacro* builtin_named(std::string_view name) {
    const auto* found = std::find_if(std::begin(kBuiltinMacros), std::end(kBuiltinMacros),
                                     [&](const BuiltinMacro& macro) { return macro.name == name; });
    return found != std::end(kBuiltinMacros) ? found : nullptr;
}

}  // namespace

void consider_builtin_macros(NearestName& nearest) {
    for (const BuiltinMacro& macro : kBuiltinMacros) nearest.consider(macro.name);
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

/// Gives the format string, and appends the values that it shows.
std::string BodyChecker::check_message(Arguments arguments, Exprs& values) {
    if (arguments.empty()) return {};
    const auto* literal = arguments[0]->try_as<ast::StringExpr>();
    if (literal == nullptr) {
        if (arguments[0]->kind != ast::ExprKind::Error)
            program_.error(kMisplacedSyntax, arguments[0]->span, "the message must be a string literal");
        values.push_back(error_node(arguments[0]->span));
        return {};
    }
    for (const ast::Expr* argument : arguments.subspan(1)) {
        const auto* named = argument->try_as<ast::AssignExpr>();
        values.push_back(borrow(check(named != nullptr ? *named->value : *argument), false));
    }
    const std::string_view text = literal->value;
    for (size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{', open + 1)) {
        const Symbol name = program_.symbols.find(text.substr(open + 1, text.find_first_of(":}", open) - open - 1));
        if (Local* local = name ? find_local({name, literal->span}) : nullptr) local->is_read = true;
    }
    return std::string(text);
}

Expr* BodyChecker::check_builtin_macro(const ast::MacroCall& call) {
    const BuiltinMacro& macro = *builtin_named(program_.text(call.path.segments.back().ident.name));
    const Arguments arguments = syntax::parse_arguments(program_.syntax, call.tokens, call.span);
    if (arguments.size() < macro.operands) {
        report_argument_count(call.span, format("`{}!`", macro.name), macro.operands, arguments.size(), nullptr);
        return error_node(call.span);
    }
    if (macro.kind == Builtin::Cfg)
        return integer_node(call.span, types_.boolean, evaluate_cfg(program_, scope_, *arguments[0]) ? 1 : 0);

    Expr* condition = nullptr;
    std::string message(macro.message);
    if (macro.kind == Builtin::Assert) {
        condition = check_as(*arguments[0], types_.boolean);
        message = format("assertion failed: {}", program_.sources.text(arguments[0]->span));
    } else if (macro.operands == 2) {
        const ast::BinaryOp op = macro.kind == Builtin::AssertEqual ? ast::BinaryOp::Equal : ast::BinaryOp::NotEqual;
        Expr* left = check(*arguments[0]);
        condition = apply_binary(op, call.span, call.span, left, check(*arguments[1]));
        message = format("assertion failed: {} {} {}", program_.sources.text(arguments[0]->span), ast::spelling(op),
                         program_.sources.text(arguments[1]->span));
    }
    Exprs values;
    const bool diverged = diverges_;
    const std::string given = check_message(arguments.subspan(macro.operands), values);
    if (macro.kind == Builtin::Print) return node(ExprKind::Block, call.span, types_.unit, values);
    // An assertion's message is only worked out when it fails, and then nothing else matters.
    diverges_ = diverged;
    if (!given.empty()) message = condition != nullptr ? "assertion failed: " + given : given;
    Expr* fault = condition != nullptr ? node(ExprKind::Assert, call.span, types_.unit, {condition})
                                       : node(ExprKind::Panic, call.span, types_.never);
    fault->value = program_.symbols.intern(message).index;
    return fault;
}

}  // namespace umber::sema
