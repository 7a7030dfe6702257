// Evaluates constants: each is lowered like a function that takes nothing, and run.
#include <algorithm>

#include "frontend/lower/instantiator.h"
#include "frontend/sema/attributes.h"
#include "frontend/sema/check_body.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"
#include "ir/evaluate.h"

namespace umber::lower {

namespace {

using State = Context::Constant::State;

/// The number or vector that a body has folded to, as most do.
ir::ConstantId plain_result(const ir::Module& module, const ir::Body& body) {
    const ir::Inst& first = body[ir::InstId(0)];
    if (first.op != ir::Op::Return || first.operand_count == 0) return {};
    const ir::ConstantId result = body.operands(first)[0].constant();
    if (!result || module.known_bits(result)) return result;
    const ir::Constant& constant = module.constants[result];
    const auto is_known = [&](ir::ConstantId part) { return module.known_bits(part).has_value(); };
    return constant.kind == ir::ConstantKind::Composite && std::ranges::all_of(constant.parts, is_known)
               ? result
               : ir::ConstantId();
}

}  // namespace

Ty Instantiator::evaluate(Ty constant) {
    sema::TyTable& types = program_.types;
    const Context::Constant known = constant_value(constant, {&neutral_context(), nullptr, constant->def->span});
    if (known.state == State::Failed) return types.error;
    const std::optional<uint64_t> bits = known.value ? module_.known_bits(known.value) : std::nullopt;
    if (!bits) return constant;
    const ir::Type& type = module_.types[module_.constants[known.value].type];
    const int unused = type.kind == ir::TypeKind::Signed ? 64 - type.bits : 0;
    return types.value(static_cast<int64_t>(*bits << unused) >> unused);
}

Context::Constant Instantiator::constant_value(Ty constant, const Site& site) {
    program_.evaluated_constants[constant->def->id] = true;
    if (constant->def->is_library && sema::find_attribute(constant->def->attributes, sym::kIntrinsic) != nullptr) {
        return {State::Known, invocation_count(*site.context)};
    }
    const sema::Body* body = body_of(program_, constant->def);
    if (body == nullptr || body->has_errors) return {State::Failed};
    if (!body->uses_generics && !type_of(program_, constant->def)->has(sema::kHasParam)) {
        constant = program_.types.apply(TyKind::Const, constant->def, {});
    }
    // Almost every constant is the same for all entry points.
    if (site.context != &neutral_context()) {
        const Context::Constant shared = constant_value(constant, {&neutral_context(), site.instance, site.span});
        if (shared.state != State::Late) return shared;
    }
    const Context::Constant known = site.context->constants[constant->id];
    if (known.state == State::Started) sema::report_cycle(program_, constant->def);
    if (known.state != State::NotStarted)
        return known.state == State::Started ? Context::Constant{State::Failed} : known;

    const sema::DependencyGuard guard(program_, constant->def->span);
    site.context->constants[constant->id] = {State::Started};
    Context::Constant result{State::Failed};
    try {
        result = run_constant(constant, site);
    } catch (const Abandoned&) {
        if (!program_.diagnostics.has_errors()) program_.has_silent_failure = true;
    }
    return site.context->constants[constant->id] = result;
}

Context::Constant Instantiator::run_constant(Ty constant, const Site& site) {
    Def* def = constant->def;
    const bool is_spec = spec_attribute(*def) != nullptr;
    const sema::Expr& written = *body_of(program_, def)->root;
    const bool is_literal = written.is(sema::ExprKind::Integer) || written.is(sema::ExprKind::Float);
    if (is_literal && !is_spec && written.type->flags == 0) return {State::Known, literal(written, written.type, site)};

    Instance& root = instance(constant, site);
    lower_body(root);
    if (root.is_abandoned) return {State::Failed};
    // A view is no constant of the IR, so each use runs the body, which only points at a table.
    if (module_.types[module_.functions[root.function].result].has_pointer) return {State::Late};

    if (const ir::ConstantId folded = is_spec ? ir::ConstantId() : plain_result(module_, root.body))
        return {State::Known, folded};

    const ir::Evaluation evaluation = ir::evaluate(
        module_, root.function,
        [&](ir::FunctionId function) -> const ir::Body* {
            Instance& callee = instances_[function.index];
            if (callee.lowering == sema::Progress::Started) sema::report_cycle(program_, def);
            lower_body(callee);
            return callee.lowering == sema::Progress::Done && !callee.is_abandoned ? &callee.body : nullptr;
        },
        sema::kMaxConstantSteps);
    constant_steps_ += evaluation.steps;
    if (constant_steps_ > sema::kMaxTotalConstantSteps) {
        if (!def->is_library) program_.current_span = def->span;
        throw sema::LimitExceeded{format("the constants take more than {} steps in all", sema::kMaxTotalConstantSteps)};
    }

    using enum ir::Evaluation::Outcome;
    if (evaluation.outcome == Abandoned) return {State::Failed};
    if (evaluation.outcome == Done)
        return {State::Known, is_spec ? specialize(def, evaluation.value, site) : evaluation.value};
    if (evaluation.outcome == Specialized && !is_spec) return {State::Late};

    const Site place{site.context, &root, evaluation.trace.empty() ? def->span : evaluation.trace.back()};
    const bool needs_gpu = evaluation.outcome == GpuState || evaluation.outcome == Specialized;
    Diagnostic& failure = error(place, needs_gpu ? sema::kNotConstant : sema::kConstantFault,
                                format("this constant cannot be evaluated: {}", evaluation.message));
    constexpr size_t kMostLabels = 6;
    for (size_t i = 0; i + 1 < evaluation.trace.size() && failure.secondary.size() < kMostLabels; ++i) {
        if (!program_.sources.is_in_library(evaluation.trace[i]))
            failure.label(evaluation.trace[i], failure.secondary.empty() ? "it stopped here" : "called here");
    }
    return {State::Failed};
}

ir::ConstantId Instantiator::specialize(Def* constant, ir::ConstantId default_value, const Site& site) {
    const ast::Attribute& attribute = *spec_attribute(*constant);
    const Site place{site.context, nullptr, attribute.span};
    if (!default_value || module_.constants[default_value].kind != ir::ConstantKind::Scalar ||
        !generics_of(program_, constant).identity.empty()) {
        error(place, sema::kBadAttribute,
              "a specialization constant must be a number or a `bool`, outside generic code");
        throw Abandoned();
    }
    const std::optional<int64_t> id =
        known_constant(program_, constant->parent, *attribute.arguments[0], program_.types.u32);
    if (!id) throw Abandoned();
    if (const Def* first = std::exchange(spec_ids_[static_cast<uint64_t>(*id)], constant);
        first != nullptr && first != constant) {
        error(place, sema::kInterfaceClash, format("the specialization id {} is used twice", *id))
            .label(first->span, "first used by this");
        throw Abandoned();
    }
    return module_.spec(name(constant->name), static_cast<uint32_t>(*id), default_value);
}

ir::ConstantId Instantiator::literal(const sema::Expr& expr, Ty type, const Site& site) {
    const ir::TypeId lowered = lower(type, site).type;
    if (expr.is(sema::ExprKind::Integer)) return module_.scalar(lowered, expr.value);
    return module_.floating(lowered, type->bits() == 32 ? double{expr.literal->single} : expr.literal->value);
}

ir::GlobalId Instantiator::table(ir::ConstantId value, Span span) {
    ir::GlobalId& global = tables_[value.index];
    if (!global) {
        global = module_.add_global({.name = module_.names.intern("table"),
                                     .span = span,
                                     .space = ir::AddressSpace::Constant,
                                     .type = module_.constants[value].type,
                                     .is_read_only = true,
                                     .initializer = value});
    }
    return global;
}

}  // namespace umber::lower
