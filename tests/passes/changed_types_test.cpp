// Every operation on a type that a target lacks must give, once lowered, what the evaluator gave before.
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "ir/evaluate.h"
#include "ir/fold/fold.h"
#include "ir/scalar_bits.h"
#include "ir/text.h"
#include "ir/verify/checker.h"
#include "passes/legalize/target/expression.h"
#include "passes/pipeline.h"

namespace umber::passes::test {
namespace {

using namespace ir;

struct Number {
    TypeKind kind;
    uint32_t bits;

    bool is_float() const { return kind == TypeKind::Float; }
    TypeId in(TypeTable& types, uint32_t lanes) const {
        return types.vector(is_float() ? types.floating(bits) : types.integer(bits, kind == TypeKind::Signed), lanes);
    }
};

constexpr Number kNumbers[] = {{TypeKind::Signed, 8},    {TypeKind::Unsigned, 8},  {TypeKind::Signed, 16},
                               {TypeKind::Unsigned, 16}, {TypeKind::Signed, 32},   {TypeKind::Unsigned, 32},
                               {TypeKind::Signed, 64},   {TypeKind::Unsigned, 64}, {TypeKind::Float, 16},
                               {TypeKind::Float, 32},    {TypeKind::Float, 64}};
constexpr TargetSupport kOnlyWords{.has_8_bits = false, .has_16_bits = false, .has_64_bit_integers = false};

/// Bits near the ends of every range, and near the ties of every rounding, are the most likely.
uint64_t sample(std::mt19937_64& random, Number number) {
    const uint64_t few_bits = random() >> (random() % 2 == 0 ? 52 : 63);
    const uint64_t shifted = few_bits << random() % number.bits;
    const uint64_t nudge = random() % 3 - 1;
    const bool is_negative = random() % 2 == 0;
    if (random() % 4 == 0) return random();
    if (!number.is_float()) return is_negative ? nudge - shifted : nudge + shifted;
    const double size = std::ldexp(static_cast<double>(few_bits), static_cast<int>(random() % 102) - 37);
    return float_bits(is_negative ? -size : size, number.bits) + nudge;
}

class Probe {
public:
    Probe(Op op, Number from, uint32_t from_lanes, uint32_t operand_count)
        : op_(op), from_(from), operand_type_(from.in(module_.types, from_lanes)), operand_count_(operand_count) {}

    TypeTable& types() { return module_.types; }

    void expect_same_results(TypeId type, const TargetSupport& support) {
        SCOPED_TRACE(format("`{}` from {} to {}", info(op_).text, print(module_, operand_type_), print(module_, type)));
        const FunctionId subject = add_subject(type);
        std::vector<std::pair<FunctionId, std::string>> calls;
        for (uint32_t round = 0; round < kRounds; ++round) calls.push_back(add_call(subject));
        std::vector<ConstantId> before;
        for (const auto& call : calls) before.push_back(result_of(call.first));

        lower_for_target(module_, support, {.optimize = false, .verify = true});
        for (const Inst& inst : module_.functions[subject].body.insts) {
            ASSERT_TRUE(support.has(types()[types().scalar_of(inst.type)]));
        }
        uint32_t compared = 0;
        for (uint32_t round = 0; round < kRounds; ++round) {
            if (!before[round]) continue;  // A fault.
            ASSERT_EQ(result_of(calls[round].first).index, before[round].index) << calls[round].second;
            ++compared;
        }
        EXPECT_GT(compared, kRounds / 4);
    }

private:
    static constexpr uint32_t kRounds = 48;

    FunctionId add_function(Builder& builder, Value result, std::vector<TypeId> params) {
        const TypeId type = builder.type_of(result);
        builder.return_value(result);
        return module_.functions.push({.params = std::move(params), .result = type, .body = builder.finish()});
    }

    /// Gives words that also show a result beyond the range of its narrow type.
    Value observe(Builder& builder, Value scalar) {
        const Type& type = types()[builder.type_of(scalar)];
        Expression value(builder, scalar);
        if (type.bits < 32) value = value.convert(type.kind == TypeKind::Float ? TypeTable::kF32 : TypeTable::kU32);
        if (type.kind == TypeKind::Float) value = value.apply(Op::IsNan).choose(value.real(0.1), value);
        return builder.emit(Op::Bitcast, types().vector(TypeTable::kU32, type.bits == 64 ? 2 : 1), {value.value()});
    }

