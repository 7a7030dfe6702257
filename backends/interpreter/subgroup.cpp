#include "backends/interpreter/subgroup.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/interpreter/codes.h"

namespace umber::interpreter {

using ir::Op;

namespace {

constexpr uint64_t kMaxRegisterBytes = uint64_t{2} << 30;
/// After this many, a loop may be waiting for another subgroup to change an atomic.
constexpr uint32_t kAtomicStepsPerTurn = 256;

const Options& checked(const Options& options) {
    const uint32_t size = options.subgroup_size;
    if (std::has_single_bit(size) && size >= 4 && size <= kMaxLanes) return options;
    throw device::Error(device::Error::Kind::BadJob, format("a subgroup has 4, 8, 16, 32 or 64 lanes, not {}", size));
}

}  // namespace

Machine::Machine(const device::Shader& shader, device::Resources& resources, const Options& job_options,
                 Report& job_report, Namer namer)
    : options(checked(job_options)),
      report(job_report),
      program(decode(shader, resources, options)),
      reporter(program, report, std::move(namer)),
      ordering(options.subgroup_size),
      races(program, reporter, ordering) {}

void Machine::begin_group() {
    ordering.begin_group();
    ++group;
    spent = 0;
    has_group_faulted = has_group_used_atomics = false;
}

Subgroup::Subgroup(Machine& machine, uint32_t width)
    : machine_(machine), program_(machine.program), width_(width), waiting_(machine.program.constructs) {
    const size_t fixed = program_.fixed_cells.size();
    const size_t size = (fixed + program_.frame_cells + 1) * width;
    machine.register_bytes += size * kCellBytes;
    if (machine.register_bytes > kMaxRegisterBytes) {
        throw device::Error(
            device::Error::Kind::Unsupported,
            format("a workgroup's local variables take more than the interpreter's {} MiB", kMaxRegisterBytes >> 20));
    }
    storage_.resize(size);
    registers_ = storage_.data() + fixed * width;
    for (size_t index = 0; index < fixed; ++index) {
        std::fill_n(registers_ - (index + 1) * width, width, program_.fixed_cells[index]);
    }
}

void Subgroup::start(uint32_t index, LaneMask lanes, LaneMask helpers) {
    first_invocation_ = index * machine_.options.subgroup_size;
    next_ = program_.first_step;
    calls_.clear();
    waiting_[program_.entry_construct] = {};
    started_ = lanes;
    live_ = lanes & ~helpers;
    activate(lanes);
}

void Subgroup::activate(LaneMask mask) {
    active_ = mask;
    if (mask == 0 || mask == measured_) return;
    measured_ = mask;
    active_count_ = static_cast<uint32_t>(std::popcount(mask));
    first_active_ = first_lane(mask);
    active_range_ = kMaxLanes - static_cast<uint32_t>(std::countl_zero(mask)) - first_active_;
}

Subgroup::State Subgroup::run() {
    const Step* const steps = program_.steps.data();
    Waiting* const constructs = waiting_.data();
    for (;;) {
        const Step& step = steps[next_++];
        machine_.report.steps += uint64_t{step.instructions} * active_count_;
        machine_.spent += uint64_t{step.cost} * active_count_;
        Waiting& waiting = constructs[step.construct];
        switch (step.action) {
            case Action::Copy: copy(step); continue;
            case Action::CopyActive: copy_active(step); continue;
            case Action::Kernel:
                step.kernel({lanes(step.out) + first_active_, lanes(step.a) + first_active_,
                             lanes(step.b) + first_active_, lanes(step.c) + first_active_, active_range_, width_,
                             step.size, step.a_shape});
                continue;
            case Action::Enter:
                copy(step);
                waiting = {.next = step.op == Op::Switch ? active_ : 0};
                continue;
            case Action::If: {
                const LaneMask taken = lanes_where(step.a);
                waiting = {.next = active_ & ~taken};
                activate(taken);
                break;
            }
            case Action::Else: activate(waiting.next); break;
            case Action::Case: take_case(step); break;
            case Action::End: activate(waiting.done); break;
            case Action::Repeat:
                if (waiting.next == 0) {
                    activate(waiting.done);
                    break;
                }
                activate(waiting.next);
                waiting.next = 0;
                ++waiting.rounds;
                if (machine_.spent > machine_.options.step_limit) return exhaust();
                next_ = step.target;
                if (atomic_steps_ < kAtomicStepsPerTurn) continue;
                atomic_steps_ = 0;
                return State::Ready;
            case Action::Break:
            case Action::Continue:
                copy_active(step);
                (step.action == Action::Break ? waiting.done : waiting.next) |= active_;
                active_ = 0;
                break;
            case Action::Call:
                if (machine_.spent > machine_.options.step_limit) return exhaust();
                copy(step);
                waiting = {};
                calls_.push_back({next_ - 1});
                next_ = step.target;
                continue;
            case Action::Leave:
                if (!leave(step)) return State::Finished;
                continue;
            case Action::Barrier: return State::AtBarrier;
            default: perform(step); break;
        }
        if (active_ == 0) next_ = step.skip;
    }
}

void Subgroup::perform(const Step& step) {
    if (step.descriptor) return perform_for_each_descriptor(step);
    switch (step.action) {
        case Action::Compute: return compute(step);
        case Action::CheckFinite: return check_finite(step);
        case Action::Demote: live_ &= ~active_; return;
        case Action::IsHelper: fill(step.out, 0, active_ & live_); return fill(step.out, 1, active_ & ~live_);
        case Action::Interpolate: return interpolate(step);
        case Action::Unreachable:
            for (const uint32_t lane : LanesOf{active_}) {
                fault(codes::kFaultAssertion, lane, [] { return "reached code that should be unreachable"; });
            }
            [[fallthrough]];
        case Action::Discard:
            live_ &= ~active_;
            active_ = 0;
            return;
        case Action::Assert:
            for (const uint32_t lane : LanesOf{active_ & ~lanes_where(step.a)}) {
                fault(codes::kFaultAssertion, lane, [&] {
                    const std::string text = message(step, 1, lane);
                    return text.empty() ? "assertion failed" : text;
                });
            }
            return;
        case Action::Print:
            for (const uint32_t lane : LanesOf{machine_.reporter.wants_lines() ? active_ & live_ : 0}) {
                machine_.reporter.print(site(), invocation(lane), message(step, 0, lane));
            }
            return;
        case Action::CheckIndex: {
            const uint64_t* indices = lanes(step.a);
            const uint64_t* lengths = lanes(step.b);
            for (const uint32_t lane : LanesOf{active_}) {
                if (indices[lane] >= lengths[lane]) index_fault(lane, indices[lane], lengths[lane]);
            }
            return;
        }
        case Action::Element: return element(step);
        case Action::Length: return slice_length(step);
        case Action::Locate: return locate(step);
        case Action::CheckAddress: return check_address(step);
        case Action::Fence: return fence(step);
        case Action::LoadPrivate:
        case Action::StorePrivate: return access_private(step);
        case Action::Load: return load(step);
        case Action::Store: return store(step);
        case Action::Atomic: return atomic(step);
        case Action::RayQuery: return ray_query(step);
        case Action::Collective: return collective(step);
        case Action::Matrix: return cooperative_matrix(step);
        case Action::Derivative: return derive(step);
        case Action::Image: return image(step);
        default: throw InternalError("the interpreter met a step that it does not know");
    }
}

void Subgroup::copy(const Step& step) {
    const Move* move = program_.moves.data() + step.first;
    for (const Move* end = move + step.count; move != end; ++move) {
        std::memmove(lanes(move->to), lanes(move->from), size_t{move->size} * width_ * kCellBytes);
    }
}

void Subgroup::copy_active(const Step& step) {
    if (active_ == started_) return copy(step);
    const Move* move = program_.moves.data() + step.first;
    for (const Move* end = move + step.count; move != end; ++move) {
        uint64_t* to = lanes(move->to);
        const uint64_t* from = lanes(move->from);
        for (uint32_t cell = 0; cell < move->size; ++cell, to += width_, from += width_) {
            for (const uint32_t lane : LanesOf{active_}) to[lane] = from[lane];
        }
    }
}

LaneMask Subgroup::lanes_where(Cell condition) {
    const uint64_t* values = lanes(condition);
    LaneMask mask = 0;
    for (const uint32_t lane : LanesOf{active_}) mask |= (values[lane] & 1) << lane;
    return mask;
}

void Subgroup::take_case(const Step& step) {
    LaneMask& untaken = waiting_[step.construct].next;
    LaneMask taken = step.count == 0 ? untaken : 0;
    const uint64_t* selectors = lanes(step.a);
    for (uint32_t index = 0; index < step.count; ++index) {
        const uint64_t label = *lanes(operand(step, index).cell);
        for (const uint32_t lane : LanesOf{untaken}) taken |= selectors[lane] == label ? lane_bit(lane) : 0;
    }
    untaken &= ~taken;
    activate(taken);
}

/// Returns whether there was a caller.
bool Subgroup::leave(const Step& step) {
    activate(waiting_[step.construct].done);
    if (calls_.empty()) return false;
    const uint32_t call = calls_.back().step;
    calls_.pop_back();
    next_ = active_ == 0 ? program_.steps[call].skip : call + 1;
    return true;
}

Subgroup::Scalars Subgroup::read(const Operand& operand, uint32_t lane) {
    Scalars scalars;  // NOLINT(cppcoreguidelines-pro-type-member-init): only the operand's own are ever read.
    const uint64_t* from = lanes(operand.cell) + lane;
    for (size_t index = 0; index < operand.shape.count(); ++index) scalars[index] = from[index * width_];
    return scalars;
}

void Subgroup::compute(const Step& step) {
    std::array<Scalars, 3> operands{};
    std::array<ir::Numbers, 3> numbers;
    Scalars result{};
    for (uint32_t index = 0; index < step.count; ++index) {
        numbers[index] = {operand(step, index).shape, operands[index].data()};
    }
    for (const uint32_t lane : LanesOf{active_}) {
        for (uint32_t index = 0; index < step.count; ++index) operands[index] = read(operand(step, index), lane);
        if (ir::compute(step.op, step.shape, {numbers.data(), step.count}, result.data()) == ir::Computed::Fault) {
            result.fill(0);
            if (step.op == Op::ExtractLane) {
                index_fault(lane, operands[1][0], step.a_shape.rows);
                continue;
            }
            fault(codes::kFaultDivision, lane, [&] {
                const bool is_by_zero = std::count(operands[1].begin(), operands[1].begin() + step.size, 0) != 0;
                return is_by_zero ? "division by zero" : "overflow in dividing the smallest integer by -1";
            });
        }
        for (size_t index = 0; index < step.size; ++index) lanes(step.out)[index * width_ + lane] = result[index];
    }
}

}  // namespace umber::interpreter
