#pragma once

#include "passes/legalize/target/helpers.h"

namespace umber::passes {

/// Replaces some scalars and vectors by other types throughout a module: in aggregates, constants, globals, signatures
/// and bodies. A subclass says what they become, and how to compute with them.
class TypeChange {
public:
    explicit TypeChange(ir::Module& module) : module_(module), helpers_(module) {}
    virtual ~TypeChange() = default;

    /// Returns whether the module used any of those types.
    bool run();

protected:
    /// An instruction whose result or first operand changes its type.
    struct Operation {
        ir::Op op = ir::Op::Nop;
        ir::TypeId type;  ///< In the source, like the next.
        SmallVector<ir::TypeId> operand_types;
        ir::Values operands;  ///< Already changed.
        uint32_t immediate = 0;
    };

    /// What a scalar or a vector becomes, which may be itself.
    virtual ir::TypeId change_lanes(ir::TypeId type) = 0;
    /// What a `Scalar` or `Spec` constant of a changed type becomes.
    virtual ir::ConstantId change_scalar(const ir::Constant& constant) = 0;
    virtual ir::Value rewrite(ir::Builder& builder, const Operation& operation) = 0;

    ir::Module& module() const { return module_; }
    ir::TypeId changed(ir::TypeId type);
    bool is_changed(ir::TypeId type) { return changed(type) != type; }
    /// The same op on the changed types.
    ir::Value copy(ir::Builder& builder, const Operation& operation);
    Helpers& helpers() { return helpers_; }

private:
    ir::TypeId change_type(ir::TypeId id);
    ir::ConstantId changed(ir::ConstantId id);
    ir::ConstantId change_constant(ir::ConstantId id);
    ir::ConstantId change_spec_op(ir::ConstantId id);
    bool change_function(ir::FunctionId id);
    ir::Body rewrite_body(const ir::Body& source, const ir::Body& retyped);

    ir::Module& module_;
    WordMap<ir::TypeId> types_;
    WordMap<ir::ConstantId> constants_;
    Helpers helpers_;
};

}  // namespace umber::passes
