#include "frontend/sema/body/initialization.h"

#include <algorithm>
#include <bit>

namespace umber::sema {
namespace {

/// A bit for each local, by its index.
class LocalSet {
public:
    bool contains(uint32_t local) const { return (word(local / 64) & bit(local)) != 0; }
    void insert(uint32_t local) {
        words_.resize(std::max<size_t>(words_.size(), local / 64 + 1));
        words_[local / 64] |= bit(local);
    }
    /// Returns whether it was there.
    bool erase(uint32_t local) {
        if (!contains(local)) return false;
        words_[local / 64] &= ~bit(local);
        return true;
    }
    void join(const LocalSet& other) {
        words_.resize(std::max(words_.size(), other.words_.size()));
        for (size_t i = 0; i < other.words_.size(); ++i) words_[i] |= other.words_[i];
    }
    std::vector<uint32_t> without(const LocalSet& other) const {
        std::vector<uint32_t> locals;
        for (uint32_t i = 0; i < words_.size(); ++i) {
            for (uint64_t bits = words_[i] & ~other.word(i); bits != 0; bits &= bits - 1)
                locals.push_back(i * 64 + static_cast<uint32_t>(std::countr_zero(bits)));
        }
        return locals;
    }

private:
    static uint64_t bit(uint32_t local) { return uint64_t{1} << local % 64; }
    uint64_t word(size_t index) const { return index < words_.size() ? words_[index] : 0; }

    std::vector<uint64_t> words_;
};

/// What is known at one point. Both sets hold only variables whose declaration is in scope.
struct State {
    LocalSet maybe_unassigned;
    LocalSet maybe_assigned;  ///< Of those that are not `mut`.
    bool is_reachable = true;

    void join(const State& other) {
        if (!other.is_reachable) return;
        if (!is_reachable) *this = other;
        maybe_unassigned.join(other.maybe_unassigned);
        maybe_assigned.join(other.maybe_assigned);
    }
};

const State kUnreachable{{}, {}, false};

class Flow {
public:
    explicit Flow(Program& program) : program_(program) {}

    void visit(const Expr* expr) {
        if (expr == nullptr) return;
        switch (expr->kind) {
            case ExprKind::Local: use(*expr->local, expr->span); break;
            case ExprKind::Assign: visit_assignment(*expr); break;
            case ExprKind::Let: visit_let(*expr); break;
            case ExprKind::Closure: visit_closure(*expr); break;
            case ExprKind::Block: visit_block(*expr); break;
            case ExprKind::If: visit_if(*expr); break;
            case ExprKind::Match: visit_match(*expr); break;
            case ExprKind::Loop:
            case ExprKind::ForRange:
            case ExprKind::ForEach: visit_loop(*expr); break;
            case ExprKind::Break:
            case ExprKind::Continue:
                visit_operands(*expr);
                for (Target& target : targets_) {
                    if (target.construct == expr->target)
                        (expr->is(ExprKind::Break) ? target.at_exit : target.at_repeat).join(state_);
                }
                break;
            default:
                if (expr->is(ExprKind::Binary) && expr->op >= ast::BinaryOp::And) {
                    const State if_false = visit_condition(expr);
                    state_.join(if_false);
                } else {
                    visit_operands(*expr);
                }
        }
        if (expr->type->is(TyKind::Never)) state_ = kUnreachable;
    }

private:
    struct Target {
        const Expr* construct;
        State at_exit = kUnreachable;
        State at_repeat = kUnreachable;
    };

    void visit_operands(const Expr& expr) {
        for (const Expr* operand : expr.operands) visit(operand);
    }

    /// Leaves the state in which the condition is true, and gives the one in which it is false.
    State visit_condition(const Expr* condition) {
        if (condition == nullptr) return kUnreachable;
        if (!condition->is(ExprKind::Binary) || condition->op < ast::BinaryOp::And) {
            visit(condition);
            return state_;
        }
        State decided = visit_condition(condition->operands[0]);
        if (condition->op == ast::BinaryOp::Or) std::swap(decided, state_);
        State if_false = visit_condition(condition->operands[1]);
        (condition->op == ast::BinaryOp::Or ? state_ : if_false).join(decided);
        return if_false;
    }

    void use(const Local& local, Span span) {
        if (!local.is_deferred || !state_.maybe_unassigned.erase(local.index)) return;
        program_
            .error(kUninitialized, span, "`{}` is used before it is certain to have a value", program_.text(local.name))
            .label(local.span, "declared here without one")
            .help("assign it on every path that leads here, or give it a value where it is declared");
    }

