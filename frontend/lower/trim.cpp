#include "frontend/lower/trim.h"

#include "ir/support/small_vector.h"

namespace umber::lower {
namespace {

using ir::InstId;
using ir::Op;

class Trimmer {
public:
    Trimmer(const ir::Module& module, ir::Body& body) : module_(module), body_(body), marks_(body.insts.size(), 0) {}

    void run() {
        bool drops_merges = false;
        // Every use of a value follows it, and a construct's exits lie between its carried values and its results.
        for (InstId id(body_.insts.size()); id.index-- != 0;) {
            ir::Inst& inst = body_.insts[id];
            if (inst.op <= Op::Extract && is_needless(id, inst)) {
                drops_merges |= inst.op == Op::Carried || inst.op == Op::Result;
                marks_[id] |= kDropped;
                inst = {};
            } else if (inst.op == Op::Break || inst.op == Op::Continue) {
                note_exit(inst);
            } else {
                for (const ir::Value operand : body_.operands(inst)) use(operand);
            }
        }
        // Other gaps do no harm, but a construct's merges must stand together.
        if (drops_merges) close_gaps();
    }

private:
    enum Marks : uint8_t { kUsed = 1, kVaries = 2, kDropped = 4 };

    bool is_dropped(InstId id) const { return (marks_[id] & kDropped) != 0; }

    bool is_needless(InstId id, const ir::Inst& inst) const {
        if (inst.op == Op::Carried) return (marks_[id] & kVaries) == 0;
        if ((marks_[id] & kUsed) != 0) return false;
        switch (inst.op) {
            case Op::Nop:
            case Op::Extract:
            case Op::FieldPointer:
            case Op::ElementPointer:
            case Op::Unsize:
            case Op::ArrayLength: return true;
            // Views meet in these two, which may be an error.
            case Op::Construct: return module_.types[inst.type].kind != ir::TypeKind::Array;
            case Op::Result: return !module_.types[inst.type].has_pointer;
            default: return false;
        }
    }

    /// The first of the merges that take the operands of an exit from `opener`.
    static InstId first_receiver(const ir::Inst& exit, const ir::Inst& opener) {
        return InstId((exit.op == Op::Break ? opener.end() : exit.construct()).index + 1);
    }

    void note_exit(const ir::Inst& exit) {
        InstId receiver = first_receiver(exit, body_[exit.construct()]);
        for (const ir::Value operand : body_.operands(exit)) {
            if (operand != receiver) marks_[receiver] |= kVaries;
            if (!is_dropped(receiver)) use(operand);
            ++receiver.index;
        }
    }

    void use(ir::Value value) {
        if (value.inst()) marks_[value.inst()] |= kUsed;
    }

    void close_gaps() {
        moved_.resize(body_.insts.size());
        InstId to(0);
        for (const InstId id : body_.insts.ids()) {
            if (is_dropped(id)) continue;
            ir::Inst inst = body_[id];
            if (inst.op < Op::Return) {
                move_structure(id, inst, to);
            } else {
                for (ir::Value& operand : operands_of(inst)) operand = moved(operand, inst);
            }
            moved_[id] = to;
            body_.insts[to] = inst;
            body_.spans[to] = body_.spans[id];
            ++to.index;
        }
        body_.insts.truncate(to);
        body_.spans.truncate(to);
    }

    std::span<ir::Value> operands_of(const ir::Inst& inst) {
        return {body_.operand_pool.data() + inst.first_operand, inst.operand_count};
    }

    /// A carried value that is dropped gives way to its initial one.
    ir::Value moved(ir::Value operand, ir::Inst& user) const {
        if (!operand.inst()) return operand;
        if (is_dropped(operand.inst())) user.mark_changed();
        return moved_[operand.inst()];
    }

    void move_structure(InstId id, ir::Inst& inst, InstId to) {
        const bool is_exit = inst.op == Op::Break || inst.op == Op::Continue;
        InstId receiver = inst.op == Op::Loop ? InstId(id.index + 1) : InstId();
        if (is_exit || inst.op == Op::End || has(inst.op, ir::kArm)) {
            const InstId opener = moved_[inst.construct()].inst();
            if (is_exit) receiver = first_receiver(inst, body_[opener]);
            inst.immediate = opener.index;
            if (!is_exit) link(inst, to);
        }
        if (has(inst.op, ir::kOpener)) last_arms_.push_back(to);

        const std::span<ir::Value> operands = operands_of(inst);
        inst.operand_count = 0;
        for (const ir::Value operand : operands) {
            if (!receiver || !is_dropped(receiver)) {
                operands[inst.operand_count++] = moved(operand, inst);
            } else if (inst.op == Op::Loop) {
                moved_[receiver] = moved(operand, inst);
            }
            if (receiver) ++receiver.index;
        }
    }

    /// Points what leads to an arm or an end at its new place.
    void link(const ir::Inst& inst, InstId place) {
        ir::Inst& opener = body_.insts[inst.construct()];
        if (opener.op == Op::If || opener.op == Op::Switch) body_.insts[last_arms_.back()].next_arm = place;
        last_arms_.back() = place;
        if (inst.op != Op::End) return;
        opener.immediate = place.index;
        last_arms_.pop_back();
    }

    const ir::Module& module_;
    ir::Body& body_;
    IdVector<InstId, uint8_t> marks_;
    IdVector<InstId, ir::Value> moved_;
    SmallVector<InstId, 16> last_arms_;  ///< For each open construct, where its opener or latest arm now is.
};

}  // namespace

void trim(const ir::Module& module, ir::Body& body) { Trimmer(module, body).run(); }

}  // namespace umber::lower
