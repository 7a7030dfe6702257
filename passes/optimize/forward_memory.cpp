// What can run between two accesses lies between them in the body, or in a loop around the second that the first is
// outside of. So the question is whether a range of positions holds a conflicting write, and needs no data flow.
#include "passes/optimize/forward_memory.h"

#include <algorithm>

#include "ir/support/small_vector.h"
#include "passes/analysis/memory_areas.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Past this many writes to the same memory, one is assumed to conflict.
constexpr uint32_t kMaxWritesExamined = 16;

/// Stands for every global, in the writes that an instruction may make or reveal.
constexpr Area kAnyGlobal = kNoArea;

class Forwarder {
public:
    Forwarder(const Module& module, Body& body, const ControlFlow& flow, const Effects& effects)
        : module_(module),
          body_(body),
          flow_(flow),
          effects_(effects),
          substitution_(body),
          latest_access_(body.insts.size()) {}

    bool run() {
        for (const InstId id : body_.insts.ids()) {
            const Inst& inst = body_[id];
            if (inst.op > Op::Store) continue;
            if (inst.op == Op::Loop) open_loops_.push_back(id);
            if (inst.op == Op::End && body_[inst.construct()].op == Op::Loop) open_loops_.pop_back();
            if (inst.op == Op::Store) latest_access(pointer_of(id)) = id;
            if (inst.op == Op::Load && !is_repeatable(module_, body_, id)) forward(id);
        }
        return substitution_.apply();
    }

private:
    struct Write {
        Area area;
        InstId position;

        auto operator<=>(const Write&) const = default;
    };

    Value pointer_of(InstId access) const { return body_.operands(access)[0]; }

    InstId& latest_access(Value pointer) {
        return pointer.inst() ? latest_access_[pointer.inst()] : latest_whole_access_[pointer.bits()];
    }

    /// Most bodies load from no address that they have used before, and never need these.
    void list_writes() {
        if (std::exchange(has_listed_writes_, true)) return;
        for (const InstId id : body_.insts.ids()) {
            const Inst& inst = body_[id];
            if (inst.op == Op::Store) {
                writes_.push_back({area_of(module_, body_, pointer_of(id)), id});
            } else if (inst.op == Op::Call ? effects_.has_effects(inst.callee()) : has(inst.op, kEffect)) {
                writes_.push_back({kAnyGlobal, id});
                for (const Value operand : body_.operands(inst)) {
                    if (module_.types[module_.type_of(body_, operand)].has_pointer)
                        writes_.push_back({area_of(module_, body_, operand), id});
                }
            }
        }
        std::ranges::sort(writes_);
    }

    void forward(InstId load) {
        InstId& earlier = latest_access(pointer_of(load));
        if (earlier && load < flow_.region_end(earlier) && !is_overwritten(earlier, load)) {
            substitution_.replace(load, body_[earlier].op == Op::Store ? body_.operands(earlier)[1] : Value(earlier));
        } else {
            earlier = load;
        }
    }

    bool is_overwritten(InstId earlier, InstId load) {
        list_writes();
        const auto loop = std::ranges::upper_bound(open_loops_, earlier);
        const InstId horizon = loop == open_loops_.end() ? load : body_[*loop].end();
        const Value pointer = pointer_of(load);
        const auto has_conflict = [&](Area area) {
            auto write = std::ranges::upper_bound(writes_, Write{area, earlier});
            for (uint32_t count = 0; write != writes_.end() && *write < Write{area, horizon}; ++write, ++count) {
                const InstId id = write->position;
                if (count == kMaxWritesExamined || body_[id].op != Op::Store ||
                    !are_apart(module_, body_, pointer, pointer_of(id)))
                    return true;
            }
            return false;
        };
        return has_conflict(area_of(module_, body_, pointer)) ||
               (body_.root_of(pointer).global() && has_conflict(kAnyGlobal));
    }

    const Module& module_;
    const Body& body_;
    const ControlFlow& flow_;
    const Effects& effects_;
    Substitution substitution_;
    bool has_listed_writes_ = false;
    SmallVector<Write, 32> writes_;
    SmallVector<InstId> open_loops_;
    IdVector<InstId, InstId> latest_access_;  ///< By pointer.
    WordMap<InstId> latest_whole_access_;     ///< By global.
};

}  // namespace

bool forward_memory(const Module& module, Function& function, const ControlFlow& flow, const Effects& effects) {
    const Body& body = function.body;
    for (const InstId id : body.insts.ids()) {
        if (body[id].op == Op::Load && !is_repeatable(module, body, id)) {
            return Forwarder(module, function.body, flow, effects).run();
        }
    }
    return false;
}

}  // namespace umber::passes
