// A cheap first look at uniformity, with one bit for each value and construct. What it finds uniform, `Uniformity` does
// too. It gives up on variables, on the results of calls, and on the members of a value of which any diverges.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "ir/module.h"
#include "ir/support/small_vector.h"

namespace umber::passes {

class RoughUniformity {
public:
    explicit RoughUniformity(const ir::Module& module) : module_(module), divergent_params_(module.functions.size()) {}

    /// Takes a function of a resolved module, after all its callers.
    void analyze(ir::FunctionId function, const std::function<bool(ir::FunctionId)>& may_discard);
    /// For the latest function: whether those who enter it together surely all reach a call or an op, or all miss it.
    bool is_reached_together(ir::InstId inst) const { return is_settled_ && !facts_[inst].is_missed; }

private:
    struct Facts {
        /// Of a value. For an opener: the invocations may be apart somewhere in the construct.
        bool diverges = false;
        bool is_missed = false;
    };

    static uint64_t bit_of(size_t parameter) { return uint64_t{1} << std::min<size_t>(parameter, 63); }
    bool diverges(ir::Value value) const { return value.inst() && facts_[value.inst()].diverges; }
    bool is_source(const ir::Inst& inst) const;
    void raise(ir::InstId id);
    bool part_up_to(ir::InstId construct, bool is_parted);
    void pass(ir::InstId first_receiver, List<ir::Value> values, bool is_parted);
    void visit_structure(ir::InstId id, const ir::Inst& inst);

    const ir::Module& module_;
    std::vector<uint64_t> divergent_params_;  ///< By function, with `bit_of` each.

    const ir::Body* body_ = nullptr;
    IdVector<ir::InstId, Facts> facts_;
    SmallVector<ir::InstId, 16> open_;
    bool have_some_left_ = false;
    bool is_settled_ = false;
};

}  // namespace umber::passes
