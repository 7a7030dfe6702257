// One quick look at a module, which spares most of them the analyses that rare operations call for.
#pragma once

#include <algorithm>
#include <array>
#include <iterator>

#include "ir/module.h"

namespace umber::spirv {

/// The operations in all of a module's functions, whether or not an entry point reaches them.
class UsedOps {
public:
    explicit UsedOps(const ir::Module& module) {
        for (const ir::Function& function : module.functions) {
            for (const ir::Inst& inst : function.body.insts) is_used_[static_cast<size_t>(inst.op)] = true;
        }
    }

    bool has(ir::Op op) const { return is_used_[static_cast<size_t>(op)]; }
    /// Whether it has one from `first` to `last`, in the order of `ops.def`.
    bool has_any(ir::Op first, ir::Op last) const {
        const auto* const end = is_used_.data() + static_cast<size_t>(last) + 1;
        return std::find(is_used_.data() + static_cast<size_t>(first), end, true) != end;
    }
    bool has_any(ir::OpShape shape) const {
        for (size_t op = 0; op < is_used_.size(); ++op) {
            if (is_used_[op] && ir::kOpTable[op].shape == shape) return true;
        }
        return false;
    }
    bool has_atomic_or_fence() const {
        return has(ir::Op::Fence) || has(ir::Op::ImageAtomic) ||
               has_any(ir::Op::AtomicLoad, ir::Op::AtomicCompareExchange);
    }

private:
    std::array<bool, std::size(ir::kOpTable)> is_used_{};
};

}  // namespace umber::spirv
