#pragma once

#include "passes/legalize/views/stored_pointers.h"
#include "passes/legalize/views/targets.h"

namespace umber::passes::views {

struct Parameter {
    enum class Kind : uint8_t {
        Data,      ///< A parameter of the source that is no pointer.
        Index,     ///< One of the indices of a parameter that is.
        Borrowed,  ///< A whole variable of a caller.
    };

    Kind kind;
    uint32_t source;      ///< The source's parameter. A variable that is only reached through others has none.
    uint32_t number = 0;  ///< Of the index or the variable.
};

struct Signature {
    ir::FunctionId function;  ///< In the new module.
    SmallVector<Parameter, 4> parameters;
    SmallVector<ir::TypeId, 4> types;
    bool is_unchanged = false;
};

/// What all instances are rewritten with.
struct Context {
    ir::Module& module;
    Program& program;
    StoredPointers stored;
    IdVector<InstanceId, Signature> signatures;
    bool has_lost_calls = false;  ///< To a condition that only turned out constant in the rewriting.
};

/// The body of an instance in resolved form.
ir::Body rewrite_instance(Context& context, InstanceId id);

}  // namespace umber::passes::views
