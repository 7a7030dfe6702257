#include "passes/optimize/bypass_copies.h"

#include <algorithm>

#include "ir/support/small_vector.h"
#include "passes/analysis/effects.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

namespace {

struct Usage {
    Value contents;  ///< What every store writes.
    SmallVector<InstId, 2> stores;
    InstId first_read;  ///< The first and last instructions that load through its address or compute another from it.
    InstId last_read;
    bool may_vary = false;
};

bool may_lead_to_variable(Op op) { return op == Op::Variable || is_pointer_step(op); }

/// Keyed by variable.
WordMap<Usage> find_usages(const Body& body) {
    WordMap<Usage> usages;
    for (const InstId user : body.insts.ids()) {
        const Op op = body[user].op;
        const bool reads = op == Op::Load || op == Op::FieldPointer || op == Op::ElementPointer;
        for (const Value operand : body.operands(user)) {
            if (!operand.inst() || !may_lead_to_variable(body[operand.inst()].op)) continue;
            const InstId root = body.root_of(operand).inst();
            if (!root || body[root].op != Op::Variable) continue;
            Usage& usage = usages[root.index];
            if (reads) {
                if (!usage.first_read) usage.first_read = user;
                usage.last_read = user;
            } else if (op == Op::Store && operand == root) {
                const Value value = body.operands(user)[1];
                usage.may_vary |= usage.contents && usage.contents != value;
                usage.contents = value;
                usage.stores.push_back(user);
            } else {
                usage.may_vary = true;
            }
        }
    }
    return usages;
}

class ConstantGlobals {
public:
    explicit ConstantGlobals(Module& module) : module_(module) {}

    GlobalId holding(ConstantId contents, Symbol name, Span span) {
        for (; indexed_.index < module_.globals.size(); ++indexed_.index) {
            const Global& global = module_.globals[indexed_];
            if (global.space == AddressSpace::Constant) by_contents_[global.initializer.index] = indexed_;
        }
        if (const GlobalId* known = by_contents_.find(contents.index)) return *known;
        return module_.add_global({.name = name,
                                   .span = span,
                                   .space = AddressSpace::Constant,
                                   .type = module_.constants[contents].type,
                                   .is_read_only = true,
                                   .initializer = contents});
    }

private:
    Module& module_;
    WordMap<GlobalId> by_contents_;
    GlobalId indexed_{0};
};

bool can_initialize_global(const Module& module, ConstantId id) {
    const Constant& constant = module.constants[id];
    return (constant.kind == ConstantKind::Composite || constant.kind == ConstantKind::Zero) &&
           !module.types[constant.type].is_specialized && !module.types[constant.type].is_opaque;
}

/// The read-only memory that the variable was copied from, if the copy is made on the way to every read.
Value source_of_copy(const Module& module, const Body& body, const ControlFlow& flow, const Usage& usage) {
    const InstId load = usage.contents.inst();
    if (!load || body[load].op != Op::Load || !is_repeatable(module, body, load)) return {};
    const InstId store = usage.stores[0];
    return store < usage.first_read && usage.last_read < flow.region_end(store) ? body.operands(load)[0] : Value();
}

}  // namespace

bool bypass_copies(Module& module, Function& function, const ControlFlow& flow) {
    Body& body = function.body;
    const auto fills_variable = [&](const Inst& inst) {
        if (inst.op != Op::Store) return false;
        const InstId pointer = body.operands(inst)[0].inst();
        const InstId stored = body.operands(inst)[1].inst();
        return pointer && body[pointer].op == Op::Variable && (!stored || body[stored].op == Op::Load);
    };
    if (std::ranges::none_of(body.insts, fills_variable)) return false;
    ConstantGlobals constant_globals(module);
    Substitution substitution(body);
    for (const auto& [key, usage] : find_usages(body)) {
        if (usage.may_vary || !usage.first_read) continue;
        const InstId variable(static_cast<uint32_t>(key));
        const ConstantId constant = usage.contents.constant();
        const Value source = constant && can_initialize_global(module, constant)
                                 ? constant_globals.holding(constant, body[variable].name(), body.spans[variable])
                                 : source_of_copy(module, body, flow, usage);
        if (!source) continue;
        substitution.replace(variable, source);
        for (const InstId store : usage.stores) erase_instruction(body, store);
    }
    return substitution.apply();
}

}  // namespace umber::passes
