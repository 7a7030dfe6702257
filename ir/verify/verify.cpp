#include "ir/verify.h"

#include "ir/text.h"
#include "ir/verify/checker.h"

namespace umber::ir {
namespace {

bool has_body(const Module& module, FunctionId id) {
    return id.index < module.functions.size() && !module.functions[id].body.insts.empty();
}

void check_module(Checker& checker) {
    const Module& module = checker.module;
    for (const Global& global : module.globals) check_global(checker, global);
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

// Members are interned before what holds them, so one sweep carries each problem to everything that it affects.
Checker::Checker(const Module& checked, Form expected_form) : module(checked), form(expected_form) {
    for (const TypeId id : IdRange<TypeId>(0, module.types.size())) {
        const Type& type = module.types[id];
        const char* problem = type.element ? type_problems_[type.element] : nullptr;
        for (const Field& field : type.fields) problem = problem != nullptr ? problem : type_problems_[field.type];
        type_problems_.push(problem != nullptr ? problem : type_problem(module, id));
    }
    for (const ConstantId id : IdRange<ConstantId>(0, module.constants.size())) {
        const Constant& constant = module.constants[id];
        const char* problem = type_problems_[constant.type];
        for (const ConstantId part : constant.parts) problem = problem != nullptr ? problem : constant_problems_[part];
        constant_problems_.push(problem != nullptr ? problem : constant_problem(module, id));
    }
}

void Checker::require_type(TypeId found, TypeId expected, std::string_view what) const {
    if (found != expected) fail("{} should be `{}`, but is `{}`", what, print(module, expected), print(module, found));
}

const Type& Checker::checked(TypeId id) const {
    require(id.index < type_problems_.size(), "this type does not exist");
    if (const char* problem = type_problems_[id]) fail("{}", problem);
    return module.types[id];
}

const Constant& Checker::checked(ConstantId id) const {
    require(id.index < constant_problems_.size(), "this constant does not exist");
    if (const char* problem = constant_problems_[id]) fail("{}", problem);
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
