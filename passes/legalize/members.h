// Code that goes through an aggregate member by member. It is unrolled, but for long arrays, which get a loop.
#pragma once

#include <functional>

#include "ir/builder.h"

namespace umber::passes {

bool is_long_array(const ir::Type& type);

/// The type of the member at an index that one of the functions below gave.
ir::TypeId member_type(const ir::Module& module, ir::TypeId aggregate, ir::Value index);

ir::Value member_pointer(ir::Builder& builder, ir::Value pointer, ir::Value index);

/// Builds an aggregate from what `member` gives for each index.
ir::Value assemble(ir::Builder& builder, ir::TypeId type, const std::function<ir::Value(ir::Value index)>& member);

void for_each_member(ir::Builder& builder, ir::Value aggregate,
                     const std::function<void(ir::Value index, ir::Value member)>& visit);

/// Visits each payload of an enum, in a branch that runs only if the tag selects it.
void for_active_payload(ir::Builder& builder, ir::Value value, const std::function<void(ir::Value payload)>& visit);

}  // namespace umber::passes
