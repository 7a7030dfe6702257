// Paths, and the generic arguments, parameters and bounds that are written with them.
#include "frontend/syntax/parser.h"
#include "frontend/syntax/symbols.h"

namespace umber::syntax {

using enum TokenKind;

namespace {

bool is_arithmetic(TokenKind kind) {
    return kind == Plus || kind == Minus || kind == Star || kind == Slash || kind == Percent || kind == As;
}

bool is_closing_angle(TokenKind kind) {
    return kind == Greater || kind == ShiftRight || kind == GreaterEqual || kind == ShiftRightEqual;
}

}  // namespace

bool can_start_path(TokenKind kind) {
    return kind == Ident || kind == ColonColon || kind == Less || kind == ShiftLeft || kind == PathFragment ||
           kind == TypeFragment;
}

/// The last segment has no name if the path is unfinished.
ast::Path Parser::path(PathStyle style) {
    const Span start = token_.span;
    ast::Path result;
    SmallVector<ast::PathSegment, 4> segments;
    if (at(Ident) || path_head(result, segments)) {
        do {
            segments.push_back(path_segment(style));
        } while (segments.back().ident.name && eat(ColonColon));
    }
    if (segments.empty()) segments.push_back({{{}, start}, {}});
    result.segments = keep(segments);
    result.span = since(start);
    return result;
}

/// What comes before a path's first plain segment. True if such a segment follows.
bool Parser::path_head(ast::Path& path, SmallVector<ast::PathSegment, 4>& segments) {
    if (eat_leading(Less)) {
        path.self_type = type();
        if (eat(As)) {
            const ast::Type* trait = type();
            if (trait->kind != ast::TypeKind::Path) expected("a trait");
            if (trait->kind != ast::TypeKind::Path) return false;
            path.as_trait = &trait->as<ast::PathType>().path;
        }
        return (eat_leading(Greater) || expect(Greater)) && expect(ColonColon);
    }
    if (!eat(PathFragment) && !eat(TypeFragment)) {
        eat(ColonColon);
        return true;
    }
    const ast::Type* head = type();
    close_group(CloseFragment);
    if (const auto* named = head->try_as<ast::PathType>()) {
        path = named->path;
        segments.append(path.segments);
        if (!at(ColonColon) || !next_is(Less)) return eat(ColonColon);
        bump();
        segments.back().arguments = generic_arguments();
        return eat(ColonColon);
    }
    path.self_type = head;
    return expect(ColonColon);
}

ast::PathSegment Parser::path_segment(PathStyle style) {
    ast::PathSegment segment{ident(), {}};
    if (!segment.ident.name) return segment;
    bool has_arguments = false;
    if (at(ColonColon)) {
        has_arguments = (next_is(Less) || next_is(ShiftLeft)) && eat(ColonColon);
    } else if (style == PathStyle::Expr) {
        has_arguments = at(Less) && lacks_turbofish();
    } else if (at(Less) || at(ShiftLeft)) {
        // Where rustc demands parentheses in `x as u32 < y`, the comparison is simply read as one.
        has_arguments =
            style == PathStyle::Type || (!is_scalar_name(name_of(previous_)) && after_angle_brackets() != 0);
    } else if (at(OpenParen) && name_of(previous_).starts_with("Fn")) {
        segment.arguments = call_signature();
    }
    if (has_arguments) segment.arguments = generic_arguments();
    // Arguments that were cut short would only cause complaints about their number.
    if (has_arguments && previous_.kind != Greater) segment.ident.name = {};
    return segment;
}

/// How far ahead the generic arguments end that this `<` may open; 0 if the tokens are not like any.
size_t Parser::after_angle_brackets() const {
    int depth = 0;
    for (size_t ahead = 0; ahead < kFarthest; ahead = after_tree(ahead, kFarthest)) {
        const TokenKind kind = peek(ahead).kind;
        if (kind == Less || (kind == ShiftLeft && ahead == 0)) {
            depth += kind == Less ? 1 : 2;
        } else if (kind == Greater || kind == ShiftRight) {
            depth -= kind == Greater ? 1 : 2;
            if (depth <= 0) return depth == 0 ? ahead + 1 : 0;
        } else if (kind == OpenBrace) {
            if (!next_is(Less, ahead - 1) && !next_is(Comma, ahead - 1)) return 0;
        } else if (!is_open(kind) && !is_literal(kind) && !is_arithmetic(kind) && kind != Ident && kind != Comma &&
                   kind != ColonColon && kind != Underscore && kind != Lifetime && kind != And && kind != Mut) {
            return 0;
        }
    }
    return 0;
}

/// Reports `f<T>(x)`, unless it could be two comparisons in a list, as in `f(a < b, c > (d))`.
bool Parser::lacks_turbofish() {
    const size_t after = after_angle_brackets();
    if (after == 0 || !(next_is(OpenParen, after) || next_is(ColonColon, after))) return false;
    bool has_comma = false;
    for (size_t ahead = 0; ahead < after; ahead = after_tree(ahead)) has_comma |= next_is(Comma, ahead);
    const bool starts_with_scalar = is_scalar_name(name_of(peek(1))) && next_is(Comma, 2);
    if (has_comma && !starts_with_scalar && next_is(OpenParen, after) && !next_is(CloseParen, after + 1)) return false;
    report(kAmbiguousExpression, token_.span, "generic arguments in an expression need `::` before the `<`")
        .suggest("otherwise this is a comparison", gap_after_previous(), "::");
    return true;
}

/// Passes a comma, or the `>` at the end.
bool Parser::next_in_angle_brackets(bool& is_first) {
    if (std::exchange(is_first, false) || eat(Comma)) return !eat_leading(Greater);
    if (eat_leading(Greater)) return false;
    expected("`,` or `>`");
    // Go on after the `>` if it is near.
    for (size_t ahead = 0; next_is(Ident, ahead) || next_is(Comma, ahead) || is_literal(peek(ahead).kind);) {
        if (!is_closing_angle(peek(++ahead).kind)) continue;
        while (!is_closing_angle(token_.kind)) bump();
        eat_leading(Greater);
        previous_.kind = Error;
        break;
    }
    return false;
}

List<ast::GenericArg> Parser::generic_arguments() {
    eat_leading(Less);
    SmallVector<ast::GenericArg, 4> arguments;
    for (bool is_first = true; next_in_angle_brackets(is_first);) {
        if (!eat(Lifetime)) arguments.push_back(generic_argument());
    }
    return keep(arguments);
}

bool Parser::at_constant_argument() const {
    if (is_literal(token_.kind) || at(Minus) || at_block() || at(ExprFragment) || at(LiteralFragment)) return true;
    if (!at(OpenParen)) return false;
    // `(N + 1) * 2`, as opposed to a tuple type.
    for (size_t ahead = 1; !is_close(peek(ahead).kind) && !next_is(Comma, ahead); ahead = after_tree(ahead)) {
        if (next_is(Less, ahead) || next_is(Impl, ahead) || next_is(Dyn, ahead)) return false;
        if (is_arithmetic(peek(ahead).kind) || is_literal(peek(ahead).kind) || next_is(ShiftLeft, ahead) ||
            next_is(ShiftRight, ahead)) {
            return true;
        }
    }
    return is_arithmetic(peek(after_tree(0)).kind);
}

ast::GenericArg Parser::generic_argument() {
    ast::GenericArg argument;
    if (at(Ident) && next_is(Equal)) {
        argument.binding = take_ident();
        bump();
    } else if (at(Ident) && next_is(Colon)) {
        const Span start = token_.span;
        argument.binding = take_ident();
        bump();
        bounds();
        left_out(since(start), "bounds inside generic arguments", "write a `where` clause, such as `I::Item: Copy`");
        argument.type = error_type(since(start));
        return argument;
    }
    Chain chain(*this);
    ast::Expr* first = nullptr;
    if (at_constant_argument()) {
        first = unary({});
    } else {
        const ast::Type* written = type();
        if (written->kind != ast::TypeKind::Path || !is_arithmetic(token_.kind)) {
            argument.type = written;
            return argument;
        }
        first = path_expr(written->as<ast::PathType>().path);
    }
    argument.value = operators_after(first, chain, Precedence::Sum, {});
    if (const auto* lone = argument.value->try_as<ast::PathExpr>()) {
        argument.type = path_type(lone->path);
        argument.value = nullptr;
    }
    return argument;
}

/// The `(A, B) -> R` of `Fn`.
List<ast::GenericArg> Parser::call_signature() {
    const Level level(*this);
    const Span start = token_.span;
    SmallVector<const ast::Type*, 4> params;
    Group group = open_group();
    while (next_element(group)) params.push_back(type());
    auto* inputs = done(make<ast::TupleType>(), start);
    inputs->elements = keep(params);
    const ast::Type* output = eat(Arrow) ? type() : done(make<ast::TupleType>(), start);
    return context_.arena.list<ast::GenericArg>(
        {{.type = inputs}, {.binding = {sym::kOutput, output->span}, .type = output}});
}

void Parser::skip_lifetime_binder() {
    if (eat(For)) generic_params();
}

List<ast::Path> Parser::bounds() {
    Level level(*this);
    if (level.is_too_deep()) return {};
    SmallVector<ast::Path, 2> list;
    do {
        if (eat(Lifetime)) continue;
        if (at(Use) && next_is(Less)) {
            bump();
            generic_arguments();
            continue;
        }
        const bool is_parenthesized = eat(OpenParen);
        const bool is_relaxed = eat(Question);
        if (next_is(Less)) skip_lifetime_binder();
        if (!is_parenthesized && !is_relaxed && !can_start_path(token_.kind)) break;
        const ast::Path bound = path(PathStyle::Type);
        if (!is_relaxed && bound.segments.back().ident.name) list.push_back(bound);
        if (is_parenthesized) close_group(CloseParen);
    } while (eat(Plus));
    return keep(list);
}

List<ast::GenericParam> Parser::generic_params() {
    if (!eat(Less)) return {};
    SmallVector<ast::GenericParam, 4> params;
    for (bool is_first = true; next_in_angle_brackets(is_first);) {
        if (at(Pound)) {
            const Span start = token_.span;
            attributes();
            report(kMisplaced, since(start), "a generic parameter cannot have attributes");
        }
        if (eat(Lifetime)) {
            if (eat(Colon)) bounds();
            continue;
        }
        const bool is_constant = eat(Const);
        ast::GenericParam param{.name = ident("a generic parameter")};
        if (is_constant) {
            param.const_type = expect(Colon) ? type() : error_type(param.name.span);
        } else if (eat(Colon)) {
            param.bounds = bounds();
        }
        if (eat(Equal)) param.default_value = generic_argument();
        if (param.name.name) params.push_back(param);
    }
    return keep(params);
}

List<ast::WherePredicate> Parser::where_clause() {
    if (!eat(Where)) return {};
    SmallVector<ast::WherePredicate, 4> predicates;
    while (at(Lifetime) || (can_start_type(token_.kind) && !at(Fn))) {
        const ast::Type* subject = eat(Lifetime) ? nullptr : type();
        const List<ast::Path> required = expect(Colon) ? bounds() : List<ast::Path>();
        if (subject != nullptr) predicates.push_back({subject, required});
        if (at(Ident) && next_is(Colon) && !is_silenced()) {
            missing_separator(Comma);
        } else if (!eat(Comma)) {
            break;
        }
    }
    return keep(predicates);
}

}  // namespace umber::syntax
