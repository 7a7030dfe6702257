#include "ir/evaluate.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "ir/evaluate/routine.h"
#include "ir/fold/fold.h"
#include "ir/message.h"
#include "ir/support/diagnostics.h"

namespace umber::ir {
namespace evaluator {
namespace {

using Outcome = Evaluation::Outcome;

constexpr size_t kMaxCallDepth = 16384;
/// Keeps every address apart from the undefined pointer.
constexpr uint32_t kFirstAddress = 1;

[[noreturn]] void fault(std::string message) { throw Stop{Outcome::Fault, std::move(message)}; }

void check_index(uint64_t index, uint64_t length) {
    if (index >= length) fault(format("index {} is out of range for a length of {}", index, length));
}

void copy_cells(const uint64_t* from, uint32_t size, uint64_t* to) {
    if (size == 1) {
        *to = *from;
    } else if (size != 0) {
        std::memmove(to, from, size * sizeof(uint64_t));
    }
}

class Machine {
public:
    Machine(Module& module, const BodyProvider& body_of, uint64_t step_limit)
        : module_(module), body_of_(body_of), step_limit_(step_limit), pool_(module) {}

    ConstantId run(FunctionId function) {
        const Routine& routine = routine_of(function);
        make_room(routine, kFirstAddress);
        activate({&routine, routine.steps.data(), kFirstAddress});
        for (;;) {
            const Step& step = *active_.next++;
            spent_ += step.cost;
            if (spent_ > step_limit_)
                throw Stop{Outcome::StepLimit, format("it takes more than {} steps", step_limit_)};
            operands_ = active_.routine->operands.data() + step.first_operand;
            if (step.op == Op::Return && step.action == Action::ByOp && callers_.empty()) {
                if (step.operand_count == 0) return {};
                return constant_from_bits(module_, module_.functions[function].result, cells(0));
            }
            perform(step);
        }
    }

    uint64_t spent() const { return spent_; }

    std::vector<Span> trace() const {
        std::vector<Span> spans;
        if (active_.routine != nullptr) spans.push_back(active_.span());
        for (auto caller = callers_.rbegin(); caller != callers_.rend(); ++caller) spans.push_back(caller->span());
        return spans;
    }

private:
    struct Activation {
        const Routine* routine = nullptr;
        const Step* next = nullptr;
        uint32_t base = 0;  ///< The address of its frame.

        uint32_t current() const { return static_cast<uint32_t>(next - 1 - routine->steps.data()); }
        uint32_t end() const { return base + routine->frame_size; }
        Span span() const { return routine->body->spans[InstId(current())]; }
    };

    const uint64_t* cells(size_t operand) {
        const uint32_t place = operands_[operand].place;
        return (place & kInPool) != 0 ? pool_.cells().data() + (place & ~kInPool) : frame_ + place;
    }
    uint64_t word(size_t operand) { return *cells(operand); }
    void jump(uint32_t step) { active_.next = active_.routine->steps.data() + step; }

    /// Lays the operands end to end.
    void gather(const Step& step, uint64_t* to) {
        for (uint32_t index = 0; index < step.operand_count; to += operands_[index++].size) {
            copy_cells(cells(index), operands_[index].size, to);
        }
    }

    void perform(const Step& step) {
        uint64_t* out = frame_ + step.result;
        const uint32_t last = step.operand_count - 1;
        switch (step.action) {
            case Action::ByOp: return perform_op(step, out);
            case Action::Nothing: return;
            case Action::IntegerScalar:
                if (compute_integer(step.op, operands_[0].shape, word(0), word(std::min(last, 1U)), word(last), *out) ==
                    Computed::Fault) {
                    explain_fault(step);
                }
                return;
            case Action::FloatScalar:
                compute_float(step.op, operands_[0].shape.width, word(0), word(std::min(last, 1U)), word(last), *out);
                return;
            case Action::Arithmetic: return perform_arithmetic(step, out);
            case Action::NeedsGpu:
                throw Stop{Outcome::GpuState, has(step.op, kGpuState) || has(step.op, kFragmentOnly)
                                                  ? format("`{}` needs a GPU", info(step.op).text)
                                                  : "it touches memory that exists only on a GPU"};
            case Action::NeedsSpecialization:
                throw Stop{Outcome::Specialized, "it needs the value of a specialization constant"};
        }
    }

