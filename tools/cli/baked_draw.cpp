#include "tools/cli/baked_draw.h"

#include <utility>

namespace umber::cli {

BakedDraw::BakedDraw(Session& session) : session_(session) {
    for (FieldValue& field : std::exchange(session.options.baked_fields, {})) values_.push_back({std::move(field)});
    session.options.specializable = !values_.empty();
}

void BakedDraw::bake(CompileResult& part) {
    if (!part.general) return;
    std::vector<FieldValue> fitting;
    for (Value& value : values_) {
        CompileResult trial = session_.compiler().specialize(*part.general, {value.field});
        if (trial.status == Status::BadRequest) {
            value.refusals.push_back(std::move(trial));
        } else {
            value.is_baked = true;
            fitting.push_back(value.field);
        }
    }
    Session::Compiled baked{session_.compiler().specialize(*part.general, fitting)};
    if (!baked.result.ok()) {
        session_.accept(baked);
        throw Failure{baked.result.status};
    }
    part.outputs = std::move(baked.result.outputs);
}

void BakedDraw::require_every_value_baked() {
    bool is_all_baked = true;
    for (Value& value : values_) {
        if (value.is_baked) continue;
        is_all_baked = false;
        for (CompileResult& refusal : value.refusals) session_.accept({std::move(refusal)});
    }
    if (!is_all_baked) throw Failure{Status::BadRequest};
}

}  // namespace umber::cli
