// Runs passes over a function until none has work left, without entering one that cannot have any. A pass says which
// ops it works on, which kinds of change give it work, and which kinds it makes itself.
#pragma once

#include <optional>
#include <string_view>

#include "ir/verify.h"
#include "passes/analysis/control_flow.h"
#include "passes/analysis/effects.h"
#include "passes/optimize/speculate_branches.h"
#include "passes/pipeline.h"

namespace umber::passes {

/// The function that is being simplified, and what is known about it.
struct Subject {
    ir::Module& module;
    ir::FunctionId id;
    ir::Function& function;
    const Effects& effects;
    Speculate speculation;
    const PipelineOptions& options;
    std::optional<ControlFlow> known_flow;

    const ControlFlow& flow() { return known_flow ? *known_flow : known_flow.emplace(function.body); }
};

/// What may have happened to a body. Leaving a kind out of a pass's row can only cost an optimisation.
enum Changes : uint8_t {
    kNewValues = 1U << 0,      ///< A value was replaced, so a constant or an older value may stand in its place.
    kUnusedCode = 1U << 1,     ///< Something has lost its last use.
    kLessCode = 1U << 2,       ///< Regions have shrunk, and values have fewer uses.
    kNewStructure = 1U << 3,   ///< Constructs or exits are different, or code lies in another region.
    kNewAggregates = 1U << 4,  ///< Structs are loaded or merged that were not.
    kAnyChange = 0xff,
};

struct FunctionPass {
    std::string_view name;
    bool (*run)(Subject&);               ///< Returns whether it changed anything.
    ir::OpSet needs = ir::OpSet::all();  ///< It has no work in a body without any of these.
    uint8_t waits_for = kAnyChange;
    uint8_t causes = kAnyChange;
    /// It seldom has work, and none that another pass would spoil, so it waits until the others have settled.
    bool is_patient = false;
};

/// Goes round `passes` in order. `changes` is what has happened since they last settled on this body.
void run_until_settled(List<FunctionPass> passes, Subject& subject, uint8_t changes);

/// Runs each of `passes` once, in order. Gives what has happened to the body.
uint8_t run_once(List<FunctionPass> passes, Subject& subject);

/// Throws `InternalError` if the verifier has found fault with the work of `pass`.
void throw_if_broken(std::string_view pass, const std::optional<ir::Violation>& violation);

}  // namespace umber::passes
