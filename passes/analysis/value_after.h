// Follows a test back to the result of a construct: `not` and comparisons with a constant lie between them.
#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// The `Result` that alone decides a bool or an integer, or none.
ir::InstId deciding_result(const ir::Module& module, const ir::Body& body, ir::Value value);

/// The bits of that bool or integer when control came through the break `exit`, if they are known.
std::optional<uint64_t> value_after(const ir::Module& module, const ir::Body& body, const ControlFlow& flow,
                                    ir::InstId exit, ir::Value value);

/// What a bool or an integer is on either side of a condition.
struct Fork {
    ir::Value condition;
    uint64_t if_true = 0;
    uint64_t if_false = 0;
};

/// As `value_after`, for a break that passes a `select` between two constants.
std::optional<Fork> fork_after(const ir::Module& module, const ir::Body& body, const ControlFlow& flow, ir::InstId exit,
                               ir::Value value);

}  // namespace umber::passes
