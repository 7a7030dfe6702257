#include <algorithm>

#include "backends/device/refuse.h"
#include "tools/lib/codes.h"
#include "tools/lib/general_program.h"
#include "tools/lib/write_field.h"

namespace umber {
namespace {

/// Far more than devices allow a uniform buffer.
constexpr uint64_t kLargestKnownBlock = uint64_t{1} << 24;

/// A push-constant or uniform block, as one entry point has it.
struct BakeableBlock {
    const reflect::EntryPoint* entry;
    const reflect::Resource* resource;
    passes::KnownBlock known;

    TypedBytes contents() { return {entry->types, resource->type, known.bytes}; }
};

class BlockFiller {
public:
    explicit BlockFiller(const GeneralProgram& program) {
        const ir::Module& module = *program.module;
        for (size_t index = 0; index < program.entry_points.size(); ++index) {
            const reflect::EntryPoint& entry = program.entry_points[index];
            for (const ir::GlobalId id : module.entry_points[index].interface) {
                const ir::Global& global = module.globals[id];
                if (global.space != ir::AddressSpace::Push && global.space != ir::AddressSpace::Uniform) continue;
                if (std::ranges::any_of(blocks_, [&](const auto& block) { return block.known.global == id; })) continue;
                blocks_.push_back({&entry, &resource_of(entry, global, module.names.text(global.name)), {id}});
            }
        }
    }

    /// Entry points may give one name to blocks of different types. The value goes to each that has the field.
    void fill(const FieldValue& field) {
        std::optional<device::Error> wrong_path;
        bool is_used = false;
        for (BakeableBlock& block : blocks_) {
            if (!leads_into(field.path, block.resource->name)) continue;
            make_room(block);
            FieldPlace place;
            try {
                place = find_field(block.contents(), field.path, block.resource->name.size());
            } catch (const device::Error& error) {
                if (!wrong_path) wrong_path = error;
                continue;
            }
            write_field(block.contents(), field, block.resource->name.size());
            std::fill_n(block.known.is_known.begin() + static_cast<ptrdiff_t>(place.offset),
                        bytes_needed(block.entry->types, place.type), true);
            is_used = true;
        }
        if (is_used) return;
        if (wrong_path) refuse("{}", wrong_path->what());
        refuse("`{}` is in no push constants or uniform buffer; the program has {}", field.path, list_names(names()));
    }

    std::vector<passes::KnownBlock> finish() {
        std::vector<passes::KnownBlock> known;
        for (BakeableBlock& block : blocks_) {
            if (!block.known.bytes.empty()) known.push_back(std::move(block.known));
        }
        return known;
    }

private:
    static const reflect::Resource& resource_of(const reflect::EntryPoint& entry, const ir::Global& global,
                                                std::string_view name) {
        using enum reflect::ResourceKind;
        for (const reflect::Resource& resource : entry.resources) {
            if (resource.kind != (global.space == ir::AddressSpace::Push ? PushConstants : UniformBuffer)) continue;
            if (resource.name == name && resource.set == global.set && resource.binding == global.binding) {
                return resource;
            }
        }
        throw InternalError(format("`{}` is not described", name));
    }

    static void make_room(BakeableBlock& block) {
        const reflect::Resource& resource = *block.resource;
        if (resource.descriptors != ir::DescriptorCount::One) refuse("`{}` is an array of buffers", resource.name);
        const uint64_t size = block.entry->types[resource.type].size;
        if (size > kLargestKnownBlock) refuse("`{}` has more than {} bytes", resource.name, kLargestKnownBlock);
        block.known.bytes.resize(size);
        block.known.is_known.resize(size);
    }

    std::vector<std::string> names() const {
        std::vector<std::string> all;
        for (const BakeableBlock& block : blocks_) {
            if (std::ranges::count(all, block.resource->name) == 0) all.push_back(block.resource->name);
        }
        return all;
    }

    std::vector<BakeableBlock> blocks_;
};

}  // namespace

std::vector<passes::KnownBlock> known_blocks(const GeneralProgram& program, List<FieldValue> fields,
                                             Diagnostics& diagnostics) {
    BlockFiller filler(program);
    for (const FieldValue& field : fields) {
        try {
            filler.fill(field);
        } catch (const device::Error& error) {
            diagnostics.report(codes::kBadFieldValue, {}, "cannot specialize: {}", error.what());
        }
    }
    return filler.finish();
}

}  // namespace umber
