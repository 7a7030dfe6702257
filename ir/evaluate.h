// Runs a function at compile time. This is the language's only constant evaluator.
#pragma once

#include <functional>
#include <string>

#include "ir/module.h"

namespace umber::ir {

struct Evaluation {
    enum class Outcome : uint8_t {
        Done,
        Fault,        ///< An assertion failed, an index was out of range, a division had no result, and so on.
        StepLimit,    ///< Also the limit on memory and on the depth of calls.
        GpuState,     ///< It touched a resource, workgroup memory or an op that needs a GPU.
        Specialized,  ///< It needs the value of a specialization constant.
        Abandoned,    ///< A body could not be had.
    };

    Outcome outcome = Outcome::Done;
    ConstantId value;         ///< When done; none if the function has no result.
    std::string message;      ///< What went wrong, such as "index 3 is out of range for a length of 3".
    std::vector<Span> trace;  ///< The instruction that stopped it, then the calls that led there, innermost first.
    uint64_t steps = 0;
};

/// Gives a function's body, making it if need be, or null if it has errors. It may add to the module, and evaluate.
/// The body must keep its address until the evaluation ends.
using BodyProvider = std::function<const Body*(FunctionId)>;

/// Runs a function that takes nothing and whose result holds no pointer. The module need not be resolved.
/// A step is an instruction, or the copying of eight scalars. What is undefined reads as zero.
Evaluation evaluate(Module& module, FunctionId function, const BodyProvider& body_of, uint64_t step_limit);

}  // namespace umber::ir
