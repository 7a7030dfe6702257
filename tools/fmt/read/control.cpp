// Blocks, statements, and the expressions that hold them.
#include <algorithm>

#include "tools/fmt/read/reader.h"

namespace umber::fmt {

using enum TokenKind;

namespace {

bool is_jump(const ast::Expr& expr) {
    using K = ast::ExprKind;
    return expr.kind == K::Break || expr.kind == K::Continue || expr.kind == K::Return;
}

/// The one expression of a plain block, or null.
const ast::Expr* sole_expression(const ast::Expr& expr) {
    const auto* block = expr.try_as<ast::BlockExpr>();
    if (block == nullptr || block->label.name || block->is_const || !block->attributes.empty()) return nullptr;
    const auto* only = block->statements.size() == 1 ? block->statements[0]->try_as<ast::ExprStmt>() : nullptr;
    if (only == nullptr || !only->attributes.empty()) return nullptr;
    return !only->has_semicolon || is_jump(*only->value) ? only->value : nullptr;
}

}  // namespace

Node* Reader::block(const ast::BlockExpr& expr) {
    const size_t first = at_;
    Node* node = make(Kind::Block, eat(Const) ? "const " : label());
    take(OpenBrace);
    statements(*node, expr.statements);
    take(CloseBrace);
    return finish(node, first);
}

void Reader::statements(Node& block, List<const ast::Stmt*> list) {
    Gap gap;
    const auto pass_empty_statements = [&] {
        for (; at(Semicolon); claim(gap)) {
            block.is_verbatim |= is_in_macro_;
            take_optional();
        }
    };
    inner_attributes(block, gap);
    pass_empty_statements();
    for (const ast::Stmt* stmt : list) {
        Node* node = attributed([&] { return statement(*stmt, stmt == list.back()); });
        append(block, node, std::exchange(gap, {}));
        claim(gap);
        pass_empty_statements();
    }
    append(block, nullptr, std::move(gap));
    sort_imports(block);
}

Node* Reader::statement(const ast::Stmt& stmt, bool is_last) {
    if (const auto* declaration = stmt.try_as<ast::ItemStmt>()) return item(*declaration->item);
    const size_t first = at_;
    const auto* computed = stmt.try_as<ast::ExprStmt>();
    Node* node = stmt.kind == ast::StmtKind::Let ? let_statement(stmt.as<ast::LetStmt>()) : make(Kind::Statement);
    if (stmt.kind == ast::StmtKind::Shared) node->value = phrase({Semicolon});
    if (computed != nullptr) node->value = expression(*computed->value);
    node->is_value = computed != nullptr && is_last && !at(Semicolon);
    if (at(Semicolon)) {
        pieces_[at_].is_optional = is_last && computed != nullptr && is_jump(*computed->value) && !is_in_macro_;
        node->text = take();
    }
    return finish(node, first);
}

Node* Reader::let_statement(const ast::LetStmt& stmt) {
    Node* node = make(Kind::Statement);
    node->value = make(Kind::Phrase, {}, {make(Kind::Word, format("{} ", take(Let))), phrase({Equal, Semicolon})});
    if (eat(Equal)) node->value = infix(Kind::Assign, node->value, " =", *stmt.value);
    if (eat(Else)) node->body = expression(*stmt.otherwise);
    return node;
}

std::string Reader::label() {
    if (!at(Lifetime)) return "";
    const std::string_view name = take();
    take(Colon);
    return format("{}: ", name);
}

Node* Reader::branch(std::string keywords, const ast::Expr* condition, const ast::Expr& body) {
    Node* node = make(Kind::Branch, std::move(keywords));
    node->text += take();
    if (condition != nullptr) node->value = expression(*condition);
    claim_before_brace(*node);
    node->body = expression(body);
    return node;
}

Node* Reader::if_chain(const ast::IfExpr& expr) {
    Node* node = make(Kind::If, {}, {branch("", expr.branches[0].condition, *expr.branches[0].body)});
    for (size_t index = 1; index < expr.branches.size() + (expr.otherwise != nullptr ? 1 : 0); ++index) {
        Gap gap;
        claim(gap);
        node->is_verbatim |= gap.breaks == 0 && !gap.comments.empty();
        Node* next = index == expr.branches.size() ? branch("", nullptr, *expr.otherwise)
                                                   : branch(format("{} ", take(Else)), expr.branches[index].condition,
                                                            *expr.branches[index].body);
        append(*node, next, std::move(gap));
    }
    return node;
}

Node* Reader::for_loop(const ast::ForExpr& expr) {
    Node* node = make(Kind::Branch, label());
    node->text += take(For);
    Node* pattern = phrase({In});
    take(In);
    node->value = infix(Kind::Assign, pattern, " in", *expr.source);
    claim_before_brace(*node);
    node->body = expression(*expr.body);
    return node;
}

Node* Reader::match(const ast::MatchExpr& expr) {
    const auto read_arm = [&](const ast::MatchArm& arm) {
        const size_t first = at_;
        Node* node = make(Kind::Arm);
        node->head = phrase({If, FatArrow});
        if (eat(If)) node->clause = expression(*arm.guard);
        take(FatArrow);
        braceless_body(*node, *arm.body);
        finish(node, first);
        if (is_in_macro_) node->comma = at(Comma) ? TrailingComma::Always : TrailingComma::Never;
        pieces_[at_].is_optional |= at(Comma) && !is_in_macro_;
        return node;
    };
    Node* node = make(Kind::Match);
    take(Match);
    node->value = expression(*expr.value);
    claim_before_brace(*node);
    node->body =
        list(ListKind::Members, [&](size_t index) { return attributed([&] { return read_arm(expr.arms[index]); }); });
    return node;
}

Node* Reader::closure(const ast::ClosureExpr& expr) {
    Node* node = make(Kind::Closure, eat(Move) ? "move " : "");
    node->head = list(ListKind::Parameters, [&](size_t) { return attributed([&] { return phrase({Comma, Or}); }); });
    if (!eat(Arrow)) {
        braceless_body(*node, *expr.body);
        return node;
    }
    node->clause = phrase({OpenBrace});
    node->value = expression(*expr.body);
    return node;
}

/// Whether `expr`, which starts at the piece `first`, means the same as the one statement of a block. A statement ends
/// with a block that it starts with, and a macro there expands to statements.
bool Reader::may_gain_braces(const ast::Expr& expr, size_t first) const {
    using K = ast::ExprKind;
    constexpr K kBlockLike[] = {K::If, K::Match, K::Loop, K::While, K::For};
    constexpr TokenKind kStarts[] = {If, Match, Loop, While, For, Lifetime, Const, OpenBrace, Pound};
    if (is_in_macro_ || expr.kind == K::Macro || !expr.attributes.empty()) return false;
    if (std::ranges::count(kBlockLike, expr.kind) != 0) return true;
    size_t after_path = first;
    while (pieces_[after_path].kind == Ident || pieces_[after_path].kind == ColonColon) ++after_path;
    const bool starts_with_braced_macro = pieces_[after_path].kind == Not && pieces_[after_path + 1].kind == OpenBrace;
    return std::ranges::count(kStarts, pieces_[first].kind) == 0 && !starts_with_braced_macro;
}

void Reader::braceless_body(Node& owner, const ast::Expr& body) {
    const ast::Expr* inner = sole_expression(body);
    size_t first = at_;
    for (first += inner != nullptr ? 1 : 0; pieces_[first].kind == Semicolon;) ++first;
    owner.keeps_tokens = !may_gain_braces(inner != nullptr ? *inner : body, first);
    if (inner == nullptr || owner.keeps_tokens) {
        owner.value = expression(body);
        return;
    }
    pieces_[at_].is_optional = pieces_[closers_[at_]].is_optional = true;
    owner.value = block(body.as<ast::BlockExpr>());
    const Node& only = *owner.value->parts.front();
    if (!owner.value->holds_comments() && only.is_value) owner.value = only.value;
}

}  // namespace umber::fmt
