#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

SmallVector<InstId> arms_of(const Body& body, InstId opener) {
    const Inst& inst = body[opener];
    SmallVector<InstId> arms;
    if (inst.op != Op::Switch) arms.push_back(opener);
    if (inst.op == Op::Block || inst.op == Op::Loop) return arms;
    for (InstId arm = inst.next_arm; arm != inst.end(); arm = body[arm].next_arm) arms.push_back(arm);
    return arms;
}

Body RegionCopier::run() {
    copy_region(InstId(0));
    return builder_.finish();
}

void RegionCopier::stand_at(InstId id) {
    builder_.set_span(body_.spans[id]);
    builder_.set_flags(body_[id].flags);
}

void RegionCopier::copy(InstId id) {
    stand_at(id);
    rewriter_.copy(id);
}

void RegionCopier::copy_region(InstId first) {
    for (InstId id = first; builder_.is_reachable();) {
        id = rewriter_.copy_until(id, stops_);
        if (has(body_[id].op, kOpener)) {
            id = copy_construct(id);
        } else if (has(body_[id].op, kTerminator)) {
            return copy_terminator(id);
        } else {
            copy_operation(id);
            ++id.index;
        }
    }
}

InstId RegionCopier::copy_construct(InstId opener) {
    copy(opener);
    receive(opener, copy_arms(opener));
    return first_after(body_, opener);
}

Values RegionCopier::copy_arms(InstId opener) {
    if (body_[opener].op != Op::Switch) copy_region(first_inside(body_, opener));
    for (InstId arm = body_[opener].next_arm; arm && body_[arm].op != Op::End; arm = body_[arm].next_arm) {
        copy(arm);
        copy_region(first_inside(body_, arm));
    }
    return builder_.end();
}

Values RegionCopier::copy_only_arm(InstId opener, InstId marker) {
    stand_at(opener);
    rewriter_.set_label(opener, builder_.begin_block());
    copy_region(first_inside(body_, marker));
    return builder_.end();
}

List<Value> RegionCopier::receive(InstId opener, List<Value> values) {
    if (!builder_.is_reachable()) return {};
    for (const InstId result : body_.results(opener)) {
        rewriter_.replace(result, values.front());
        builder_.suggest_name(values.front(), body_[result].name());
        values = values.subspan(1);
    }
    return values;
}

}  // namespace umber::passes
