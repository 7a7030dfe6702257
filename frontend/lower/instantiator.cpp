#include "frontend/lower/instantiator.h"

#include "frontend/lower/function.h"
#include "frontend/sema/check_body.h"
#include "frontend/sema/check_items.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/spirv_attribute.h"

namespace umber::lower {
namespace {

using sema::Progress;

std::string instance_name(const sema::Program& program, Ty reference) {
    if (reference->is(TyKind::Closure)) return "closure";
    std::string args;
    for (const Ty arg : reference->args) args += (args.empty() ? "" : ", ") + describe(program, arg);
    const std::string_view name = reference->def->name ? program.text(reference->def->name) : "constant";
    return args.empty() ? std::string(name) : format("{}::<{}>", name, args);
}

/// The part of `actual` that stands where `wanted` stands in `declared`, or null.
Ty counterpart(Ty declared, Ty actual, const Def* wanted) {
    if (declared->def == wanted) return actual;
    for (size_t i = 0; i < declared->args.size() && i < actual->args.size(); ++i) {
        if (const Ty found = counterpart(declared->args[i], actual->args[i], wanted)) return found;
    }
    return nullptr;
}

void make_unreachable(ir::Module& module, Instance& instance) {
    ir::Builder builder(module);
    for (const ir::TypeId type : module.functions[instance.function].params) builder.param(type);
    builder.unreachable();
    instance.body = builder.finish();
    instance.is_abandoned = true;
}

}  // namespace

ir::Inlining inlining_of(const Def& def) {
    if (sema::has_word(def.attributes, sym::kInline, sym::kNever)) return ir::Inlining::Never;
    return sema::find_attribute(def.attributes, sym::kInline) != nullptr ? ir::Inlining::Always : ir::Inlining::ByCost;
}

Instantiator::Instantiator(sema::Program& program, ir::Module& module)
    : program_(program), module_(module), solver_(program, nullptr) {
    // Like a specialization constant, it stops the evaluator, and so leaves a constant for the entry point to decide.
    const ir::ConstantId unknown = module.spec(module.names.intern("workgroup_size"), UINT32_MAX, module.u32(1));
    contexts_.push_back({false, {unknown, unknown, unknown}});
}

Diagnostic& Instantiator::error(const Site& site, DiagnosticCode code, std::string message) {
    Diagnostic& error = program_.diagnostics.report(code, site.span, std::move(message));
    constexpr size_t kLongestChain = 12;
    // Only generic code can be wrong for one caller and right for another.
    for (const Instance* at = site.instance; at != nullptr && error.chain.size() < kLongestChain; at = at->caller) {
        if (at->reference->args.empty() && !at->reference->def->is_library) break;
        if (at->call_site)
            error.via(at->call_site,
                      format("in `{}`, which is instantiated here", instance_name(program_, at->reference)));
    }
    return error;
}

Context& Instantiator::context_for(bool is_graphics, std::array<ir::ConstantId, 3> workgroup_size) {
    for (Context& context : contexts_) {
        if (context.is_graphics == is_graphics && context.workgroup_size == workgroup_size) return context;
    }
    return contexts_.emplace_back(Context{is_graphics, workgroup_size});
}

Ty Instantiator::reveal(Ty type, const Site& site) {
    if (!type->has(sema::kHasOpaque)) return type;
    sema::TyTable& types = program_.types;
    type = types.map(type, [&](Ty arg) { return reveal(arg, site); });
    if (!type->is(TyKind::Opaque)) return type;
    const sema::DependencyGuard guard(program_, site.span);
    Def* function = type->def->parent;
    const Ty actual = resolve(types.apply(TyKind::Function, function, type->args), site);
    if (actual->def != function) {
        const Ty written = counterpart(type_of(program_, function), type_of(program_, actual->def), type->def);
        if (written == nullptr) throw Abandoned();
        return reveal(types.substitute(written, actual->args), site);
    }
    const sema::Body* body = body_of(program_, function);
    if (body == nullptr || body->has_errors) throw Abandoned();
    return reveal(types.substitute(type->def->type.value, type->args), site);
}

Ty Instantiator::concrete(Ty type, List<Ty> args, const Site& site) {
    if (type->flags == 0) return type;
    type = program_.types.substitute(type, args);
    // Normalising can uncover an `impl Trait`, and revealing one can uncover an associated type.
    do {
        type = solver_.normalize(reveal(type, site), site.span);
    } while (type->has(sema::kHasOpaque));
    if (type->has(sema::kHasVariable)) {
        solver_.solve_pending();
        type = solver_.resolve(type);
    }
    if (type->has(sema::kHasError | sema::kHasVariable)) throw Abandoned();
    return type;
}

Ty Instantiator::concrete_in(Ty owner, Ty type, const Site& site) {
    const uint64_t key = pair_key(owner->id, type->id);
    if (const Ty* known = concrete_types_.find(key)) return *known;
    const Ty result = concrete(type, owner->args, site);
    return concrete_types_[key] = result;
}

Ty Instantiator::resolve(Ty reference, const Site& site, bool* is_builtin) {
    Def* def = reference->def;
    if (!def->is_member_of(DefKind::Trait)) return reference;
    sema::TyTable& types = program_.types;
    const size_t inherited = generics_of(program_, def->parent).identity.size();
    const Ty trait = types.apply(TyKind::Trait, def->parent, reference->args.first(inherited));
    const sema::Selection selection = solver_.select(trait);
    if (selection.verdict != sema::Verdict::Holds) {
        error(site, sema::kUnsatisfiedBound,
              format("the trait `{}` is not implemented for `{}`", describe(program_, trait),
                     describe(program_, trait->args[0])));
    }
    if (selection.verdict != sema::Verdict::Holds || selection.result == types.error) throw Abandoned();
    if (is_builtin != nullptr) *is_builtin = selection.impl == nullptr;
    Def* own =
        selection.impl != nullptr ? find_member(program_, selection.impl, def->name, sema::Namespace::Value) : nullptr;
    if (own == nullptr) return reference;
    // A constant in a type can get here before the impl is checked.
    check_against_trait(program_, own);
    Tys args(concrete(solver_.resolve(selection.result), {}, site)->args);
    args.append(reference->args.subspan(inherited));
    if (own->kind != def->kind || (own->body.progress == Progress::Done && own->body.value == nullptr &&
                                   !own->is_library && !sema::is_declared_as_spirv(*own)))
        throw Abandoned();
    return types.apply(reference->kind, own, args);
}

Instance& Instantiator::add_instance(Ty reference, const Site& site) {
    uint32_t depth = 0;
    const bool may_be_deep = instantiated_[reference->def->id]++ >= sema::kMaxInstantiationDepth;
    for (const Instance* at = site.instance; at != nullptr && may_be_deep; at = at->caller)
        depth += at->reference->def == reference->def ? 1 : 0;
    if (depth == sema::kMaxInstantiationDepth || instances_.size() == sema::kMaxInstances) {
        if (!program_.sources.is_in_library(site.span)) program_.current_span = site.span;
        throw sema::LimitExceeded{depth == sema::kMaxInstantiationDepth
                                      ? format("`{}` is instantiated within itself more than {} deep",
                                               program_.text(reference->def->name), depth)
                                      : format("there are more than {} instances of functions", sema::kMaxInstances)};
    }
    Def* def = reference->def;

    const bool is_precise = (site.instance != nullptr && site.instance->is_precise && !def->is(DefKind::Const)) ||
                            sema::find_attribute(def->attributes, sym::kPrecise) != nullptr;
    // The library's conditions, as in `for_each`, stand for those of its caller.
    const bool inherits_lints = def->is_library && site.instance != nullptr;
    const ir::FunctionId function = module_.functions.push({
        .name = def->name ? name(def->name) : module_.names.intern(def->is(DefKind::Closure) ? "closure" : "constant"),
        .span = def->span,
        .inlining = inlining_of(*def),
        .is_library = def->is_library,
        .is_closure = def->is(DefKind::Closure),
        .lints =
            inherits_lints ? module_.functions[site.instance->function].lints : sema::divergence_lints(program_, *def),
    });
    return instances_.emplace_back(Instance{reference, site.context, is_precise, function, site.instance, site.span});
}

Instance& Instantiator::instance(Ty reference, const Site& site) {
    const uint64_t key = pair_key(reference->id, site.instance != nullptr && site.instance->is_precise ? 1 : 0);
    if (Instance* const* known = site.context->instances.find(key)) return **known;

    // The signature comes first, since it may be what cannot be lowered.
    Def* def = reference->def;
    const sema::Closure* closure = def->closure;
    const auto lower_declared = [&](Ty declared) {
        // A bare slice has been reported with the signature.
        if (declared->is(TyKind::Slice)) throw Abandoned();
        const Ty type = declared->flags == 0 ? declared : concrete_in(reference, declared, site);
        require_sized(type, site);
        return lower(type, site).type;
    };
    SmallVector<ir::TypeId> params;
    if (const ir::TypeId captures = closure != nullptr ? lower(reference, site).type : ir::TypeId()) {
        params.push_back(lower(reference, site).has_state ? module_.types.pointer(captures) : captures);
    }
    for (const Ty param : closure != nullptr        ? closure->param_types->args
                          : def->is(DefKind::Const) ? List<Ty>()
                                                    : params_of(program_, def)) {
        if (const ir::TypeId type = lower_declared(param)) params.push_back(type);
    }
    const ir::TypeId result = lower_declared(closure != nullptr ? closure->result_type : type_of(program_, def));

    Instance& added = add_instance(reference, site);
    module_.functions[added.function].params.assign(params.begin(), params.end());
    if (result) module_.functions[added.function].result = result;
    site.context->instances[key] = &added;
    return added;
}

/// Constants are left as written, since the evaluator reports the calls that led to a fault. So is a program with
/// errors.
bool Instantiator::may_flatten(const Instance& instance) {
    const frontend::Request& request = program_.request;
    const bool is_observed = request.lowers_as_written || request.checks_every_index || request.defines_faults ||
                             request.keeps_variables || request.stores_every_let || request.check_everything;
    return !is_observed && instance.context != &neutral_context() && !program_.diagnostics.has_errors();
}

void Instantiator::lower_with(Instance& instance, const std::function<ir::Body(FunctionLowerer&)>& lower) {
    instance.lowering = Progress::Started;
    const auto attempt = [&](bool is_flat) {
        FunctionLowerer function(*this, instance, is_flat);
        instance.body = lower(function);
    };
    try {
        try {
            attempt(may_flatten(instance));
        } catch (const CannotFlatten&) {
            instance.callees.clear();
            attempt(false);
        }
        if (instance.is_abandoned) throw Abandoned();
    } catch (const Abandoned&) {
        if (!program_.diagnostics.has_errors()) program_.has_silent_failure = true;
        instance.callees.clear();
        make_unreachable(module_, instance);
    }
    instance.lowering = Progress::Done;
}

void Instantiator::lower_body(Instance& instance) {
    if (instance.lowering != Progress::NotStarted) return;
    if (!instance.reference->def->is_library) program_.current_span = instance.reference->def->span;
    lower_with(instance, [](FunctionLowerer& function) { return function.lower(); });
}

void Instantiator::lower_reachable(Instance& root) {
    if (root.search != Progress::NotStarted) return;
    std::vector<std::pair<Instance*, size_t>> path;
    const auto enter = [&](Instance& instance) {
        lower_body(instance);
        instance.search = Progress::Started;
        path.emplace_back(&instance, 0);
    };
    for (enter(root); !path.empty();) {
        Instance& caller = *path.back().first;
        if (path.back().second >= caller.callees.size()) {
            caller.search = Progress::Done;
            path.pop_back();
            continue;
        }
        const auto [callee, span] = caller.callees[path.back().second++];
        if (callee->search == Progress::NotStarted) {
            enter(*callee);
        } else if (callee->search == Progress::Started) {
            Diagnostic& error =
                report_recursion(program_, span, module_.names.text(module_.functions[callee->function].name),
                                 module_.names.text(module_.functions[caller.function].name));
            for (const Instance* at = &caller; at != nullptr && at != callee; at = at->caller)
                error.via(at->call_site, "called here");
            caller.callees.clear();
            make_unreachable(module_, caller);
        }
    }
}

void Instantiator::finish() {
    for (Instance& instance : instances_) {
        if (instance.search == Progress::Done) module_.functions[instance.function].body = std::move(instance.body);
    }
    add_local_index_to_interfaces();
}

}  // namespace umber::lower
