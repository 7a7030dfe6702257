// The vocabulary in which the typing rules of ops are written.
#pragma once

#include "ir/text.h"
#include "ir/verify/checker.h"

namespace umber::ir {

class OperationRules {
protected:
    OperationRules(const Checker& checker, const Body& body, const Inst& inst)
        : checker_(checker), types_(checker.module.types), body_(body), inst_(inst), operands_(body.operands(inst)) {}

    TypeId operand(size_t index) const { return checker_.module.type_of(body_, operands_[index]); }
    std::string_view name() const { return info(inst_.op).text; }

    void require_count(size_t count) const {
        if (operands_.size() != count)
            checker_.fail("`{}` takes {} operand(s), not {}", name(), count, operands_.size());
    }
    /// `expected` completes "should be".
    void require_operand(size_t index, bool condition, std::string_view expected) const {
        if (condition) return;
        checker_.fail("operand {} of `{}` should be {}, but is `{}`", index + 1, name(), expected,
                      spell(operand(index)));
    }
    void require_operand(size_t index, TypeId expected) const {
        if (operand(index) != expected) require_operand(index, false, "`" + spell(expected) + "`");
    }
    void require_result(bool condition, std::string_view expected) const {
        if (!condition) checker_.fail("`{}` should give {}, not `{}`", name(), expected, spell(inst_.type));
    }
    void require_result(TypeId expected) const {
        if (inst_.type != expected) require_result(false, "`" + spell(expected) + "`");
    }
    void require_operand_lanes(size_t index, TypeId scalar, uint32_t lanes) const {
        if (!has_lanes(operand(index), scalar, lanes)) require_operand(index, false, spell_lanes(scalar, lanes));
    }
    void require_result_lanes(TypeId scalar, uint32_t lanes) const {
        if (!has_lanes(inst_.type, scalar, lanes)) require_result(false, spell_lanes(scalar, lanes));
    }
    bool has_lanes(TypeId type, TypeId scalar, uint32_t lanes) const {
        return types_[type].is_scalar_or_vector() && types_.scalar_of(type) == scalar && types_.lanes(type) == lanes;
    }

    const Type& scalar(TypeId type) const { return types_[types_.scalar_of(type)]; }

    /// Checks a first operand that is a scalar or a vector, and gives its type.
    TypeId first_lanes() const {
        require_operand(0, types_[operand(0)].is_scalar_or_vector(), "a scalar or a vector");
        if (!takes(inst_.op, scalar(operand(0)).kind)) {
            checker_.fail("`{}` does not take `{}`", name(), print(checker_.module, operand(0)));
        }
        return operand(0);
    }

    TypeId same_operands(size_t count) const {
        require_count(count);
        for (size_t index = 1; index < count; ++index) require_operand(index, operand(0));
        return first_lanes();
    }

    void check_signature(std::initializer_list<TypeId> operands, TypeId result) const {
        require_count(operands.size());
        size_t index = 0;
        for (const TypeId type : operands) require_operand(index++, type);
        require_result(result);
    }

    void check_lanes(TypeId from, uint32_t from_lanes, TypeId to, uint32_t to_lanes) const {
        require_count(1);
        require_operand_lanes(0, from, from_lanes);
        require_result_lanes(to, to_lanes);
    }

    /// What a pointer operand leads to.
    TypeId target(size_t index) const {
        require_operand(index, types_[operand(index)].kind == TypeKind::Pointer, "a pointer");
        return types_[operand(index)].element;
    }
    /// A write that only resolving the views brings to light is the user's mistake, which the passes report.
    void require_writable() const {
        if (checker_.form == Form::Resolved) return;
        const GlobalId global = body_.root_of(operands_[0]).global();
        checker_.require(!global || !checker_.module.globals[global].is_immutable(), "this writes to read-only memory");
    }

    const Checker& checker_;
    const TypeTable& types_;
    const Body& body_;
    const Inst& inst_;
    const List<Value> operands_;

private:
    std::string spell(TypeId type) const { return print(checker_.module, type); }
    std::string spell_lanes(TypeId scalar, uint32_t lanes) const {
        return lanes == 1 ? "`" + spell(scalar) + "`" : format("a vector of {} `{}`", lanes, spell(scalar));
    }
};

void check_subgroup_operation(const Checker& checker, const Body& body, const Inst& inst);

}  // namespace umber::ir