    FunctionId add_subject(TypeId type) {
        Builder builder(module_);
        Values params, words;
        for (uint32_t index = 0; index < operand_count_; ++index) params.push_back(builder.param(operand_type_));
        const Value result = builder.emit(op_, type, params);
        const uint32_t lanes = types().lanes(type);
        for (uint32_t lane = 0; lane < lanes; ++lane) {
            words.push_back(observe(builder, lanes == 1 ? result : builder.extract(result, lane)));
        }
        const Value all = builder.emit(Op::Construct, types().array(builder.type_of(words[0]), lanes), words);
        return add_function(builder, all, std::vector(operand_count_, operand_type_));
    }

    /// A function that calls the subject on new samples, and those samples as text.
    std::pair<FunctionId, std::string> add_call(FunctionId subject) {
        Values arguments;
        std::string text;
        for (uint32_t index = 0; index < operand_count_; ++index) {
            uint64_t lanes[4] = {};
            for (uint32_t lane = 0; lane < types().lanes(operand_type_); ++lane) {
                // No bitcast keeps the payload of a NaN that was widened.
                do {
                    lanes[lane] = sample(random_, from_) & width_mask(from_.bits);
                } while (op_ == Op::Bitcast && from_.is_float() && std::isnan(float_value(lanes[lane], from_.bits)));
                text += format("{:#x} ", lanes[lane]);
            }
            arguments.push_back(constant_from_bits(module_, operand_type_, lanes));
        }
        Builder builder(module_);
        return {add_function(builder, builder.call(subject, arguments), {}), text};
    }

    ConstantId result_of(FunctionId function) {
        const Evaluation evaluation = evaluate(
            module_, function, [&](FunctionId callee) { return &module_.functions[callee].body; }, 100'000);
        return evaluation.outcome == Evaluation::Outcome::Done ? evaluation.value : ConstantId();
    }

    Module module_;
    std::mt19937_64 random_{5};  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run must be the same.
    Op op_;
    Number from_;
    TypeId operand_type_;
    uint32_t operand_count_;
};

void check_arithmetic(Op op, Number number, uint32_t lanes) {
    const OpShape shape = info(op).shape;
    const uint32_t operands = shape == OpShape::Ternary                                ? 3
                              : shape == OpShape::Unary || shape == OpShape::Predicate ? 1
                                                                                       : 2;
    Probe probe(op, number, lanes, operands);
    const bool gives_bools = shape == OpShape::Comparison || shape == OpShape::Predicate;
    probe.expect_same_results(gives_bools ? probe.types().vector(TypeTable::kBool, lanes)
                                          : number.in(probe.types(), op == Op::Dot ? 1 : lanes),
                              kOnlyWords);
}

TEST(ChangedTypes, KeepTheResultsOfArithmetic) {
    for (const Number number : kNumbers) {
        if (number.bits == 32 || (number.bits == 64 && number.is_float())) continue;
        // The ops after these need not be exact.
        for (auto index = static_cast<uint16_t>(Op::Add); index <= static_cast<uint16_t>(Op::Sqrt); ++index) {
            const auto op = static_cast<Op>(index);
            if (!takes(op, number.kind) || has(op, kOnly32Bits) || op == Op::ModFloor) continue;
            for (const uint32_t lanes : {1U, 2U}) check_arithmetic(op, number, lanes);
        }
        if (!number.is_float()) check_arithmetic(Op::Dot, number, 3);
    }
}

TEST(ChangedTypes, KeepTheResultsOfConversions) {
    for (const Number from : kNumbers) {
        for (const Number to : kNumbers) {
            for (const uint32_t lanes : {1U, 4U}) {
                Probe probe(Op::Convert, from, lanes, 1);
                probe.expect_same_results(to.in(probe.types(), lanes), kOnlyWords);
            }
        }
    }
}

TEST(ChangedTypes, KeepTheResultsOfBitcasts) {
    for (const Number from : kNumbers) {
        for (const Number to : kNumbers) {
            for (uint32_t lanes = 1; lanes <= 4; ++lanes) {
                const uint32_t bits = from.bits * lanes;
                if (bits % to.bits != 0 || bits / to.bits > 4) continue;
                for (const TargetSupport& support : {kOnlyWords, TargetSupport{.has_8_bits = false}}) {
                    Probe probe(Op::Bitcast, from, lanes, 1);
                    probe.expect_same_results(to.in(probe.types(), bits / to.bits), support);
                }
            }
        }
    }
}

}  // namespace
}  // namespace umber::passes::test
