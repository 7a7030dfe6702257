// The typing rule of each op, but for the families that have a file of their own.
#include <algorithm>

#include "ir/memory_order.h"
#include "ir/message.h"
#include "ir/verify/operation_rules.h"

namespace umber::ir {
namespace {

class OperationChecker : OperationRules {
public:
    OperationChecker(const Checker& checker, const Body& body, const Inst& inst)
        : OperationRules(checker, body, inst) {}

    void run() const {
        checker_.require(inst_.op == Op::AtAddress ||
                             std::ranges::none_of(operands_, [&](Value value) { return is_device_memory(value); }),
                         "only `at_address` takes a `device` global");
        switch (info(inst_.op).shape) {
            case OpShape::Special: return check_special();
            case OpShape::Unary: return require_result(same_operands(1));
            case OpShape::Binary: return require_result(same_operands(2));
            case OpShape::Ternary: return require_result(same_operands(3));
            case OpShape::Comparison: return require_result_lanes(TypeTable::kBool, types_.lanes(same_operands(2)));
            case OpShape::Predicate: return require_result_lanes(TypeTable::kBool, types_.lanes(same_operands(1)));
            case OpShape::Reduction: return require_result(types_.scalar_of(same_operands(1)));
            case OpShape::PairReduction: return require_result(types_.scalar_of(same_operands(2)));
            case OpShape::Conversion: return check_conversion();
            case OpShape::Pack2: return check_lanes(TypeTable::kF32, 2, TypeTable::kU32, 1);
            case OpShape::Pack4: return check_lanes(TypeTable::kF32, 4, TypeTable::kU32, 1);
            case OpShape::Unpack2: return check_lanes(TypeTable::kU32, 1, TypeTable::kF32, 2);
            case OpShape::Unpack4: return check_lanes(TypeTable::kU32, 1, TypeTable::kF32, 4);
            case OpShape::Atomic: return check_atomic(2);
            case OpShape::Subgroup: return check_subgroup_operation(checker_, body_, inst_);
            case OpShape::Cooperative: return check_cooperative_operation(checker_, body_, inst_);
            case OpShape::Ray: return check_ray_operation(checker_, body_, inst_);
        }
    }

private:
    void check_interpolation() const {
        require_count(inst_.op == Op::InterpolateAtCentroid ? 1 : 2);
        const Value root = body_.root_of(operands_[0]);
        const bool is_input = root.global() ? checker_.module.globals[root.global()].space == AddressSpace::Input
                                            : checker_.form != Form::Resolved || root.constant();
        require_operand(0, is_input && has_lanes(target(0), TypeTable::kF32, types_.lanes(target(0))),
                        "a pointer to an input's `f32`s");
        if (inst_.op == Op::InterpolateAtSample) require_operand(1, TypeTable::kU32);
        if (inst_.op == Op::InterpolateAtOffset) require_operand_lanes(1, TypeTable::kF32, 2);
        require_result(target(0));
    }

    void check_conversion() const {
        const uint32_t lanes = types_.lanes(same_operands(1));
        const Type& to = scalar(inst_.type);
        require_result(to.is_integer() || (to.kind == TypeKind::Float && inst_.op == Op::Convert),
                       inst_.op == Op::Convert ? "numbers" : "integers");
        require_result_lanes(types_.scalar_of(inst_.type), lanes);
    }

    void check_bitcast() const {
        const TypeId from = same_operands(1);
        const auto size = [&](TypeId type) { return scalar(type).bits * types_.lanes(type); };
        require_result(types_[inst_.type].is_scalar_or_vector() && size(inst_.type) == size(from),
                       "numbers of the same total size");
    }

    void check_atomic(size_t count) const {
        require_count(count);
        const TypeId type = target(0);
        require_operand(0, types_[type].is_scalar() && takes(inst_.op, types_[type].kind),
                        takes(inst_.op, TypeKind::Float) ? "a pointer to a number" : "a pointer to an integer");
        check_order();
        for (size_t index = 1; index < count; ++index) require_operand(index, type);
        require_result(inst_.op == Op::AtomicStore ? TypeTable::kVoid : type);
    }

