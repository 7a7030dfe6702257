#include "passes/legalize/target/retype_workgroup_memory.h"

#include "ir/rewriter.h"
#include "passes/analysis/call_graph.h"
#include "passes/legalize/members.h"
#include "passes/legalize/target/expression.h"

namespace umber::passes {

using namespace ir;

namespace {

/// A bool becomes a `u32`, and a matrix an array of columns. Every member keeps its index.
TypeId stored_type(TypeTable& types, WordMap<TypeId>& known, TypeId id) {
    if (const TypeId* stored = known.find(id.index)) return *stored;
    const Type type = types[id];
    TypeId stored = id;
    if (type.is_scalar_or_vector()) {
        if (types.scalar_of(id) == TypeTable::kBool) stored = types.vector(TypeTable::kU32, types.lanes(id));
    } else if (type.kind == TypeKind::Array || type.kind == TypeKind::Matrix) {
        stored = types.array(stored_type(types, known, type.element), type.count, type.spec_length);
    } else {
        std::vector<Field> fields(type.fields.begin(), type.fields.end());
        for (Field& field : fields) field.type = stored_type(types, known, field.type);
        stored =
            type.kind == TypeKind::Enum ? types.enumeration(type.name, fields) : types.structure(type.name, fields);
    }
    return known[id.index] = stored;
}

Value load(Builder& builder, Value pointer, TypeId type) {
    const Module& module = builder.module();
    if (module.types[type].is_scalar_or_vector()) {
        const Expression stored(builder, builder.load(pointer));
        return stored.type() == type ? stored.value() : stored.apply(Op::NotEqual, stored.integer(0)).value();
    }
    return assemble(builder, type, [&](Value index) {
        return load(builder, member_pointer(builder, pointer, index), member_type(module, type, index));
    });
}

void store(Builder& builder, Value pointer, Value value) {
    const TypeTable& types = builder.module().types;
    const TypeId type = builder.type_of(value);
    if (types[type].is_scalar_or_vector()) {
        const bool is_bool = types.scalar_of(type) == TypeTable::kBool;
        return builder.store(pointer, is_bool ? Expression(builder, value).convert(TypeTable::kU32).value() : value);
    }
    for_each_member(builder, value, [&](Value index, Value member) {
        store(builder, member_pointer(builder, pointer, index), member);
    });
}

Body rewrite(Module& module, const Body& body) {
    Builder builder(module);
    Rewriter rewriter(builder, body);
    for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
        const Inst& inst = body[id];
        const bool takes_pointer = inst.op >= Op::FieldPointer && inst.op <= Op::Store;
        const GlobalId root = takes_pointer ? body.root_of(body.operands(inst)[0]).global() : GlobalId();
        if (!root || module.globals[root].space != AddressSpace::Workgroup) {
            rewriter.copy(id);
            continue;
        }
        const Values operands = rewriter.map_operands(id);
        switch (inst.op) {
            case Op::FieldPointer: rewriter.replace(id, builder.field_pointer(operands[0], inst.immediate)); break;
            case Op::ElementPointer: rewriter.replace(id, builder.element_pointer(operands[0], operands[1])); break;
            case Op::Load: rewriter.replace(id, load(builder, operands[0], inst.type)); break;
            case Op::Store: store(builder, operands[0], operands[1]); break;
            default: rewriter.copy(id);
        }
    }
    return builder.finish();
}

}  // namespace

bool retype_workgroup_memory(Module& module, const TargetSupport& support) {
    if (support.operations != OperationRules::Metal) return false;
    WordMap<TypeId> known;
    bool has_any = false;
    for (Global& global : module.globals) {
        if (global.space != AddressSpace::Workgroup) continue;
        has_any = true;
        global.type = stored_type(module.types, known, global.type);
        global.pointer_type = module.types.pointer(global.type);
    }
    if (!has_any) return false;
    for (const FunctionId id : callees_first(module)) {
        module.functions[id].body = rewrite(module, module.functions[id].body);
    }
    return true;
}

}  // namespace umber::passes
