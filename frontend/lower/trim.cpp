#include "frontend/lower/trim.h"

namespace umber::lower {
namespace {

using ir::InstId;
using ir::Op;

class Trimmer {
public:
    Trimmer(const ir::Module& module, ir::Body& body) : module_(module), body_(body), notes_(body.insts.size()) {}

    void run() {
        bool drops_any = false;
        // Every use of a value follows it, and a construct's exits lie between its carried values and its results.
        for (InstId id(body_.insts.size()); id.index-- != 0;) {
            notes_[id].is_dropped = is_needless(id);
            drops_any |= notes_[id].is_dropped;
            if (!notes_[id].is_dropped) note_uses(id);
        }
        if (drops_any) close_gaps();
    }

private:
    struct Note {
        ir::Value moved_to;
        bool is_used = false;
        bool varies = false;  ///< Of a carried value.
        bool is_dropped = false;
    };

    bool is_needless(InstId id) const {
        const ir::Inst& inst = body_[id];
        if (inst.op == Op::Carried) return !notes_[id].varies;
        if (notes_[id].is_used) return false;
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

    /// The first of the instructions that take the operands of a loop or an exit. None for any other.
    InstId first_receiver(InstId id, const ir::Inst& inst) const {
        if (inst.op == Op::Break) return InstId(body_[inst.construct()].end().index + 1);
        if (inst.op == Op::Continue) return InstId(inst.construct().index + 1);
        return inst.op == Op::Loop ? InstId(id.index + 1) : InstId();
    }

    void note_uses(InstId id) {
        const ir::Inst& inst = body_[id];
        if (inst.op == Op::Break || inst.op == Op::Continue) return note_exit(id, inst);
        for (const ir::Value operand : body_.operands(inst)) use(operand);
    }

    void note_exit(InstId id, const ir::Inst& exit) {
        InstId receiver = first_receiver(id, exit);
        notes_[id].moved_to = receiver;
        for (const ir::Value operand : body_.operands(exit)) {
            if (exit.op == Op::Continue && operand != receiver) notes_[receiver].varies = true;
            if (!notes_[receiver].is_dropped) use(operand);
            ++receiver.index;
        }
    }

    void use(ir::Value value) {
        if (value.inst()) notes_[value.inst()].is_used = true;
    }

    ir::Value moved(ir::Value value) const { return value.inst() ? notes_[value.inst()].moved_to : value; }

    void close_gaps() {
        InstId to(0);
        SmallVector<InstId, 16> last_arms;  // For each open construct, where its opener or latest arm now is.
        for (const InstId id : body_.insts.ids()) {
            if (notes_[id].is_dropped) continue;
            ir::Inst inst = body_[id];
            move_operands(id, inst);
            if (has(inst.op, ir::kOpener)) {
                last_arms.push_back(to);
            } else if (inst.op < Op::Return && inst.op >= Op::Else && inst.op != Op::Carried && inst.op != Op::Result) {
                inst.immediate = moved(inst.construct()).inst().index;
                link(inst, to, last_arms);
            }
            notes_[id].moved_to = to;
            body_.insts[to] = inst;
            body_.spans[to] = body_.spans[id];
            ++to.index;
        }
        body_.insts.resize(to.index);
        body_.spans.resize(to.index);
    }

    /// Points what leads to an arm or an end at its new place.
    void link(const ir::Inst& inst, InstId place, SmallVector<InstId, 16>& last_arms) {
        if (has(inst.op, ir::kTerminator)) return;
        ir::Inst& opener = body_.insts[inst.construct()];
        if (opener.op == Op::If || opener.op == Op::Switch) body_.insts[last_arms.back()].next_arm = place;
        last_arms.back() = place;
        if (inst.op != Op::End) return;
        opener.immediate = place.index;
        last_arms.pop_back();
    }

    void move_operands(InstId id, ir::Inst& inst) {
        ir::Value* operands = body_.operand_pool.data() + inst.first_operand;
        // An exit's opener has moved by now, so it noted its receiver beforehand.
        InstId receiver = inst.op == Op::Loop ? InstId(id.index + 1) : notes_[id].moved_to.inst();
        uint32_t kept = 0;
        for (uint32_t i = 0; i < inst.operand_count; ++i) {
            const ir::Value operand = moved(operands[i]);
            if (operands[i].inst() && notes_[operands[i].inst()].is_dropped) inst.mark_changed();
            if (!receiver || !notes_[receiver].is_dropped) {
                operands[kept++] = operand;
            } else if (inst.op == Op::Loop) {
                notes_[receiver].moved_to = operand;
            }
            if (receiver) ++receiver.index;
        }
        inst.operand_count = kept;
    }

    const ir::Module& module_;
    ir::Body& body_;
    IdVector<InstId, Note> notes_;
};

}  // namespace

void trim(const ir::Module& module, ir::Body& body) { Trimmer(module, body).run(); }

}  // namespace umber::lower
