// What a call of a concrete function comes to, worked out once for all its calls.
#include <algorithm>

#include "frontend/lower/instantiator.h"
#include "frontend/sema/check_body.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/spirv_attribute.h"
#include "ir/images.h"
#include "ir/memory_order.h"

namespace umber::lower {
namespace {

// The largest bodies, in nodes, that are flattened. One on plain numbers loses nothing by staying a function.
constexpr uint32_t kMostNumericNodes = 64;
constexpr uint32_t kMostPlumbingNodes = 250;
constexpr uint32_t kNodesPerLoop = 50;

void measure(const sema::Expr& expr, Callee& callee) {
    if (++callee.size > kMostPlumbingNodes) return;
    if (expr.kind >= sema::ExprKind::Loop && expr.kind <= sema::ExprKind::ForEach) callee.size += kNodesPerLoop;
    callee.may_return |= expr.is(sema::ExprKind::Return);
    for (const sema::Expr* operand : expr.operands) {
        if (operand != nullptr) measure(*operand, callee);
    }
}

bool is_plain_argument(Ty type) {
    return (type->kind >= TyKind::Bool && type->kind <= TyKind::Matrix) || type->is(TyKind::Value) ||
           type->is(TyKind::Function);
}

/// Whether an intrinsic is just the op of its name, on its arguments.
bool is_bare_operation(ir::Op op) {
    const ir::OpShape shape = info(op).shape;
    return !ir::is_image_op(op) && !ir::has_memory_order(op) && shape != ir::OpShape::Ray &&
           shape != ir::OpShape::Cooperative && shape != ir::OpShape::Subgroup &&
           !info(op).text.starts_with("interpolate_");
}

}  // namespace

Callee& Instantiator::callee(Ty function, const Site& site) {
    if (Callee* const* known = callees_.find(function->id)) return **known;
    Callee* described = program_.arena.make(describe_callee(function, site));
    return *(callees_[function->id] = described);
}

Callee Instantiator::describe_callee(Ty function, const Site& site) {
    using enum Callee::Kind;
    Def* def = function->def;
    if (def->closure != nullptr) return describe_body(function);
    if (!def->is(DefKind::Function))
        return {Constructor, function, program_.types.substitute(type_of(program_, def), function->args)};
    bool is_builtin = false;
    function = resolve(function, site, &is_builtin);
    if (is_builtin && def->parent->lang <= Lang::Not) return {Operator, function};
    def = function->def;
    if (const ast::Attribute* bound =
            def->is_library ? sema::find_attribute(def->attributes, sym::kIntrinsic) : nullptr) {
        Callee intrinsic{Intrinsic, function, concrete(type_of(program_, def), function->args, site)};
        intrinsic.name = sema::as_word(*bound->arguments[0]);
        if (const std::optional<ir::Op> op = ir::op_named(program_.text(intrinsic.name))) {
            intrinsic.op = *op;
            if (is_bare_operation(*op)) intrinsic.kind = Operation;
        }
        return intrinsic;
    }
    return sema::is_declared_as_spirv(*def) ? Callee{Declared, function} : describe_body(function);
}

Callee Instantiator::describe_body(Ty function) {
    Callee callee{Callee::Kind::Body, function};
    Def* def = function->def;
    const ir::Inlining inlining = inlining_of(*def);
    if (inlining == ir::Inlining::Never || sema::find_attribute(def->attributes, sym::kPrecise) != nullptr)
        return callee;
    if (def->closure != nullptr) {
        callee.params = def->closure->params;
        callee.body = def->closure->body;
        if (!def->is_library) callee.lints = sema::divergence_lints(program_, *def);
    } else if (const sema::Body* body = def->is_library ? body_of(program_, def) : nullptr) {
        callee.params = body->params;
        callee.body = body->root;
    } else {
        return callee;
    }
    measure(*callee.body, callee);
    callee.may_return |= callee.size > kMostPlumbingNodes;
    if (def->closure != nullptr) return callee;
    const bool is_numeric =
        inlining != ir::Inlining::Always && std::ranges::all_of(function->args, is_plain_argument) &&
        std::ranges::none_of(params_of(program_, def), [](Ty type) { return type->is(TyKind::View); });
    if (callee.size > (is_numeric ? kMostNumericNodes : kMostPlumbingNodes)) callee.body = nullptr;
    return callee;
}

}  // namespace umber::lower