    void perform_arithmetic(const Step& step, uint64_t* out) {
        Numbers numbers[3];
        for (uint32_t index = 0; index < step.operand_count; ++index)
            numbers[index] = {operands_[index].shape, cells(index)};
        if (compute(step.op, step.shape, {numbers, step.operand_count}, out) == Computed::Fault) explain_fault(step);
    }

    [[noreturn]] void explain_fault(const Step& step) {
        if (step.op == Op::ExtractLane) check_index(word(1), operands_[0].size);
        const uint64_t* divisors = cells(1);
        const bool is_by_zero = std::count(divisors, divisors + operands_[1].size, 0) != 0;
        fault(is_by_zero ? "division by zero" : "overflow in dividing the smallest integer by -1");
    }

    void perform_op(const Step& step, uint64_t* out) {
        switch (step.op) {
            case Op::If:
                if (word(0) == 0) jump(step.immediate);
                return;
            case Op::Switch: return jump(case_for(step));
            case Op::Loop:
            case Op::Break: gather(step, out); return jump(step.immediate);
            case Op::Continue: return continue_loop(step, out);
            case Op::Call: return call(step);
            case Op::Return: return leave(step);
            case Op::Unreachable: fault("it reached code that is marked unreachable");
            case Op::Assert:
                if (word(0) == 0) fail_assertion(step);
                return;
            case Op::CheckIndex: return check_index(word(0), word(1));
            case Op::Variable:
                *out = active_.base + step.result + 1;
                std::fill_n(out + 1, step.immediate, 0);
                return;
            case Op::FieldPointer: *out = advance(word(0), step.immediate); return;
            case Op::ElementPointer:
                if (word(0) != 0) check_index(word(1), step.length != 0 ? step.length : word(0) >> 32);
                *out = advance(word(0), word(1) * step.immediate);
                return;
            case Op::Unsize: *out = word(0) == 0 ? 0 : pair_key(step.length, static_cast<uint32_t>(word(0))); return;
            case Op::Load: return load(step, out);
            case Op::Store: return store();
            case Op::Construct: return gather(step, out);
            case Op::Extract: return copy_cells(cells(0) + step.immediate, step.size, out);
            case Op::Insert:
                copy_cells(cells(0), step.size, out);
                return copy_cells(cells(1), operands_[1].size, out + step.immediate);
            case Op::Shuffle: return shuffle(step, out);
            case Op::TargetsSpirv: *out = 0; return;
            case Op::Select: return copy_cells(cells(word(0) != 0 ? 1 : 2), step.size, out);
            default: throw InternalError(format("the evaluator ran into `{}`", info(step.op).text));
        }
    }

    uint32_t case_for(const Step& step) {
        const std::vector<Case>& cases = active_.routine->cases;
        const Case wanted{active_.current(), word(0)};
        const auto found = std::lower_bound(cases.begin(), cases.end(), wanted);
        const bool is_match =
            found != cases.end() && found->switch_step == wanted.switch_step && found->value == wanted.value;
        return is_match ? found->target : step.immediate;
    }

    /// The new values may be the old ones in another order, so they are all read before any is written.
    void continue_loop(const Step& step, uint64_t* carried) {
        uint32_t size = 0;
        for (uint32_t index = 0; index < step.operand_count; ++index) size += operands_[index].size;
        if (scratch_.size() < size) scratch_.resize(size);
        gather(step, scratch_.data());
        copy_cells(scratch_.data(), size, carried);
        jump(step.immediate);
    }

    [[noreturn]] void fail_assertion(const Step& step) {
        const Symbol message(step.immediate);
        std::vector<uint64_t> scalars;
        for (uint32_t index = 1; index < step.operand_count; ++index) scalars.push_back(word(index));
        const bool has_message = message.index < module_.names.size() && !module_.names.text(message).empty();
        fault(has_message ? render_message(module_.names.text(message), scalars) : "assertion failed");
    }

