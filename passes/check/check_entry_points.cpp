// Each function is checked once for each stage that reaches it.
#include "passes/check/check_entry_points.h"

#include <array>

#include "ir/images.h"
#include "ir/memory_order.h"
#include "ir/text.h"
#include "passes/check/call_chain.h"
#include "passes/check/check_rays.h"
#include "passes/codes.h"
#include "passes/limits.h"

namespace umber::passes {

using namespace ir;

namespace {

/// What the language offers in place of a sample that needs derivatives.
std::string_view explicit_level_form(Op op) {
    if (op == Op::SampleCompare || op == Op::SampleCompareBias) return info(Op::SampleCompareLevel).text;
    return op == Op::Sample || op == Op::SampleBias ? info(Op::SampleLevel).text : "";
}

bool can_hold_atomics(AddressSpace space) {
    return space == AddressSpace::Storage || space == AddressSpace::Device || space == AddressSpace::Workgroup ||
           space == AddressSpace::TaskPayload;
}

/// Whether none of the rules below is about `op`, which goes for most arithmetic.
constexpr bool has_no_rule(Op op) {
    const OpShape shape = info(op).shape;
    const bool is_plain = (shape >= OpShape::Unary && shape <= OpShape::Unpack4) ||
                          (op >= Op::Construct && op <= Op::Select) || is_pointer_step(op) || op == Op::Else ||
                          (op >= Op::Result && op <= Op::Return);
    return is_plain && stages_of(op) == stages::kAll && !has(op, kNoF64) && !has(op, kOnly32Bits);
}

constexpr auto kOpsWithoutRules = [] {
    std::array<bool, std::size(kOpTable)> table{};
    for (size_t index = 0; index < table.size(); ++index) table[index] = has_no_rule(static_cast<Op>(index));
    return table;
}();

class EntryPointChecker {
public:
    EntryPointChecker(const Module& module, Diagnostics& diagnostics) : module_(module), diagnostics_(diagnostics) {}

    void check(const EntryPoint& entry_point) {
        entry_point_ = &entry_point;
        enter(entry_point.function);
        while (!stack_.empty()) {
            Frame& frame = stack_.back();
            const Body& code = body();
            while (frame.next.index != code.insts.size() && kOpsWithoutRules[static_cast<size_t>(code[frame.next].op)])
                ++frame.next.index;
            if (frame.next.index == code.insts.size()) {
                leave();
            } else {
                check(InstId(frame.next.index++));
            }
        }
    }

private:
    enum class Verdict : uint8_t { Unseen, Fine, Faulty };

    struct Frame {
        FunctionId function;
        InstId next{0};
        uint32_t nesting = 0;
    };

    const Body& body() const { return module_.functions[stack_.back().function].body; }
    Verdict& verdict(FunctionId function) {
        return verdicts_[pair_key(function.index, static_cast<uint32_t>(entry_point_->stage))];
    }

    void enter(FunctionId id) {
        if (verdict(id) == Verdict::Fine) return;
        if (verdict(id) == Verdict::Faulty) {
            if (repeats_left_ == 0) return;
            --repeats_left_;
        }
        verdict(id) = Verdict::Fine;
        stack_.push_back({id});
        const Function& function = module_.functions[id];
        if (function.params.size() > kMaxParameters) {
            report(kBeyondGpuLimit, function.span,
                   format("`{}` needs {} parameters, but a GPU allows {}", module_.names.text(function.name),
                          function.params.size(), kMaxParameters))
                .note("each local variable that it reaches through a view counts as one, as does each index of a view")
                .help("pass some of the values together in a struct");
        }
    }

    void leave() {
        const bool is_faulty = verdict(stack_.back().function) == Verdict::Faulty;
        stack_.pop_back();
        if (is_faulty && !stack_.empty()) verdict(stack_.back().function) = Verdict::Faulty;
    }

