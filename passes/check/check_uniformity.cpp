#include "passes/check/check_uniformity.h"

#include <algorithm>

#include "passes/analysis/call_graph.h"
#include "passes/analysis/rough_uniformity.h"
#include "passes/analysis/uniformity.h"
#include "passes/check/call_chain.h"
#include "passes/codes.h"

namespace umber::passes {

using namespace ir;

namespace {

using Kind = DependenceNode::Kind;

/// Besides the source, of the conditions and exits that lead to it.
constexpr size_t kMaxLabels = 5;
/// Each trace may be as long as the program.
constexpr uint32_t kMaxReports = 100;

struct Place {
    FunctionId function;
    InstId inst;
};

bool overlap(Span first, Span second) { return first.begin < second.end && second.begin < first.end; }

/// Checks the barriers of the shaders with workgroups, or the derivatives of the fragment shaders.
class UniformityChecker {
public:
    UniformityChecker(const Module& module, StageSet stages, Diagnostics& diagnostics)
        : module_(module), stages_(stages), diagnostics_(diagnostics) {}

    void run() {
        std::vector<FunctionId> roots;
        for (const EntryPoint& entry : module_.entry_points) {
            if (stages_.contains(entry.stage) && !is_alone(entry)) roots.push_back(entry.function);
        }
        if (roots.empty()) return;
        notes_.resize(module_.functions.size());
        const std::vector<FunctionId> order = callees_first(module_, roots);
        for (const FunctionId function : order) find_suspects(function);
        if (suspects_.empty() || are_plainly_fine(order)) return;

        const Uniformity uniformity(module_, roots, is_for_barriers() ? Scope::Workgroup : Scope::Subgroup);
        uint32_t reports = 0;
        for (const Place suspect : suspects_) {
            if (uniformity.is_reached_together(suspect.function, suspect.inst)) continue;
            report(suspect, uniformity.trace_control(suspect.function, suspect.inst));
            if (++reports == kMaxReports) return;
        }
    }

private:
    struct Notes {
        InstId first_need;  ///< The first op that needs everyone there, or call that leads to one.
        bool may_discard = false;
        Place caller;
    };

    bool is_for_barriers() const { return stages_ == stages::kWorkgroup; }
    const Body& body(FunctionId function) const { return module_.functions[function].body; }
    const Inst& inst(Place place) const { return body(place.function)[place.inst]; }
    Span span(Place place) const { return body(place.function).spans[place.inst]; }
    std::string_view callee_name(Place call) const {
        return module_.names.text(module_.functions[inst(call).callee()].name);
    }

    bool is_alone(const EntryPoint& entry) const {
        return has_workgroups(entry.stage) && std::ranges::all_of(entry.workgroup_size, [&](ConstantId size) {
                   return module_.known_bits(size) == 1U;
               });
    }

    /// Only what lies in a construct or after a way out can be missed, and most shaders have no such thing to analyse.
    void find_suspects(FunctionId function) {
        const DivergenceLints lints = module_.functions[function].lints;
        const bool is_allowed = is_for_barriers() ? lints.allows_barrier : lints.allows_derivative;
        Notes& notes = notes_[function];
        uint32_t depth = 0;
        bool has_returned = false;
        const Body& code = body(function);
        const uint64_t needs_everyone = is_for_barriers() ? kBarrier : kDerivative;
        for (const InstId id : code.insts.ids()) {
            const Inst& inst = code[id];
            if (inst.op > Op::Call && !has(inst.op, needs_everyone)) continue;
            Notes* callee = inst.op == Op::Call ? &notes_[inst.callee()] : nullptr;
            if (callee != nullptr && !callee->caller.inst) callee->caller = {function, id};
            if (callee != nullptr ? static_cast<bool>(callee->first_need) : has(inst.op, needs_everyone)) {
                if (!notes.first_need) notes.first_need = id;
                if (!is_allowed && (depth != 0 || has_returned || notes.may_discard))
                    suspects_.push_back({function, id});
            }
            if (has(inst.op, kOpener)) ++depth;
            if (inst.op == Op::End) --depth;
            has_returned |= inst.op == Op::Return;
            notes.may_discard |= inst.op == Op::Discard || (callee != nullptr && callee->may_discard);
        }
    }