    void shuffle(const Step& step, uint64_t* out) {
        const uint32_t first_lanes = operands_[0].size;
        for (uint32_t lane = 0; lane < step.size; ++lane) {
            const uint32_t source = shuffle_lane(step.immediate, lane);
            out[lane] = source < first_lanes ? cells(0)[source] : cells(1)[source - first_lanes];
        }
    }

    static uint64_t advance(uint64_t pointer, uint64_t cells) {
        return pointer == 0 ? 0 : static_cast<uint32_t>(pointer + cells);
    }

    /// Nothing has checked that a view does not outlive its variable, so no pointer is trusted.
    uint64_t* follow(uint64_t pointer, uint32_t size) {
        const bool is_in_pool = (pointer & kInPool) != 0;
        const uint64_t address = pointer & (kInPool - 1);
        if (address + size > (is_in_pool ? pool_.cells().size() : active_.end())) fault("a view outlived its variable");
        return (is_in_pool ? pool_.cells().data() : stack_.data()) + address;
    }

    void load(const Step& step, uint64_t* out) {
        if (word(0) == 0) {
            std::fill_n(out, step.size, 0);
        } else {
            copy_cells(follow(word(0), step.size), step.size, out);
        }
    }

    void store() {
        if ((word(0) & kInPool) != 0) fault("it writes to a constant");
        if (word(0) != 0) copy_cells(cells(1), operands_[1].size, follow(word(0), operands_[1].size));
    }

    const Routine& routine_of(FunctionId function) {
        std::unique_ptr<Routine>& routine = routines_[function.index];
        if (routine) return *routine;
        const Body* body = body_of_(function);
        if (body == nullptr || body->insts.empty())
            throw Stop{Outcome::Abandoned, "it calls a function that has errors"};
        routine = std::make_unique<Routine>(decode(module_, *body, pool_));
        return *routine;
    }

    void make_room(const Routine& routine, uint32_t base) {
        const uint64_t end = uint64_t{base} + routine.frame_size;
        if (end > kMaxCells) stop_for_memory();
        if (end > stack_.size()) stack_.resize(end);
        frame_ = stack_.data() + active_.base;
    }

    void activate(Activation activation) {
        active_ = activation;
        frame_ = stack_.data() + active_.base;
    }

    void call(const Step& step) {
        if (callers_.size() == kMaxCallDepth)
            throw Stop{Outcome::StepLimit, format("its calls nest more than {} deep", kMaxCallDepth)};
        const Routine& callee = routine_of(FunctionId(step.immediate));
        const uint32_t base = active_.end();
        make_room(callee, base);
        gather(step, stack_.data() + base);
        callers_.push_back(active_);
        activate({&callee, callee.steps.data(), base});
    }

    void leave(const Step& step) {
        const Activation caller = callers_.back();
        gather(step, stack_.data() + caller.base + caller.next[-1].result);
        callers_.pop_back();
        activate(caller);
    }

    Module& module_;
    const BodyProvider& body_of_;
    const uint64_t step_limit_;
    uint64_t spent_ = 0;
    ConstantPool pool_;
    WordMap<std::unique_ptr<Routine>> routines_;
    std::vector<uint64_t> stack_;
    std::vector<uint64_t> scratch_;
    std::vector<Activation> callers_;
    Activation active_;
    uint64_t* frame_ = nullptr;
    const Operand* operands_ = nullptr;  ///< Of the current step.
};

}  // namespace
}  // namespace evaluator

Evaluation evaluate(Module& module, FunctionId function, const BodyProvider& body_of, uint64_t step_limit) {
    evaluator::Machine machine(module, body_of, step_limit);
    try {
        return {.value = machine.run(function), .steps = machine.spent()};
    } catch (const evaluator::Stop& stop) {
        return {.outcome = stop.outcome, .message = stop.message, .trace = machine.trace(), .steps = machine.spent()};
    }
}

}  // namespace umber::ir