    void check(InstId id) {
        const Inst& inst = body()[id];
        if (inst.op == Op::Call) return enter(inst.callee());
        if (inst.op == Op::Load || inst.op == Op::Store) return check_access(id);
        if (has(inst.op, kOpener)) open_construct(id);
        if (inst.op == Op::End) --stack_.back().nesting;
        require_stage(id);
        if (is_declared(inst.op)) check_declared_pointers(id);
        if (info(inst.op).shape == OpShape::Cooperative) check_cooperative_matrix(id);
        if (has(inst.op, kNoF64) || has(inst.op, kOnly32Bits)) check_width(id);

        const bool is_atomic = is_memory_atomic(inst.op);
        if (has_memory_order(inst.op)) check_scope(id);
        if (is_atomic) check_atomic(id);
        if (is_atomic || writes_texels(inst)) check_access(id);
    }

    void open_construct(InstId id) {
        if (++stack_.back().nesting != kMaxNesting + 1) return;
        report(kBeyondGpuLimit, body().spans[id],
               format("control flow is nested more than {} levels deep", kMaxNesting))
            .note("each `else if` counts as a level")
            .help("move the inner levels into a function, or use a `match`");
    }

    void require_stage(InstId id) {
        const Op op = body()[id].op;
        const StageSet allowed =
            is_declared(op) ? module_.declarations[body()[id].declaration()].stages : stages_of(op);
        if (allowed.contains(entry_point_->stage)) return;
        Diagnostic& error = report_stage(id, format("`{}`", operation_name(module_, body()[id])), allowed);
        if (has(op, kDerivative)) error.note("it needs derivatives, which come from neighbouring fragments");
        if (const std::string_view form = explicit_level_form(op); !form.empty()) {
            error.help(format("use `{}`, and give the mip level yourself", form));
        }
    }

    Diagnostic& report_stage(InstId id, const std::string& subject, StageSet stages) {
        const Stage actual = entry_point_->stage;
        return report(kWrongStage, body().spans[id],
                      format("{} can only be used in {}, not in {}", subject, describe(stages), describe(actual)))
            .label(entry_point_->span,
                   format("the {} shader `{}` reaches it", info(actual).name, module_.names.text(entry_point_->name)));
    }

    void check_cooperative_matrix(InstId id) {
        if (entry_point_->stage != Stage::Compute) report_stage(id, "a cooperative matrix", Stage::Compute);
        if (body()[id].op != Op::CoopLoad && body()[id].op != Op::CoopStore) return;
        const Value pointer = body().operands(id)[0];
        const GlobalId root = body().root_of(pointer).global();
        const AddressSpace space = root ? module_.globals[root].space : AddressSpace::Constant;
        const bool is_buffer = space == AddressSpace::Storage || space == AddressSpace::Device;
        if (is_buffer ? leads_through_enum(pointer) : space != AddressSpace::Workgroup) {
            report(kMisplacedOperand, body().spans[id],
                   "a cooperative matrix must lie in workgroup memory, or in a storage buffer outside any enum");
        } else if (body()[id].op == Op::CoopStore) {
            check_access(id);
        }
    }

    const Type& target_of(Value pointer) const {
        return module_.types[module_.types[module_.type_of(body(), pointer)].element];
    }

    bool leads_through_enum(Value pointer) const {
        for (const Value root = body().root_of(pointer); pointer != root;) {
            pointer = body().operands(pointer.inst())[0];
            if (target_of(pointer).kind == TypeKind::Enum) return true;
        }
        return false;
    }

    /// A buffer holds an enum as plain words, so none of its parts is there to be pointed at.
    void check_declared_pointers(InstId id) {
        for (const Value pointer : body().operands(id)) {
            const GlobalId root = body().root_of(pointer).global();
            if (!root) continue;
            const Global& global = module_.globals[root];
            const std::string_view name = module_.names.text(global.name);
            if (global.space == AddressSpace::Workgroup && !has_workgroups(entry_point_->stage)) {
                report_stage(id, format("the workgroup memory `{}`", name), stages::kWorkgroup);
            }
            const bool is_plain = target_of(pointer).is_scalar_or_vector() && !leads_through_enum(pointer);
            if (is_plain || global.layout == Layout::None) continue;
            report(kMisplacedOperand, body().spans[id],
                   format("a view of the buffer `{}` that `{}` takes must be of a scalar or a vector, outside any enum",
                          name, operation_name(module_, body()[id])));
        }
    }

