#include "frontend/lower/ports.h"

namespace umber::lower {

ir::Value PortLowerer::read(const Port& port) {
    if (!port.global) {
        ir::Values fields;
        for (const Port& field : port.fields) fields.push_back(read(field));
        return fields.empty() ? ir::Value() : function_.make_record(record_of(port), fields);
    }
    ir::Module& module = instantiator_.module();
    if (module.globals[port.global].space == ir::AddressSpace::Input) return builder_.load(port.global);
    if (!port.type->is(TyKind::View) || !port.type->target()->is(TyKind::Slice)) return port.global;
    return function_.make_slice(port.type, port.global, module.u32(0),
                                builder_.emit(ir::Op::ArrayLength, ir::TypeTable::kU32, {port.global}));
}

void PortLowerer::write(const Port& port, ir::Value value) {
    if (port.global) builder_.store(port.global, value);
    for (size_t i = 0; i < port.fields.size(); ++i) {
        const uint32_t member = record_of(port).members[i];
        if (member != Record::kAbsent) write(port.fields[i], builder_.extract(value, member));
    }
}

}  // namespace umber::lower
