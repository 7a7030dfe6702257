// A function's body is one flat array of instructions in program order. Structure is marked in line:
//
//     Param*                                                  first in the function
//     Block        region                    End Result*
//     If           region  Else region       End Result*
//     Switch       (Case region)+            End Result*      the default is the last case, and always present
//     Loop Carried* region                   End Result*
//
// A region is instructions and constructs followed by exactly one terminator. `Break` leaves any enclosing construct
// and gives it its results; `Continue` restarts any enclosing loop with new carried values. A construct that nothing
// breaks from has no results and is followed by `Unreachable`.
//
// A value is visible from its definition to the end of its region, so dominance is nesting, and a pass is a loop over
// the array that needs no recursion. There are no use lists: a pass rebuilds the body through a `Builder`.
#pragma once

#include <vector>

#include "ir/constants.h"
#include "ir/support/span.h"

namespace umber::ir {

using InstId = Id<struct InstTag>;
using GlobalId = Id<struct GlobalTag>;
using FunctionId = Id<struct FunctionTag>;

/// An operand: an instruction's result, a constant, or the pointer to a global. A default value is "none".
class Value {
public:
    constexpr Value() = default;
    // NOLINTBEGIN(google-explicit-constructor): each of these ids is a value.
    constexpr Value(InstId id) : bits_(id.index) {}
    constexpr Value(ConstantId id) : bits_(id.index | kConstant << kKindShift) {}
    constexpr Value(GlobalId id) : bits_(id.index | kGlobal << kKindShift) {}
    // NOLINTEND(google-explicit-constructor)

    /// Each is none if the value is of another kind.
    constexpr InstId inst() const { return as<InstId>(kInst); }
    constexpr ConstantId constant() const { return as<ConstantId>(kConstant); }
    constexpr GlobalId global() const { return as<GlobalId>(kGlobal); }

    constexpr uint32_t bits() const { return bits_; }
    constexpr explicit operator bool() const { return bits_ != UINT32_MAX; }
    constexpr bool operator==(const Value&) const = default;

private:
    static constexpr uint32_t kKindShift = 30, kInst = 0, kConstant = 1, kGlobal = 2;

    template <class IdType>
    constexpr IdType as(uint32_t kind) const {
        return bits_ >> kKindShift == kind ? IdType(bits_ & ((1U << kKindShift) - 1)) : IdType();
    }

    uint32_t bits_ = UINT32_MAX;
};

enum InstFlags : uint16_t {
    kPrecise = 1U << 0,  ///< Float arithmetic that must not be fused, and that keeps NaN, infinity and signed zero.
    kUnroll = 1U << 1,   ///< A hint on a loop.
    /// A load of workgroup memory between two barriers, so that all who load one address get one value.
    kSettled = 1U << 2,
    /// A variable that the user declared, where the output is to read like the source: it is not promoted.
    kKept = 1U << 3,

    /// The builder has found nothing to simplify, so a copy with the same operands need not look again. It has no
    /// bearing on meaning. Whoever changes an instruction in place clears it.
    kSimplified = 1U << 15,
};

struct Inst {
    Op op = Op::Nop;
    uint16_t flags = 0;
    TypeId type = TypeTable::kVoid;
    uint32_t first_operand = 0;
    uint32_t operand_count = 0;
    /// As `ops.def` says. For an opener, its `End`; for `Else`, `Case`, `End`, `Break` and `Continue`, the opener.
    uint32_t immediate = 0;
    /// For `If`, `Switch`, `Else` and `Case`: the next arm, or the `End`.
    InstId next_arm;
    /// The `let` that holds the value, for an op whose immediate is not its name. It has no bearing on meaning.
    Symbol let_name;

    void mark_changed() { flags &= static_cast<uint16_t>(~kSimplified); }

    InstId end() const { return InstId(immediate); }
    InstId construct() const { return InstId(immediate); }
    FunctionId callee() const { return FunctionId(immediate); }
    Symbol name() const { return Symbol(immediate); }
    DeclarationId declaration() const { return DeclarationId(immediate); }
};

struct Body {
    IdVector<InstId, Inst> insts;
    IdVector<InstId, Span> spans;
    PlainVector<Value> operand_pool;

    const Inst& operator[](InstId id) const { return insts[id]; }
    List<Value> operands(const Inst& inst) const {
        return {operand_pool.data() + inst.first_operand, inst.operand_count};
    }
    List<Value> operands(InstId id) const { return operands(insts[id]); }
    /// The `Carried` instructions of a loop.
    IdRange<InstId> carried(InstId loop) const { return {loop.index + 1, loop.index + 1 + insts[loop].operand_count}; }
    /// The `Result` instructions of a construct.
    IdRange<InstId> results(InstId opener) const {
        const uint32_t first = insts[opener].end().index + 1;
        uint32_t last = first;
        while (last < insts.size() && insts[InstId(last)].op == Op::Result) ++last;
        return {first, last};
    }
    /// Where a chain of `field`, `element`, `at_address` and `unsize` starts.
    Value root_of(Value pointer) const {
        while (pointer.inst() && is_pointer_step(insts[pointer.inst()].op)) {
            pointer = operand_pool[insts[pointer.inst()].first_operand];
        }
        return pointer;
    }
};

enum class Inlining : uint8_t { ByCost, Always, Never };

/// What comes of it when a function's own conditions part the invocations ahead of a barrier or a derivative.
struct DivergenceLints {
    bool allows_barrier = false;
    bool allows_derivative = false;
    bool denies_derivative = false;
};

struct Function {
    Symbol name;  ///< As in the source; several functions may share one.
    Span span;
    std::vector<TypeId> params;
    TypeId result = TypeTable::kVoid;
    Inlining inlining = Inlining::ByCost;
    bool is_library = false;  ///< Of the standard library.
    bool is_closure = false;
    DivergenceLints lints;
    Body body;
};

}  // namespace umber::ir
