#include "frontend/lower/function.h"

#include "frontend/sema/check_body.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {

FunctionLowerer::FunctionLowerer(Instantiator& instantiator, Instance& instance)
    : instantiator_(instantiator),
      instance_(instance),
      program_(instantiator.program()),
      types_(program_.types),
      module_(instantiator.module()),
      builder_(module_),
      args_(instance.reference->args) {
    builder_.set_span(instance.reference->def->span);
    builder_.set_flags(instance.is_precise ? ir::kPrecise : 0);
}

ir::Body FunctionLowerer::lower() {
    Def* def = instance_.reference->def;
    if (def->closure != nullptr) {
        const sema::Closure& closure = *def->closure;
        const ir::Value captures =
            param(Instantiator::is_stateful(closure) ? types_.view(instance_.reference, true) : instance_.reference);
        const ir::Values arguments = params(closure.params);
        bind_captures(closure, captures);
        bind_params(closure.params, arguments);
        leave_function(value(*closure.body));
    } else if (def->is_library && def->is_member_of(DefKind::Trait) && body_of(program_, def) == nullptr) {
        leave_function(derived_method());
    } else {
        const sema::Body& body = checked_body();
        bind_params(body.params, params(body.params));
        declare_needs();
        const ir::Value result = value(*body.root);
        // What is wrong with the result is reported at the body's last expression.
        const bool has_tail = body.root->is(ExprKind::Block) && !body.root->operands.empty();
        if (has_tail) builder_.set_span(body.root->operands.back()->span);
        leave_function(result);
    }
    return builder_.finish();
}

ir::Value FunctionLowerer::lower_entry_body(List<ir::Value> arguments) {
    const sema::Body& body = checked_body();
    bind_params(body.params, arguments);
    declare_needs();
    if (!ir_type(concrete(type_of(program_, instance_.reference->def)))) return value(*body.root);
    entry_exit_ = builder_.begin_block();
    leave_function(value(*body.root));
    return end_construct();
}

const sema::Body& FunctionLowerer::checked_body() {
    const sema::Body* body = body_of(program_, instance_.reference->def);
    if (body == nullptr || body->has_errors) throw Abandoned();
    return *body;
}

void FunctionLowerer::fail(DiagnosticCode code, std::string message) {
    instantiator_.error(site(), code, std::move(message));
    throw Abandoned();
}

void FunctionLowerer::report_certain_fault(std::string message) {
    instantiator_.error(site(), sema::kCertainFault, std::move(message));
    instance_.is_abandoned = true;
}

ir::TypeId FunctionLowerer::value_type(Ty type) {
    const LoweredType& value = lowered(type);
    if (value.is_unsized) instantiator_.require_sized(type, site());
    if (value.scalars > sema::kMaxValueScalars) {
        fail(sema::kLimitExceeded,
             format("`{}` is too large for a value: it holds more than {} numbers, so it belongs in a buffer",
                    describe(program_, type), sema::kMaxValueScalars));
    }
    return value.type;
}

ir::Value FunctionLowerer::param(Ty type, Symbol name) {
    const ir::TypeId lowered_type = value_type(type);
    return lowered_type ? builder_.param(lowered_type, instantiator_.name(name)) : ir::Value();
}

ir::Values FunctionLowerer::params(List<Pattern*> patterns) {
    ir::Values values;
    for (const Pattern* pattern : patterns)
        values.push_back(param(concrete(pattern->type), pattern->local != nullptr ? pattern->local->name : Symbol()));
    return values;
}

void FunctionLowerer::bind_params(List<Pattern*> patterns, List<ir::Value> arguments) {
    for (size_t i = 0; i < patterns.size(); ++i)
        match_pattern(*patterns[i], {concrete(patterns[i]->type), arguments[i]}, {});
}

void FunctionLowerer::bind_captures(const sema::Closure& closure, ir::Value captures) {
    const bool is_stateful = Instantiator::is_stateful(closure);
    const Place whole{instance_.reference, captures, is_stateful};
    const Record& record = lowered(whole.type).records[0];
    for (size_t i = 0; i < closure.captures.size(); ++i) {
        const sema::Local& local = *closure.captures[i];
        const Place held = field(whole, record, i);
        if (held.type != concrete(local.type)) {
            locals_[local.index] = deref(held.type, read(held));
        } else if (is_stateful) {
            locals_[local.index] = held;
        } else {
            define(local, read(held));
        }
    }
}

void FunctionLowerer::define(const sema::Local& local, ir::Value value) {
    if (!builder_.is_reachable()) return;
    Place place{concrete(local.type), value};
    const ir::TypeId type = value_type(place.type);
    const bool is_users = !instance_.reference->def->is_library;
    // A constant that never changes is viewed and indexed in a table.
    const bool is_constant = value.constant() && !local.is_mutable && lowered(place.type).has_array;
    if (type && !is_constant && instantiator_.lives_in_memory(local, lowered(place.type))) {
        const uint16_t flags = builder_.flags();
        const bool changes = local.is_mutable || local.is_deferred;
        if (is_users && changes && local.name && program_.request.keeps_variables) builder_.set_flags(ir::kKept);
        place = {place.type, builder_.variable(type, instantiator_.name(local.name)), true, true};
        builder_.set_flags(flags);
        if (value) builder_.store(place.value, value);
    } else if (is_users && value && program_.request.stores_every_let && !module_.types[type].has_pointer) {
        builder_.store(builder_.variable(type, instantiator_.name(local.name)), value);
    } else if (is_users && value.inst()) {
        builder_.suggest_name(value, instantiator_.name(local.name));
    }
    locals_[local.index] = place;
}

FunctionLowerer::Place FunctionLowerer::local_place(const sema::Local& local) {
    if (!local.is_shared) {
        const Place* place = locals_.find(local.index);
        return place != nullptr ? *place : Place{concrete(local.type)};
    }
    const Ty type = concrete(local.type);
    const LoweredType& contents = lowered(type);
    if (!contents.type) return {type};
    ir::GlobalId& global = instance_.context->shared_variables[{&local, types_.tuple(args_)}];
    if (!global) {
        if (module_.types[contents.type].is_opaque) {
            builder_.set_span(local.span);
            fail(sema::kInvalidType,
                 format("workgroup memory cannot hold `{}`, which has no layout", describe(program_, type)));
        }
        if (module_.types[contents.type].has_pointer || contents.is_unsized) {
            builder_.set_span(local.span);
            fail(sema::kInvalidType, format("workgroup memory cannot hold `{}`, which has {}", describe(program_, type),
                                            contents.is_unsized ? "no fixed size" : "a view or a resource in it"));
        }
        global =
            module_.add_global({.name = instantiator_.name(local.name), .span = local.span, .type = contents.type});
    }
    return {type, global, true};
}

void FunctionLowerer::leave_function(ir::Value result) {
    if (entry_exit_) {
        yield(entry_exit_, result);
    } else if (builder_.is_reachable()) {
        builder_.return_value(result);
    }
}

}  // namespace umber::lower
