// Classes of expressions that rustfmt treats alike.
#pragma once

#include "tools/fmt/layout_tree.h"

namespace umber::fmt {

inline const Node& without_attributes(const Node& node) { return node.kind == Kind::Attributed ? *node.value : node; }

/// What is left without prefix operators, casts and question marks.
const Node& core_of(const Node& node);

/// Whether, as the last argument, it may start on the callee's line and end on a later one.
bool may_overflow(const Node& node, bool is_alone);
bool is_nested_call(const Node& node);
/// A name or a literal, or a part of one. Short ones share lines.
bool is_simple(const Node& node);
/// Whether, as the body of an arm, it may span lines without braces.
bool may_extend_arm(const Node& node);
/// Likewise for a closure.
bool may_extend_closure(const Node& node);
/// Whether, when it spans lines, its last one holds just its closing delimiter.
bool ends_in_delimiter(const Node& node);

}  // namespace umber::fmt
