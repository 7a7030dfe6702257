#include "passes/legalize/target/expand.h"

#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

namespace {

bool expand_once(Module& module, FunctionId function, Helpers& helpers, const Expansion& expansion) {
    // Adding a helper moves the functions.
    Body source = std::move(module.functions[function].body);
    Builder builder(module);
    Rewriter rewriter(builder, source);
    bool has_changed = false;
    for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
        const Inst& inst = source[id];
        const Value value = inst.op > Op::Call ? expansion(builder, helpers, inst, rewriter.map_operands(id)) : Value();
        if (value) {
            rewriter.replace(id, value);
            has_changed = true;
        } else {
            rewriter.copy(id);
        }
    }
    module.functions[function].body = has_changed ? builder.finish() : std::move(source);
    return has_changed;
}

}  // namespace

bool expand(Module& module, Rounds rounds, const Expansion& expansion) {
    Helpers helpers(module);
    bool has_changed = false;
    for (uint32_t index = 0; index < module.functions.size(); ++index) {
        const FunctionId function{index};
        if (module.functions[function].body.insts.size() == 0) continue;
        while (expand_once(module, function, helpers, expansion)) {
            has_changed = true;
            if (rounds == Rounds::One) break;
        }
    }
    return has_changed;
}

}  // namespace umber::passes
