#include "passes/check/check_rays.h"

#include <optional>

#include "passes/check/call_chain.h"
#include "passes/codes.h"

namespace umber::passes {

using namespace ir;

namespace {

class RayChecker {
public:
    RayChecker(const Module& module, Diagnostics& diagnostics)
        : module_(module), diagnostics_(diagnostics), callers_(module.functions.size()) {}

    void check(const EntryPoint& entry) {
        std::vector<FunctionId> reached{entry.function};
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
        for (size_t next = 0; next < reached.size(); ++next) {
            const FunctionId function = reached[next];
            const Body& body = module_.functions[function].body;
            for (const InstId id : body.insts.ids()) {
                if (body[id].op != Op::Call) {
                    visit({function, id});
                } else if (!callers_[body[id].callee()].inst) {
                    callers_[body[id].callee()] = {function, id};
                    reached.push_back(body[id].callee());
                }
            }
        }
        if (!lane_ || !hand_over_) return;
        report(*lane_, "a shader that runs other shaders cannot ask for its place in a subgroup")
            .note("while they run, the device may move it to another lane");
    }

private:
    struct Place {
        FunctionId function;
        InstId inst;
    };

    const Body& body_of(Place place) const { return module_.functions[place.function].body; }

    void visit(Place place) {
        const Inst& inst = body_of(place)[place.inst];
        if (inst.op == Op::SubgroupLane && !lane_) lane_ = place;
        hand_over_ |= inst.op == Op::TraceRay || inst.op == Op::CallShader || inst.op == Op::ReportHit;
        if (inst.op != Op::ReportHit || inst.operand_count < 3) return;
        const TypeId type = module_.type_of(body_of(place), body_of(place).operands(inst).back());
        if (!attributes_) {
            attributes_ = type;
            first_report_ = body_of(place).spans[place.inst];
        }
        if (type == attributes_) return;
        report(place, "an intersection shader reports one type of attributes")
            .label(first_report_, "this reports another")
            .help("make them the variants of an enum");
    }

    Diagnostic& report(Place place, std::string message) {
        Diagnostic& error = diagnostics_.report(kBadRayShader, body_of(place).spans[place.inst], std::move(message));
        for (Place call = callers_[place.function]; call.inst && error.chain.size() < kMaxChainLength;
             call = callers_[call.function]) {
            add_call(error, module_, call.function, call.inst);
        }
        return error;
    }

    const Module& module_;
    Diagnostics& diagnostics_;
    IdVector<FunctionId, Place> callers_;  ///< The first call of each.
    std::optional<Place> lane_;
    bool hand_over_ = false;
    TypeId attributes_;
    Span first_report_;
};

}  // namespace

void check_rays(const Module& module, const EntryPoint& entry, Diagnostics& diagnostics) {
    if (stages::kRayTracing.contains(entry.stage)) RayChecker(module, diagnostics).check(entry);
}

}  // namespace umber::passes
