#include "ir/signature.h"

#include <algorithm>

#include "ir/text.h"

namespace umber::ir {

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
        if (global.space != AddressSpace::Input && global.space != AddressSpace::Output) continue;
        const TypeId type = global.is_arrayed ? module.types[global.type].element : global.type;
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