    void check_order() const {
        if (!MemoryOrder::suits(inst_.op, inst_.immediate)) checker_.fail("`{}` cannot have this order", name());
    }

    void check_at_address() const {
        require_count(2);
        require_operand(0, is_device_memory(operands_[0]), "a `device` global");
        require_operand_lanes(1, TypeTable::kU32, 2);
        require_result(operand(0));
    }

    bool is_device_memory(Value value) const {
        return value.global() && checker_.module.globals[value.global()].space == AddressSpace::Device;
    }

    void check_mesh_tasks() const {
        if (operands_.size() != 4) require_count(3);
        for (size_t axis = 0; axis < 3; ++axis) require_operand(axis, TypeTable::kU32);
        require_result(TypeTable::kVoid);
        if (operands_.size() == 3) return;
        const GlobalId payload = operands_[3].global();
        require_operand(3, payload && checker_.module.globals[payload].space == AddressSpace::TaskPayload,
                        "a task payload");
    }

    void check_call() const {
        const Module& module = checker_.module;
        checker_.require(inst_.callee().index < module.functions.size(), "the callee does not exist");
        const Function& callee = module.functions[inst_.callee()];
        checker_.require(!callee.body.insts.empty(), "the callee has no body");
        require_count(callee.params.size());
        for (size_t index = 0; index < operands_.size(); ++index) require_operand(index, callee.params[index]);
        require_result(callee.result);
    }

    TypeId result_target() const {
        require_result(types_[inst_.type].kind == TypeKind::Pointer, "a pointer");
        return types_[inst_.type].element;
    }

    void require_result_target(TypeId expected) const {
        checker_.require_type(result_target(), expected, "the result's target");
    }

    TypeId named_member(TypeId aggregate) const {
        if (inst_.immediate >= types_.member_count(aggregate)) {
            checker_.fail("`{}` has no member {}", print(checker_.module, aggregate), inst_.immediate);
        }
        return types_.member(aggregate, inst_.immediate);
    }

    void check_pointer_step() const {
        require_count(inst_.op == Op::ElementPointer ? 2 : 1);
        const Type& from = types_[target(0)];
        if (inst_.op == Op::FieldPointer) {
            require_operand(0, !from.fields.empty(), "a pointer to a struct or an enum");
            require_result_target(named_member(target(0)));
        } else if (inst_.op == Op::ElementPointer) {
            require_operand(0,
                            (from.kind >= TypeKind::Vector && from.kind <= TypeKind::UnsizedArray) ||
                                from.kind == TypeKind::CooperativeMatrix,
                            "a pointer to an array, a matrix or a vector");
            require_operand(1, TypeTable::kU32);
            require_result_target(from.element);
        } else {
            require_operand(0, from.kind == TypeKind::Array, "a pointer to an array with a length");
            const Type& to = types_[result_target()];
            require_result(to.kind == TypeKind::UnsizedArray && to.element == from.element,
                           "a pointer to an unsized array of the same elements");
        }
    }

    void check_array_length() const {
        require_count(1);
        const InstId source = operands_[0].inst();
        require_operand(0,
                        types_[target(0)].kind == TypeKind::UnsizedArray &&
                            !(source && (body_[source].op == Op::Unsize || body_[source].op == Op::AtAddress)),
                        "a pointer to a buffer's unsized array");
        require_result(TypeTable::kU32);
    }

    void check_construct() const {
        const Type& type = types_[inst_.type];
        require_result(types_.member_count(inst_.type) != 0 && !type.spec_length, "an aggregate of known length");
        if (type.kind != TypeKind::Vector) {
            require_count(types_.member_count(inst_.type));
            for (uint32_t index = 0; index < operands_.size(); ++index) {
                require_operand(index, types_.member(inst_.type, index));
            }
            return;
        }
        uint64_t lanes = 0;
        for (size_t index = 0; index < operands_.size(); ++index) {
            require_operand_lanes(index, type.element, types_.lanes(operand(index)));
            lanes += types_.lanes(operand(index));
        }
        checker_.require(lanes == type.count && operands_.size() > 1,
                         "two or more operands must fill the lanes exactly");
    }

