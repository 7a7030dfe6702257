#include "passes/legalize/members.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kMostUnrolledScalars = 32;

void for_each_index(Builder& builder, const Type& array, const std::function<void(Value index)>& body) {
    Module& module = builder.module();
    const Value length = array.spec_length ? array.spec_length : module.u32(array.count);
    Values carried;
    const Label loop = builder.begin_loop(Values{module.u32(0)}, carried);
    builder.begin_if(builder.binary(Op::Less, carried[0], length));
    builder.begin_else();
    builder.break_to(loop);
    builder.end();
    body(carried[0]);
    builder.continue_to(loop, Values{builder.binary(Op::Add, carried[0], module.u32(1))});
    builder.end();
}

}  // namespace

bool is_long_array(const Type& type) {
    if (type.kind != TypeKind::Array) return false;
    return type.spec_length || (type.count > 1 && type.scalar_count > kMostUnrolledScalars);
}

TypeId member_type(const Module& module, TypeId aggregate, Value index) {
    return module.types.member(aggregate, static_cast<uint32_t>(module.known_bits(index).value_or(0)));
}

Value member_pointer(Builder& builder, Value pointer, Value index) {
    const Module& module = builder.module();
    if (module.types[module.types[builder.type_of(pointer)].element].fields.empty()) {
        return builder.element_pointer(pointer, index);
    }
    return builder.field_pointer(pointer, static_cast<uint32_t>(module.constants[index.constant()].bits));
}

Value assemble(Builder& builder, TypeId type, const std::function<Value(Value)>& member) {
    Module& module = builder.module();
    const uint32_t count = module.types.member_count(type);
    if (is_long_array(module.types[type])) {
        const Value array = builder.variable(type);
        for_each_index(builder, module.types[type], [&](Value index) {
            const Value element = member(index);
            builder.store(builder.element_pointer(array, index), element);
        });
        return builder.load(array);
    }
    Values members;
    for (uint32_t index = 0; index < count; ++index) members.push_back(member(module.u32(index)));
    return builder.emit(Op::Construct, type, members);
}

void for_each_member(Builder& builder, Value aggregate, const std::function<void(Value, Value)>& visit) {
    Module& module = builder.module();
    const TypeId type = builder.type_of(aggregate);
    const uint32_t count = module.types.member_count(type);
    if (is_long_array(module.types[type])) {
        const Value array = builder.variable(type);
        builder.store(array, aggregate);
        for_each_index(builder, module.types[type],
                       [&](Value index) { visit(index, builder.load(builder.element_pointer(array, index))); });
        return;
    }
    for (uint32_t index = 0; index < count; ++index) visit(module.u32(index), builder.extract(aggregate, index));
}

void for_active_payload(Builder& builder, Value value, const std::function<void(Value)>& visit) {
    Module& module = builder.module();
    const List<Field> fields = module.types[builder.type_of(value)].fields;
    builder.begin_switch(builder.extract(value, 0));
    for (uint32_t field = 1; field < fields.size(); ++field) {
        builder.begin_case(Values{module.u32(fields[field].tag)});
        if (builder.is_reachable()) visit(builder.extract(value, field));
    }
    builder.end();
}

}  // namespace umber::passes
