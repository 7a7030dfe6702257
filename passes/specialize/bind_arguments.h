#pragma once

#include <map>
#include <vector>

#include "ir/module.h"

namespace umber::passes {

/// Carries constants into the functions that were too large to inline. Where a call passes a constant, or an aggregate
/// with constant members, that the callee's branches may depend on, it is redirected to a copy of the callee that has
/// the constant built in. Equal calls share a copy, and a budget bounds the module's growth.
class ArgumentBinder {
public:
    /// The module's functions must keep their ids and parameters while this lives.
    explicit ArgumentBinder(ir::Module& module);

    /// Redirects the calls in these functions, and gives the copies that it made.
    std::vector<ir::FunctionId> bind_calls_in(List<ir::FunctionId> callers);

private:
    /// For each parameter, none or a constant whose undefined parts are the unknown ones.
    using Arguments = std::vector<ir::ConstantId>;

    Arguments known_arguments(const ir::Body& body, ir::InstId call);
    ir::FunctionId bound_copy(ir::FunctionId callee, const Arguments& arguments);

    ir::Module& module_;
    uint64_t budget_;
    std::map<ir::FunctionId, std::vector<bool>> steering_parameters_;
    std::map<std::pair<ir::FunctionId, Arguments>, ir::FunctionId> copies_;
};

}  // namespace umber::passes