    void check_shuffle() const {
        require_count(2);
        require_result(types_[inst_.type].kind == TypeKind::Vector, "a vector");
        for (size_t index = 0; index < 2; ++index) {
            const Type& source = types_[operand(index)];
            require_operand(index, source.kind == TypeKind::Vector && source.element == types_[inst_.type].element,
                            "a vector of the result's scalars");
        }
        for (uint32_t lane = 0; lane < types_.lanes(inst_.type); ++lane) {
            checker_.require(shuffle_lane(inst_.immediate, lane) < types_.lanes(operand(0)) + types_.lanes(operand(1)),
                             "the shuffle names a lane that its operands lack");
        }
    }

    void check_select() const {
        require_count(3);
        if (operand(0) != TypeTable::kBool) require_operand_lanes(0, TypeTable::kBool, types_.lanes(operand(1)));
        require_operand(2, operand(1));
        require_result(operand(1));
    }

    void check_scale() const {
        require_count(2);
        require_operand(0, scalar(operand(0)).kind == TypeKind::Float, "a vector or matrix of floats");
        require_operand(1, types_.scalar_of(operand(0)));
        require_result(operand(0));
    }

    void check_matrix_product() const {
        require_count(2);
        const Type& left = types_[operand(0)];
        const Type& right = types_[operand(1)];
        const TypeId element = types_.scalar_of(operand(0));
        require_operand(0, left.kind == TypeKind::Matrix || left.kind == TypeKind::Vector, "a matrix or a vector");
        if (left.kind == TypeKind::Matrix && right.kind != TypeKind::Matrix) {
            require_operand_lanes(1, element, left.count);
            return require_result(left.element);
        }
        require_operand(1, right.kind == TypeKind::Matrix && has_lanes(right.element, element, left.count),
                        "a matrix with a row for each column on the left");
        if (left.kind == TypeKind::Vector) return require_result_lanes(element, right.count);
        const Type& result = types_[inst_.type];
        require_result(result.kind == TypeKind::Matrix && result.element == left.element && result.count == right.count,
                       "a matrix with the left one's rows and the right one's columns");
    }

    void check_matrix_function() const {
        require_count(1);
        const Type& matrix = types_[operand(0)];
        require_operand(0, matrix.kind == TypeKind::Matrix, "a matrix");
        const uint32_t rows = types_.lanes(matrix.element);
        if (inst_.op == Op::Transpose) {
            const Type& result = types_[inst_.type];
            return require_result(result.kind == TypeKind::Matrix && result.count == rows &&
                                      has_lanes(result.element, types_.scalar_of(operand(0)), matrix.count),
                                  "a matrix with rows and columns swapped");
        }
        require_operand(0, rows == matrix.count, "a square matrix");
        require_result(inst_.op == Op::Inverse ? operand(0) : types_.scalar_of(operand(0)));
    }

    /// The operands from `first` on are the scalars of the instruction's template.
    void check_message(size_t first) const {
        const Interner& names = checker_.module.names;
        const auto scalars = message_scalars(inst_.immediate < names.size() ? names.text(inst_.name()) : "");
        if (!scalars) checker_.fail("the template of `{}` is malformed", name());
        require_count(first + scalars->size());
        for (size_t index = first; index < operands_.size(); ++index) {
            const Type& type = types_[operand(index)];
            require_operand(index, MessageScalar{type.kind, type.bits} == (*scalars)[index - first],
                            "the scalar that its template names");
        }
        require_result(TypeTable::kVoid);
    }

