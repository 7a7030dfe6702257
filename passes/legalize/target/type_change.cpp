#include "passes/legalize/target/type_change.h"

#include <array>
#include <utility>

#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

namespace {

/// The specialization constant that computes what a few instructions do.
ConstantId as_constant(Module& module, const Body& body, Value value) {
    if (value.constant()) return value.constant();
    const Inst& inst = body[value.inst()];
    SmallVector<ConstantId> operands;
    for (const Value operand : body.operands(inst)) operands.push_back(as_constant(module, body, operand));
    return module.spec_op(inst.op, inst.type, operands);
}

/// Stores `value`, and notes whether that made a difference.
template <class T>
void update(T& place, T value, bool& has_changed) {
    has_changed |= std::exchange(place, value) != value;
}

}  // namespace

bool TypeChange::run() {
    bool has_changed = false;
    for (Global& global : module_.globals) {
        update(global.type, changed(global.type), has_changed);
        global.pointer_type = module_.types.pointer(global.type);
        if (global.initializer) global.initializer = changed(global.initializer);
    }
    for (EntryPoint& entry : module_.entry_points) {
        for (ConstantId& size : entry.workgroup_size) {
            if (size) update(size, changed(size), has_changed);
        }
    }
    // The helpers are added after these.
    for (const FunctionId id : module_.functions.ids()) has_changed |= change_function(id);
    return has_changed;
}

TypeId TypeChange::changed(TypeId type) {
    if (const TypeId* known = types_.find(type.index)) return *known;
    const TypeId result = change_type(type);
    return types_[type.index] = result;
}

TypeId TypeChange::change_type(TypeId id) {
    TypeTable& types = module_.types;
    const Type& type = types[id];
    if (type.is_scalar_or_vector()) return change_lanes(id);
    switch (type.kind) {
        case TypeKind::Matrix: return types.matrix(changed(type.element), type.count);
        case TypeKind::Array:
            return types.array(changed(type.element), type.count,
                               type.spec_length ? changed(type.spec_length) : ConstantId());
        case TypeKind::UnsizedArray: return types.unsized_array(changed(type.element));
        case TypeKind::Pointer: return types.pointer(changed(type.element));
        case TypeKind::Struct:
        case TypeKind::Enum: {
            SmallVector<Field> fields(type.fields);
            for (Field& field : fields) field.type = changed(field.type);
            return type.kind == TypeKind::Enum ? types.enumeration(type.name, fields)
                                               : types.structure(type.name, fields);
        }
        default: return id;
    }
}

ConstantId TypeChange::changed(ConstantId id) {
    // A chain of operations on specialization constants is as long as the source makes it, so there is no recursion.
    SmallVector<ConstantId> pending{id};
    while (!pending.empty()) {
        const ConstantId top = pending.back();
        const size_t before = pending.size();
        if (constants_.find(top.index) == nullptr) {
            for (const ConstantId part : module_.constants[top].parts) {
                if (constants_.find(part.index) == nullptr) pending.push_back(part);
            }
            if (pending.size() != before) continue;
            const ConstantId result = change_constant(top);
            constants_[top.index] = result;
        }
        pending.pop_back();
    }
    return constants_[id.index];
}

ConstantId TypeChange::change_constant(ConstantId id) {
    const Constant& constant = module_.constants[id];
    if (constant.kind == ConstantKind::SpecOp) return change_spec_op(id);
    const TypeId type = changed(constant.type);
    if (type == constant.type) return id;
    if (constant.kind == ConstantKind::Zero) return module_.zero(type);
    if (constant.kind == ConstantKind::Undefined) return module_.undefined(type);
    if (constant.kind != ConstantKind::Composite) return change_scalar(constant);
    SmallVector<ConstantId> parts;
    for (const ConstantId part : constant.parts) parts.push_back(constants_[part.index]);
    return module_.composite(type, parts);
}

ConstantId TypeChange::change_spec_op(ConstantId id) {
    const Constant& constant = module_.constants[id];
    Operation operation{.op = constant.op, .type = constant.type};
    SmallVector<ConstantId> parts;
    for (const ConstantId part : constant.parts) {
        parts.push_back(constants_[part.index]);
        operation.operands.push_back(parts.back());
        operation.operand_types.push_back(module_.constants[part].type);
    }
    if (!is_changed(operation.type) && !is_changed(operation.operand_types[0])) {
        return module_.spec_op(constant.op, constant.type, parts);
    }
    Builder builder(module_);
    const Value result = rewrite(builder, operation);
    return as_constant(module_, builder.body(), result);
}

bool TypeChange::change_function(FunctionId id) {
    bool has_changed = false;
    Function& function = module_.functions[id];
    for (TypeId& param : function.params) param = changed(param);
    function.result = changed(function.result);

    Body retyped = function.body;
    for (Inst& inst : retyped.insts) {
        update(inst.type, changed(inst.type), has_changed);
        inst.mark_changed();
    }
    for (Value& operand : retyped.operand_pool) {
        if (operand.constant()) update(operand, Value(changed(operand.constant())), has_changed);
    }
    if (!has_changed) return false;

    // Adding a helper moves the functions.
    const Body source = std::move(function.body);
    Body rewritten = rewrite_body(source, retyped);
    module_.functions[id].body = std::move(rewritten);
    return true;
}

/// `retyped` has the new types and constants, which is all that the structure needs.
Body TypeChange::rewrite_body(const Body& source, const Body& retyped) {
    Builder builder(module_);
    Rewriter rewriter(builder, retyped);
    for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
        const Inst& inst = source[id];
        Operation operation{.op = inst.op, .type = inst.type, .immediate = inst.immediate};
        for (const Value operand : source.operands(inst)) {
            operation.operand_types.push_back(module_.type_of(source, operand));
        }
        const bool takes_changed = !operation.operand_types.empty() && is_changed(operation.operand_types[0]);
        if (inst.op <= Op::Call || (!takes_changed && !is_changed(inst.type))) {
            rewriter.copy(id);
        } else {
            operation.operands = rewriter.map_operands(id);
            rewriter.replace(id, rewrite(builder, operation));
        }
    }
    return builder.finish();
}

Value TypeChange::copy(Builder& builder, const Operation& operation) {
    return builder.emit(operation.op, changed(operation.type), operation.operands, operation.immediate);
}

}  // namespace umber::passes
