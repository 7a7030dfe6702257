// What a stage takes and gives, as plain values, and whether one stage can follow another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/module.h"

namespace umber {
class Diagnostics;
}

namespace umber::ir {

/// An input or output. Where it has a value for each vertex or primitive, this describes one of them.
struct StagePort {
    std::string name;
    Span span;
    std::string type;  ///< As the language spells it.
    Builtin builtin = Builtin::None;
    uint32_t location = 0;
    uint32_t locations = 1;  ///< Of a builtin, the length of its array.
    Interpolation interpolation = Interpolation::Perspective;
    Sampling sampling = Sampling::Center;
    Rate rate = Rate::Vertex;
    bool is_arrayed = false;
};

/// Null if there is none.
const StagePort* find_port(List<StagePort> ports, Builtin builtin);

struct TaskPayload {
    std::string type;  ///< As the language spells it.
    Span span;
    uint64_t shape = 0;  ///< A hash of what the type is made of, without any names.
};

/// All that an entry point declares, used or not, so it is the same at every level of optimisation.
struct StageSignature {
    std::string name;
    Span span;
    Stage stage = Stage::Compute;
    PrimitiveModes primitives;
    std::vector<StagePort> inputs;
    std::vector<StagePort> outputs;
    std::optional<TaskPayload> task_payload = {};

    bool reads(Builtin builtin) const { return find_port(inputs, builtin) != nullptr; }
    bool writes(Builtin builtin) const { return find_port(outputs, builtin) != nullptr; }
};

StageSignature signature_of(const Module& module, const EntryPoint& entry);

/// How many locations an input or output of `type` takes.
uint64_t location_count(const TypeTable& types, TypeId type);

/// Reports each input of `consumer` that `producer`, the stage just before it, does not give as it is declared.
/// `help` is added to each error.
void check_link(const StageSignature& producer, const StageSignature& consumer, Diagnostics& diagnostics,
                std::string_view help = {});

/// The part of `check_link` that is about patches, primitives and task payloads.
void check_primitive_link(const StageSignature& producer, const StageSignature& consumer, Diagnostics& diagnostics,
                          std::string_view help);

}  // namespace umber::ir
