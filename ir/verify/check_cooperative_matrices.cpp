// The rules for cooperative matrices and their ops.
#include "ir/verify/operation_rules.h"

namespace umber::ir {
namespace {

class CooperativeChecker : OperationRules {
public:
    CooperativeChecker(const Checker& checker, const Body& body, const Inst& inst)
        : OperationRules(checker, body, inst) {}

    void run() const {
        switch (inst_.op) {
            case Op::CoopLoad:
                check_memory(2);
                result();
                return;
            case Op::CoopStore:
                check_memory(3);
                matrix(2);
                require_result(TypeTable::kVoid);
                return require_writable();
            case Op::CoopMulAdd: return check_product();
            case Op::CoopLength:
                require_count(1);
                matrix(0);
                return require_result(TypeTable::kU32);
            case Op::CoopSplat: require_count(1); return require_operand(0, result().element);
            case Op::CoopConvert:
                require_count(1);
                return require_result(result().cooperative == matrix(0).cooperative, "a matrix of the same shape");
            default: break;
        }
        require_count(inst_.op == Op::CoopNegate ? 1 : 2);
        require_operand(0, takes(inst_.op, types_[matrix(0).element].kind), "a matrix of floats");
        if (operands_.size() == 2) require_operand(1, inst_.op == Op::CoopScale ? matrix(0).element : operand(0));
        require_result(operand(0));
    }

private:
    const Type& matrix(size_t index) const {
        require_operand(index, types_[operand(index)].kind == TypeKind::CooperativeMatrix, "a cooperative matrix");
        return types_[operand(index)];
    }

    const Type& result() const {
        require_result(types_[inst_.type].kind == TypeKind::CooperativeMatrix, "a cooperative matrix");
        return types_[inst_.type];
    }

    void check_memory(size_t count) const {
        require_count(count);
        const TypeId element = target(0);
        require_operand(0, types_[element].is_scalar_or_vector() && types_.scalar_of(element) != TypeTable::kBool,
                        "a pointer to a number or a vector of them");
        require_operand(1, TypeTable::kU32);
        const Type& held = types_[(count == 2 ? result() : matrix(2)).element];
        require_operand(0, types_[types_.scalar_of(element)].bits >= held.bits,
                        "a pointer to numbers at least as wide as the matrix's");
    }

    void check_product() const {
        require_count(3);
        const MatrixShape a = matrix(0).cooperative, sum = matrix(2).cooperative;
        require_operand(2, sum.use == MatrixUse::Accumulator, "an accumulator");
        require_operand(0, a.use == MatrixUse::A && a.rows == sum.rows, "an `a` with the accumulator's rows");
        require_operand(1, matrix(1).cooperative == MatrixShape{a.columns, sum.columns, MatrixUse::B},
                        "a `b` with a row for each column of `a`, and the accumulator's columns");
        require_operand(2, inst_.immediate == 0 || types_[matrix(2).element].is_integer(), "a matrix of integers");
        require_result(operand(2));
    }
};

}  // namespace

const char* cooperative_matrix_problem(const TypeTable& types, const Type& type) {
    if (!types[type.element].is_scalar() || type.element == TypeTable::kBool)
        return "a cooperative matrix holds numbers";
    const auto is_side = [](uint32_t side) { return side >= 1 && side <= kLongestMatrixSide; };
    return is_side(type.cooperative.rows) && is_side(type.cooperative.columns)
               ? nullptr
               : "a cooperative matrix has 1 to 256 rows and columns";
}

void check_cooperative_operation(const Checker& checker, const Body& body, const Inst& inst) {
    CooperativeChecker(checker, body, inst).run();
}

}  // namespace umber::ir
