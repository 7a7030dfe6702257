// Takes a struct or enum apart into the values that have no fields, and puts it together again. Control flow passes
// those *pieces* on, so that each can be found constant, unchanged or unused on its own.
#pragma once

#include "ir/builder.h"

namespace umber::passes {

/// Whether it has fields, and few enough pieces.
bool falls_into_pieces(const ir::TypeTable& types, ir::TypeId type);

/// The pieces of each value in turn. A value that does not fall into any is its own.
ir::Values pieces_of(ir::Builder& builder, List<ir::Value> values);

/// The reverse, for one value. Moves `pieces` past those that it takes.
ir::Value join_pieces(ir::Builder& builder, ir::TypeId type, const ir::Value*& pieces);

}  // namespace umber::passes
