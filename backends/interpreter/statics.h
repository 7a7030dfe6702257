// Gives a program what all its functions share: cells for constants, inputs and outputs, and memory for other globals.
#pragma once

#include "backends/interpreter/program.h"

namespace umber::interpreter {

class Statics {
public:
    /// Binds all that the entry point declares.
    Statics(Program& program, device::Resources& resources);

    Cell constant(ir::ConstantId id);
    Cell number(uint64_t bits);
    /// Of an input or output.
    Cell port(ir::GlobalId id);
    /// Of any other global: its index among the program's memories.
    uint32_t memory(ir::GlobalId id);
    /// Where in the program's list the scalars of a type start.
    uint32_t scalars(ir::TypeId type, ir::Layout layout);

private:
    Cell allocate(List<uint64_t> values);
    void bind(Memory& memory);
    static void attach(Memory& memory, device::Binding& binding);
    void add_other_descriptors(uint32_t first);
    /// Gives addresses to the buffers that the job's links lead to.
    void link_buffers();
    /// Lets the views of one buffer, and the pointers into it, agree on how its races are found.
    void overlay_views();

    Program& program_;
    device::Resources& resources_;
    WordMap<Cell> constants_;
    WordMap<Cell> numbers_;
    WordMap<uint32_t> memories_;
    WordMap<uint32_t> scalars_;
    bool has_narrow_atomics_ = false;  ///< Whether any has a scope below the device, and so can race with another.
};

}  // namespace umber::interpreter
