#include "backends/interpreter/statics.h"

#include <algorithm>
#include <bit>

#include "backends/device/descriptors.h"
#include "backends/device/formats.h"
#include "backends/device/links.h"
#include "backends/interpreter/texture.h"
#include "ir/support/format.h"

namespace umber::interpreter {

using ir::AddressSpace;

Statics::Statics(Program& program, device::Resources& resources) : program_(program), resources_(resources) {
    for (const ir::Function& function : program.module.functions) {
        has_narrow_atomics_ |= std::ranges::any_of(function.body.insts, [](const ir::Inst& inst) {
            return ir::is_memory_atomic(inst.op) &&
                   ir::MemoryOrder::of(inst.immediate).scope != ir::MemoryScope::Device;
        });
    }
    program.ports.resize(program.module.globals.size());
    for (const ir::GlobalId id : program.entry.interface) {
        const AddressSpace space = program.module.globals[id].space;
        if (space == AddressSpace::Input || space == AddressSpace::Output) {
            port(id);
        } else {
            memory(id);
        }
    }
    link_buffers();
    overlay_views();
}

void Statics::link_buffers() {
    if (resources_.links.empty()) return;
    if (resources_.bindings.size() + resources_.allocations.size() >= UINT64_MAX >> kBufferAddressBits) {
        throw device::Error(device::Error::Kind::Unsupported,
                            "the job has more buffers than the interpreter has addresses");
    }
    // An earlier stage of the draw may have done this.
    if (resources_.addresses.empty()) {
        device::write_links(resources_,
                            [](uint64_t buffer) { return (buffer + 1) << kBufferAddressBits | kBufferStart; });
    }
    std::vector<Memory>& memories = program_.memories;
    program_.pointed_to.resize(resources_.addresses.size());
    for (uint32_t buffer = 0; buffer < resources_.addresses.size(); ++buffer) {
        if (resources_.addresses[buffer] == 0) continue;
        device::Binding* binding = buffer < resources_.bindings.size() ? &resources_.bindings[buffer] : nullptr;
        const auto bound = binding != nullptr ? std::ranges::find(memories, binding, &Memory::binding) : memories.end();
        program_.pointed_to[buffer] = static_cast<uint32_t>(bound - memories.begin());
        if (bound != memories.end()) continue;
        Bytes& bytes = device::linked_bytes(resources_, buffer);
        memories.push_back({.name = binding != nullptr
                                        ? binding->resource.name
                                        : resources_.allocations[buffer - resources_.bindings.size()].name,
                            .bytes = bytes.data(),
                            .size = bytes.size(),
                            .grain_bits = std::countr_zero(kCellBytes),
                            .can_race = true,
                            .owner = size32(memories)});
    }
}

void Statics::overlay_views() {
    std::vector<Memory>& memories = program_.memories;
    const auto overlay = [](Memory& owner, uint32_t grain_bits) {
        owner.is_overlaid = true;
        owner.grain_bits = std::min(owner.grain_bits, grain_bits);
    };
    for (Memory& view : memories) {
        if (view.global == nullptr || !view.global->is_aliased) continue;
        view.owner = std::ranges::find(memories, view.binding, &Memory::binding)->owner;
        overlay(memories[view.owner], view.grain_bits);
    }
    for (const ir::Global& global : program_.module.globals) {
        if (global.space != AddressSpace::Device) continue;
        const uint32_t grain = program_.layout.finest_grain(global.type, global.layout);
        for (const std::optional<uint32_t>& target : program_.pointed_to) {
            if (target) overlay(memories[*target], static_cast<uint32_t>(std::countr_zero(grain)));
        }
    }
}

Cell Statics::allocate(List<uint64_t> values) {
    std::vector<uint64_t>& cells = program_.fixed_cells;
    cells.insert(cells.end(), values.rbegin(), values.rend());
    return -static_cast<Cell>(require_cells(cells.size()));
}

Cell Statics::number(uint64_t bits) {
    if (const Cell* known = numbers_.find(bits)) return *known;
    return numbers_[bits] = allocate({&bits, 1});
}

Cell Statics::constant(ir::ConstantId id) {
    if (const Cell* known = constants_.find(id.index)) return *known;
    std::vector<uint64_t> values(program_.layout.cells(program_.module.constants[id].type));
    program_.layout.write(id, values.data());
    return constants_[id.index] = values.size() == 1 ? number(values[0]) : allocate(values);
}

Cell Statics::port(ir::GlobalId id) {
    Port& port = program_.ports[id];
    if (port.global != nullptr) return port.cell;
    port.global = &program_.module.globals[id];
    port.size = program_.layout.cells(port.global->type);
    return port.cell = allocate(std::vector<uint64_t>(port.size));
}

uint32_t Statics::memory(ir::GlobalId id) {
    if (const uint32_t* known = memories_.find(id.index)) return *known;
    const ir::Global& global = program_.module.globals[id];
    Memory& memory = program_.memories.emplace_back();
    memory.global = &global;
    memory.owner = size32(program_.memories) - 1;
    if (global.space == AddressSpace::Device) return memories_[id.index] = memory.owner;
    memory.is_workgroup = global.space == AddressSpace::Workgroup;
    memory.can_race = !global.is_immutable() && (!global.has_only_atomic_writes || has_narrow_atomics_);
    if (memory.is_workgroup || global.space == AddressSpace::Constant) {
        memory.cells.resize(program_.layout.cells(global.type));
        if (global.initializer) program_.layout.write(global.initializer, memory.cells.data());
        memory.bytes = reinterpret_cast<uint8_t*>(memory.cells.data());
        memory.size = memory.cells.size() * kCellBytes;
    } else {
        bind(memory);
    }
    if (global.space != AddressSpace::Handle) {
        memory.grain_bits = static_cast<uint32_t>(
            std::countr_zero(program_.layout.finest_grain(program_.module.contents_of(global), global.layout)));
    }
    const uint32_t first = memories_[id.index] = size32(program_.memories) - 1;
    if (global.descriptors != ir::DescriptorCount::One) add_other_descriptors(first);
    return first;
}

void Statics::add_other_descriptors(uint32_t first) {
    std::vector<Memory>& memories = program_.memories;
    device::Binding* const end = resources_.bindings.data() + resources_.bindings.size();
    for (device::Binding* next = memories[first].binding + 1; next != end && next->element != 0; ++next) {
        memories.push_back(memories[first]);
        memories.back().owner = size32(memories) - 1;
        attach(memories.back(), *next);
    }
    memories[first].descriptor_count = size32(memories) - first;
}

void Statics::bind(Memory& memory) {
    const ir::Global& global = *memory.global;
    const std::string name(program_.module.names.text(global.name));
    const auto binding = std::ranges::find_if(resources_.bindings, [&](const device::Binding& candidate) {
        const reflect::Resource& resource = candidate.resource;
        if (resource.kind == reflect::ResourceKind::PushConstants) return global.space == AddressSpace::Push;
        return global.space != AddressSpace::Push && resource.set == global.set && resource.binding == global.binding;
    });
    if (binding == resources_.bindings.end()) {
        throw device::Error(device::Error::Kind::MissingArgument, format("`{}` was not given", name));
    }
    attach(memory, *binding);
}

void Statics::attach(Memory& memory, device::Binding& binding) {
    memory.binding = &binding;
    memory.bytes = binding.bytes.data();
    memory.size = binding.bytes.size();
    if (memory.global->space != AddressSpace::Handle) return;

    memory.image = binding.resource.image;
    memory.can_race = memory.can_race && memory.image.is_storage;
    if (!binding.resource.is_image()) return;
    prepare_image(binding.image, memory.image, device::name_of(binding));
    memory.size = binding.image.texels.size() / format_info(binding.image.format).bytes;
}

uint32_t Statics::scalars(ir::TypeId type, ir::Layout layout) {
    const uint64_t key = pair_key(type.index, static_cast<uint32_t>(layout));
    if (const uint32_t* known = scalars_.find(key)) return *known;
    const uint32_t first = size32(program_.scalars);
    require_cells(uint64_t{first} + program_.layout.cells(type));
    program_.layout.list_scalars(type, layout, 0, program_.scalars);
    return scalars_[key] = first;
}

}  // namespace umber::interpreter