    void check_scope(InstId id) {
        const bool is_for_workgroup = MemoryOrder::of(body()[id].immediate).scope == MemoryScope::Workgroup;
        if (!is_for_workgroup || stages::kWorkgroup.contains(entry_point_->stage)) return;
        report_stage(id, "the scope `Workgroup`", stages::kWorkgroup);
    }

    void check_width(InstId id) {
        const Inst& inst = body()[id];
        const TypeId scalar = module_.types.scalar_of(module_.type_of(body(), body().operands(inst)[0]));
        const uint32_t bits = module_.types[scalar].bits;
        if (has(inst.op, kOnly32Bits) ? bits == 32 : bits != 64) return;
        report(kUnsupportedWidth, body().spans[id],
               format("a GPU has no `{}` for `{}`", info(inst.op).text, print(module_, scalar)))
            .help(format("convert to `{}` first", module_.types[scalar].is_integer() ? "u32" : "f32"));
    }

    void check_atomic(InstId id) {
        const Value pointer = body().operands(id)[0];
        const TypeId type = module_.types[module_.type_of(body(), pointer)].element;
        if (module_.types[type].is_integer() && module_.types[type].bits < 32) {
            report(kUnsupportedWidth, body().spans[id], format("a GPU has no atomics for `{}`", print(module_, type)))
                .help("use a 32-bit integer");
        }
        const GlobalId root = body().root_of(pointer).global();
        if (!root || !can_hold_atomics(module_.globals[root].space)) {
            report(kMisplacedAtomic, body().spans[id], "an atomic must be in a storage buffer or in workgroup memory")
                .label(root ? format("`{}` is neither", module_.names.text(module_.globals[root].name))
                            : "this one is in a local variable")
                .help("use a plain integer where no other invocation can write it");
        } else if (leads_through_enum(pointer)) {
            report(kMisplacedAtomic, body().spans[id], "an atomic cannot be in an enum")
                .help("move it into a field beside the enum");
        }
    }

    void check_access(InstId id) {
        const GlobalId root = body().root_of(body().operands(id)[0]).global();
        if (!root) return;
        const Global& global = module_.globals[root];
        const Op op = body()[id].op;
        if (op == Op::Load && global.space != AddressSpace::Workgroup) return;
        const std::string_view name = module_.names.text(global.name);
        if (global.space == AddressSpace::Workgroup && !has_workgroups(entry_point_->stage)) {
            report_stage(id, format("the workgroup memory `{}`", name), stages::kWorkgroup)
                .label(global.span, "declared `shared` here");
        }
        const bool is_misplaced_atomic = has(op, kAtomic) && !can_hold_atomics(global.space);
        if (global.is_immutable() && op != Op::Load && op != Op::AtomicLoad && !is_misplaced_atomic) {
            report(kWriteToReadOnly, body().spans[id], format("cannot write to `{}`, which is read-only", name))
                .label(global.span, "declared here");
        }
    }

    Diagnostic& report(DiagnosticCode code, Span span, std::string message) {
        verdict(stack_.back().function) = Verdict::Faulty;
        Diagnostic& error = diagnostics_.report(code, span, std::move(message));
        for (auto frame = stack_.rbegin() + 1; frame != stack_.rend() && error.chain.size() < kMaxChainLength;
             ++frame) {
            add_call(error, module_, frame->function, InstId(frame->next.index - 1));
        }
        return error;
    }

    const Module& module_;
    Diagnostics& diagnostics_;
    const EntryPoint* entry_point_ = nullptr;
    std::vector<Frame> stack_;
    WordMap<Verdict> verdicts_;  ///< By function and stage.
    uint32_t repeats_left_ = kMaxRepeatedVisits;
};

}  // namespace

bool check_entry_points(const Module& module, Diagnostics& diagnostics) {
    const uint32_t earlier_errors = diagnostics.error_count();
    EntryPointChecker checker(module, diagnostics);
    for (const EntryPoint& entry_point : module.entry_points) checker.check(entry_point);
    for (const EntryPoint& entry_point : module.entry_points) check_rays(module, entry_point, diagnostics);
    return diagnostics.error_count() == earlier_errors;
}

}  // namespace umber::passes
