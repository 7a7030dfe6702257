#include "passes/legalize/views/targets.h"

#include <algorithm>

namespace umber::passes::views {

using namespace ir;

uint32_t SlotTable::offset(TypeId aggregate, uint32_t member) {
    if (!types_[aggregate].has_pointer || types_[aggregate].fields.empty()) return 0;
    const uint32_t first = entry(aggregate).first_offset;
    return field_offsets_[first + member];
}

SlotTable::Entry SlotTable::entry(TypeId type) {
    // A type's members have lower ids than it has, so going in order needs no recursion.
    while (entries_.size() <= type.index) entries_.push(measure(types_[TypeId(entries_.size())]));
    return entries_[type];
}

SlotTable::Entry SlotTable::measure(const Type& type) {
    if (!type.has_pointer) return {};
    if (type.kind == TypeKind::Pointer) return {.count = 1};
    if (type.fields.empty()) return {.count = entries_[type.element].count};
    Entry total{.first_offset = size32(field_offsets_)};
    for (const Field& field : type.fields) {
        field_offsets_.push_back(total.count);
        total.count = std::min(total.count + entries_[field.type].count, kSaturated);
    }
    return total;
}

PathId PathTable::whole(TypeId root) {
    PathId& id = known_[pair_key(PathId::kNone, root.index)];
    if (!id) id = paths_.push({.type = root});
    return id;
}

PathId PathTable::extend(PathId parent, uint32_t step) {
    PathId& id = known_[pair_key(parent.index, step)];
    if (id) return id;
    const Path base = paths_[parent];
    if (step == Path::kAddress) return id = paths_.push({parent, step, base.type, base.index_count + 2});
    const bool is_element = step == Path::kElement;
    id = paths_.push({
        .parent = parent,
        .step = step,
        .type = is_element ? types_[base.type].element : types_[base.type].fields[step].type,
        .index_count = base.index_count + (is_element ? 1 : 0),
        .first_slot = base.first_slot + (is_element ? 0 : slots_.offset(base.type, step)),
    });
    return id;
}

SmallVector<Path> PathTable::steps(PathId path) const {
    SmallVector<Path> steps;
    for (; paths_[path].parent; path = paths_[path].parent) steps.push_back(paths_[path]);
    std::reverse(steps.begin(), steps.end());
    return steps;
}

}  // namespace umber::passes::views
