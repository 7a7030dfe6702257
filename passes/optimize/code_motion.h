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

}  // namespace umber::passes
