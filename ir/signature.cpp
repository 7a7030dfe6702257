#include "ir/signature.h"

#include <algorithm>

#include "ir/text.h"

namespace umber::ir {
namespace {

uint64_t shape_of(const TypeTable& types, TypeId id) {
    const Type& type = types[id];
    uint64_t hash = hash_mix(hash_mix(static_cast<uint64_t>(type.kind), type.bits), type.count);
    if (type.element) hash = hash_mix(hash, shape_of(types, type.element));
    for (const Field& field : type.fields) hash = hash_mix(hash_mix(hash, field.tag), shape_of(types, field.type));
    return hash;
}

}  // namespace

const StagePort* find_port(List<StagePort> ports, Builtin builtin) {
    const auto found = std::ranges::find(ports, builtin, &StagePort::builtin);
    return found != ports.end() ? &*found : nullptr;
}

uint64_t location_count(const TypeTable& types, TypeId type) {
    TypeId column = type;
    while (types[column].kind == TypeKind::Array || types[column].kind == TypeKind::Matrix) {
        column = types[column].element;
    }
    const uint32_t lanes = types.lanes(column);
    const uint64_t locations_per_column = types[types.scalar_of(column)].bits * lanes > 128 ? 2 : 1;
    return locations_per_column * (types[type].scalar_count / lanes);
}

StageSignature signature_of(const Module& module, const EntryPoint& entry) {
    StageSignature signature{.name = std::string(module.names.text(entry.name)),
                             .span = entry.span,
                             .stage = entry.stage,
                             .primitives = entry.primitives};
    for (const GlobalId id : entry.interface) {
        const Global& global = module.globals[id];
        if (global.space == AddressSpace::TaskPayload)
            signature.task_payload = {print(module, global.type), global.span, shape_of(module.types, global.type)};
        if (global.space != AddressSpace::Input && global.space != AddressSpace::Output) continue;
        const TypeId type = module.varying_type(global);
        (global.space == AddressSpace::Input ? signature.inputs : signature.outputs)
            .push_back({.name = std::string(module.names.text(global.name)),
                        .span = global.span,
                        .type = print(module, type),
                        .builtin = global.builtin,
                        .location = global.location,
                        .locations = static_cast<uint32_t>(location_count(module.types, type)),
                        .interpolation = global.interpolation,
                        .sampling = global.sampling,
                        .rate = global.rate,
                        .is_arrayed = global.is_arrayed});
    }
    return signature;
}

}  // namespace umber::ir
