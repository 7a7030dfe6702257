// Divides each type into a bounded number of *leaves*, so that an analysis can keep a fact for each field, vector lane
// and element without its work growing with the size of a value.
#pragma once

#include "ir/module.h"
#include "ir/support/small_vector.h"

namespace umber::passes {

/// The leaves of a value that some member of it may have.
struct LeafSpot {
    ir::TypeId type;
    /// Where the member's first leaf may be. There are several behind an index that is not known.
    SmallVector<uint32_t, 4> starts;
    bool is_exact = true;    ///< Whether those leaves stand for this member and nothing else.
    bool is_merged = false;  ///< Whether one leaf stands for all of the member.
};

/// The elements of a long array share their leaves, and a matrix or a very large struct is a single leaf.
class Leaves {
public:
    explicit Leaves(const ir::TypeTable& types);

    uint32_t count(ir::TypeId type) const { return shapes_[type].count; }
    /// `index` is none if it is not known.
    LeafSpot member(const LeafSpot& whole, std::optional<uint64_t> index) const;

    /// Calls `visit` with the number of each leaf of the member, and a leaf of the whole that may hold it.
    template <class Visit>
    void for_each(const LeafSpot& spot, const Visit& visit) const {
        for (const uint32_t start : spot.starts) {
            for (uint32_t leaf = 0; leaf < count(spot.type); ++leaf) visit(leaf, spot.is_merged ? start : start + leaf);
        }
    }

private:
    enum class Members : uint8_t { Apart, Overlaid, Merged };

    struct Shape {
        uint32_t count = 1;
        Members members = Members::Merged;
    };

    Shape shape_of(const ir::Type& type) const;

    const ir::TypeTable& types_;
    IdVector<ir::TypeId, Shape> shapes_;
};

}  // namespace umber::passes
