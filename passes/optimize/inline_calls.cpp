// Functions are finished callees first. Done naively, that copies a long chain of single calls into each of its links,
// which is quadratic. So a function with one caller is *deferred*: it stays as it is until a caller that is not
// deferred pulls in the whole chain at once. Its code is thus copied once and simplified once.
#include "passes/optimize/inline_calls.h"

#include <algorithm>

#include "ir/rewriter.h"
#include "passes/analysis/call_graph.h"
#include "passes/limits.h"

namespace umber::passes {

using namespace ir;

namespace {

// All in instructions.
constexpr uint64_t kSmallSize = 40;
constexpr uint64_t kNamelessSize = 6;
constexpr uint64_t kConstantArgumentBonus = 10;
/// Inlining lets the variable behind a pointer leave memory.
constexpr uint64_t kPointerArgumentBonus = 120;
constexpr uint64_t kMaxBonus = 200;
/// A library function up to this size may keep its name, which depends on how large it is once simplified.
constexpr uint64_t kLargestNamedSize = 128;
constexpr uint64_t kMostGrowthForProofs = 400;
constexpr uint64_t kHintBudget = 50'000;
constexpr uint64_t kHintBudgetPerInstruction = 8;
constexpr uint64_t kEverythingBudget = 1'000'000;

struct Summary {
    uint32_t call_count = 0;
    uint64_t size = 0;  ///< Of a deferred function, with what will be inlined into it.
    uint32_t depth = 0;
    bool returns_early = false;
    bool is_deferred = false;
};

constexpr size_t kUsualDepth = 6;

/// A call, and what tells how deep it lies.
constexpr OpSet kCallerStops{Op::Call, Op::Block, Op::If, Op::Switch, Op::Loop, Op::End};
constexpr OpSet kCalleeStops{Op::Param, Op::Return};

/// A body that is being copied.
struct Frame {
    Frame(Builder& builder, const Body& source, uint16_t call_flags)
        : body(source), rewriter(builder, source), inherited_flags(call_flags) {}

    const Body& body;
    Rewriter rewriter;
    uint16_t inherited_flags;
    OpSet stops = OpSet::all();  ///< The others are copied as they are.
    InstId at;
    Values arguments;
    uint32_t params_seen = 0;
    bool may_inline = true;  ///< In a finished function, each call has been considered already.
    Label exit;              ///< The block that a `return` breaks from, if it needs one.
    Value result;
    Span call;
};

class Inliner {
public:
    Inliner(Module& module, Inline which, const std::function<void(FunctionId)>& simplify, DebugPlaces* places)
        : module_(module),
          which_(which),
          simplify_(simplify),
          places_(places),
          summaries_(module.functions.size()),
          builder_(module) {
        frames_.reserve(kUsualDepth);
    }

    void run() {
        const std::vector<FunctionId> order = callees_first(module_);
        budget_ = which_ == Inline::Everything ? kEverythingBudget : kHintBudget;
        for (const EntryPoint& entry : module_.entry_points) summaries_[entry.function].call_count = 2;
        for (const FunctionId function : order) {
            const Body& body = module_.functions[function].body;
            budget_ += kHintBudgetPerInstruction * body.insts.size();
            for (const Inst& inst : body.insts) {
                if (inst.op == Op::Call) ++summaries_[inst.callee()].call_count;
            }
        }
        for (const FunctionId function : order) {
            if (!defer(function)) unfinished_.push_back(function);
            while (!unfinished_.empty()) {
                const FunctionId next = unfinished_.back();
                unfinished_.pop_back();
                finish(next);
            }
        }
    }

private:
    bool is_forbidden(FunctionId callee) const {
        const Function& function = module_.functions[callee];
        const bool is_users = !function.is_library && !function.is_closure;
        if (which_ == Inline::Plumbing && is_users && function.inlining != Inlining::Always) return true;
        return which_ != Inline::Everything && function.inlining == Inlining::Never;
    }

    /// Whether a library function reads better as a call than spelled out.
    bool is_worth_a_name(FunctionId callee, List<Value> arguments) const {
        const Function& function = module_.functions[callee];
        const Summary& summary = summaries_[callee];
        const auto is_numeric = [&](TypeId type) {
            return module_.types[type].is_scalar_or_vector() || module_.types[type].kind == TypeKind::Matrix;
        };
        return which_ == Inline::Plumbing && is_in_users_code_ && function.is_library && !function.is_closure &&
               !summary.is_deferred && summary.size > kNamelessSize && is_numeric(function.result) &&
               std::ranges::all_of(function.params, is_numeric) &&
               std::ranges::none_of(arguments, [](Value argument) { return bool{argument.constant()}; });
    }

    bool defer(FunctionId function) {
        Summary& summary = summaries_[function];
        if (summary.call_count != 1 || is_forbidden(function)) return false;
        const Body& body = module_.functions[function].body;
        uint64_t size = body.insts.size();
        bool is_wrapper = true;
        for (const Inst& inst : body.insts) {
            if (inst.op == Op::Call && !is_forbidden(inst.callee())) size += summaries_[inst.callee()].size;
            is_wrapper = is_wrapper && !has(inst.op, kOpener) && inst.op != Op::Variable;
        }
        if (which_ == Inline::Plumbing && size <= kLargestNamedSize && !is_wrapper) return false;
        measure(function);
        summary.size = size;
        summary.is_deferred = true;
        return true;
    }

