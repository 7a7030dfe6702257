// The typing rules of the ops on rays.
#include "ir/verify/operation_rules.h"

namespace umber::ir {
namespace {

class RayOperationChecker : OperationRules {
public:
    RayOperationChecker(const Checker& checker, const Body& body, const Inst& inst)
        : OperationRules(checker, body, inst) {}

    void run() const {
        switch (inst_.op) {
            case Op::TraceRay:
                require_count(kRayOperands + 4);
                require_ray(0);
                require_each(kRayOperands, {kU32, kU32, kU32});
                return require_result(data(kRayOperands + 3));
            case Op::CallShader:
                require_count(2);
                require_operand(0, kU32);
                return require_result(data(1));
            case Op::ReportHit:
                require_count(operands_.size() == 2 ? 2 : 3);
                require_each(0, {kF32, kU32});
                if (operands_.size() == 3) data(2);
                return require_result(kBool);
            case Op::JudgeHit:
            case Op::SkippingFlags:
                require_count(1);
                require_operand(0, kU32);
                return require_result(inst_.op == Op::JudgeHit ? kVoid : kU32);
            default: return check_query();
        }
    }

private:
    static constexpr TypeId kVoid = TypeTable::kVoid, kBool = TypeTable::kBool, kU32 = TypeTable::kU32,
                            kF32 = TypeTable::kF32;
    static constexpr size_t kRayOperands = 7;

    void require_each(size_t first, std::initializer_list<TypeId> types) const {
        for (const TypeId type : types) require_operand(first++, type);
    }

    void require_ray(size_t first) const {
        require_operand(first, types_[target(first)].kind == TypeKind::AccelerationStructure,
                        "an acceleration structure");
        require_each(first + 1, {kU32, kU32});
        for (const size_t vector : {first + 3, first + 5}) {
            require_operand_lanes(vector, kF32, 3);
            require_operand(vector + 1, kF32);
        }
    }

    TypeId data(size_t index) const {
        const Type& type = types_[operand(index)];
        require_operand(index, !type.has_pointer && !type.is_specialized, "plain data of a fixed size");
        return operand(index);
    }

    void check_query() const {
        const bool is_question = inst_.op >= Op::QueryKind;
        require_count(inst_.op == Op::QueryBegin                     ? 1 + kRayOperands
                      : is_question || inst_.op == Op::QueryGenerate ? 2
                                                                     : 1);
        require_operand(0, types_[target(0)].kind == TypeKind::RayQuery, "a ray query");
        if (is_question) {
            require_operand(1, operand(1) == kBool && checker_.module.known_bits(operands_[1]), "a constant `bool`");
        }
        switch (inst_.op) {
            case Op::QueryBegin: require_ray(1); return require_result(kVoid);
            case Op::QueryGenerate: require_operand(1, kF32); return require_result(kVoid);
            case Op::QueryConfirm:
            case Op::QueryStop: return require_result(kVoid);
            case Op::QueryProceed:
            case Op::QueryBoxIsOpaque:
            case Op::QueryFrontFacing: return require_result(kBool);
            case Op::QueryT: return require_result(kF32);
            case Op::QueryBarycentrics: return require_result_lanes(kF32, 2);
            case Op::QueryObjectOrigin:
            case Op::QueryObjectDirection: return require_result_lanes(kF32, 3);
            case Op::QueryObjectToWorld:
            case Op::QueryWorldToObject:
                return require_result(is_type_of(info(Builtin::ObjectToWorld), types_, inst_.type), "`mat4x3`");
            default: return require_result(kU32);
        }
    }
};

}  // namespace

void check_ray_operation(const Checker& checker, const Body& body, const Inst& inst) {
    RayOperationChecker(checker, body, inst).run();
}

}  // namespace umber::ir
