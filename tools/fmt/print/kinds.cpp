#include "tools/fmt/print/kinds.h"

#include <algorithm>

namespace umber::fmt {
namespace {

bool is_among(const Node& node, std::initializer_list<Kind> kinds) { return std::ranges::count(kinds, node.kind) != 0; }

bool is_method_call(const Node& node) {
    return node.kind == Kind::Chain && node.parts.back()->value->kind == Kind::Call;
}

bool is_endless_loop(const Node& node) { return node.kind == Kind::Branch && node.value == nullptr; }

}  // namespace

const Node& core_of(const Node& node) {
    if (node.kind == Kind::Prefix) return core_of(*node.value);
    if (node.kind == Kind::Cast) return core_of(*node.head);
    return node.kind == Kind::Chain && node.parts.size() == 1 ? core_of(*node.parts[0]->value) : node;
}

bool may_overflow(const Node& node, bool is_alone) {
    const Node& core = core_of(node);
    if (is_among(core, {Kind::Block, Kind::Closure})) return true;
    return is_alone && (is_method_call(core) ||
                        is_among(core, {Kind::Match, Kind::If, Kind::Branch, Kind::Call, Kind::Tuple, Kind::Struct}));
}

bool is_nested_call(const Node& node) { return core_of(node).kind == Kind::Call; }

bool is_simple(const Node& node) {
    const Node& core = core_of(node);
    if (is_among(core, {Kind::Index, Kind::Repeat})) return is_simple(*core.head) && is_simple(*core.value);
    if (core.kind != Kind::Chain) return is_among(core, {Kind::Name, Kind::Literal});
    const auto is_field = [](const Node* link) { return link->value->kind == Kind::Phrase; };
    return is_simple(*core.parts[0]->value) && std::all_of(core.parts.begin() + 1, core.parts.end(), is_field);
}

bool may_extend_arm(const Node& node) {
    const Node& core = core_of(node);
    if (core.kind == Kind::Index) return may_extend_arm(*core.head);
    return is_endless_loop(core) || is_method_call(core) ||
           is_among(core, {Kind::Match, Kind::Block, Kind::Closure, Kind::Call, Kind::Tuple, Kind::Struct});
}

bool may_extend_closure(const Node& node) { return is_among(core_of(node), {Kind::Match, Kind::Block, Kind::Struct}); }

bool ends_in_delimiter(const Node& node) {
    if (is_among(node, {Kind::Paren, Kind::Prefix, Kind::Index, Kind::Closure})) return ends_in_delimiter(*node.value);
    if (node.kind == Kind::Binary) return ends_in_delimiter(*node.parts.back());
    return is_method_call(node) ||
           is_among(node, {Kind::Call, Kind::Tuple, Kind::Struct, Kind::If, Kind::Branch, Kind::Block, Kind::Match});
}

}  // namespace umber::fmt