    void measure(FunctionId function) {
        const Body& body = module_.functions[function].body;
        Summary& summary = summaries_[function];
        summary = {.call_count = summary.call_count};
        uint32_t depth = 0;
        for (const Inst& inst : body.insts) {
            if (has(inst.op, kOpener)) summary.depth = std::max(summary.depth, ++depth);
            if (inst.op == Op::End) --depth;
            if (inst.op == Op::Return && depth != 0) summary.returns_early = true;
            if (inst.op != Op::Nop && inst.op != Op::Param) ++summary.size;
        }
    }

    void finish(FunctionId id) {
        Function& function = module_.functions[id];
        if (std::ranges::any_of(function.body.insts, [](const Inst& inst) { return inst.op == Op::Call; })) {
            lints_ = function.lints;
            is_in_users_code_ = !function.is_library;
            function.body = expand(function.body);
            function.lints = lints_;
        }
        simplify_(id);
        measure(id);
    }

    Body expand(const Body& root) {
        Frame& outermost = frames_.emplace_back(builder_, root, uint16_t{0});
        outermost.stops = kCallerStops;
        outermost.at = outermost.rewriter.first(outermost.stops);
        for (;;) {
            Frame& frame = frames_.back();
            const bool is_inlined = frames_.size() > 1;
            if (frame.at) {
                step(frame, is_inlined);
            } else if (is_inlined) {
                leave_callee();
            } else {
                break;
            }
        }
        frames_.pop_back();
        return builder_.finish();
    }

    void step(Frame& frame, bool is_inlined) {
        const InstId id = frame.at;
        const Inst& inst = frame.body[id];
        builder_.set_flags(inst.flags | frame.inherited_flags);
        if (is_inlined && places_ != nullptr) builder_.set_span(places_->inlined(builder_.span(), frame.call));
        if (inst.op == Op::Call && frame.may_inline) {
            const Values arguments = frame.rewriter.map_operands(id);
            if (accept(inst.callee(), arguments)) return enter_callee(inst.callee(), arguments);
        }
        if (is_inlined && inst.op == Op::Param) {
            frame.rewriter.replace(id, frame.arguments[frame.params_seen++]);
        } else if (inst.op == Op::Return && frame.exit) {
            builder_.break_to(frame.exit, frame.rewriter.map_operands(id));
        } else if (is_inlined && inst.op == Op::Return) {
            if (inst.operand_count != 0) frame.result = frame.rewriter.map(frame.body.operands(inst)[0]);
        } else {
            if (has(inst.op, kOpener)) ++depth_;
            if (inst.op == Op::End) --depth_;
            frame.rewriter.copy(id);
        }
        frame.at = frame.rewriter.next(id, frame.stops);
    }

    void enter_callee(FunctionId callee, const Values& arguments) {
        Frame& frame = frames_.emplace_back(builder_, module_.functions[callee].body, builder_.flags());
        frame.arguments = arguments;
        frame.call = builder_.span();
        // The callee's conditions become the caller's, and the printed result must pass the checks again.
        lints_.allows_barrier |= module_.functions[callee].lints.allows_barrier;
        lints_.allows_derivative |= module_.functions[callee].lints.allows_derivative;
        frame.may_inline = summaries_[callee].is_deferred;
        if (summaries_[callee].returns_early) {
            frame.exit = builder_.begin_block();
            ++depth_;
        }
        if ((frame.inherited_flags & ~kSimplified) == 0 && places_ == nullptr) {
            frame.stops = frame.may_inline ? kCallerStops | kCalleeStops : kCalleeStops;
        }
        frame.at = frame.rewriter.first(frame.stops);
    }

    void leave_callee() {
        Value result = frames_.back().result;
        if (frames_.back().exit) {
            const Values results = builder_.end();
            if (!results.empty()) result = results[0];
            --depth_;
        }
        frames_.pop_back();
        Frame& caller = frames_.back();
        caller.rewriter.replace(caller.at, result);
        caller.at = caller.rewriter.next(caller.at, caller.stops);
    }

    /// Decides on a call, and accounts for the decision.
    bool accept(FunctionId callee, List<Value> arguments) {
        const Summary& summary = summaries_[callee];
        if (is_forbidden(callee) || is_worth_a_name(callee, arguments)) return false;
        if (depth_ + summary.depth >= kMaxNesting) {
            if (summary.is_deferred) unfinished_.push_back(callee);
            return false;
        }
        if (summary.call_count == 1 || summary.size <= kSmallSize + bonus(arguments)) return true;
        if (which_ == Inline::ForProofs && (summary.call_count - 1) * summary.size <= kMostGrowthForProofs) return true;
        const bool is_wanted = which_ == Inline::Everything || module_.functions[callee].inlining == Inlining::Always;
        if (!is_wanted || summary.size > budget_) return false;
        budget_ -= summary.size;
        return true;
    }

    uint64_t bonus(List<Value> arguments) const {
        uint64_t bonus = 0;
        for (const Value argument : arguments) {
            if (argument.constant()) bonus += kConstantArgumentBonus;
            if (module_.types[builder_.type_of(argument)].has_pointer) bonus += kPointerArgumentBonus;
        }
        return std::min(bonus, kMaxBonus);
    }

    Module& module_;
    Inline which_;
    const std::function<void(FunctionId)>& simplify_;
    DebugPlaces* places_;
    IdVector<FunctionId, Summary> summaries_;
    std::vector<FunctionId> unfinished_;
    uint64_t budget_ = 0;
    Builder builder_;
    std::vector<Frame> frames_;
    uint32_t depth_ = 0;
    // Of the function that is being expanded.
    DivergenceLints lints_;
    bool is_in_users_code_ = false;
};

}  // namespace

void inline_calls(Module& module, Inline which, const std::function<void(FunctionId)>& simplify, DebugPlaces* places) {
    Inliner(module, which, simplify, places).run();
}

}  // namespace umber::passes
