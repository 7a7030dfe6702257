// Reading the module, and what a pass can ask about it.
#include "tools/lib/editor/ir_editor.h"

#include <algorithm>

#include "ir/text.h"
#include "tools/lib/editor/editable_ops.h"
#include "tools/lib/messages.h"

namespace umber {

IrEditor::IrEditor(ir::Module& module, const SourceMap& sources, const ir::DebugPlaces* places)
    : module_(module), sources_(sources), places_(places), is_edited_(module.functions.size()) {
    for (const ir::FunctionId id : module.functions.ids()) read_function(id);
}

void IrEditor::read_function(ir::FunctionId id) {
    const ir::Body& body = module_.functions[id].body;
    NodeId last = nodes_.push({.function = id, .is_removed = true});
    heads_.push(last);
    for (const ir::InstId inst : body.insts.ids()) {
        const bool is_nop = body[inst].op == ir::Op::Nop;
        const NodeId added =
            nodes_.push({.inst = body[inst], .function = id, .span = body.spans[inst], .is_removed = is_nop});
        if (is_nop) continue;
        nodes_[added].previous = last;
        nodes_[last].next = added;
        last = added;
    }
    for (NodeId user = nodes_[heads_[id]].next; user; user = nodes_[user].next) {
        for (const ir::Value operand : body.operands(nodes_[user].inst)) {
            const NodeId value = operand.inst() ? node_of(id, operand.inst()) : node_of(operand);
            nodes_[user].operands.push_back(value);
            users_[value].push_back(user);
        }
    }
}

NodeId IrEditor::node_of(ir::Value fixed) {
    if (const NodeId* known = fixed_nodes_.find(fixed.bits())) return *known;
    const Span span = fixed.global() ? module_.globals[fixed.global()].span : Span();
    return fixed_nodes_[fixed.bits()] =
               nodes_.push({.inst = {.type = module_.type_of({}, fixed)}, .fixed = fixed, .span = span});
}

void IrEditor::refuse(NodeId at, std::string message) const {
    throw ir::Violation{at ? span(at) : Span(), std::move(message)};
}

void IrEditor::fail(ir::Violation violation, Status status) {
    if (failure_) return;
    failure_ = std::move(violation);
    status_ = status;
}

const IrEditor::Node& IrEditor::node(NodeId id) const {
    if (id.index >= nodes_.size() || (nodes_[id].inst.op == ir::Op::Nop && !nodes_[id].fixed)) {
        refuse({}, "there is no such value");
    }
    return nodes_[id];
}

const IrEditor::Node& IrEditor::instruction(NodeId id) const {
    if (node(id).fixed) refuse(id, format("expected an instruction, found a {}", op_name(id)));
    return nodes_[id];
}

const ir::Function& IrEditor::function(ir::FunctionId id) const {
    if (id.index >= module_.functions.size()) refuse({}, format("there is no function {}", id.index));
    return module_.functions[id];
}

const ir::Type& IrEditor::type(ir::TypeId id) const {
    if (id.index >= module_.types.size()) refuse({}, "there is no such type");
    return module_.types[id];
}

NodeId IrEditor::first(ir::FunctionId id) const {
    function(id);
    const NodeId start = nodes_[heads_[id]].next;
    return start && (nodes_[start].is_inserted || nodes_[start].is_removed) ? next(start) : start;
}

NodeId IrEditor::next(NodeId id) const {
    id = instruction(id).next;
    while (id && (nodes_[id].is_inserted || nodes_[id].is_removed)) id = nodes_[id].next;
    return id;
}

NodeId IrEditor::global(ir::GlobalId id) {
    if (id.index >= module_.globals.size()) refuse({}, format("there is no global {}", id.index));
    return node_of(id);
}

std::string_view IrEditor::op_name(NodeId id) const {
    const Node& found = node(id);
    return !found.fixed ? ir::info(found.inst.op).text : found.fixed.global() ? "global" : "constant";
}

NodeId IrEditor::operand(NodeId id, size_t index) const {
    if (index >= operands(id).size()) refuse(id, format("`{}` has no operand {}", op_name(id), index));
    return operands(id)[index];
}

uint32_t IrEditor::immediate(NodeId id) const {
    const ir::Inst& inst = node(id).inst;
    return editor::has_plain_immediate(inst.op) ? inst.immediate : 0;
}

NodeId IrEditor::construct(NodeId id) const {
    const Node& found = node(id);
    return editor::names_construct(found.inst.op) ? node_of(found.function, found.inst.construct()) : NodeId();
}

std::string_view IrEditor::name(NodeId id) const {
    const Node& found = node(id);
    const Symbol symbol = !found.fixed           ? ir::source_name(found.inst)
                          : found.fixed.global() ? module_.globals[found.fixed.global()].name
                                                 : module_.constants[found.fixed.constant()].name;
    return module_.names.text(symbol);
}

std::optional<uint64_t> IrEditor::constant_bits(NodeId id) const { return module_.known_bits(node(id).fixed); }

Place IrEditor::place(NodeId id) const { return place_of(span(id), sources_); }

ir::TypeId IrEditor::parse_type(std::string_view text) {
    if (text == "void") return ir::TypeTable::kVoid;
    SourceMap scratch;
    Diagnostics diagnostics;
    const SourceFile* file = scratch.add_file("type", std::string(text));
    if (file == nullptr) refuse({}, "this type's text is too long");
    const ir::TypeId type = ir::parse_type(*file, module_, diagnostics);
    if (!type) refuse({}, format("`{}` is not a type: {}", text, diagnostics.all().front().message));
    return type;
}

NodeId IrEditor::constant(ir::TypeId id, uint64_t bits) {
    if (!type(id).is_scalar_or_vector()) {
        refuse({}, format("a constant is a scalar or a vector, which `{}` is not", ir::print(module_, id)));
    }
    return node_of(module_.splat(id, module_.scalar(module_.types.scalar_of(id), bits)));
}

NodeId IrEditor::add_buffer(std::string_view name, ir::TypeId contents, uint32_t set, uint32_t binding) {
    type(contents);
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
    const auto is_letter_or_digit = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); };
    if (name.empty() || !is_letter(name.front()) || !std::ranges::all_of(name, is_letter_or_digit)) {
        refuse({}, format("`{}` is not an identifier, as a buffer's name must be", name));
    }
    for (const ir::EntryPoint& entry : module_.entry_points) {
        for (const ir::GlobalId id : entry.interface) {
            const ir::Global& other = module_.globals[id];
            if (other.space > ir::AddressSpace::Handle) continue;
            const std::string_view other_name = module_.names.text(other.name);
            if (other_name == name) throw ir::Violation{other.span, format("there is a resource `{}` already", name)};
            if (other.space == ir::AddressSpace::Push || other.set != set || other.binding != binding) continue;
            throw ir::Violation{other.span, format("`{}` cannot have set {}, binding {}, which `{}` has", name, set,
                                                   binding, other_name)};
        }
    }
    const ir::GlobalId buffer = module_.add_global({.name = module_.names.intern(name),
                                                    .space = ir::AddressSpace::Storage,
                                                    .type = contents,
                                                    .layout = ir::Layout::Std430,
                                                    .set = set,
                                                    .binding = binding});
    for (ir::EntryPoint& entry : module_.entry_points) entry.interface.push_back(buffer);
    has_added_buffer_ = true;
    return node_of(buffer);
}

}  // namespace umber
