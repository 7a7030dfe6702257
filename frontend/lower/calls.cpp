// Calls: to instances, and to the constructors, operators and intrinsics that need none.
#include "frontend/lower/function.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/spirv_attribute.h"
#include "ir/images.h"
#include "ir/memory_order.h"

namespace umber::lower {

ir::Values FunctionLowerer::arguments(List<Expr*> exprs) {
    const ir::Values given = values(exprs);
    for (size_t i = 0; i < exprs.size(); ++i) {
        if (!exprs[i]->is_aliased || !given[i]) continue;
        const bool is_slice = concrete(exprs[i]->type)->target()->is(TyKind::Slice);
        builder_.emit(ir::Op::Aliased, ir::TypeTable::kVoid,
                      {is_slice ? builder_.extract(given[i], kSliceArray) : given[i]});
    }
    return given;
}

ir::Value FunctionLowerer::call(Ty function, List<ir::Value> arguments) {
    if (!builder_.is_reachable()) return {};
    Def* def = function->def;
    if (!def->is(DefKind::Function))
        return construct(types_.substitute(type_of(program_, def), function->args), def, arguments);
    bool is_builtin = false;
    function = instantiator_.resolve(function, site(), &is_builtin);
    if (is_builtin && def->parent->lang <= Lang::Not) return call_operator(function, arguments);
    if (const ast::Attribute* bound =
            function->def->is_library ? sema::find_attribute(function->def->attributes, sym::kIntrinsic) : nullptr) {
        return intrinsic(function, sema::as_word(*bound->arguments[0]), arguments);
    }
    if (sema::is_declared_as_spirv(*function->def)) return call_declared(function, arguments);
    return call_instance(function, arguments);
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

ir::Value FunctionLowerer::call_value(const Expr& expr) {
    Place callee = place(expr[0]);
    const ir::Values given = arguments(expr.operands.subspan(1));
    builder_.set_span(expr.span);
    while (callee.type->is(TyKind::View)) callee = deref(callee.type, read(callee));
    if (callee.type->is(TyKind::Function)) return call(callee.type, given);
    if (!builder_.is_reachable()) return {};
    ir::Values all{Instantiator::is_stateful(*callee.type->def->closure) ? view_of(callee, true) : read(callee)};
    all.append(given);
    return call_instance(callee.type, all);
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

ir::Value FunctionLowerer::intrinsic(Ty function, Symbol name, List<ir::Value> arguments) {
    const Ty result = instantiator_.concrete(type_of(program_, function->def), function->args, site());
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
    const std::optional<ir::Op> op = ir::op_named(program_.text(name));
    if (!op) throw InternalError(format("the standard library names an unknown intrinsic, `{}`", program_.text(name)));
    if (ir::is_image_op(*op)) return image_operation(*op, function, result, arguments);
    const ir::TypeId type = ir_type(result);
    if (info(*op).shape == ir::OpShape::Ray) return ray_operation(*op, function, type, arguments);
    if (program_.text(name).starts_with("interpolate_")) return interpolate(*op, type, arguments);
    if (info(*op).shape == ir::OpShape::Cooperative) return matrix_operation(*op, function, type, arguments);
    if (info(*op).shape == ir::OpShape::Subgroup) return subgroup_operation(*op, type, arguments);
    if (ir::has_memory_order(*op)) return ordered_operation(*op, type, arguments);
    return builder_.emit(*op, type ? type : ir::TypeTable::kVoid, arguments);
}

}  // namespace umber::lower
