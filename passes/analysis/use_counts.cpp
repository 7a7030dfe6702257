#include "passes/analysis/use_counts.h"

namespace umber::passes {

using namespace ir;

IdVector<InstId, uint32_t> count_uses(const Body& body) {
    IdVector<InstId, uint32_t> uses(body.insts.size());
    for (const Inst& inst : body.insts) {
        for (const Value operand : body.operands(inst)) {
            if (operand.inst()) ++uses[operand.inst()];
        }
    }
    return uses;
}

}  // namespace umber::passes