    void report_assigned_twice(const Local& local, Span span) {
        program_
            .error(kAssignedTwice, span, "`{}` may be assigned twice, but it is not `mut`", program_.text(local.name))
            .suggest("make it mutable", local.span, format("mut {}", program_.text(local.name)));
    }

    void visit_assignment(const Expr& assignment) {
        visit(assignment.operands[1]);
        const Expr& place = assignment[0];
        if (!place.is(ExprKind::Local) || !place.local->is_deferred) return visit(&place);
        const Local& local = *place.local;
        state_.maybe_unassigned.erase(local.index);
        if (local.is_mutable || !state_.is_reachable) return;
        if (state_.maybe_assigned.contains(local.index)) return report_assigned_twice(local, place.span);
        state_.maybe_assigned.insert(local.index);
        first_assignments_[local.index] = &place;
    }

    void visit_let(const Expr& let) {
        visit(let.operands[0]);
        const State matched = state_;
        visit(let.operands[1]);
        state_ = matched;
        if (let.operands[0] != nullptr || !state_.is_reachable) return;
        for_each_part(*let.pattern, [&](const Pattern& part) {
            if (part.local == nullptr) return;
            state_.maybe_unassigned.insert(part.local->index);
            declared_.push_back(part.local->index);
        });
    }

    void visit_closure(const Expr& expr) {
        const Closure& closure = *expr.type->def->closure;
        for (const Local* local : closure.captures) use(*local, expr.span);
        const State outside = state_;
        visit(closure.body);
        state_ = outside;
    }

    void visit_block(const Expr& block) {
        const size_t declared = declared_.size();
        targets_.push_back({&block});
        visit_operands(block);
        state_.join(targets_.back().at_exit);
        targets_.pop_back();
        for (; declared_.size() > declared; declared_.pop_back()) forget(declared_.back());
    }

    void forget(uint32_t local) {
        const auto forget_in = [&](State& state) {
            state.maybe_unassigned.erase(local);
            state.maybe_assigned.erase(local);
        };
        forget_in(state_);
        for (Target& target : targets_) {
            forget_in(target.at_exit);
            forget_in(target.at_repeat);
        }
    }

    void visit_if(const Expr& branches) {
        State after = kUnreachable;
        size_t at = 0;
        for (; at + 1 < branches.operands.size(); at += 2) {
            State if_false = visit_condition(branches.operands[at]);
            visit(branches.operands[at + 1]);
            after.join(std::exchange(state_, std::move(if_false)));
        }
        if (at < branches.operands.size()) visit(branches.operands[at]);
        state_.join(after);
    }

    void visit_match(const Expr& match) {
        visit(match.operands[0]);
        State unmatched = state_, after = kUnreachable;
        for (const Expr* arm : match.operands.subspan(1)) {
            state_ = unmatched;
            unmatched.join(visit_condition(arm->operands[0]));
            visit(arm->operands[1]);
            after.join(state_);
        }
        state_ = after;
    }

    /// Repeating a loop cannot take a value away, so one pass is enough; it can only repeat an assignment.
    void visit_loop(const Expr& loop) {
        const bool is_for = !loop.is(ExprKind::Loop);
        for (size_t i = 0; is_for && i + 1 < loop.operands.size(); ++i) visit(loop.operands[i]);
        const State before = state_;
        targets_.push_back({&loop});
        State after = is_for ? state_ : visit_condition(loop.operands[0]);
        visit(loop.operands.back());
        state_.join(targets_.back().at_repeat);
        for (const uint32_t local : state_.maybe_assigned.without(before.maybe_assigned)) {
            report_assigned_twice(*first_assignments_[local]->local, first_assignments_[local]->span);
        }
        after.join(targets_.back().at_exit);
        targets_.pop_back();
        state_ = after;
    }

    Program& program_;
    State state_;
    std::vector<Target> targets_;
    std::vector<uint32_t> declared_;
    WordMap<const Expr*> first_assignments_;
};

}  // namespace

void check_initialization(Program& program, const Body& body, List<Local*> locals) {
    if (std::any_of(locals.begin(), locals.end(), [](const Local* local) { return local->is_deferred; }))
        Flow(program).visit(body.root);
}

}  // namespace umber::sema
