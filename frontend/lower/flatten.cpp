// Flattening: small library functions and closures are lowered straight into their callers, and variables whose address
// nothing needs into registers (flat_variables.cpp). An iterator chain thus becomes a plain loop the first time.
//
// It is only a shortcut. Whatever does not fit throws `CannotFlatten`, and the function is lowered as it is written.
#include <algorithm>

#include "frontend/lower/function.h"

namespace umber::lower {
namespace {

// In nodes of the tree. Past its first call, a body is only flattened if it is small, which keeps the time linear.
constexpr uint32_t kMostRepeatedNodes = 48;
/// For a call that works on registers, where the alternative is not to flatten the caller at all.
constexpr uint32_t kMostRepeatedNodesOnRegisters = 1000;
constexpr uint32_t kMostOpenCalls = 32;

}  // namespace

bool FunctionLowerer::should_flatten(const Callee& callee, const Loans& loans) const {
    if (!is_flat_ || callee.body == nullptr || callee.is_open || frame_.depth == kMostOpenCalls) return false;
    if (!callee.function->def->is_library) {
        // The closure's conditions will be the caller's.
        const ir::DivergenceLints own = module_.functions[instance_.function].lints;
        if (own.allows_barrier != callee.lints.allows_barrier ||
            own.allows_derivative != callee.lints.allows_derivative ||
            own.denies_derivative != callee.lints.denies_derivative)
            return false;
        // One that the user calls is likely to be called again.
        if (!frame_.is_library && callee.size > kMostRepeatedNodes) return false;
    }
    const bool is_on_registers = std::ranges::any_of(loans, [](const Loan& loan) { return loan.place.is_register(); });
    return callee.cost <= (is_on_registers ? kMostRepeatedNodesOnRegisters : kMostRepeatedNodes);
}

ir::Value FunctionLowerer::flatten_call(Callee& callee, List<ir::Value> arguments, const Loans& loans,
                                        ir::Label if_none) {
    const Span span = builder_.span();
    const RegisterId first_register = registers_.next_id();
    const uint32_t earlier_nodes = nodes_, earlier_variables = variable_count_;
    const uint32_t first_inst = builder_.body().insts.size();
    const Frame caller = enter(callee.function);
    frame_.if_none = if_none;
    const Callee::Opening opening(callee);

    if (frame_.closure != nullptr) bind_captures(*frame_.closure, arguments[0]);
    const size_t first = frame_.closure != nullptr ? 1 : 0;
    const Loan* loan = loans.begin();
    for (size_t i = 0; i < callee.params.size(); ++i) {
        const Pattern& pattern = *callee.params[i];
        if (loan != loans.end() && loan->argument == first + i) {
            bind_loan(pattern, loan++->place);
        } else {
            match_pattern(pattern, {concrete(pattern.type), arguments[first + i]}, {});
        }
    }

    if (callee.may_return) frame_.exit = registers_.begin_block(changes_in({&callee.body, 1}));
    ir::Value result = result_of(*callee.body);
    if (frame_.exit) {
        yield(frame_.exit, result);
        result = end_construct();
    }
    // A view of the closure's own variable would go unnoticed.
    if (!frame_.is_library && variable_count_ != earlier_variables && holds_pointer(result)) throw CannotFlatten();

    const uint32_t end_inst = builder_.body().insts.size();
    if (program_.request.describes_values && frame_.is_library && !caller.is_library && first_inst < end_inst)
        library_calls_.push_back({first_inst, end_inst, span});
    callee.cost = std::max(callee.cost, nodes_ - earlier_nodes);
    locals_.resize(frame_.first_local);
    registers_.drop_from(first_register);
    frame_ = caller;
    builder_.set_span(span);
    return result;
}

/// A view that is only passed down needs no address: the callee works on the place itself.
ir::Value FunctionLowerer::argument(const Expr& expr, uint32_t position, Loans& loans) {
    if (!is_flat_ || expr.is_aliased || !builder_.is_reachable()) return value(expr);
    const Expr& view = expr.is(ExprKind::Retype) ? expr[0] : expr;
    if (const Place* lent = view.is(ExprKind::Local) ? lent_place(*view.local) : nullptr) {
        loans.push_back({position, *lent});
        return {};
    }
    if (!view.is(ExprKind::Borrow)) return value(expr);

    const Span outer = builder_.span();
    builder_.set_span(view.span);
    const bool is_mutable = view.type->is_mutable_view();
    Place viewed = place(view[0], is_mutable && view[0].is_place());
    if (is_mutable && !view[0].is_place() && viewed.value) {
        viewed = lowered(viewed.type).is_split ? in_registers(viewed, {}, true) : in_memory(viewed, true);
    }
    const bool is_lent =
        viewed.is_register() || (!viewed.is_pointer && viewed.value && !lowered(viewed.type).has_array);
    if (is_lent) loans.push_back({position, viewed});
    const ir::Value address = is_lent || !builder_.is_reachable() ? ir::Value() : view_of(viewed, is_mutable);
    builder_.set_span(outer);
    return address;
}

void FunctionLowerer::bind_loan(const Pattern& pattern, const Place& target) {
    if (pattern.kind == PatternKind::Wildcard) return;
    if (pattern.kind == PatternKind::Deref) return match_pattern(*pattern.parts[0], target, {});
    const sema::Local* local = pattern.local;
    if (local == nullptr || !pattern.parts.empty() || pattern.by_view || local->is_mutable || local->is_borrowed)
        return match_pattern(pattern, {concrete(pattern.type), view_of(target, false)}, {});
    Place& entry = local_entry(*local);
    entry = target;
    entry.is_lent = true;
}

const FunctionLowerer::Place* FunctionLowerer::lent_place(const sema::Local& local) const {
    const Place* entry = find_local(local);
    return entry != nullptr && entry->is_lent ? entry : nullptr;
}

}  // namespace umber::lower