    /// A rough analysis clears most of the rest, such as a barrier in a loop that counts to a constant.
    bool are_plainly_fine(List<FunctionId> order) const {
        RoughUniformity rough(module_);
        // The suspects are in the same order.
        auto suspect = suspects_.rbegin();
        for (auto function = order.rbegin(); suspect != suspects_.rend(); ++function) {
            if (!notes_[*function].first_need) continue;
            rough.analyze(*function, [&](FunctionId callee) { return notes_[callee].may_discard; });
            for (; suspect != suspects_.rend() && suspect->function == *function; ++suspect) {
                if (!rough.is_reached_together(suspect->inst)) return false;
            }
        }
        return true;
    }

    /// The op that `place` is or leads to. A call to the library's function of the op's own name stands for the op.
    std::pair<Place, Op> operation_at(Place place) const {
        Place last_call;
        for (; inst(place).op == Op::Call; place = {inst(place).callee(), notes_[inst(place).callee()].first_need}) {
            last_call = place;
        }
        const Op op = inst(place).op;
        return {last_call.inst && callee_name(last_call) == info(op).text ? last_call : place, op};
    }

    void report(Place place, const std::vector<DivergenceStep>& steps) {
        const auto [operation, op] = operation_at(place);
        const bool is_denied = module_.functions[place.function].lints.denies_derivative;
        const bool is_allocation = op == Op::SetMeshOutputs;
        Diagnostic& diagnostic =
            is_for_barriers()
                ? diagnostics_.report(kDivergentBarrier, span(place), "only some of the workgroup may reach this {}",
                                      is_allocation ? "allocation of the mesh" : "barrier")
                : diagnostics_.report(is_denied ? kDeniedDerivative : kDivergentDerivative, span(place),
                                      "`{}` needs derivatives, but only some of a quad may reach it", info(op).text);
        if (operation.function != place.function && !is_allocation) {
            const std::string what = is_for_barriers() ? "a barrier" : format("`{}`", info(op).text);
            diagnostic.label(format("this call to `{}` leads to {}", callee_name(place), what));
            diagnostic.label(span(operation),
                             is_for_barriers() ? "the barrier is here" : "the derivatives are taken here");
        }
        label_steps(diagnostic, steps);
        add_calls(diagnostic, place.function, steps);
        advise(diagnostic, op, steps);
    }

    /// What happens inside a call whose result diverges is left out, since that is often the library's business.
    void label_steps(Diagnostic& diagnostic, const std::vector<DivergenceStep>& steps) const {
        const auto descent = std::ranges::find(steps, Kind::CallOutput, &DivergenceStep::kind);
        std::vector<Diagnostic::Label> labels;
        Span exit;
        for (auto step = steps.begin(); step != descent && labels.size() < kMaxLabels; ++step) {
            const Place place{step->function, step->inst};
            if (step->kind == Kind::Exit && inst(place).op == Op::Call) {
                labels.push_back({span(place), format("`{}` may discard some invocations", callee_name(place))});
            } else if (step->kind == Kind::Exit) {
                exit = span(place);
            }
            if (step->kind != Kind::Condition) continue;
            const Span condition = span(place);
            // A loop's own test has no `break` to show.
            if (exit && !overlap(exit, condition)) labels.push_back({exit, "some invocations leave here"});
            exit = {};
            labels.push_back({condition, "this condition can differ between invocations"});
        }
        if (descent != steps.end()) {
            const Place call{descent->function, descent->inst};
            labels.push_back({span(call), format("what `{}` gives can differ", callee_name(call))});
        }
        for (Diagnostic::Label& label : labels) {
            const auto is_same = [&](const Diagnostic::Label& other) { return other.span == label.span; };
            if (std::ranges::none_of(diagnostic.secondary, is_same))
                diagnostic.label(label.span, std::move(label.text));
        }
        label_source(diagnostic, {steps.back().function, steps.back().inst});
    }

