// A body decoded for the evaluator, with types turned into sizes and values into places in memory.
//
// Memory is an array of 64-bit cells, one for each scalar or pointer, and an aggregate is its members end to end.
// A call's frame has cells for each value and each variable; constants lie in a pool. A pointer holds an address in its
// low half and, after `unsize`, a length in its high half. The undefined pointer is zero.
#pragma once

#include "ir/evaluate.h"
#include "ir/fold/compute.h"

namespace umber::ir::evaluator {

/// Marks an address or place as lying in the pool.
inline constexpr uint32_t kInPool = uint32_t{1} << 31;
/// The limit on the pool, and on all frames together: 128 MiB each.
inline constexpr uint64_t kMaxCells = uint64_t{1} << 24;

/// Ends the evaluation at the current instruction.
struct Stop {
    Evaluation::Outcome outcome;
    std::string message;
};

[[noreturn]] void stop_for_memory();

struct Operand {
    uint32_t place = 0;  ///< In the frame, or in the pool.
    uint32_t size = 0;
    NumberShape shape;
};

enum class Action : uint8_t {
    ByOp,
    Nothing,
    IntegerScalar,
    FloatScalar,
    Arithmetic,
    NeedsGpu,
    NeedsSpecialization,
};

/// One for each instruction.
struct Step {
    Op op = Op::Nop;
    Action action = Action::ByOp;
    NumberShape shape;
    uint32_t result = 0;  ///< Its place. For `Loop`, `Break` and `Continue`, that of the first value they give.
    uint32_t size = 0;    ///< Of the result.
    uint32_t cost = 1;
    uint32_t first_operand = 0;
    uint32_t operand_count = 0;
    /// The step to jump to, the offset of a member, the size of an element or a variable, or else the instruction's
    /// own.
    uint32_t immediate = 0;
    uint32_t length = 0;  ///< Of the array that an `element` or `unsize` takes, if its type says.
};

struct Case {
    uint32_t switch_step = 0;
    uint64_t value = 0;
    uint32_t target = 0;

    auto operator<=>(const Case&) const = default;
};

struct Routine {
    const Body* body = nullptr;
    std::vector<Step> steps;
    std::vector<Operand> operands;
    std::vector<Case> cases;  ///< Sorted.
    uint32_t frame_size = 0;  ///< The parameters come first.
};

class ConstantPool {
public:
    explicit ConstantPool(const Module& module) : module_(module) {}

    /// Where the constant, or the pointer to the constant global, lies.
    uint32_t place_of(Value value);
    std::vector<uint64_t>& cells() { return cells_; }

private:
    uint32_t allocate(uint32_t size);

    const Module& module_;
    std::vector<uint64_t> cells_;
    WordMap<uint32_t> places_;
};

Routine decode(const Module& module, const Body& body, ConstantPool& pool);

}  // namespace umber::ir::evaluator
