#include "backends/reflect/interface_hash.h"

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace umber::reflect {
namespace {

/// Spells the interface out as bytes, in an order that owes nothing to the order of declarations.
class InterfaceSpeller {
public:
    explicit InterfaceSpeller(const Program& program) : types_(program.types()), numbers_(types_.size(), kUnmet) {
        std::vector<const EntryPoint*> entries;
        for (const Program::Entry& entry : program.entries()) entries.push_back(&entry.point);
        std::ranges::sort(entries, {}, &EntryPoint::name);
        for (const EntryPoint* entry : entries) add_entry(*entry);
        // Describing one type meets more.
        for (size_t next = 0; next < met_.size(); ++next) add_type(types_[met_[next]]);
    }

    const std::string& bytes() const { return bytes_; }

private:
    static constexpr uint32_t kUnmet = UINT32_MAX;

    template <class... Parts>
    void add(const Parts&... parts) {
        (add_part(parts), ...);
    }
    void add_part(const std::string& text) {
        add_part(text.size());
        bytes_ += text;
    }
    template <class Number>
    void add_part(Number number) {
        bytes_ += std::to_string(static_cast<uint64_t>(number)) + ' ';
    }

    template <class Item, class AddOne>
    void add_by_name(const std::vector<Item>& items, AddOne add_one) {
        std::vector<const Item*> sorted;
        sorted.reserve(items.size());
        for (const Item& item : items) sorted.push_back(&item);
        std::ranges::stable_sort(sorted, {}, &Item::name);
        add(items.size());
        for (const Item* item : sorted) {
            add(item->name);
            add_one(*item);
        }
    }

    /// The list also has the types of constants, so its indices would not do.
    uint32_t number_of(uint32_t type) {
        if (numbers_[type] == kUnmet) {
            numbers_[type] = size32(met_);
            met_.push_back(type);
        }
        return numbers_[type];
    }

    void add_entry(const EntryPoint& entry) {
        add(entry.name, entry.symbol, entry.stage);
        for (const uint32_t extent : entry.workgroup_size) add(extent);
        add_by_name(entry.resources, [&](const Resource& resource) { add_resource(resource); });
        add(entry.implicit_resources.size());
        for (const auto& [purpose, slot] : entry.implicit_resources) add(purpose, slot.kind, slot.space, slot.index);
        add_by_name(entry.spec_constants, [&](const SpecConstant& spec) { add(spec.id, number_of(spec.type)); });
        // What one stage hands to the next is no concern of the host's.
        const auto add_varying = [&](const Varying& varying) { add(varying.location, number_of(varying.type)); };
        if (entry.stage == ir::Stage::Vertex) add_by_name(entry.inputs, add_varying);
        if (entry.stage == ir::Stage::Fragment) add_by_name(entry.outputs, add_varying);
        if (entry.rays.shader_record) add(number_of(entry.rays.shader_record->type));
    }

    void add_resource(const Resource& resource) {
        add(resource.kind, resource.set, resource.binding, resource.count, resource.attachment, resource.slots.size());
        for (const Slot& slot : resource.slots) add(slot.kind, slot.space, slot.index, slot.sampler);
        if (resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::AccelerationStructure) return;
        add(number_of(resource.type));
        const ir::ImageShape& image = resource.image;
        add(image.dimension, image.is_array, image.is_depth, image.is_multisampled, image.format);
    }

    void add_type(const Type& type) {
        if (has_element(type)) number_of(type.element);
        for (const Type::Member& member : type.members) number_of(member.type);
        if (type.pointee) add(number_of(*type.pointee));
        add(signature_of(type, numbers_));
    }

    List<Type> types_;
    std::vector<uint32_t> numbers_;  ///< By index in `types_`.
    std::vector<uint32_t> met_;      ///< The reverse.
    std::string bytes_;
};

}  // namespace

uint64_t interface_hash(const Program& program) {
    const InterfaceSpeller speller(program);
    return std::max<uint64_t>(1, XXH3_64bits(speller.bytes().data(), speller.bytes().size()));
}

}  // namespace umber::reflect
