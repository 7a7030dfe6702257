#include "backends/interpreter/dispatch.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <utility>

#include "backends/interpreter/codes.h"
#include "backends/interpreter/subgroup.h"

namespace umber::interpreter {
namespace {

using Triple = std::array<uint32_t, 3>;
using State = Subgroup::State;

constexpr uint64_t kMaxGroups = uint64_t{1} << 26;

Triple position_of(uint32_t index, Triple size) {
    return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

std::string show(Triple triple) { return format("({}, {}, {})", triple[0], triple[1], triple[2]); }

uint32_t volume(Triple size, uint64_t limit, std::string_view what) {
    const uint64_t product = std::min(uint64_t{size[0]} * size[1], limit + 1) * size[2];
    if (product <= limit) return static_cast<uint32_t>(product);
    throw device::Error(device::Error::Kind::Unsupported, format("the interpreter runs at most {} {}, not {}x{}x{}",
                                                                 limit, what, size[0], size[1], size[2]));
}

class Dispatcher {
public:
    Dispatcher(const device::Shader& shader, Triple groups, device::Resources& resources, const Options& options,
               Report& report)
        : machine_(shader, resources, options, report, [this](Invocation invocation) { return name(invocation); }),
          groups_(groups),
          subgroup_size_(options.subgroup_size) {
        Program& program = machine_.program;
        for (size_t axis = 0; axis < 3; ++axis) {
            size_[axis] = program.layout.positive(program.entry.workgroup_size[axis], "the workgroup size");
        }
        invocations_ = volume(size_, kMaxInvocations, "invocations in a workgroup");
        machine_.subgroup_count = (invocations_ + subgroup_size_ - 1) / subgroup_size_;
        for (uint32_t index = 0; index < invocations_; ++index) local_ids_.push_back(position_of(index, size_));
    }

    void run() {
        const uint32_t count = volume(groups_, kMaxGroups, "workgroups");
        for (uint32_t group = 0; group < count; ++group) {
            if (!run_group()) return;
        }
    }

private:
    /// One subgroup of the running workgroup.
    struct Member {
        Subgroup* subgroup =
            nullptr;  ///< Only from its start to its end, so that without barriers one serves them all.
        State state = State::Ready;
    };

    Triple global_id(Triple group, uint32_t index) const {
        const Triple& local = local_ids_[index];
        return {group[0] * size_[0] + local[0], group[1] * size_[1] + local[1], group[2] * size_[2] + local[2]};
    }

    InvocationName name(Invocation invocation) const {
        const Triple group = position_of(invocation.group, groups_);
        const bool is_alone = groups_ == Triple{1, 1, 1};
        return {
            "invocation " + show(global_id(group, invocation.index)),
            is_alone ? "" : format(", which is {} in workgroup {}", show(local_ids_[invocation.index]), show(group))};
    }

    Triple builtin(ir::Builtin which, Triple group, uint32_t index) const {
        switch (which) {
            case ir::Builtin::GlobalId: return global_id(group, index);
            case ir::Builtin::LocalId: return local_ids_[index];
            case ir::Builtin::GroupId: return group;
            case ir::Builtin::NumGroups: return groups_;
            default: return {index};
        }
    }

    LaneMask lanes_of(uint32_t member) const {
        return lowest_lanes(std::min(subgroup_size_, invocations_ - member * subgroup_size_));
    }

    Subgroup* start(uint32_t member) {
        if (idle_.empty()) idle_.push_back(&subgroups_.emplace_back(machine_, std::min(subgroup_size_, invocations_)));
        Subgroup* subgroup = idle_.back();
        idle_.pop_back();
        const Triple group = position_of(machine_.group, groups_);
        for (const Port& port : machine_.program.ports) {
            for (const uint32_t lane : LanesOf{port.global == nullptr ? 0 : lanes_of(member)}) {
                const Triple value = builtin(port.global->builtin, group, member * subgroup_size_ + lane);
                for (uint32_t axis = 0; axis < port.size; ++axis) {
                    subgroup->lanes(port.cell + static_cast<Cell>(axis))[lane] = value[axis];
                }
            }
        }
        subgroup->start(member, lanes_of(member), 0);
        return subgroup;
    }

    /// Gives each member that is ready a turn, until none is. Returns false at the step limit.
    bool run_to_barrier() {
        for (bool is_any_ready = true; std::exchange(is_any_ready, false);) {
            for (uint32_t index = 0; index < members_.size(); ++index) {
                auto& [subgroup, state] = members_[index];
                if (state != State::Ready) continue;
                if (subgroup == nullptr) subgroup = start(index);
                state = subgroup->run();
                if (state == State::Exhausted) return false;
                if (state == State::Finished) idle_.push_back(std::exchange(subgroup, nullptr));
                is_any_ready = is_any_ready || state == State::Ready;
            }
        }
        return true;
    }

    bool run_group() {
        machine_.begin_group();
        members_.assign(machine_.subgroup_count, {});
        for (;;) {
            const bool is_within_limit = run_to_barrier();
            machine_.races.report_unwritten();
            if (!is_within_limit) return false;
            const auto waiting = std::ranges::find(members_, State::AtBarrier, &Member::state);
            if (waiting == members_.end() || machine_.has_group_faulted || !have_all_joined(*waiting->subgroup)) break;
            machine_.ordering.barrier(waiting->subgroup->step().op == ir::Op::Barrier);
            for (Member& member : members_) member.state = State::Ready;
        }
        for (const Member& member : members_) {
            if (member.subgroup != nullptr) idle_.push_back(member.subgroup);
        }
        return true;
    }

    /// Reports the barrier that `waiting` is at, unless the whole workgroup is there.
    bool have_all_joined(Subgroup& waiting) {
        const Site site = waiting.site();
        uint32_t arrived = 0;
        std::optional<uint32_t> absent;
        Site elsewhere = 0;
        for (uint32_t index = 0; index < members_.size(); ++index) {
            Subgroup* member = members_[index].subgroup;
            const LaneMask here = member != nullptr && member->is_level_with(waiting) ? member->active() : 0;
            arrived += static_cast<uint32_t>(std::popcount(here));
            if (absent || here == lanes_of(index)) continue;
            absent = index * subgroup_size_ + first_lane(lanes_of(index) & ~here);
            if (member != nullptr && here == 0 && has_lane(member->active(), 0)) elsewhere = member->site();
        }
        if (!absent) return true;
        machine_.has_stopped_invocation = true;
        Reporter& reporter = machine_.reporter;
        if (!reporter.is_new(codes::kFaultBarrier, site)) return false;
        const std::string other = reporter.name({machine_.group, *absent});
        Report::Fault& fault = reporter.fault(
            codes::kFaultBarrier, site, waiting.invocation(first_lane(waiting.active())),
            format("only {} of the workgroup's {} invocations reached this barrier", arrived, invocations_));
        fault.diagnostic.label(other + " missed it")
            .help(
                "every invocation must reach the same barrier, by way of the same calls, in the same round of a loop");
        if (elsewhere != 0 && elsewhere != site) fault.other_access = reporter.trace(elsewhere, other + " waits here");
        return false;
    }

    Machine machine_;
    Triple groups_;
    uint32_t subgroup_size_;
    Triple size_{};
    uint32_t invocations_ = 0;
    std::vector<Triple> local_ids_;
    std::deque<Subgroup> subgroups_;
    std::vector<Subgroup*> idle_;
    std::vector<Member> members_;
};

}  // namespace

void dispatch(const device::Shader& shader, Triple groups, device::Resources& resources, const Options& options,
              Report& report) {
    Dispatcher(shader, groups, resources, options, report).run();
}

}  // namespace umber::interpreter
