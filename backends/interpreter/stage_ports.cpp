#include "backends/interpreter/stage_ports.h"

#include "ir/scalar_bits.h"
#include "ir/support/format.h"

namespace umber::interpreter {

void require_within(uint64_t count, uint64_t limit, std::string_view what) {
    if (count <= limit) return;
    throw device::Error(device::Error::Kind::Unsupported,
                        format("the draw needs {} {}, and the CPU allows {}", count, what, limit));
}

StagePorts::StagePorts(Stage& stage, const reflect::EntryPoint& entry, ir::AddressSpace space)
    : stage_(stage), builtins_(ir::builtins().size() + 1) {
    constexpr uint32_t kMaxLocations = 64;  // No fewer than desktop GPUs offer.
    slots_ = device::slots_of(entry, space == ir::AddressSpace::Input ? entry.inputs : entry.outputs,
                              [&](uint64_t locations, const std::string& name) {
                                  require_within(locations, kMaxLocations, format("locations up to `{}`", name));
                              });
    for (const ir::GlobalId id : stage.entry().interface) {
        const ir::Global& global = stage.module().globals[id];
        if (global.space != space) continue;
        if (global.builtin == ir::Builtin::None) {
            varyings_.push_back(id);
        } else {
            builtins_[static_cast<size_t>(global.builtin)] = id;
        }
    }
}

uint64_t& StagePorts::scalar(const device::Slot& slot, uint32_t channel, uint32_t lane, uint32_t vertex) const {
    const ir::TypeTable& types = stage_.module().types;
    const auto skipped =
        static_cast<uint32_t>(vertex == 0 ? 0 : vertex * types[types[global(slot).type].element].scalar_count);
    return stage_.scalar(id(slot), skipped + slot.offset / slot.channel_bytes + channel, lane);
}

double StagePorts::number(const device::Slot& slot, uint32_t channel, uint32_t lane) const {
    const uint64_t bits = scalar(slot, channel, lane);
    const uint32_t width = 8 * slot.channel_bytes;
    if (slot.channel == Channel::Float) return ir::float_value(bits, width);
    if (slot.channel == Channel::Signed) return static_cast<double>(ir::sign_extend(bits, width));
    return static_cast<double>(bits);
}

const ir::Global* StagePorts::find(ir::Builtin builtin) const {
    return id(builtin) ? &stage_.module().globals[id(builtin)] : nullptr;
}

uint32_t StagePorts::size(ir::Builtin builtin) const {
    const ir::Global* global = find(builtin);
    return global != nullptr ? static_cast<uint32_t>(stage_.module().types[global->type].scalar_count) : 0;
}

void StagePorts::set(ir::Builtin builtin, uint32_t lane, uint64_t bits) const {
    if (id(builtin)) stage_.scalar(id(builtin), 0, lane) = bits;
}

void StagePorts::set_floats(ir::Builtin builtin, uint32_t lane, List<double> values) const {
    for (uint32_t i = 0; i < std::min(size(builtin), size32(values)); ++i) {
        stage_.scalar(id(builtin), i, lane) = ir::float_bits(values[i], 32);
    }
}

std::optional<uint32_t> StagePorts::integer(ir::Builtin builtin, uint32_t lane) const {
    if (!id(builtin)) return std::nullopt;
    return static_cast<uint32_t>(stage_.scalar(id(builtin), 0, lane));
}

std::optional<double> StagePorts::floating(ir::Builtin builtin, uint32_t lane, uint32_t index) const {
    if (!id(builtin)) return std::nullopt;
    return ir::float_value(stage_.scalar(id(builtin), index, lane), 32);
}

}  // namespace umber::interpreter
