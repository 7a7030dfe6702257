#include "passes/schedule.h"

#include "ir/support/format.h"

namespace umber::passes {

using namespace ir;

namespace {

void note_change(std::string_view pass, Subject& subject) {
    subject.known_flow.reset();
    if (subject.options.verify) throw_if_broken(pass, verify(subject.module, subject.id, Form::Resolved));
}

}  // namespace

void run_until_settled(List<FunctionPass> passes, Subject& subject, uint8_t changes) {
    // Real code settles in a few rounds. The bound keeps the time linear for any other.
    constexpr uint32_t kMaxRounds = 16;
    uint64_t waiting = 0;  // A bit for each pass.
    assert(passes.size() <= 64);
    const auto wake = [&](uint8_t kinds) {
        for (size_t index = 0; index < passes.size(); ++index) {
            if ((passes[index].waits_for & kinds) != 0) waiting |= uint64_t{1} << index;
        }
    };

    uint64_t eager = 0;
    for (size_t index = 0; index < passes.size(); ++index) eager |= uint64_t{!passes[index].is_patient} << index;

    wake(changes);
    for (uint32_t round = 0; waiting != 0 && round < kMaxRounds; ++round) {
        for (size_t index = 0; index < passes.size(); ++index) {
            const uint64_t bit = uint64_t{1} << index;
            if ((waiting & bit) == 0 || ((eager & bit) == 0 && (waiting & eager) != 0)) continue;
            waiting &= ~bit;
            const FunctionPass& pass = passes[index];
            if (!subject.flow().ops().has_any(pass.needs) || !pass.run(subject)) continue;
            note_change(pass.name, subject);
            wake(pass.causes);
        }
    }
}

uint8_t run_once(List<FunctionPass> passes, Subject& subject) {
    uint8_t changes = 0;
    for (const FunctionPass& pass : passes) {
        if (!subject.flow().ops().has_any(pass.needs) || !pass.run(subject)) continue;
        note_change(pass.name, subject);
        changes |= pass.causes;
    }
    return changes;
}

void throw_if_broken(std::string_view pass, const std::optional<Violation>& violation) {
    if (violation) throw InternalError(format("the pass `{}` left invalid IR: {}", pass, violation->message));
}

}  // namespace umber::passes
