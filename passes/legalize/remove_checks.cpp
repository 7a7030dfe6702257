#include "passes/legalize/remove_checks.h"

namespace umber::passes {

void remove_checks(ir::Module& module) {
    for (ir::Function& function : module.functions) {
        for (ir::Inst& inst : function.body.insts) {
            if (has(inst.op, ir::kCheck)) inst = {};
        }
    }
}

}  // namespace umber::passes
