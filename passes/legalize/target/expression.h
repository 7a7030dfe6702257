// Arithmetic through a builder, written as arithmetic.
#pragma once

#include "ir/builder.h"

namespace umber::passes {

inline constexpr ir::TypeId kU32 = ir::TypeTable::kU32, kI32 = ir::TypeTable::kI32, kF32 = ir::TypeTable::kF32;

/// A scalar or a vector. A number beside it takes its type, in every lane.
///
/// C++ leaves open which operand of an operator is evaluated first, and the instructions would follow suit. So at most
/// one operand may emit any; name the other.
class Expression {
public:
    Expression(ir::Builder& builder, ir::Value value) : builder_(&builder), value_(value) {}

    ir::Value value() const { return value_; }
    ir::TypeId type() const { return builder_->type_of(value_); }
    /// A constant of the same type, if that is made of integers.
    Expression integer(uint64_t bits) const { return filled(module().scalar(scalar(), bits)); }
    /// Likewise for floats.
    Expression real(double number) const { return filled(module().floating(scalar(), number)); }

    Expression apply(ir::Op op) const { return {*builder_, builder_->unary(op, value_)}; }
    Expression apply(ir::Op op, Expression right) const {
        return {*builder_, builder_->binary(op, value_, right.value_)};
    }
    Expression cast(ir::Op op, ir::TypeId to_scalar) const {
        ir::TypeTable& types = module().types;
        return {*builder_, builder_->emit(op, types.vector(to_scalar, types.lanes(type())), {value_})};
    }
    Expression convert(ir::TypeId to_scalar) const { return cast(ir::Op::Convert, to_scalar); }
    Expression bitcast(ir::TypeId to_scalar) const { return cast(ir::Op::Bitcast, to_scalar); }
    Expression choose(Expression if_true, Expression if_false) const {
        return {*builder_, builder_->select(value_, if_true.value_, if_false.value_)};
    }
    Expression operator[](uint32_t member) const { return {*builder_, builder_->extract(value_, member)}; }
    Expression operator~() const { return apply(ir::Op::Not); }

#define UMBER_OPERATOR(symbol, Name)                                                          \
    Expression operator symbol(Expression right) const { return apply(ir::Op::Name, right); } \
    Expression operator symbol(uint32_t right) const { return apply(ir::Op::Name, integer(right)); }
    UMBER_OPERATOR(+, Add)
    UMBER_OPERATOR(-, Subtract)
    UMBER_OPERATOR(*, Multiply)
    UMBER_OPERATOR(/, Divide)
    UMBER_OPERATOR(&, And)
    UMBER_OPERATOR(|, Or)
    UMBER_OPERATOR(^, Xor)
    UMBER_OPERATOR(<<, ShiftLeft)
    UMBER_OPERATOR(>>, ShiftRight)
    UMBER_OPERATOR(<, Less)
    UMBER_OPERATOR(>=, GreaterEqual)
#undef UMBER_OPERATOR
    Expression is_zero() const { return apply(ir::Op::Equal, integer(0)); }

private:
    ir::Module& module() const { return builder_->module(); }
    ir::TypeId scalar() const { return module().types.scalar_of(type()); }
    Expression filled(ir::ConstantId lane) const { return {*builder_, module().splat(type(), lane)}; }

    ir::Builder* builder_;
    ir::Value value_;
};

}  // namespace umber::passes
