// The GPU's side of the report buffer.
#pragma once

#include "ir/builder.h"
#include "ir/report_buffer.h"

namespace umber::passes {

class ReportWriter {
public:
    /// Adds the buffer to the module, and to every entry point's interface.
    ReportWriter(ir::Module& module, ir::report::Binding binding);

    /// The type of an *invocation*: a `uvec4` of the stage and the three numbers that a record holds.
    ir::TypeId invocation_type() const { return invocation_type_; }
    /// Reads the builtins that name the invocation, and adds to the entry point those that it lacks.
    ir::Value invocation(ir::Builder& builder, ir::EntryPoint& entry);

    /// Appends a record, or counts it as lost. This may add a function to the module.
    void write(ir::Builder& builder, ir::report::Kind kind, ir::Value invocation, ir::Value site,
               List<ir::Value> scalars);

private:
    ir::Value read_builtin(ir::Builder& builder, ir::EntryPoint& entry, ir::Builtin builtin, ir::TypeId type);
    ir::FunctionId function_for(uint32_t word_count);

    ir::Module& module_;
    ir::GlobalId buffer_;
    ir::TypeId invocation_type_;
    WordMap<ir::FunctionId> functions_;  ///< By the number of words that the values take.
};

}  // namespace umber::passes
