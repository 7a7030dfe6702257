#include "passes/optimize/narrow_loads.h"

#include <algorithm>

#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

namespace {

bool is_compound(const Type& type) {
    return type.kind == TypeKind::Struct || type.kind == TypeKind::Enum || type.kind == TypeKind::Array;
}

class LoadNarrower {
public:
    LoadNarrower(Module& module, const Body& body) : module_(module), body_(body), uses_(body.insts.size()) {
        for (uint32_t index = body.insts.size(); index-- > 0;) {
            const InstId user(index);
            for (const Value operand : body.operands(user)) {
                if (!operand.inst()) continue;
                Uses& uses = uses_[operand.inst()];
                uses.is_used_whole |= body[user].op != Op::Extract;
                if (body[user].op == Op::Extract) uses_[user].next_extract = std::exchange(uses.first_extract, user);
            }
        }
    }

    bool has_work() const {
        for (const InstId id : body_.insts.ids()) {
            if (body_[id].op == Op::Load && is_only_taken_apart(id)) return true;
        }
        return false;
    }

    Body run() {
        Builder builder(module_);
        Rewriter rewriter(builder, body_);
        constexpr OpSet kStops{Op::Load, Op::Extract};
        for (InstId id = rewriter.first(kStops); id; id = rewriter.next(id, kStops)) {
            if (body_[id].op == Op::Load && is_only_taken_apart(id)) {
                load(builder, rewriter, id, rewriter.map(body_.operands(id)[0]));
            } else if (!uses_[id].is_loaded) {
                rewriter.copy(id);
            }
        }
        return builder.finish();
    }

private:
    struct Uses {
        InstId first_extract;
        InstId next_extract;  ///< From the same aggregate as this one.
        bool is_used_whole = false;
        bool is_loaded = false;
    };

    bool is_only_taken_apart(InstId id) const {
        return uses_[id].first_extract && !uses_[id].is_used_whole && is_compound(module_.types[body_[id].type]);
    }

    /// Gives `id`, or else the extracts from it, the value at `pointer`.
    void load(Builder& builder, Rewriter& rewriter, InstId id, Value pointer) {
        uses_[id].is_loaded = true;
        if (!is_only_taken_apart(id)) return rewriter.replace(id, builder.load(pointer));
        const bool is_array = module_.types[body_[id].type].kind == TypeKind::Array;
        for (InstId extract = uses_[id].first_extract; extract; extract = uses_[extract].next_extract) {
            const uint32_t member = body_[extract].immediate;
            load(builder, rewriter, extract,
                 is_array ? builder.element_pointer(pointer, module_.u32(member))
                          : builder.field_pointer(pointer, member));
        }
    }

    Module& module_;
    const Body& body_;
    IdVector<InstId, Uses> uses_;
};

}  // namespace

bool narrow_loads(Module& module, Function& function) {
    const Body& body = function.body;
    const auto takes_load_apart = [&](const Inst& inst) {
        const InstId source = inst.op == Op::Extract ? body.operands(inst)[0].inst() : InstId();
        return source && body[source].op == Op::Load && is_compound(module.types[body[source].type]);
    };
    if (std::ranges::none_of(body.insts, takes_load_apart)) return false;
    LoadNarrower narrower(module, function.body);
    if (!narrower.has_work()) return false;
    function.body = narrower.run();
    return true;
}

}  // namespace umber::passes