    void check_special() const {
        switch (inst_.op) {
            case Op::Call: return check_call();
            case Op::Assert:
                if (operands_.empty()) require_count(1);
                require_operand(0, TypeTable::kBool);
                return check_message(1);
            case Op::Print: return check_message(0);
            case Op::Spirv:
            case Op::SpirvConvergent:
            case Op::SpirvReads:
            case Op::SpirvPure: return check_declared_operation(checker_, body_, inst_);
            case Op::TargetsSpirv: return check_signature({}, TypeTable::kBool);
            case Op::CheckIndex: return check_signature({TypeTable::kU32, TypeTable::kU32}, TypeTable::kVoid);
            case Op::SetMeshOutputs: return check_signature({TypeTable::kU32, TypeTable::kU32}, TypeTable::kVoid);
            case Op::EmitMeshTasks: return check_mesh_tasks();
            case Op::EmitVertex:
            case Op::EndPrimitive: return check_signature({}, TypeTable::kVoid);
            case Op::InterpolateAtCentroid:
            case Op::InterpolateAtSample:
            case Op::InterpolateAtOffset: return check_interpolation();
            case Op::IsHelper: return check_signature({}, TypeTable::kBool);
            case Op::Demote:
            case Op::Barrier:
            case Op::WorkgroupBarrier: return check_signature({}, TypeTable::kVoid);
            case Op::Aliased:
                require_count(1);
                target(0);
                return require_result(TypeTable::kVoid);
            case Op::Variable:
                require_count(0);
                if (types_[result_target()].kind == TypeKind::RayQuery) return;
                return require_result(is_value_type(types_[result_target()]), "a pointer to something with a size");
            case Op::FieldPointer:
            case Op::ElementPointer:
            case Op::Unsize: return check_pointer_step();
            case Op::AtAddress: return check_at_address();
            case Op::ArrayLength: return check_array_length();
            case Op::Load: require_count(1); return require_result(target(0));
            case Op::Store:
                require_count(2);
                require_operand(1, target(0));
                require_result(TypeTable::kVoid);
                return require_writable();
            case Op::Construct: return check_construct();
            case Op::Extract: require_count(1); return require_result(named_member(operand(0)));
            case Op::Insert:
                require_count(2);
                require_operand(1, named_member(operand(0)));
                return require_result(operand(0));
            case Op::ExtractLane:
                require_count(2);
                require_operand(0, types_[operand(0)].kind == TypeKind::Vector, "a vector");
                return check_signature({operand(0), TypeTable::kU32}, types_.scalar_of(operand(0)));
            case Op::Shuffle: return check_shuffle();
            case Op::Select: return check_select();
            case Op::Bitcast: return check_bitcast();
            case Op::Cross:
                require_result(same_operands(2));
                return require_operand(0, types_.lanes(operand(0)) == 3, "a vector of three");
            case Op::Refract:
                require_count(3);
                return check_signature({first_lanes(), operand(0), types_.scalar_of(operand(0))}, operand(0));
            case Op::Scale: return check_scale();
            case Op::MatrixProduct: return check_matrix_product();
            case Op::Transpose:
            case Op::Determinant:
            case Op::Inverse: return check_matrix_function();
            case Op::Fence: check_order(); return check_signature({}, TypeTable::kVoid);
            case Op::AtomicLoad: return check_atomic(1);
            case Op::AtomicStore: return check_atomic(2);
            case Op::AtomicCompareExchange: return check_atomic(3);
            default: return check_image_operation(checker_, body_, inst_);
        }
    }
};

}  // namespace

bool takes(Op op, TypeKind scalar) {
    struct Domain {
        bool floats, signed_integers, unsigned_integers, bools;
    };
    static constexpr Domain kDomains[] = {
#define CORE(opcode) true
#define GLSL(opcode) true
#define HAND true
#define NONE false
#define UMBER_OP(Name, text, shape, flags, ...) {__VA_ARGS__},
#include "ir/ops.def"
#undef CORE
#undef GLSL
#undef HAND
#undef NONE
    };
    const Domain& domain = kDomains[static_cast<size_t>(op)];
    switch (scalar) {
        case TypeKind::Float: return domain.floats;
        case TypeKind::Signed: return domain.signed_integers;
        case TypeKind::Unsigned: return domain.unsigned_integers;
        default: return scalar == TypeKind::Bool && domain.bools;
    }
}

void check_operation(const Checker& checker, const Body& body, const Inst& inst) {
    OperationChecker(checker, body, inst).run();
}

}  // namespace umber::ir
