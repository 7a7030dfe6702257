// What the parts of the verifier share. A broken rule is thrown as a `Violation`, which `verify` and `parse` catch.
#pragma once

#include "ir/support/format.h"
#include "ir/verify.h"

namespace umber::ir {

/// The rule that a type or constant itself breaks, or null. Its members are not checked.
const char* type_problem(const Module& module, TypeId id);
const char* constant_problem(const Module& module, ConstantId id);
const char* cooperative_matrix_problem(const TypeTable& types, const Type& type);
const char* declared_type_problem(const Module& module, const Type& type);

/// Whether an instruction can have this type.
inline bool is_value_type(const Type& type) {
    return type.kind != TypeKind::Void && !type.is_handle() && !type.is_unsized;
}

class Checker {
public:
    Checker(const Module& subject, Form expected_form) : module(subject), form(expected_form) {}

    template <class... Arguments>
    [[noreturn]] void fail(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) const {
        throw Violation{span, format_arguments(pattern, fmt::make_format_args(arguments...))};
    }
    void require(bool condition, std::string_view rule) const {
        if (!condition) fail("{}", rule);
    }
    /// Fails with "`what` should be ..., but is ...".
    void require_type(TypeId found, TypeId expected, std::string_view what) const;

    /// These check that the id exists and that all it leads to is well formed.
    const Type& checked(TypeId id);
    const Constant& checked(ConstantId id);

    const Module& module;
    const Form form;
    Span span;  ///< Of what is being checked.

private:
    WordMap<bool> seen_types_;
    WordMap<bool> seen_constants_;
};

void check_global(Checker& checker, const Global& global);
/// Early tests, invariance, depth bounds and second sources.
void check_raster_modes(Checker& checker, const EntryPoint& entry);
/// `used` holds the resources, inputs and outputs that the entry point reaches.
void check_entry_point(Checker& checker, const EntryPoint& entry, List<GlobalId> used);
void check_primitives(Checker& checker, const EntryPoint& entry);
void check_body(Checker& checker, const Function& function);
/// Applies the typing rule of an op that is no part of the structure. Its operands are known to exist.
void check_operation(const Checker& checker, const Body& body, const Inst& inst);
void check_image_operation(const Checker& checker, const Body& body, const Inst& inst);
void check_cooperative_operation(const Checker& checker, const Body& body, const Inst& inst);
void check_declared_operation(const Checker& checker, const Body& body, const Inst& inst);
void check_declaration(Checker& checker, const SpirvDeclaration& declaration);
void check_ray_operation(const Checker& checker, const Body& body, const Inst& inst);
/// Whether the op table lets `op` work on scalars of this kind.
bool takes(Op op, TypeKind scalar);

/// What each function mentions.
class References {
public:
    /// Every call must name a function of the module.
    explicit References(const Module& module);

    /// The resources, inputs and outputs that `function` reaches, in the module's order.
    std::vector<GlobalId> interface_of(FunctionId function) const;
    /// The span of a call that closes a cycle.
    std::optional<Span> find_recursion() const;

private:
    struct Call {
        FunctionId callee;
        Span span;
    };

    IdVector<FunctionId, std::vector<Call>> calls_;
    IdVector<FunctionId, std::vector<GlobalId>> globals_;
};

}  // namespace umber::ir
