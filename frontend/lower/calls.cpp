// Calls: to instances, and to the constructors, operators and intrinsics that need none.
#include "frontend/lower/function.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"
#include "ir/images.h"
#include "ir/memory_order.h"

namespace umber::lower {

void FunctionLowerer::add_arguments(List<Expr*> exprs, ir::Values& arguments, Loans& loans) {
    const size_t first = arguments.size();
    for (const Expr* expr : exprs) arguments.push_back(argument(*expr, size32(arguments), loans));
    for (size_t i = 0; i < exprs.size(); ++i) {
        const ir::Value given = arguments[first + i];
        if (!exprs[i]->is_aliased || !given) continue;
        const bool is_slice = concrete(exprs[i]->type)->target()->is(TyKind::Slice);
        builder_.emit(ir::Op::Aliased, ir::TypeTable::kVoid, {is_slice ? builder_.extract(given, kSliceArray) : given});
    }
}

ir::Value FunctionLowerer::call_named(const Expr& expr, ir::Label if_none) {
    ir::Values arguments;
    Loans loans;
    add_arguments(expr.operands, arguments, loans);
    return call(concrete(expr.reference), arguments, loans, expr, if_none);
}

ir::Value FunctionLowerer::call_value(const Expr& expr, ir::Label if_none) {
    Place callee = place(expr[0]);
    Ty function = callee.type;
    while (function->is(TyKind::View)) function = function->target();
    // A closure takes its captures first.
    ir::Values arguments(function->is(TyKind::Closure) ? 1 : 0, ir::Value());
    Loans loans;
    add_arguments(expr.operands.subspan(1), arguments, loans);
    builder_.set_span(expr.span);
    while (callee.type->is(TyKind::View)) callee = deref(callee.type, read(callee));
    if (!builder_.is_reachable()) return {};
    if (function->is(TyKind::Closure))
        arguments[0] = lowered(function).has_state ? view_of(callee, true) : read(callee);
    return call(function, arguments, loans, expr, if_none);
}

ir::Value FunctionLowerer::call(Ty function, ir::Values& arguments, const Loans& loans, const Expr& expr,
                                ir::Label if_none) {
    if (!builder_.is_reachable()) return {};
    Callee& callee = instantiator_.callee(function, site());
    if (should_flatten(callee, loans)) return flatten_call(callee, arguments, loans, if_none);
    for (const Loan& loan : loans) arguments[loan.argument] = view_of(loan.place, false);
    const ir::Value result = call(callee, arguments);
    return if_none ? unwrap_or_leave({concrete(expr.type), result}, if_none) : result;
}

ir::Value FunctionLowerer::call(Ty function, List<ir::Value> arguments) {
    if (!builder_.is_reachable()) return {};
    Callee& callee = instantiator_.callee(function, site());
    return should_flatten(callee, {}) ? flatten_call(callee, arguments, {}, {}) : call(callee, arguments);
}

ir::Value FunctionLowerer::call(Callee& callee, List<ir::Value> arguments) {
    switch (callee.kind) {
        case Callee::Kind::Constructor: return construct(callee.result, callee.function->def, arguments);
        case Callee::Kind::Operator: return call_operator(callee.function, arguments);
        case Callee::Kind::Operation: {
            const ir::TypeId type = ir_type(callee.result);
            return builder_.emit(callee.op, type ? type : ir::TypeTable::kVoid, arguments);
        }
        case Callee::Kind::Intrinsic: return intrinsic(callee, arguments);
        case Callee::Kind::Declared: return call_declared(callee.function, arguments);
        case Callee::Kind::Body: break;
    }
    return call_instance(callee.function, arguments);
}

ir::Value FunctionLowerer::call_instance(Ty reference, List<ir::Value> arguments) {
    if (!builder_.is_reachable()) return {};
    Instance& callee = instantiator_.instance(reference, site());
    instance_.callees.emplace_back(&callee, builder_.span());
    ir::Values sized;
    for (const ir::Value argument : arguments) {
        if (argument) sized.push_back(argument);
    }
    return builder_.call(callee.function, sized);
}

/// `Add::add` and its like, for types that have the operator built in.
ir::Value FunctionLowerer::call_operator(Ty method, List<ir::Value> arguments) {
    const Lang trait = method->def->parent->lang;
    const Ty left = method->args[0];
    if (trait >= Lang::Neg) return unary(trait == Lang::Neg, left, arguments[0]);
    const ast::BinaryOp op = sema::operator_of(trait);
    if (trait < Lang::AddAssign) return builtin_binary(op, left, arguments[0], method->args[1], arguments[1]);
    builder_.store(arguments[0], builtin_binary(op, left, builder_.load(arguments[0]), method->args[1], arguments[1]));
    return {};
}

ir::Value FunctionLowerer::intrinsic(const Callee& callee, List<ir::Value> arguments) {
    const Ty function = callee.function, result = callee.result;
    const Symbol name = callee.name;
    if (const ir::Op op = callee.op; op != ir::Op::Nop) {
        if (ir::is_image_op(op)) return image_operation(op, function, result, arguments);
        const ir::TypeId type = ir_type(result);
        if (info(op).shape == ir::OpShape::Ray) return ray_operation(op, function, type, arguments);
        if (info(op).shape == ir::OpShape::Cooperative) return matrix_operation(op, function, type, arguments);
        if (info(op).shape == ir::OpShape::Subgroup) return subgroup_operation(op, type, arguments);
        return ir::has_memory_order(op) ? ordered_operation(op, type, arguments) : interpolate(op, type, arguments);
    }
    if (name == sym::kSliceLen) return builder_.extract(arguments[0], kSliceLength);
    if (name == sym::kSubslice)
        return view_of(checked_subslice(deref(result, arguments[0]), arguments[1], arguments[2]), false);
    if (name == sym::kWorkgroupSize) {
        const Context& context = *instance_.context;
        if (context.is_graphics)
            fail(sema::kBadInterface,
                 "`workgroup_size()` is only available in " + ir::describe(ir::stages::kWorkgroup));
        return builder_.emit(ir::Op::Construct, ir_type(result),
                             {context.workgroup_size[0], context.workgroup_size[1], context.workgroup_size[2]});
    }
    if (program_.text(name) == "interpolate") return interpolate(ir::Op::Load, ir_type(result), arguments);
    if (program_.text(name) == "local_index") return local_index();
    if (program_.text(name) == "settled_load") return settled_load(arguments[0]);
    if (program_.text(name) == "uniform_load") return uniform_load(arguments[0]);
    if (write_output(program_.text(name), function, arguments)) return {};
    if (program_.text(name).starts_with("pointee")) return pointer_intrinsic(function, program_.text(name), arguments);
    throw InternalError(format("the standard library names an unknown intrinsic, `{}`", program_.text(name)));
}

}  // namespace umber::lower
