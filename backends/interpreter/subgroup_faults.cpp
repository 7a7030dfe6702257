// Where a subgroup is, and what it says when something goes wrong there.
#include <algorithm>
#include <cmath>

#include "backends/interpreter/codes.h"
#include "backends/interpreter/subgroup.h"
#include "ir/message.h"
#include "ir/scalar_bits.h"

namespace umber::interpreter {
namespace {

/// In order of severity.
enum class Finiteness : uint8_t { Finite, Infinite, NotANumber };

Finiteness worst_of(ir::NumberShape shape, const uint64_t* bits) {
    Finiteness worst = Finiteness::Finite;
    for (uint32_t index = 0; shape.kind == ir::TypeKind::Float && index < shape.count(); ++index) {
        const double value = ir::float_value(bits[index], shape.width);
        if (std::isnan(value)) return Finiteness::NotANumber;
        if (std::isinf(value)) worst = Finiteness::Infinite;
    }
    return worst;
}

std::string show(ir::NumberShape shape, const uint64_t* bits) {
    const char kind = shape.kind == ir::TypeKind::Float ? 'f' : shape.kind == ir::TypeKind::Signed ? 'i' : 'u';
    const std::string type = shape.kind == ir::TypeKind::Bool ? "bool" : format("{}{}", kind, shape.width);
    std::string pattern;
    for (uint32_t index = 0; index < shape.count(); ++index) {
        pattern += format("{}{{{}:?}}", index == 0 ? "" : ", ", type);
    }
    return ir::render_message(shape.count() == 1 ? pattern : "(" + pattern + ")", {bits, shape.count()});
}

}  // namespace

void Subgroup::check_finite(const Step& step) {
    const auto is_operation = [&](Call call) { return program_.origins[call.step].is_operation; };
    if (machine_.has_reported_nan || std::ranges::any_of(calls_, is_operation)) return;
    const Symbol callee = program_.origins[next_ - 1].callee;
    const std::string_view name = callee ? program_.module.names.text(callee) : ir::info(step.op).text;
    for (const uint32_t lane : LanesOf{active_ & live_}) {
        const Finiteness made = worst_of(step.shape, read({step.out, step.shape}, lane).data());
        bool is_new = made != Finiteness::Finite;
        std::string operands;
        for (uint32_t index = 0; is_new && index < step.count; ++index) {
            const Scalars scalars = read(operand(step, index), lane);
            is_new = worst_of(operand(step, index).shape, scalars.data()) < made;
            operands += (index == 0 ? "" : " and ") + show(operand(step, index).shape, scalars.data());
        }
        if (!is_new || !machine_.reporter.is_new(codes::kFaultNotFinite, site())) continue;
        machine_.has_reported_nan = true;
        machine_.reporter.fault(
            codes::kFaultNotFinite, site(), invocation(lane),
            format("`{}` of {} makes {}", name, operands, made == Finiteness::NotANumber ? "a NaN" : "an infinity"));
        return;
    }
}

Site Subgroup::site_at(size_t depth, uint32_t step) {
    size_t known = depth;
    while (known > 0 && calls_[known - 1].site == 0) --known;
    Site site = known == 0 ? 0 : calls_[known - 1].site;
    for (; known < depth; ++known) site = calls_[known].site = machine_.reporter.site(site, calls_[known].step);
    return machine_.reporter.site(site, step);
}

template <class Visit>
void Subgroup::for_each_open_loop(const Visit& visit) const {
    for (size_t depth = 0; depth <= calls_.size(); ++depth) {
        uint32_t step = depth < calls_.size() ? calls_[depth].step : next_ - 1;
        while (program_.origins[step].loop != Program::kNoLoop) {
            const Program::Loop loop = program_.loops[program_.origins[step].loop];
            visit(depth, loop);
            step = loop.step;
        }
    }
}

bool Subgroup::is_level_with(Subgroup& other) {
    bool is_level = site() == other.site();
    for_each_open_loop([&](size_t, Program::Loop loop) {
        is_level = is_level && waiting_[loop.construct].rounds == other.waiting_[loop.construct].rounds;
    });
    return is_level;
}

void Subgroup::stop(uint32_t lane) {
    live_ &= ~lane_bit(lane);
    activate(active_ & ~lane_bit(lane));
    machine_.has_group_faulted = machine_.has_stopped_invocation = true;
}

void Subgroup::index_fault(uint32_t lane, uint64_t index, uint64_t length) {
    fault(codes::kFaultIndex, lane,
          [&] { return format("index {} is out of range for a length of {}", index, length); });
}

std::string Subgroup::message(const Step& step, uint32_t first_scalar, uint32_t lane) {
    const Interner& names = program_.module.names;
    std::vector<uint64_t> scalars;
    for (uint32_t index = first_scalar; index < step.count; ++index) {
        scalars.push_back(lanes(operand(step, index).cell)[lane]);
    }
    return step.target < names.size() ? ir::render_message(names.text(Symbol(step.target)), scalars) : "";
}

/// Blames the open loop that has gone round most, since the innermost may be an innocent one inside it.
Subgroup::State Subgroup::exhaust() {
    // It may well be waiting for the invocation that stopped.
    if (machine_.has_stopped_invocation && machine_.has_group_used_atomics) return State::Exhausted;
    uint64_t rounds = 0;
    Site blamed = site();
    for_each_open_loop([&](size_t depth, Program::Loop loop) {
        if (waiting_[loop.construct].rounds <= rounds) return;
        rounds = waiting_[loop.construct].rounds;
        blamed = site_at(depth, loop.step);
    });
    if (!machine_.reporter.is_new(codes::kFaultStepLimit, blamed)) return State::Exhausted;
    Diagnostic& diagnostic = machine_.reporter
                                 .fault(codes::kFaultStepLimit, blamed, invocation(first_lane(active_)),
                                        format("this {} is still running at the step limit of {}",
                                               rounds == 0 ? "call" : "loop", machine_.options.step_limit))
                                 .diagnostic.help("if it does end, raise the limit with `--step-limit`");
    if (rounds != 0) diagnostic.label(format("it has gone round {} times", rounds));
    return State::Exhausted;
}

}  // namespace umber::interpreter
