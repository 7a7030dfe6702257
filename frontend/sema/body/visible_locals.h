#pragma once

#include "frontend/sema/tree.h"

namespace umber::sema {

/// The locals in scope, innermost last. Those whose names hash alike are chained, innermost first.
class VisibleLocals {
public:
    size_t size() const { return locals_.size(); }
    Local* operator[](size_t index) const { return locals_[index]; }
    Local* const* begin() const { return locals_.begin(); }
    Local* const* end() const { return locals_.end(); }

    void push(Local* local) {
        locals_.push_back(local);
        if (locals_.size() <= 2 * chain_count()) return link(local);
        wide_chains_.assign(8 * chain_count(), nullptr);
        for (Local* visible : locals_) link(visible);
    }
    void truncate(size_t count) {
        for (; locals_.size() > count; locals_.pop_back()) chain_of(locals_.back()->name) = locals_.back()->earlier;
    }

    /// The innermost of this name, or null.
    Local* find(Symbol name) const {
        return first_named(name, wide_chains_.empty() ? chains_[name.index % kChains]
                                                      : wide_chains_[name.index & (wide_chains_.size() - 1)]);
    }
    /// The next of the same name outwards, or null.
    static Local* shadowed_by(const Local& local) { return first_named(local.name, local.earlier); }

private:
    static constexpr size_t kChains = 32;

    static Local* first_named(Symbol name, Local* chain) {
        while (chain != nullptr && chain->name != name) chain = chain->earlier;
        return chain;
    }
    size_t chain_count() const { return wide_chains_.empty() ? kChains : wide_chains_.size(); }
    Local*& chain_of(Symbol name) {
        return wide_chains_.empty() ? chains_[name.index % kChains]
                                    : wide_chains_[name.index & (wide_chains_.size() - 1)];
    }
    void link(Local* local) { local->earlier = std::exchange(chain_of(local->name), local); }

    SmallVector<Local*, 32> locals_;
    std::array<Local*, kChains> chains_{};
    std::vector<Local*> wide_chains_;  ///< They take over in a body with many locals.
};

}  // namespace umber::sema