    bool is_discard(const std::vector<DivergenceStep>& steps) const {
        return std::ranges::any_of(steps, [&](const DivergenceStep& step) {
            const Op op = inst({step.function, step.inst}).op;
            return step.kind == Kind::Exit && (op == Op::Discard || op == Op::Call);
        });
    }

    /// Null unless `source` is a load.
    const Global* loaded_global(Place source) const {
        if (inst(source).op != Op::Load) return nullptr;
        const Body& code = body(source.function);
        return &module_.globals[code.root_of(code.operands(source.inst)[0]).global()];
    }

    void label_source(Diagnostic& diagnostic, Place source) const {
        const Global* global = loaded_global(source);
        if (global == nullptr) {
            diagnostic.label(span(source), format("the source: `{}` can give each invocation another value",
                                                  operation_name(module_, inst(source))));
            return;
        }
        if (global->space == AddressSpace::Device) {
            diagnostic.label(span(source), "the source: what a `Ptr` leads to can change while it is read");
            return;
        }
        const std::string_view name = module_.names.text(global->name);
        diagnostic.label(global->span, global->space == AddressSpace::Input
                                           ? format("the source: each invocation has its own `{}`", name)
                                           : format("the source: `{}` can change while it is read", name));
    }

    /// The calls that passed the divergent value down, and above them any that lead there.
    void add_calls(Diagnostic& diagnostic, FunctionId function, const std::vector<DivergenceStep>& steps) const {
        for (const DivergenceStep& step : steps) {
            if (step.kind != Kind::Input || diagnostic.chain.size() == kMaxChainLength) continue;
            const Place call{step.function, step.inst};
            diagnostic.via(span(call), format("in this call to `{}`, an argument can differ", callee_name(call)));
            function = step.function;
        }
        for (Place call = notes_[function].caller; call.inst && diagnostic.chain.size() < kMaxChainLength;
             call = notes_[call.function].caller) {
            add_call(diagnostic, module_, call.function, call.inst);
        }
    }

    void advise(Diagnostic& diagnostic, Op op, const std::vector<DivergenceStep>& steps) const {
        const Global* global = loaded_global({steps.back().function, steps.back().inst});
        if (!is_for_barriers()) {
            diagnostic.help(is_discard(steps) ? "`demote()` drops a fragment but keeps it running for its neighbours"
                            : info(op).shape == OpShape::Unary
                                ? "take the derivative before the branch"
                                : "sample before the branch, or give the level or the gradients yourself");
        } else if (global != nullptr && global->is_shared_by_workgroup()) {
            diagnostic.help("read it with `workgroup_uniform_load(&...)`, which gives everyone the same value");
        } else if (global != nullptr && global->space == AddressSpace::Storage) {
            diagnostic.help("what a read-only buffer, `&T` or `&[T]`, holds at a uniform index is uniform");
        } else {
            diagnostic.help(format("let every invocation reach {}, and put the condition around the work instead",
                                   op == Op::SetMeshOutputs ? "`allocate`" : "the barrier"));
        }
        diagnostic.note(format("`#[allow({})]` on the function lifts this",
                               is_for_barriers() ? "divergent_barrier" : "divergent_derivative"));
    }

    const Module& module_;
    StageSet stages_;
    Diagnostics& diagnostics_;
    IdVector<FunctionId, Notes> notes_;
    std::vector<Place> suspects_;
};

}  // namespace

bool check_uniformity(const Module& module, Diagnostics& diagnostics) {
    const uint32_t earlier_errors = diagnostics.error_count();
    for (const StageSet checked : {stages::kWorkgroup, stages::kFragment})
        UniformityChecker(module, checked, diagnostics).run();
    return diagnostics.error_count() == earlier_errors;
}

}  // namespace umber::passes
