#include "passes/optimize/substitution.h"

#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

void Substitution::replace(InstId id, Value value) {
    replacements_.resize(body_.insts.size());
    replacements_[id] = value;
}

bool Substitution::apply() {
    if (replacements_.empty()) return false;
    for (Value& replacement : replacements_) replacement = (*this)(replacement);  // In order, so chains stay short.
    bool has_changed = false;
    for (const InstId id : body_.insts.ids()) {
        for (const Value& operand : body_.operands(id)) {
            if (!operand.inst() || !replacements_[operand.inst()]) continue;
            set_operand(body_, id, static_cast<size_t>(&operand - body_.operands(id).data()), (*this)(operand));
            has_changed = true;
        }
    }
    return has_changed;
}

void refold(Module& module, Function& function) {
    Builder builder(module);
    Rewriter(builder, function.body).copy_until(InstId(0), {});
    function.body = builder.finish();
}

}  // namespace umber::passes
