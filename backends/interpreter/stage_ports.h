#pragma once

#include <optional>

#include "backends/device/check_job.h"
#include "backends/interpreter/stage.h"

namespace umber::interpreter {

/// Throws if a draw needs more of `what` than the interpreter has.
void require_within(uint64_t count, uint64_t limit, std::string_view what);

/// A stage's inputs or its outputs.
class StagePorts {
public:
    StagePorts(Stage& stage, const reflect::EntryPoint& entry, ir::AddressSpace space);

    const std::vector<device::Slot>& slots() const { return slots_; }
    ir::GlobalId id(const device::Slot& slot) const { return varyings_[slot.varying]; }
    const ir::Global& global(const device::Slot& slot) const { return stage_.module().globals[id(slot)]; }
    /// `vertex` is for an input that has a value for each.
    uint64_t& scalar(const device::Slot& slot, uint32_t channel, uint32_t lane, uint32_t vertex = 0) const;
    /// The same by value.
    double number(const device::Slot& slot, uint32_t channel, uint32_t lane) const;

    /// Null if the shader does not declare the builtin.
    const ir::Global* find(ir::Builtin builtin) const;
    /// How many scalars the builtin has: none if it is not declared.
    uint32_t size(ir::Builtin builtin) const;
    /// These do nothing if it is not declared.
    void set(ir::Builtin builtin, uint32_t lane, uint64_t bits) const;
    void set_floats(ir::Builtin builtin, uint32_t lane, List<double> values) const;
    std::optional<uint32_t> integer(ir::Builtin builtin, uint32_t lane) const;
    std::optional<double> floating(ir::Builtin builtin, uint32_t lane, uint32_t index = 0) const;

private:
    ir::GlobalId id(ir::Builtin builtin) const { return builtins_[static_cast<size_t>(builtin)]; }

    Stage& stage_;
    std::vector<device::Slot> slots_;
    std::vector<ir::GlobalId> varyings_;  ///< In the order of the reflected ones.
    std::vector<ir::GlobalId> builtins_;  ///< By builtin.
};

}  // namespace umber::interpreter
