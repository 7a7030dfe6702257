#include "passes/legalize/choose_fallbacks.h"

#include <algorithm>

#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

void choose_fallbacks(Module& module, bool targets_spirv) {
    for (Function& function : module.functions) {
        const Body& body = function.body;
        if (std::ranges::find(body.insts, Op::TargetsSpirv, &Inst::op) == body.insts.end()) continue;
        Builder builder(module);
        Rewriter rewriter(builder, body);
        for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
            body[id].op == Op::TargetsSpirv ? rewriter.replace(id, module.boolean(targets_spirv)) : rewriter.copy(id);
        }
        function.body = builder.finish();
    }
}

}  // namespace umber::passes
