// What SPIR-V for Vulkan cannot express and `passes::check` lets through, found before optimisation so that the verdict
// does not depend on it. The writer enforces the limits once more, since inlining and folding make things that the
// source did not have.
#include <algorithm>
#include <utility>

#include "backends/spirv/codes.h"
#include "backends/spirv/emit.h"
#include "backends/spirv/limits.h"
#include "backends/spirv/queries.h"
#include "ir/layout.h"
#include "ir/text.h"

namespace umber::spirv {
namespace {

using ir::InstId;
using ir::Op;

class TargetChecker {
public:
    TargetChecker(const ir::Module& module, Diagnostics& diagnostics)
        : module_(module), diagnostics_(diagnostics), layouts_(module.types) {}

    void check() {
        if (has_excess()) {
            measure_types();
            measure_constants();
        }
        for (const ir::Global& global : module_.globals) check_global(global);
        for (const ir::EntryPoint& entry : module_.entry_points) check_fragment_outputs(entry);
        for (const ir::Function& function : module_.functions) check_function(function);
    }

private:
    /// A limit that a type or constant exceeds, itself or by a part. It is reported where the first of them is used.
    struct Excess {
        const Limit* limit = nullptr;
        uint32_t culprit = 0;  ///< In `is_reported_`.
    };

    Excess new_excess(const Limit& limit) {
        is_reported_.push_back(false);
        return {&limit, size32(is_reported_) - 1};
    }

    void report(const Excess& excess, Span span) {
        if (excess.limit == nullptr || is_reported_[excess.culprit]) return;
        is_reported_[excess.culprit] = true;
        excess.limit->report(span, diagnostics_);
    }

    void check_limit(const Limit& limit, uint64_t count, Span span) {
        if (count > limit.most) limit.report(span, diagnostics_);
    }

    /// Hardly any module has, and the others are spared the tables.
    bool has_excess() const {
        for (const ir::TypeId id : IdRange<ir::TypeId>(0, module_.types.size())) {
            const ir::Type& type = module_.types[id];
            if (type.fields.size() > kStructMembers.most || type.depth > kTypeDepth.most) return true;
        }
        for (const ir::ConstantId id : IdRange<ir::ConstantId>(0, module_.constants.size())) {
            if (module_.constants[id].parts.size() > kListedElements.most) return true;
        }
        return false;
    }

    /// The parts of a type are always older than it, and so are those of a constant.
    void measure_types() {
        for (const ir::TypeId id : IdRange<ir::TypeId>(0, module_.types.size())) {
            const ir::Type& type = module_.types[id];
            Excess excess = type.element ? types_[type.element] : Excess();
            for (const ir::Field& field : type.fields) {
                if (excess.limit == nullptr) excess = types_[field.type];
            }
            if (excess.limit == nullptr && type.fields.size() > kStructMembers.most)
                excess = new_excess(kStructMembers);
            const bool is_too_deep = type.kind != ir::TypeKind::Pointer && type.depth > kTypeDepth.most;
            if (excess.limit == nullptr && is_too_deep) excess = new_excess(kTypeDepth);
            types_.push(excess);
        }
    }

    void measure_constants() {
        for (const ir::ConstantId id : IdRange<ir::ConstantId>(0, module_.constants.size())) {
            const ir::Constant& constant = module_.constants[id];
            Excess excess = types_[constant.type];
            for (const ir::ConstantId part : constant.parts) {
                if (excess.limit == nullptr) excess = constants_[part];
            }
            if (excess.limit == nullptr && constant.parts.size() > kListedElements.most) {
                excess = new_excess(kListedElements);
            }
            constants_.push(excess);
        }
    }

    void check_global(const ir::Global& global) {
        if (!is_reported_.empty()) {
            report(types_[global.type], global.span);
            if (global.initializer) report(constants_[global.initializer], global.span);
            if (types_[global.type].limit != nullptr) return;
        }
        if (global.layout == ir::Layout::None) return;

        const ir::TypeId contents = module_.contents_of(global);
        ir::TypeId tail = contents;
        uint64_t block_members = 1;
        for (; is_open_struct(module_.types[tail]); tail = module_.types[tail].fields.back().type) {
            block_members += module_.types[tail].fields.size() - 1;
        }
        check_limit(kStructMembers, block_members, global.span);

        const bool is_open = module_.types[tail].kind == ir::TypeKind::UnsizedArray;
        if (is_small(contents) && (!is_open || is_small(module_.types[tail].element))) return;
        const uint64_t stride = is_open ? layouts_.of(tail, global.layout).stride : 0;
        check_limit(kBufferBytes, std::max(layouts_.of(contents, global.layout).size, stride), global.span);
    }

    /// Whether it fits a buffer in any layout, in which each level around a scalar adds less than 64 bytes of padding.
    bool is_small(ir::TypeId id) const {
        const ir::Type& type = module_.types[id];
        return (uint64_t{type.scalar_count} + 1) * 64 * (type.depth + 2) <= kBufferBytes.most;
    }

    void check_fragment_outputs(const ir::EntryPoint& entry) {
        if (entry.stage != ir::Stage::Fragment) return;
        for (const ir::GlobalId id : entry.interface) {
            const ir::Global& global = module_.globals[id];
            if (global.space != ir::AddressSpace::Output) continue;
            if (Numeric::of(module_.types, without_arrays(module_.types, global.type)).bits != 64) continue;
            diagnostics_
                .report(kWideFragmentOutput, global.span, "a fragment shader cannot output `{}`",
                        ir::print(module_, global.type))
                .help("use a type of 32 bits, and convert with `as`");
        }
    }

    void check_function(const ir::Function& function) {
        const ir::Body& body = function.body;
        if (is_reported_.empty() && body.operand_pool.size() <= std::min(kSwitchCases.most, kListedElements.most))
            return;
        for (const InstId id : body.insts.ids()) {
            const ir::Inst& inst = body[id];
            const Span span = body.spans[id] ? body.spans[id] : function.span;
            if (!is_reported_.empty()) check_parts(body, inst, span);
            if (inst.op == Op::Switch) check_switch(body, inst, span);
            if (inst.op == Op::Construct) check_limit(kListedElements, inst.operand_count, span);
        }
    }

    void check_parts(const ir::Body& body, const ir::Inst& inst, Span span) {
        report(types_[inst.type], span);
        for (const ir::Value operand : body.operands(inst)) {
            if (operand.constant()) report(constants_[operand.constant()], span);
        }
    }

    void check_switch(const ir::Body& body, const ir::Inst& inst, Span span) {
        uint64_t values = 0;
        for (InstId arm = inst.next_arm; arm != inst.end(); arm = body[arm].next_arm) values += body[arm].operand_count;
        check_limit(kSwitchCases, values, span);
    }

    const ir::Module& module_;
    Diagnostics& diagnostics_;
    ir::Layouts layouts_;
    IdVector<ir::TypeId, Excess> types_;
    IdVector<ir::ConstantId, Excess> constants_;
    std::vector<bool> is_reported_;
};

}  // namespace

bool check_target(const ir::Module& module, Diagnostics& diagnostics) {
    const uint32_t errors_before = diagnostics.error_count();
    TargetChecker(module, diagnostics).check();
    return diagnostics.error_count() == errors_before;
}

}  // namespace umber::spirv
