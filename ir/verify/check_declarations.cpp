// The rules for what `#[spirv]` declares. Whether it is valid SPIR-V is for the validator to say.
#include <algorithm>

#include "ir/verify/operation_rules.h"

namespace umber::ir {
namespace {

using DeclaredOperand = SpirvDeclaration::Operand;

bool names_operand(DeclaredOperand operand) { return operand.kind <= DeclaredOperand::Kind::TypeOf; }

class DeclaredOperationChecker : OperationRules {
public:
    DeclaredOperationChecker(const Checker& checker, const Body& body, const Inst& inst)
        : OperationRules(checker, body, inst) {}

    void run() const {
        using enum SpirvDeclaration::Kind;
        checker_.require(inst_.immediate < checker_.module.declarations.size(), "the declaration does not exist");
        const SpirvDeclaration& declaration = checker_.module.declarations[inst_.declaration()];
        checker_.require(declaration.kind != Type, "this declaration is of a type");
        require_result(!types_[inst_.type].has_pointer, "no pointer");
        if (declaration.kind == Needs) require_result(TypeTable::kVoid);
        if (declaration.kind == Builtin) require_result(inst_.type != TypeTable::kVoid, "a value");
        if (inst_.op != Op::Spirv) require_result(inst_.type != TypeTable::kVoid, "a value");
        for (const DeclaredOperand named : declaration.operands) {
            checker_.require(!names_operand(named) || named.word < operands_.size(),
                             "the declaration names an operand that this lacks");
        }
        for (size_t index = 0; index < operands_.size(); ++index) {
            if (!types_[operand(index)].has_pointer) continue;
            const ir::Type& behind = types_[target(index)];
            require_operand(index, !behind.has_pointer && !behind.is_unsized, "a pointer to plain data of some size");
            require_operand(index, inst_.op != Op::SpirvPure || behind.is_handle(), "no pointer into memory");
        }
    }
};

}  // namespace

void check_declaration(Checker& checker, const SpirvDeclaration& declaration) {
    constexpr uint32_t kNewestVulkan = 3;
    checker.span = declaration.span;
    const bool has_opcode = declaration.set.empty() && declaration.kind != SpirvDeclaration::Kind::Builtin;
    checker.require(!has_opcode || declaration.number <= UINT16_MAX, "an opcode has 16 bits");
    checker.require(declaration.least_vulkan <= kNewestVulkan, "the newest Vulkan is 1.3");
}

const char* declared_type_problem(const Module& module, const Type& type) {
    if (type.declaration.index >= module.declarations.size() ||
        module.declarations[type.declaration].kind != SpirvDeclaration::Kind::Type) {
        return "this is not the declaration of a type";
    }
    if (type.element && (!is_value_type(module.types[type.element]) || module.types[type.element].has_pointer)) {
        return "a declared type's operand must be plain data of some size";
    }
    const auto is_missing = [&](DeclaredOperand operand) {
        return names_operand(operand) && (operand.kind == DeclaredOperand::Kind::Value || !type.element);
    };
    return std::ranges::any_of(module.declarations[type.declaration].operands, is_missing)
               ? "the declaration names an operand that this type lacks"
               : nullptr;
}

void check_declared_operation(const Checker& checker, const Body& body, const Inst& inst) {
    DeclaredOperationChecker(checker, body, inst).run();
}

}  // namespace umber::ir
