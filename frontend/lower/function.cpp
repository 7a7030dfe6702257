#include "frontend/lower/function.h"

#include <algorithm>
#include <utility>

#include "frontend/lower/trim.h"
#include "frontend/sema/check_body.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {

FunctionLowerer::FunctionLowerer(Instantiator& instantiator, Instance& instance, bool is_flat)
    : instantiator_(instantiator),
      instance_(instance),
      program_(instantiator.program()),
      types_(program_.types),
      module_(instantiator.module()),
      builder_(module_),
      registers_(builder_, program_.request.describes_values),
      is_flat_(is_flat) {
    enter(instance.reference);
    builder_.set_span(instance.reference->def->span);
    builder_.set_flags(instance.is_precise ? ir::kPrecise : 0);
}

FunctionLowerer::Frame FunctionLowerer::enter(Ty reference) {
    const Def& def = *reference->def;
    return std::exchange(frame_, {reference, def.closure, def.is_library, frame_.depth + 1, size32(locals_)});
}

Ty FunctionLowerer::substituted(Ty type) {
    const List<Ty> args = frame_.reference->args;
    const auto index = static_cast<size_t>(type->value);
    if (type->is(TyKind::Param) && index < args.size() && args[index]->flags == 0) return args[index];
    return instantiator_.concrete_in(frame_.reference, type, site());
}

ir::Body FunctionLowerer::lower() {
    Def* def = instance_.reference->def;
    if (def->closure != nullptr) {
        const sema::Closure& closure = *def->closure;
        const ir::Value captures = param(lowered(instance_.reference).has_state ? types_.view(instance_.reference, true)
                                                                                : instance_.reference);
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
    return finish();
}

ir::Body FunctionLowerer::finish() {
    ir::Body body = builder_.finish();
    for (const LibraryCall& call : library_calls_) {
        for (const ir::InstId id :
             IdRange<ir::InstId>(std::min(call.first, body.insts.size()), std::min(call.end, body.insts.size()))) {
            if (program_.sources.is_in_library(body.spans[id])) body.spans[id] = call.span;
        }
    }
    if (is_flat_) trim(module_, body);
    return body;
}

ir::Value FunctionLowerer::lower_entry_body(List<ir::Value> arguments) {
    const sema::Body& body = checked_body();
    bind_params(body.params, arguments);
    declare_needs();
    if (!ir_type(concrete(type_of(program_, instance_.reference->def)))) return value(*body.root);
    frame_.exit = registers_.begin_block();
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
    const LoweredType& type = lowered(frame_.reference);
    const Place whole{frame_.reference, captures, type.has_state};
    for (size_t i = 0; i < closure.captures.size(); ++i) {
        const sema::Local& local = *closure.captures[i];
        const Place held = field(whole, type.records[0], i);
        if (held.type != concrete(local.type)) {
            local_entry(local) = deref(held.type, read(held));
        } else if (type.has_state || (is_flat_ && !local.is_borrowed && !lowered(held.type).has_array)) {
            local_entry(local) = held;
        } else {
            define(local, read(held));
        }
    }
}

void FunctionLowerer::define(const sema::Local& local, ir::Value value) {
    if (!builder_.is_reachable()) return;
    Place place{concrete(local.type), value};
    const LoweredType& type = lowered(place.type);
    if (type.is_unsized || type.scalars > sema::kMaxValueScalars) value_type(place.type);
    const bool is_users = !frame_.is_library;
    // A constant that never changes is viewed and indexed in a table.
    const bool is_constant = value.constant() && !local.is_mutable && type.has_array;
    if (type.type && !is_constant && Instantiator::lives_in_memory(local, type)) {
        const Place flat = is_flat_ ? flat_home(local, type, place) : Place();
        place = flat.type != nullptr ? flat : declare_variable(local, place);
    } else if (is_users && value && program_.request.stores_every_let && !module_.types[type.type].has_pointer) {
        builder_.store(builder_.variable(type.type, instantiator_.name(local.name)), value);
    } else if (is_users && value.inst()) {
        // Plain SPIR-V only names merges and variables.
        if (!is_flat_ || program_.request.describes_values || builder_.body()[value.inst()].op < ir::Op::Call)
            builder_.suggest_name(value, instantiator_.name(local.name));
    }
    local_entry(local) = place;
}

FunctionLowerer::Place FunctionLowerer::declare_variable(const sema::Local& local, const Place& initial) {
    const uint16_t flags = builder_.flags();
    const bool changes = local.is_mutable || local.is_deferred;
    if (!frame_.is_library && changes && local.name && program_.request.keeps_variables) builder_.set_flags(ir::kKept);
    const ir::Value variable = builder_.variable(ir_type(initial.type), instantiator_.name(local.name));
    ++variable_count_;
    builder_.set_flags(flags);
    if (initial.value) builder_.store(variable, initial.value);
    return {initial.type, variable, true, true};
}

size_t FunctionLowerer::local_position(const sema::Local& local) const {
    const sema::Closure* closure = frame_.closure;
    if (closure == nullptr) return frame_.first_local + local.index;
    const List<sema::Local*> captures = closure->captures;
    if (local.index >= closure->first_local)
        return frame_.first_local + captures.size() + local.index - closure->first_local;
    return frame_.first_local + static_cast<size_t>(std::ranges::find(captures, &local) - captures.begin());
}

const FunctionLowerer::Place* FunctionLowerer::find_local(const sema::Local& local) const {
    if (local.is_shared) return nullptr;
    const size_t position = local_position(local);
    return position < locals_.size() && locals_[position].type != nullptr ? &locals_[position] : nullptr;
}

FunctionLowerer::Place& FunctionLowerer::local_entry(const sema::Local& local) {
    const size_t position = local_position(local);
    if (position >= locals_.size()) locals_.resize(position + 1);
    return locals_[position];
}

FunctionLowerer::Place FunctionLowerer::local_place(const sema::Local& local) {
    if (!local.is_shared) {
        const Place* place = find_local(local);
        if (place != nullptr && !place->is_lent) return *place;
        return {concrete(local.type), place != nullptr ? view_of(Place(*place), false) : ir::Value()};
    }
    const Ty type = concrete(local.type);
    const LoweredType& contents = lowered(type);
    if (!contents.type) return {type};
    ir::GlobalId& global = instance_.context->shared_variables[{&local, types_.tuple(frame_.reference->args)}];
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
    if (frame_.exit) {
        yield(frame_.exit, result);
    } else if (builder_.is_reachable()) {
        builder_.return_value(result);
    }
}

}  // namespace umber::lower
