#include "passes/optimize/remove_dead_stores.h"

#include <algorithm>

#include "ir/support/small_vector.h"
#include "passes/analysis/memory_areas.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Older stores than the last so many are taken to be read.
constexpr size_t kMostUnreadStores = 16;

class DeadStoreRemover {
public:
    DeadStoreRemover(const Module& module, Body& body) : module_(module), body_(body) {}

    bool run() {
        for (const InstId id : body_.insts.ids()) {
            const Op op = body_[id].op;
            if (has(op, kPure) && !has(op, kGpuState)) continue;
            if (op == Op::Load) {
                forget_if([&](InstId store) { return may_overlap(module_, body_, target(store), target(id)); });
            } else if (op == Op::Store && !is_coherent(module_, body_, target(id))) {
                visit_store(id);
            } else if (op != Op::Variable && op != Op::Nop) {
                unread_.clear();
                unwritten_since_ = id.index + 1;
            }
        }
        return has_changed_;
    }

private:
    Value target(InstId access) const { return body_.operands(access)[0]; }

    template <class Predicate>
    void forget_if(const Predicate& predicate) {
        unread_.resize(
            static_cast<size_t>(std::remove_if(unread_.begin(), unread_.end(), predicate) - unread_.begin()));
    }

    void remove(InstId store) {
        erase_instruction(body_, store);
        has_changed_ = true;
    }

    void visit_store(InstId store) {
        const InstId load = body_.operands(store)[1].inst();
        if (load && load.index >= unwritten_since_ && body_[load].op == Op::Load && target(load) == target(store))
            return remove(store);
        forget_if([&](InstId earlier) {
            if (!overwrites(store, earlier)) return false;
            remove(earlier);
            return true;
        });
        if (unread_.size() == kMostUnreadStores) {
            std::shift_left(unread_.begin(), unread_.end(), 1);
            unread_.pop_back();
        }
        unread_.push_back(store);
        unwritten_since_ = store.index + 1;
    }

    bool overwrites(InstId store, InstId earlier) const {
        for (Value place = target(earlier); place != target(store); place = body_.operands(place.inst())[0]) {
            if (!place.inst() || !is_pointer_step(body_[place.inst()].op)) return false;
            // The place of an address is no part of what it starts from.
            if (body_[place.inst()].op == Op::AtAddress) return false;
        }
        // Storing an enum in a buffer leaves the bytes of its other payloads alone.
        const Type& type = module_.types[module_.type_of(body_, body_.operands(store)[1])];
        const bool may_hold_enum = type.kind == TypeKind::Enum || type.depth > 1;
        return !may_hold_enum || !body_.root_of(target(store)).global();
    }

    const Module& module_;
    Body& body_;
    SmallVector<InstId, kMostUnreadStores> unread_;
    uint32_t unwritten_since_ = 0;  ///< The position after the last instruction that may write.
    bool has_changed_ = false;
};

}  // namespace

bool remove_dead_stores(const Module& module, Function& function) {
    return DeadStoreRemover(module, function.body).run();
}

}  // namespace umber::passes
