// Changing instructions, and writing them back. Typing and scope are left to the verifier.
#include "tools/lib/editor/ir_editor.h"

#include <algorithm>

#include "ir/text.h"
#include "passes/optimize/substitution.h"
#include "tools/lib/editor/editable_ops.h"

namespace umber {

void IrEditor::check_operand(NodeId user, NodeId value) const {
    const Node& found = node(value);
    if (found.inst.type == ir::TypeTable::kVoid) refuse(user, format("`{}` gives no value to use", op_name(value)));
    if (found.is_removed) refuse(user, format("this uses a `{}` that was removed", op_name(value)));
    if (!found.fixed && found.function != nodes_[user].function) refuse(user, "this uses a value of another function");
}

ir::TypeId IrEditor::result_type(NodeId at, ir::Op op, const Operation& operation) {
    using enum ir::Op;
    ir::TypeTable& types = module_.types;
    const auto operand = [&](size_t index) {
        if (index >= operation.operands.size()) refuse(at, format("`{}` needs more operands", operation.op));
        return type_of(operation.operands[index]);
    };
    const auto target = [&] {
        if (types[operand(0)].kind != ir::TypeKind::Pointer) refuse(at, format("`{}` takes a pointer", operation.op));
        return types[operand(0)].element;
    };
    const auto member = [&](ir::TypeId aggregate, uint32_t index) {
        const bool is_slice = types[aggregate].kind == ir::TypeKind::UnsizedArray;
        if (index >= types.member_count(aggregate) && !is_slice) {
            refuse(at, format("`{}` has no member {}", ir::print(module_, aggregate), index));
        }
        return types.member(aggregate, index);
    };
    switch (op) {
        case Store:
        case AtomicStore: return ir::TypeTable::kVoid;
        case Load:
        case AtomicLoad:
        case AtomicCompareExchange: return target();
        case FieldPointer: return types.pointer(member(target(), operation.immediate));
        case ElementPointer: return types.pointer(member(target(), 0));
        case ArrayLength: return ir::TypeTable::kU32;
        case Extract: return member(operand(0), operation.immediate);
        case Insert: return operand(0);
        case Select: return operand(1);
        case Call: return module_.functions[ir::FunctionId(operation.immediate)].result;
        default: break;
    }
    switch (ir::info(op).shape) {
        case ir::OpShape::Unary:
        case ir::OpShape::Binary:
        case ir::OpShape::Ternary: return operand(0);
        case ir::OpShape::Comparison:
        case ir::OpShape::Predicate: return types.vector(ir::TypeTable::kBool, types.lanes(operand(0)));
        case ir::OpShape::Reduction:
        case ir::OpShape::PairReduction: return types.scalar_of(operand(0));
        case ir::OpShape::Atomic: return target();
        default: refuse(at, format("`{}` needs to be given its result's type", operation.op));
    }
}

NodeId IrEditor::insert(NodeId previous, NodeId at, const Operation& operation) {
    const ir::Op before = nodes_[previous].inst.op;
    if (ir::has(before, ir::kTerminator) || before == ir::Op::Switch) {
        refuse(at, format("nothing can be inserted right after `{}`", ir::info(before).text));
    }
    const std::optional<ir::Op> op = ir::op_named(operation.op);
    if (!op) refuse(at, format("there is no op `{}`", operation.op));
    if (!editor::can_insert(*op)) refuse(at, format("`{}` cannot be inserted", operation.op));
    if (operation.immediate != 0 && !editor::has_plain_immediate(*op)) {
        refuse(at, format("`{}` takes no immediate", operation.op));
    }
    if (*op == ir::Op::Call) function(ir::FunctionId(operation.immediate));
    for (const NodeId operand : operation.operands) check_operand(at, operand);
    if (operation.type) type(operation.type);

    const NodeId next = nodes_[previous].next;
    const NodeId added =
        nodes_.push({.inst = {.op = *op,
                              .type = operation.type ? operation.type : result_type(at, *op, operation),
                              .immediate = *op == ir::Op::Variable ? Symbol::kNone : operation.immediate},
                     .function = nodes_[at].function,
                     .span = nodes_[at].span,
                     .operands = {operation.operands.begin(), operation.operands.end()},
                     .previous = previous,
                     .next = next,
                     .is_inserted = true});
    nodes_[previous].next = nodes_[next].previous = added;
    is_edited_[nodes_[added].function.index] = true;
    return added;
}

NodeId IrEditor::insert_before(NodeId at, const Operation& operation) {
    if (editor::is_receiver(instruction(at).inst.op)) {
        refuse(at, format("nothing can be inserted before `{}`", op_name(at)));
    }
    return insert(nodes_[at].previous, at, operation);
}

NodeId IrEditor::insert_after(NodeId at, const Operation& operation) {
    NodeId previous = at;
    for (NodeId next = instruction(at).next; next && editor::is_receiver(nodes_[next].inst.op);) {
        previous = std::exchange(next, nodes_[next].next);
    }
    return insert(previous, at, operation);
}

void IrEditor::use(NodeId user, size_t index, NodeId value) {
    nodes_[user].operands[index] = value;
    if (!nodes_[user].is_inserted) users_[value].push_back(user);
    is_edited_[nodes_[user].function.index] = true;
}

void IrEditor::set_operand(NodeId user, size_t index, NodeId value) {
    operand(user, index);
    check_operand(user, value);
    use(user, index, value);
}

void IrEditor::replace_uses(NodeId value, NodeId replacement) {
    if (node(value).fixed.constant()) refuse({}, "a constant cannot be replaced everywhere; set single operands");
    if (type_of(value) != type_of(replacement)) {
        refuse(value, format("a `{}` cannot replace a `{}`", ir::print(module_, type_of(replacement)),
                             ir::print(module_, type_of(value))));
    }
    if (value == replacement) return;
    std::vector<NodeId>& users = users_[value];
    std::erase_if(users, [&](NodeId user) {
        return nodes_[user].is_removed || std::ranges::count(nodes_[user].operands, value) == 0;
    });
    for (const NodeId user : users) check_operand(user, replacement);
    for (const NodeId user : std::exchange(users, {})) {
        for (size_t index = 0; index < nodes_[user].operands.size(); ++index) {
            if (nodes_[user].operands[index] == value) use(user, index, replacement);
        }
    }
}

void IrEditor::remove(NodeId id) {
    if (editor::is_structure(instruction(id).inst.op)) refuse(id, format("`{}` cannot be removed", op_name(id)));
    nodes_[id].is_removed = true;
    is_edited_[nodes_[id].function.index] = true;
}

ir::Body IrEditor::write_function(ir::FunctionId function) const {
    std::vector<NodeId> order;
    WordMap<ir::InstId> positions;
    for (NodeId id = heads_[function]; id; id = nodes_[id].next) {
        if (nodes_[id].is_removed) continue;
        positions[id.index] = ir::InstId(size32(order));
        order.push_back(id);
    }
    const auto moved = [&](ir::InstId marker) { return positions[node_of(function, marker).index]; };

    ir::Body body;
    for (const NodeId id : order) {
        ir::Inst inst = nodes_[id].inst;
        inst.mark_changed();
        if (ir::has(inst.op, ir::kOpener) || editor::names_construct(inst.op)) {
            inst.immediate = moved(ir::InstId(inst.immediate)).index;
        }
        if (inst.op == ir::Op::If || inst.op == ir::Op::Switch || ir::has(inst.op, ir::kArm)) {
            inst.next_arm = moved(inst.next_arm);
        }
        inst.first_operand = size32(body.operand_pool);
        inst.operand_count = size32(nodes_[id].operands);
        for (const NodeId operand : nodes_[id].operands) {
            check_operand(id, operand);
            body.operand_pool.push_back(nodes_[operand].fixed ? nodes_[operand].fixed : positions[operand.index]);
        }
        body.insts.push(inst);
        body.spans.push(nodes_[id].span);
    }
    return body;
}

bool IrEditor::commit() {
    std::vector<ir::FunctionId> edited;
    for (const ir::FunctionId id : module_.functions.ids()) {
        if (is_edited_[id.index]) edited.push_back(id);
    }
    if (edited.empty() && !has_added_buffer_) return false;
    for (const ir::FunctionId id : edited) module_.functions[id].body = write_function(id);
    if (const std::optional<ir::Violation> violation = ir::verify(module_, ir::Form::Resolved)) {
        throw ir::Violation{source_span(violation->span), violation->message};
    }
    for (const ir::FunctionId id : edited) passes::refold(module_, module_.functions[id]);
    return true;
}

}  // namespace umber
