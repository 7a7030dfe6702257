#include "frontend/sema/body/overlap.h"

#include <algorithm>

namespace umber::sema {
namespace {

/// The memory that a view leads to, as steps from a variable.
struct Route {
    struct Step {
        enum class Kind : uint8_t { Member, AnyElement, Subslice, Deref, AnyPart };
        Kind kind;
        uint64_t member = 0;
    };

    const Local* root = nullptr;  ///< Null for a temporary, which nothing else can view.
    SmallVector<Step> steps;

    Route then(Step::Kind kind, uint64_t member = 0) && {
        steps.push_back({kind, member});
        return *this;
    }
    bool passes_a_view() const {
        return std::any_of(steps.begin(), steps.end(), [](Step step) { return step.kind >= Step::Kind::Deref; });
    }
};

using Kind = Route::Step::Kind;

Route route_of_view(const Expr& view, uint32_t aliases);

Route route_of_place(const Expr& place, uint32_t aliases) {
    switch (place.kind) {
        case ExprKind::Local: return {place.local};
        case ExprKind::Field:
            return route_of_place(place[0], aliases)
                .then(place[0].is(ExprKind::Swizzle) ? Kind::AnyElement : Kind::Member, place.value);
        case ExprKind::Subslice: return route_of_place(place[0], aliases).then(Kind::Subslice);
        case ExprKind::Index:
            return route_of_place(place[0], aliases)
                .then(place[1].is(ExprKind::Integer) ? Kind::Member : Kind::AnyElement, place[1].value);
        case ExprKind::Deref: return route_of_view(place[0], aliases);
        default: return {};
    }
}

/// `aliases` counts the variables that were followed to the view that they were given.
Route route_of_view(const Expr& view, uint32_t aliases) {
    constexpr uint32_t kMostAliases = 16;
    if (view.is(ExprKind::Borrow)) return route_of_place(view[0], aliases);
    if (view.is(ExprKind::Retype) || view.is(ExprKind::Unsize)) return route_of_view(view[0], aliases);
    if (view.is(ExprKind::Local) && view.local->value != nullptr && aliases < kMostAliases) {
        const Expr* origin = view.local->value;
        while (origin->is(ExprKind::Retype) || origin->is(ExprKind::Unsize)) origin = origin->operands[0];
        // A call may give a different part each time, as an iterator does.
        if (origin->is(ExprKind::Borrow) || (origin->is(ExprKind::Local) && !origin->local->is_mutable)) {
            Route route = route_of_view(*origin, aliases + 1);
            // A `mut` view may have moved on since.
            if (route.root != nullptr && !(route.root->is_mutable && route.passes_a_view())) return route;
        }
    }
    // As with Rust's elided lifetimes, a view that a call gives comes from its first argument.
    if (view.is(ExprKind::Call) && aliases == 0 && !view.operands.empty() && view[0].type->is(TyKind::View)) {
        return route_of_view(view[0], aliases).then(Kind::AnyPart);
    }
    return route_of_place(view, aliases).then(Kind::Deref);
}

bool may_overlap(const Route& a, const Route& b) {
    if (a.root == nullptr || a.root != b.root || a.root->is_shared) return false;
    const size_t common = std::min(a.steps.size(), b.steps.size());
    for (size_t i = 0; i < common; ++i) {
        const Route::Step x = a.steps[i], y = b.steps[i];
        if (x.kind == Kind::Member && y.kind == Kind::Member && x.member != y.member) return false;
        // A sub-slice shifts the indices after it.
        if (x.kind == Kind::AnyPart || y.kind == Kind::AnyPart || x.kind == Kind::Subslice || y.kind == Kind::Subslice)
            return true;
    }
    // What a variable's views lead to is not part of the variable.
    const auto& longer = a.steps.size() > common ? a.steps : b.steps;
    return std::none_of(longer.begin() + common, longer.end(),
                        [](Route::Step step) { return step.kind == Kind::Deref; });
}

/// A view that a call is given.
struct Passed {
    Expr* view;  ///< Or the place that a closure uses.
    Route route;
    bool is_mutable;
    bool is_argument;  ///< Rather than a part of one.
};

/// Adds the places around a closure that it uses. As in Rust, it captures fields and not whole variables.
void add_captures(Expr* expr, const Closure& closure, std::vector<Passed>& views) {
    if (expr == nullptr) return;
    if (expr->is(ExprKind::Closure)) return add_captures(expr->type->def->closure->body, closure, views);
    const Expr* base = expr;
    while (base->is(ExprKind::Field)) base = base->operands[0];
    if (!base->is(ExprKind::Local)) {
        for (Expr* operand : expr->operands) add_captures(operand, closure, views);
    } else if (base->local->closure == closure.outer && !base->local->type->is(TyKind::View)) {
        views.push_back({expr, route_of_place(*expr, 0), false, false});
    }
}

/// Adds the views that an argument is or plainly holds.
void add_views(Expr* value, bool is_argument, std::vector<Passed>& views) {
    const Ty type = value->type;
    if (type->is(TyKind::View)) {
        views.push_back({value, route_of_view(*value, 0), type->is_mutable_view(), is_argument});
    } else if (value->is(ExprKind::Closure)) {
        if (!type->def->closure->is_move) add_captures(type->def->closure->body, *type->def->closure, views);
    } else if (value->is(ExprKind::Tuple) || value->is(ExprKind::Construct) || value->is(ExprKind::FieldValue)) {
        for (Expr* part : value->operands) add_views(part, false, views);
    }
}

bool holds_mutable_view(const Expr* value) {
    const bool has_parts =
        value->is(ExprKind::Tuple) || value->is(ExprKind::Construct) || value->is(ExprKind::FieldValue);
    return value->type->is_mutable_view() ||
           (has_parts && std::any_of(value->operands.begin(), value->operands.end(), holds_mutable_view));
}

}  // namespace

void check_overlap(Program& program, Expr& call) {
    if (std::none_of(call.operands.begin(), call.operands.end(), holds_mutable_view)) return;
    std::vector<Passed> views;
    for (Expr* argument : call.operands) add_views(argument, true, views);
    for (const Passed& exclusive : views) {
        for (size_t i = 0; exclusive.is_mutable && i < views.size(); ++i) {
            const Passed& other = views[i];
            if (&other == &exclusive || !may_overlap(exclusive.route, other.route)) continue;
            if (exclusive.route.passes_a_view() && other.route.passes_a_view()) {
                if (exclusive.is_argument) exclusive.view->is_aliased = true;
                continue;
            }
            const auto [first, second] = std::minmax({&exclusive, &other});
            program
                .error(kOverlappingViews, second->view->span,
                       "cannot borrow `{}` twice: these views may overlap, and one is `&mut`",
                       program.text(other.route.root->name))
                .label(first->view->span, "the other view")
                .help("copy one of the values first, or use `swap` or `split_at_mut`");
            return;
        }
    }
}

}  // namespace umber::sema
