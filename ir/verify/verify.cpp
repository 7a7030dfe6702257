#include "ir/verify.h"

#include "ir/support/small_vector.h"
#include "ir/text.h"
#include "ir/verify/checker.h"

namespace umber::ir {
namespace {

bool has_body(const Module& module, FunctionId id) {
    return id.index < module.functions.size() && !module.functions[id].body.insts.empty();
}

void check_module(Checker& checker) {
    const Module& module = checker.module;
    for (const SpirvDeclaration& declaration : module.declarations) check_declaration(checker, declaration);
    for (const Global& global : module.globals) {
        check_global(checker, global);
        checker.require(!module.types[global.type].is_opaque,
                        "only a local variable can hold a cooperative matrix or a declared type");
    }
    for (const FunctionId id : module.functions.ids()) {
        if (has_body(module, id)) check_body(checker, module.functions[id]);
    }
    const References references(module);
    if (const std::optional<Span> call = references.find_recursion()) {
        checker.span = *call;
        checker.fail("this call is recursive");
    }
    for (const FunctionId id : module.also_checked) {
        checker.span = id.index < module.functions.size() ? module.functions[id].span : Span();
        checker.require(has_body(module, id), "a function that is to be checked needs a body");
    }
    WordMap<bool> names;
    for (const EntryPoint& entry : module.entry_points) {
        checker.span = entry.span;
        checker.require(has_body(module, entry.function), "an entry point's function needs a body");
        checker.require(!std::exchange(names[entry.name.index], true), "two entry points have this name");
        check_entry_point(checker, entry, references.interface_of(entry.function));
    }
}

}  // namespace

void Checker::require_type(TypeId found, TypeId expected, std::string_view what) const {
    if (found != expected) fail("{} should be `{}`, but is `{}`", what, print(module, expected), print(module, found));
}

const Type& Checker::checked(TypeId id) {
    require(id.index < module.types.size(), "this type does not exist");
    for (SmallVector<TypeId> pending{id}; !pending.empty();) {
        const TypeId current = pending.back();
        pending.pop_back();
        if (std::exchange(seen_types_[current.index], true)) continue;
        if (const char* problem = type_problem(module, current)) fail("{}", problem);
        const Type& type = module.types[current];
        if (type.element) pending.push_back(type.element);
        for (const Field& field : type.fields) pending.push_back(field.type);
    }
    return module.types[id];
}

const Constant& Checker::checked(ConstantId id) {
    require(id.index < module.constants.size(), "this constant does not exist");
    for (SmallVector<ConstantId> pending{id}; !pending.empty();) {
        const ConstantId current = pending.back();
        pending.pop_back();
        if (std::exchange(seen_constants_[current.index], true)) continue;
        checked(module.constants[current].type);
        if (const char* problem = constant_problem(module, current)) fail("{}", problem);
        pending.append(module.constants[current].parts);
    }
    return module.constants[id];
}

std::optional<Violation> verify(const Module& module, Form form) {
    try {
        Checker checker(module, form);
        check_module(checker);
    } catch (const Violation& violation) {
        return violation;
    }
    return std::nullopt;
}

std::optional<Violation> verify(const Module& module, FunctionId function, Form form) {
    try {
        Checker checker(module, form);
        check_body(checker, module.functions[function]);
    } catch (const Violation& violation) {
        return violation;
    }
    return std::nullopt;
}

}  // namespace umber::ir
