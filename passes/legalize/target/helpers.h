#pragma once

#include <functional>

#include "ir/builder.h"

namespace umber::passes {

/// The functions that a pass adds, so that a long computation is written out once.
class Helpers {
public:
    using Definition = std::function<ir::Value(ir::Builder& builder, List<ir::Value> params)>;

    explicit Helpers(ir::Module& module) : module_(module) {}

    /// `define` runs at the first call with that name and that type of first argument. It moves the module's functions.
    ir::Value call(ir::Builder& builder, std::string_view name, List<ir::Value> arguments, const Definition& define);

private:
    ir::Module& module_;
    WordMap<ir::FunctionId> functions_;
};

}  // namespace umber::passes
