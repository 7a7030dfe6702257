#include "frontend/lower/ports.h"

#include "frontend/sema/describe.h"

namespace umber::lower {

ir::Value PortLowerer::read(const Port& port, ir::Value index) {
    ir::Module& module = instantiator_.module();
    if (port.fixed) {
        if (!port.type->is(TyKind::View)) return port.fixed;
        const ir::Value variable = builder_.variable(module.constants[port.fixed].type);
        builder_.store(variable, port.fixed);
        return variable;
    }
    if (port.vertices != 0) return read_vertices(port);
    if (is_lang(port.type, Lang::Interpolant)) return places_of(port.fields[0]);
    if (!port.global) {
        ir::Values fields;
        for (const Port& field : port.fields) fields.push_back(read(field, index));
        return fields.empty() ? ir::Value() : function_.make_record(record_of(port), fields);
    }
    if (holds_levels(port)) return read_levels(port);
    if (module.globals[port.global].space == ir::AddressSpace::Input) return builder_.load(pointer_to(port, index));
    if (module.globals[port.global].descriptors != ir::DescriptorCount::One) return read_descriptors(port);
    if (module.globals[port.global].space == ir::AddressSpace::HitAttributes) return builder_.load(port.global);
    if (!port.type->is(TyKind::View) || !port.type->target()->is(TyKind::Slice)) return port.global;
    return function_.make_slice(port.type, port.global, module.u32(0),
                                builder_.emit(ir::Op::ArrayLength, ir::TypeTable::kU32, {port.global}));
}

void PortLowerer::write(const Port& port, ir::Value value, ir::Value index) {
    if (port.global && holds_levels(port)) return write_levels(port, value);
    if (port.global && holds_distances(port)) return write_distances(pointer_to(port, index), value);
    if (port.global && instantiator_.module().globals[port.global].builtin == ir::Builtin::CullPrimitive)
        return write_by_branch(pointer_to(port, index), value);
    if (port.global) builder_.store(pointer_to(port, index), value);
    for (size_t i = 0; i < port.fields.size(); ++i) {
        const uint32_t member = record_of(port).members[i];
        if (member != Record::kAbsent) write(port.fields[i], builder_.extract(value, member), index);
    }
}

void PortLowerer::write_result(ir::Stage stage, const Interface& interface, ir::Value result) {
    if (!builder_.is_reachable()) return;
    if (stage == ir::Stage::TessControl) return write_patch(interface, result);
    if (stage == ir::Stage::Task) return start_meshes(interface, result);
    if (stage == ir::Stage::AnyHit && result) builder_.emit(ir::Op::JudgeHit, ir::TypeTable::kVoid, {result});
    write(interface.result, result);
}

ir::Value PortLowerer::pointer_to(const Port& port, ir::Value index) {
    ir::Module& module = instantiator_.module();
    if (module.globals[port.global].builtin == ir::Builtin::SampleMask) index = module.u32(0);
    return index ? builder_.element_pointer(port.global, index) : ir::Value(port.global);
}

/// A view leads into a variable that stands for the array. Resolving the views leaves nothing in it.
ir::Value PortLowerer::read_descriptors(const Port& port) {
    ir::TypeTable& types = instantiator_.module().types;
    const ir::Type& descriptors = types[instantiator_.module().globals[port.global].type];
    const ir::TypeId element = instantiator_.lower(descriptor_of(port.type), site_).type;
    const ir::TypeId type = types.array(element, descriptors.count);
    const ir::Value array = builder_.emit(ir::Op::Descriptors, type, {port.global});
    if (!port.type->is(TyKind::View)) return array;
    const ir::Value variable = builder_.variable(type);
    builder_.store(variable, array);
    if (!descriptors.spec_length) return variable;
    const ir::Value unsized = builder_.emit(ir::Op::Unsize, types.pointer(types.unsized_array(element)), {variable});
    return function_.make_slice(port.type, unsized, instantiator_.module().u32(0), descriptors.spec_length);
}

/// lavapipe 26 crashes while compiling a shader that stores any `bool` but a constant to an output.
void PortLowerer::write_by_branch(ir::Value pointer, ir::Value condition) {
    builder_.begin_if(condition);
    builder_.store(pointer, instantiator_.module().boolean(true));
    builder_.begin_else();
    builder_.store(pointer, instantiator_.module().boolean(false));
    builder_.end();
}

ir::Value PortLowerer::read_vertices(const Port& port) {
    const ir::TypeId type = instantiator_.lower(port.type, site_).type;
    if (!type) return {};
    ir::Values vertices;
    for (uint32_t index = 0; index < port.vertices; ++index)
        vertices.push_back(read(port.fields[0], instantiator_.module().u32(index)));
    return builder_.emit(ir::Op::Construct, type, vertices);
}

bool PortLowerer::holds_distances(const Port& port) const {
    const ir::Builtin builtin = instantiator_.module().globals[port.global].builtin;
    return builtin == ir::Builtin::ClipDistance || builtin == ir::Builtin::CullDistance;
}

/// One by one, since Metal's are a C array, which cannot be assigned.
void PortLowerer::write_distances(ir::Value pointer, ir::Value distances) {
    ir::Module& module = instantiator_.module();
    for (uint32_t index = 0; index < module.types.member_count(builder_.type_of(distances)); ++index)
        builder_.store(builder_.element_pointer(pointer, module.u32(index)), builder_.extract(distances, index));
}

bool PortLowerer::holds_levels(const Port& port) const {
    const ir::Builtin builtin = instantiator_.module().globals[port.global].builtin;
    return builtin == ir::Builtin::OuterLevels || builtin == ir::Builtin::InnerLevels;
}

ir::Value PortLowerer::read_levels(const Port& port) {
    ir::Module& module = instantiator_.module();
    const auto level = [&](uint32_t index) { return builder_.load(pointer_to(port, module.u32(index))); };
    if (!port.type->is(TyKind::Array)) return level(0);
    const ir::TypeId type = instantiator_.lower(port.type, site_).type;
    ir::Values levels;
    for (uint32_t index = 0; index < module.types.member_count(type); ++index) levels.push_back(level(index));
    return builder_.emit(ir::Op::Construct, type, levels);
}

void PortLowerer::write_levels(const Port& port, ir::Value levels) {
    ir::Module& module = instantiator_.module();
    if (!port.type->is(TyKind::Array)) return builder_.store(pointer_to(port, module.u32(0)), levels);
    for (uint32_t index = 0; index < module.types.member_count(builder_.type_of(levels)); ++index)
        builder_.store(pointer_to(port, module.u32(index)), builder_.extract(levels, index));
}

/// Each invocation writes its own vertex, and the first what belongs to the patch, so none can race with another.
void PortLowerer::write_patch(const Interface& interface, ir::Value pair) {
    const List<uint32_t> members = record_of(interface.result).members;
    const ir::Value invocation = builder_.load(interface.invocation);
    if (members[0] != Record::kAbsent)
        write(interface.result.fields[0], builder_.extract(pair, members[0]), invocation);
    builder_.begin_if(builder_.binary(ir::Op::Equal, invocation, instantiator_.module().u32(0)));
    write(interface.result.fields[1], builder_.extract(pair, members[1]));
    builder_.end();
}

void PortLowerer::start_meshes(const Interface& interface, ir::Value groups) {
    ir::Module& module = instantiator_.module();
    const uint32_t lanes = module.types.lanes(builder_.type_of(groups));
    ir::Values operands(3, module.u32(1));
    for (uint32_t axis = 0; axis < lanes; ++axis) operands[axis] = lanes == 1 ? groups : builder_.extract(groups, axis);
    if (interface.task_payload) operands.push_back(interface.task_payload);
    builder_.emit(ir::Op::EmitMeshTasks, ir::TypeTable::kVoid, operands);
}

/// The library's types make sure that only the entry point's own parameter gets here, unless a value was conjured up,
/// as by unwrapping a `None`.
bool FunctionLowerer::write_output(std::string_view intrinsic, Ty function, List<ir::Value> arguments) {
    Port Interface::*const part = intrinsic == "write_vertex"      ? &Interface::vertex
                                  : intrinsic == "write_indices"   ? &Interface::indices
                                  : intrinsic == "write_primitive" ? &Interface::primitive
                                                                   : nullptr;
    if (part == nullptr) return false;
    if (instance_.context == &instantiator_.neutral_context()) return true;
    const Interface* interface = instance_.context->interface;
    const ir::Value index = arguments.size() > 1 ? arguments[1] : ir::Value();
    const Ty type = function->args[0];
    if (interface == nullptr || (interface->*part).type != type || !index == !!interface->indices.global) {
        fail(sema::kBadInterface,
             format("this writes a `{}` to an output that the entry point does not take", describe(program_, type)));
    }
    PortLowerer(instantiator_, *this, site()).write(interface->*part, arguments[0], index);
    return true;
}

}  // namespace umber::lower
