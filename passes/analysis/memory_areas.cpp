#include "passes/analysis/memory_areas.h"

#include "ir/support/small_vector.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr Area kStorageBuffers = kNoArea - 1;

/// The `field` and `element` instructions from a pointer back to its root.
SmallVector<InstId> steps_to(const Body& body, Value pointer) {
    SmallVector<InstId> path;
    for (const Value root = body.root_of(pointer); pointer != root; pointer = body.operands(pointer.inst())[0]) {
        path.push_back(pointer.inst());
    }
    return path;
}

}  // namespace

Area area_of(const Module& module, const Body& body, Value pointer) {
    const Value root = body.root_of(pointer);
    if (!root.global()) return root.bits();
    const AddressSpace space = module.globals[root.global()].space;
    return space == AddressSpace::Storage || space == AddressSpace::Device ? kStorageBuffers : root.bits();
}

bool are_apart(const Module& module, const Body& body, Value first, Value second) {
    const Value root = body.root_of(first);
    if (root != body.root_of(second)) return false;
    SmallVector<InstId> left = steps_to(body, first);
    SmallVector<InstId> right = steps_to(body, second);
    for (; !left.empty() && !right.empty(); left.pop_back(), right.pop_back()) {
        const Inst& a = body[left.back()];
        const Inst& b = body[right.back()];
        const bool picks_descriptor = root.global() && body.operands(a)[0] == root &&
                                      module.globals[root.global()].descriptors != DescriptorCount::One;
        if (a.op == Op::AtAddress || picks_descriptor) {
            // Two addresses may lie any distance apart, and so may the buffers of two descriptors.
            if (body.operands(a)[1] != body.operands(b)[1]) return false;
        } else if (a.op == Op::ElementPointer) {
            const std::optional<uint64_t> index = module.known_bits(body.operands(a)[1]);
            const std::optional<uint64_t> other = module.known_bits(body.operands(b)[1]);
            if (index && other && index != other) return true;
        } else if (a.immediate != b.immediate) {
            // In a buffer, an enum's payloads overlap.
            const TypeId owner = module.types[module.type_of(body, body.operands(a)[0])].element;
            return module.types[owner].kind != TypeKind::Enum;
        }
    }
    return false;
}

bool is_coherent(const Module& module, const Body& body, Value pointer) {
    const GlobalId global = body.root_of(pointer).global();
    return global && module.globals[global].is_coherent;
}

}  // namespace umber::passes
