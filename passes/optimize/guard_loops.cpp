#include "passes/optimize/guard_loops.h"

#include <algorithm>
#include <optional>

#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Each guard nests its loop one deeper, which must never be what exceeds a limit.
constexpr uint32_t kDeepestGuardedLoop = 8;
constexpr uint32_t kLongestGuardedLoop = 512;

struct LoopGuard {
    InstId test;  ///< `condition && rest`
    Value condition;
    Value rest;
    InstId exit;
    Label around = {};
};

/// Matches a loop that starts with `rest = a < b; if condition && rest {} else { break }`.
std::optional<LoopGuard> find_loop_guard(const Body& body, const ControlFlow& flow, InstId loop) {
    const InstId rest = first_inside(body, loop);
    if (body[rest].op != Op::Less || body[loop].end().index - loop.index > kLongestGuardedLoop) return std::nullopt;
    const InstId test = first_inside(body, rest);
    if (body[test].op != Op::And || body.operands(test)[1] != Value(rest)) return std::nullopt;
    const Value condition = body.operands(test)[0];
    const InstId branch = first_inside(body, test);
    if (!condition.inst() || condition.inst() > loop || body[branch].op != Op::If ||
        body.operands(branch)[0] != Value(test))
        return std::nullopt;

    const InstId exit = first_inside(body, body[branch].next_arm);
    if (body[exit].op != Op::Break || body[exit].construct() != loop) return std::nullopt;
    const auto is_computed = [&](Value value) { return value == Value(rest) || value == Value(test); };
    uint32_t depth = 0;
    for (InstId outer = loop; outer && depth <= kDeepestGuardedLoop; outer = flow.parent(outer)) ++depth;
    if (depth > kDeepestGuardedLoop || std::ranges::any_of(body.operands(exit), is_computed)) return std::nullopt;
    return LoopGuard{test, condition, rest, exit};
}

/// Follows the copy of the loop's `End`, and yields what its first round would have.
void close_loop_guard(Builder& builder, Rewriter& rewriter, const Body& body, InstId loop, const LoopGuard& guard) {
    Values looped, skipped;
    for (const InstId result : body.results(loop)) looped.push_back(rewriter.map(result));
    for (const Value value : body.operands(guard.exit)) {
        const bool is_carried = value.inst() && value.inst() > loop;
        skipped.push_back(rewriter.map(is_carried ? body.operands(loop)[value.inst().index - loop.index - 1] : value));
    }
    builder.break_to(guard.around, looped);
    builder.begin_else();
    builder.break_to(guard.around, skipped);
    const Values results = builder.end();
    const Value* next = results.begin();
    for (const InstId result : body.results(loop)) {
        if (next != results.end()) rewriter.replace(result, *next++);
    }
}

}  // namespace

bool guard_loops(Module& module, Function& function, const ControlFlow& flow) {
    const Body& body = function.body;
    WordMap<LoopGuard> guards;
    WordMap<Value> shorter_tests;
    for (const InstId loop : flow.constructs()) {
        const std::optional<LoopGuard> guard =
            body[loop].op == Op::Loop ? find_loop_guard(body, flow, loop) : std::nullopt;
        if (!guard) continue;
        guards[loop.index] = *guard;
        shorter_tests[guard->test.index] = guard->rest;
    }
    if (guards.size() == 0) return false;

    Builder builder(module);
    Rewriter rewriter(builder, body);
    for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
        if (const Value* rest = shorter_tests.find(id.index)) {
            rewriter.replace(id, rewriter.map(*rest));
            continue;
        }
        if (guards.find(id.index) != nullptr)
            guards[id.index].around = builder.begin_if(rewriter.map(guards[id.index].condition));
        rewriter.copy(id);
        const LoopGuard* ended = body[id].op == Op::End ? guards.find(body[id].construct().index) : nullptr;
        if (ended != nullptr) close_loop_guard(builder, rewriter, body, body[id].construct(), *ended);
    }
    function.body = builder.finish();
    return true;
}

}  // namespace umber::passes
