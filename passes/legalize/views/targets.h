// What is known about a pointer when the shader is compiled.
//
// Logical SPIR-V can only index down from a named variable. So every pointer must have one *target*: a root and a path
// of field and element steps. Only the indices of the element steps may vary at run time.
//
// A value holds its pointers in *slots*: a pointer has one, a struct or enum has those of its fields, and an array has
// those of one element, since all elements share them.
#pragma once

#include "ir/module.h"
#include "ir/support/small_vector.h"

namespace umber::passes::views {

class SlotTable {
public:
    /// Counts stop growing here, far beyond what the analysis accepts.
    static constexpr uint32_t kSaturated = 1U << 30;

    explicit SlotTable(const ir::TypeTable& types) : types_(types) {}

    uint32_t count(ir::TypeId type) { return types_[type].has_pointer ? entry(type).count : 0; }
    /// Where a member's slots begin among those of its aggregate.
    uint32_t offset(ir::TypeId aggregate, uint32_t member);

private:
    struct Entry {
        uint32_t count = 0;
        uint32_t first_offset = 0;
    };

    Entry entry(ir::TypeId type);
    Entry measure(const ir::Type& type);

    const ir::TypeTable& types_;
    IdVector<ir::TypeId, Entry> entries_;
    std::vector<uint32_t> field_offsets_;
};

using PathId = Id<struct PathTag>;

/// A way down from a root of some type. Equal paths have equal ids.
struct Path {
    static constexpr uint32_t kElement = UINT32_MAX;
    /// Says where a `device` global starts, with the address's two words as its indices.
    static constexpr uint32_t kAddress = UINT32_MAX - 1;

    PathId parent;             ///< None for the whole root.
    uint32_t step = 0;         ///< A field's number, `kElement` or `kAddress`.
    ir::TypeId type;           ///< What really lies there, whatever `unsize` has said.
    uint32_t index_count = 0;  ///< How many numbers its steps take.
    uint32_t first_slot = 0;   ///< Among the slots of the root.
};

class PathTable {
public:
    PathTable(const ir::TypeTable& types, SlotTable& slots) : types_(types), slots_(slots) {}

    Path operator[](PathId id) const { return paths_[id]; }
    PathId whole(ir::TypeId root);
    PathId extend(PathId parent, uint32_t step);
    /// Each prefix of a path that ends in a step, from the shortest to the path itself.
    SmallVector<Path> steps(PathId path) const;

private:
    const ir::TypeTable& types_;
    SlotTable& slots_;
    IdVector<PathId, Path> paths_;
    WordMap<PathId> known_;
};

struct Target {
    enum class Kind : uint8_t {
        Nowhere,  ///< An undefined pointer, such as the one in a `None`. It agrees with any target.
        Global,
        Variable,
        /// Only in an array's slot: each element leads to the descriptor of the global at its own position. So the
        /// array holds nothing at run time, and the index that takes an element from it is the descriptor's.
        Descriptors,
        Poisoned,  ///< An error has been reported, and no other follows from it.
    };

    Kind kind = Kind::Nowhere;
    uint32_t root = 0;  ///< A `GlobalId`, or an index into `Instance::variables`.
    PathId path;

    bool is_known() const { return kind != Kind::Nowhere && kind != Kind::Poisoned; }
    bool operator==(const Target&) const = default;
};

using Targets = SmallVector<Target, 4>;
using InstanceId = Id<struct InstanceTag>;

/// A local variable that an instance can reach.
struct Variable {
    ir::TypeId type;
    ir::InstId declaration;   ///< None if it is a caller's.
    uint32_t first_slot = 0;  ///< In `Instance::contents`.
};

struct Call {
    InstanceId callee;
    SmallVector<uint32_t, 4> lent;  ///< For each variable that the callee borrows, its number in the caller.
};

/// A function together with the targets of its arguments.
struct Instance {
    ir::FunctionId function;
    /// What sets it apart: the slots of the arguments, then those of the borrowed variables on entry.
    std::vector<Target> key;

    /// First those that it borrows from its callers, in the order in which `key` mentions them, then its own.
    std::vector<Variable> variables;
    uint32_t borrowed_count = 0;

    std::vector<Target> values;    ///< The slots of all instructions; see `Program::first_slots`.
    std::vector<Target> contents;  ///< The slots of all variables. Each has one target for the whole call.
    std::vector<Target> result;
    WordMap<Call> calls;  ///< By instruction.
    /// The loads and extracts that take an element from `Descriptors`, and where that leads.
    WordMap<ir::GlobalId> descriptor_picks;

    uint32_t most_stored_indices = 0;  ///< Over the pointers that it handles as data.
    bool is_finished = false;
    bool has_errors = false;  ///< In itself or in what it calls.

    bool is_own(Target target) const { return target.kind == Target::Kind::Variable && target.root >= borrowed_count; }
};

/// All that the analysis hands to the rewriting.
struct Program {
    explicit Program(const ir::TypeTable& types) : slots(types), paths(types, slots) {}

    SlotTable slots;
    PathTable paths;
    IdVector<InstanceId, Instance> instances;
    std::vector<InstanceId> roots;
    /// For each function that was analysed, where each instruction's slots begin, and after the last where they end.
    IdVector<ir::FunctionId, std::vector<uint32_t>> first_slots;
    /// For each function, whether it is resolved as it stands. Such a one has no slots, and only its calls are visited.
    std::vector<bool> is_plain;

    /// The target of a pointer that an instruction of `instance` gives.
    Target target(const Instance& instance, ir::InstId pointer) const {
        return instance.values[first_slots[instance.function][pointer.index]];
    }
    Target target(const ir::Module& module, ir::GlobalId global) {
        return {Target::Kind::Global, global.index, paths.whole(module.globals[global].type)};
    }
};

}  // namespace umber::passes::views
