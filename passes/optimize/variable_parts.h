// Decides how `promote_variables` takes variables apart. Each is a tree that branches only where the code takes the
// address of a member, so a large value that is only copied whole stays one part.
#pragma once

#include "ir/module.h"
#include "passes/optimize/promote_variables.h"

namespace umber::passes {

using PartId = Id<struct PartTag>;

struct Part {
    enum class Home : uint8_t {
        Register,
        Split,         ///< Each member has its own home.
        Memory,        ///< A variable of its own.
        InsideMemory,  ///< A member of such a part.
    };

    Home home = Home::Register;
    ir::TypeId type;
    ir::InstId variable;
    PartId parent;
    PartId first_member;
    uint32_t member_count = 0;

    IdRange<PartId> members() const { return {first_member.index, first_member.index + member_count}; }
    bool is_in_memory() const { return home == Home::Memory || home == Home::InsideMemory; }
};

class VariableParts {
public:
    /// Where a pointer leads. Vectors are never split: a pointer to a lane has the vector's part.
    struct Place {
        PartId part;
        bool is_lane = false;
    };

    VariableParts(const ir::Module& module, const ir::Body& body, Promote which);

    /// Whether any variable gets out of memory, at least in part.
    bool has_work() const { return has_work_; }
    uint32_t size() const { return parts_.size(); }
    const Part& operator[](PartId id) const { return parts_[id]; }
    Place place(ir::Value pointer) const { return pointer.inst() ? places_[pointer.inst()] : Place(); }

    /// Visits the parts at or below `id` that are not split.
    template <class Visit>
    void for_each_leaf(PartId id, const Visit& visit) const {
        if (parts_[id].home != Part::Home::Split) return visit(id);
        for (const PartId member : parts_[id].members()) for_each_leaf(member, visit);
    }

private:
    void scan(ir::InstId id, Promote which);
    Place element(PartId aggregate, ir::Value index);
    PartId member(PartId aggregate, uint32_t index);
    void escape(ir::Value pointer);
    void settle_homes();

    const ir::Module& module_;
    const ir::Body& body_;
    IdVector<PartId, Part> parts_;
    IdVector<ir::InstId, Place> places_;
    bool has_work_ = false;
};

}  // namespace umber::passes
