// For the last passes, whose work a `Builder`'s simplifications could undo.
#pragma once

#include <utility>
#include <vector>

#include "ir/builder.h"

namespace umber::passes {

/// Appends instructions exactly as they are given, and links the markers of structure.
class BodyWriter {
public:
    /// Makes room for about as much as `source` has.
    void reserve_like(const ir::Body& source) {
        const uint32_t instructions = source.insts.size() + source.insts.size() / 4;
        body_.insts.reserve(instructions);
        body_.spans.reserve(instructions);
        body_.operand_pool.reserve(source.operand_pool.size() + source.operand_pool.size() / 4);
    }
    void set_span(Span span) { span_ = span; }
    ir::Body finish() { return std::move(body_); }

    ir::InstId append(ir::Inst inst, List<ir::Value> operands = {}) {
        const ir::InstId id(body_.insts.size());
        inst.first_operand = size32(body_.operand_pool);
        inst.operand_count = size32(operands);
        inst.next_arm = {};
        inst.mark_changed();
        if (ir::has(inst.op, ir::kArm) || inst.op == ir::Op::End) inst.immediate = link(inst.op, id).index;
        if (ir::has(inst.op, ir::kOpener)) open_.push_back({id, id});
        body_.operand_pool.append(operands);
        body_.spans.push(span_);
        return body_.insts.push(inst);
    }

    /// For an instruction that is no marker of structure. `map` gives each operand's new value.
    template <class Map>
    ir::InstId append_mapped(ir::Inst inst, List<ir::Value> operands, const Map& map) {
        inst.first_operand = size32(body_.operand_pool);
        for (const ir::Value operand : operands) body_.operand_pool.push_back(map(operand));
        body_.spans.push(span_);
        return body_.insts.push(inst);
    }

    void exit(ir::Op op, ir::InstId target, List<ir::Value> values = {}) {
        append({.op = op, .immediate = target.index}, values);
    }

private:
    struct Open {
        ir::InstId opener;
        ir::InstId last_arm;
    };

    /// Gives the opener.
    ir::InstId link(ir::Op op, ir::InstId marker) {
        const ir::InstId opener = open_.back().opener;
        if (body_[opener].op == ir::Op::If || body_[opener].op == ir::Op::Switch) {
            body_.insts[std::exchange(open_.back().last_arm, marker)].next_arm = marker;
        }
        if (op == ir::Op::End) {
            body_.insts[opener].immediate = marker.index;
            open_.pop_back();
        }
        return opener;
    }

    ir::Body body_;
    Span span_;
    std::vector<Open> open_;
};

}  // namespace umber::passes
