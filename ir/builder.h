// The one way to make instructions. It folds constants, simplifies, and reuses an equal pure instruction that is in
// scope, so what comes back from a call may be a constant or an older value.
//
// After a terminator the builder is *unreachable* until the region ends: instructions and whole constructs are then
// dropped, and values come back undefined. Callers can therefore go on as if nothing had happened.
#pragma once

#include <initializer_list>
#include <memory>

#include "ir/module.h"
#include "ir/support/small_vector.h"

namespace umber::ir {

/// An open construct, as the target of `break_to` and `continue_to`.
using Label = Id<struct LabelTag>;
using Values = SmallVector<Value>;

class Builder {
public:
    explicit Builder(Module& module);
    ~Builder();

    /// Hands over the body. Every construct must have ended; if the end is reachable, it returns nothing.
    Body finish();
    /// Makes room for about as many more instructions as `source` has.
    void expect_copy_of(const Body& source);

    Module& module() const { return module_; }
    const Body& body() const { return body_; }
    TypeId type_of(Value value) const { return module_.type_of(body_, value); }
    bool is_reachable() const { return is_reachable_; }
    /// These apply to the instructions that follow.
    void set_span(Span span) { span_ = span; }
    void set_flags(uint16_t flags) { flags_ = flags; }
    Span span() const { return span_; }
    uint16_t flags() const { return flags_; }
    /// Names an instruction's value, if it has no name yet. A constant, parameter or variable stays as it is.
    void suggest_name(Value value, Symbol name);

    /// Any op but the markers of structure, `Break` and `Continue`. Gives none if `type` is void.
    /// An operation that would fault, such as a division by zero, is left unfolded.
    Value emit(Op op, TypeId type, List<Value> operands, uint32_t immediate = 0);
    Value emit(Op op, TypeId type, std::initializer_list<Value> operands, uint32_t immediate = 0) {
        return emit(op, type, List<Value>(operands.begin(), operands.size()), immediate);
    }

    // Shorthands that work out the result's type.
    Value param(TypeId type, Symbol name = {});
    Value variable(TypeId contents, Symbol name = {});
    Value load(Value pointer);
    void store(Value pointer, Value value);
    Value field_pointer(Value pointer, uint32_t field);
    Value element_pointer(Value pointer, Value index);
    Value extract(Value aggregate, uint32_t member);
    Value insert(Value aggregate, uint32_t member, Value value);
    /// A vector of `type` with `scalar` in every lane; `scalar` itself if `type` is its own.
    Value splat(TypeId type, Value scalar);
    Value unary(Op op, Value operand);
    /// An op of the shape `Binary` or `Comparison`.
    Value binary(Op op, Value left, Value right);
    Value select(Value condition, Value if_true, Value if_false);
    Value call(FunctionId callee, List<Value> arguments);

    // A region that is still reachable when it ends breaks from its own construct with no values.
    Label begin_block();
    /// Without `begin_else`, the other arm is empty. If the condition is constant, the arm that is not taken starts
    /// unreachable; likewise for cases.
    Label begin_if(Value condition);
    void begin_else();
    Label begin_switch(Value selector);
    /// No values make the default case, which comes last. Without one, the default is empty.
    void begin_case(List<Value> values);
    /// Appends the loop's carried values to `carried`.
    Label begin_loop(List<Value> initial, Values& carried);
    /// Ends the innermost construct and gives its results, which are empty if the builder is now unreachable.
    /// A block whose only break is its last instruction dissolves, and an `if` that only yields becomes `select`s.
    /// A constant `if` or `switch`, a `switch` with only a default and a loop that nothing continues count as blocks.
    /// Where every break passes the same outer value, or an undefined one, that value is the result.
    Values end();

    void break_to(Label construct, List<Value> results = {});
    void continue_to(Label loop, List<Value> carried = {});
    /// Takes none in a function without a result.
    void return_value(Value value);
    void unreachable();

private:
    friend class Rewriter;
    struct Frame;
    struct State;

    // In builder_state.h.
    InstId append(Op op, TypeId type, List<Value> operands, uint32_t immediate);
    InstId append(const Inst& inst);
    InstId append_or_reuse(const Inst& operation);

    Value undefined(TypeId type);
    TypeId member_type(TypeId aggregate, uint32_t member) const;
    TypeId target_of(Value pointer) const;

    // In builder_regions.cpp.
    Label open(Op op, List<Value> operands);
    void close_arm(const Frame& frame);
    void open_arm(Op op, List<Value> values);
    void turn_loop_into_block(const Frame& frame);
    Values dissolve(const Frame& frame);
    Values common_results(const Frame& frame);
    bool replace_by_selects(const Frame& frame, Values& results);
    void seal(const Frame& frame, Values& results);
    void truncate(InstId first_dropped);

    Module& module_;
    Body body_;
    Span span_;
    uint16_t flags_ = 0;
    bool is_reachable_ = true;
    std::unique_ptr<State> state_;
};

}  // namespace umber::ir
