// Moves instructions out of constructs, for `hoist_invariants` and `merge_equal_values`. Nothing new can fold after
// that, so the body is reordered directly, at a fraction of the cost of a `Builder`.
#pragma once

#include "ir/module.h"
#include "ir/support/small_vector.h"

namespace umber::passes {

class CodeMotion {
public:
    explicit CodeMotion(ir::Body& body) : body_(body) {}

    /// Puts `id` just before `opener`, where its operands must be visible.
    void move(ir::InstId id, ir::InstId opener) { fate_of(id).opener = opener; }
    /// Drops `id` for the earlier `twin`, which must be visible there.
    void merge(ir::InstId id, ir::InstId twin) { fate_of(id).twin = twin; }

    /// The opener that `id` has been put before, or else `id`.
    ir::InstId home(ir::InstId id) const { return !fates_.empty() && fates_[id].opener ? fates_[id].opener : id; }
    ir::Value merged(ir::Value value) const {
        return !fates_.empty() && value.inst() && fates_[value.inst()].twin ? fates_[value.inst()].twin : value;
    }

    /// Until this is called, the body is as it was.
    void apply();

private:
    struct Fate {
        ir::InstId opener;
        ir::InstId twin;
    };

    Fate& fate_of(ir::InstId id);
    PlainVector<ir::InstId> new_order() const;

    ir::Body& body_;
    IdVector<ir::InstId, Fate> fates_;  ///< Empty until the first has one.
    SmallVector<ir::InstId, 32> affected_;
};

/// Whether a value of this type may be computed early. An aggregate would hold too many registers meanwhile, and
/// NVIDIA's driver crashes on some loops that carry bools from before them.
bool can_be_held(const ir::Module& module, ir::TypeId type);

/// Whether an instruction can do no harm where it was not asked for: it is pure, and cannot fault or leave an array.
bool is_harmless(const ir::Module& module, const ir::Body& body, ir::InstId id);

/// Whether an invocation at `first` is sure to get to `last`, in the same region. False if they are far apart.
bool always_reaches(const ir::Body& body, ir::InstId first, ir::InstId last);

}  // namespace umber::passes
