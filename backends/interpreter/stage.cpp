#include "backends/interpreter/stage.h"

#include <algorithm>

#include "backends/interpreter/subgroup.h"

namespace umber::interpreter {

/// Each run is a group of its own.
struct Stage::State {
    using Identity = std::array<uint32_t, 2>;

    State(const device::Shader& shader, device::Resources& resources, const Options& options, Report& report)
        : machine(shader, resources, options, report, [this](Invocation invocation) { return name(invocation); }),
          subgroup(machine, options.subgroup_size),
          identities(options.subgroup_size),
          can_race(std::ranges::any_of(machine.program.memories, &Memory::can_race)) {
        machine.identities = identities;
    }

    InvocationName name(Invocation invocation) const {
        const auto [first, second] = invocation.group == machine.group
                                         ? identities[invocation.index]
                                         : past_identities[invocation.group * identities.size() + invocation.index];
        if (machine.program.entry.stage == ir::Stage::Fragment) return {format("pixel ({}, {})", first, second)};
        return {second == 0 ? format("vertex {}", first) : format("vertex {} of instance {}", first, second)};
    }

    Machine machine;
    Subgroup subgroup;
    std::vector<Identity> identities;
    std::vector<Identity> past_identities;  ///< Kept only if a race could need them.
    bool can_race;
    bool is_exhausted = false;
};

Stage::Stage(const device::Shader& shader, device::Resources& resources, const Options& options, Report& report)
    : state_(std::make_unique<State>(shader, resources, options, report)) {}

Stage::~Stage() = default;

const ir::Module& Stage::module() const { return state_->machine.program.module; }
const ir::EntryPoint& Stage::entry() const { return state_->machine.program.entry; }
bool Stage::is_exhausted() const { return state_->is_exhausted; }

uint64_t& Stage::scalar(ir::GlobalId global, uint32_t index, uint32_t lane) {
    return state_->subgroup.lanes(state_->machine.program.ports[global].cell + static_cast<Cell>(index))[lane];
}

void Stage::identify(uint32_t lane, uint32_t first, uint32_t second) { state_->identities[lane] = {first, second}; }

void Stage::interpolate_with(Interpolator interpolator) { state_->machine.interpolator = std::move(interpolator); }

LaneMask Stage::run(LaneMask lanes, LaneMask helpers) {
    State& state = *state_;
    if (state.is_exhausted || lanes == 0) return 0;
    for (const Port& port : state.machine.program.ports) {
        if (port.global == nullptr || port.global->space != ir::AddressSpace::Output) continue;
        std::fill_n(state.subgroup.lanes(port.cell), port.size * state.identities.size(), 0);
    }
    if (state.can_race) {
        state.past_identities.insert(state.past_identities.end(), state.identities.begin(), state.identities.end());
    }
    state.machine.begin_group();
    state.subgroup.start(0, lanes, helpers);
    Subgroup::State outcome = Subgroup::State::Ready;
    while (outcome == Subgroup::State::Ready) outcome = state.subgroup.run();
    state.is_exhausted = outcome == Subgroup::State::Exhausted;
    return state.is_exhausted ? 0 : state.subgroup.live();
}

}  // namespace umber::interpreter
