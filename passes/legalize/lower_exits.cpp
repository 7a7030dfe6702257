// A stop yields its own results, then what tells its routes apart, then the values of its only route:
//
//     %r = block ^a {                      %r = block ^a {
//         loop ^b {                            %taken, %v = loop ^b {
//             ... break ^a %x                      ... break ^b true, %x
//             ... break ^b                         ... break ^b false, undef
//         }                                    }
//         ...                                  if %taken { break ^a %v }
//
// The body is written without a `Builder`, whose simplifications could bring back what this pass removes.
#include "passes/legalize/lower_exits.h"

#include <algorithm>

#include "passes/analysis/control_flow.h"
#include "passes/legalize/body_writer.h"
#include "passes/legalize/exit_plan.h"

namespace umber::passes {

using namespace ir;

namespace {

class ExitLowering {
public:
    ExitLowering(Module& module, const Body& source)
        : module_(module),
          source_(source),
          plan_(source),
          values_(source.insts.size()),
          variables_(plan_.routes().size()) {}

    Body run() {
        out_.reserve_like(source_);
        InstId id(0);
        for (; source_[id].op == Op::Param; ++id.index) copy(id);
        declare_variables();
        while (id.index < source_.insts.size()) id = rewrite(id);
        return out_.finish();
    }

private:
    void declare_variables() {
        for (const RouteId route : plan_.routes().ids()) {
            if (!plan_.routes()[route].is_crowded) continue;
            out_.set_span(source_.spans[plan_.routes()[route].first_exit]);
            for (const TypeId type : travelling_types(route)) {
                variables_[route].push_back(define(Op::Variable, module_.types.pointer(type)));
            }
        }
    }

    /// Gives the next instruction to rewrite.
    InstId rewrite(InstId id) {
        const Inst& inst = source_[id];
        out_.set_span(source_.spans[id]);
        if (inst.op == Op::End) return end(inst.construct());
        if (inst.op >= Op::Call) {
            values_[id] = out_.append_mapped(inst, source_.operands(inst), [&](Value operand) { return map(operand); });
        } else if (inst.op == Op::Break || inst.op == Op::Continue) {
            const Values values = map(source_.operands(id));
            if (const RouteId route = plan_.route_of(id)) {
                depart(route, plan_.first_stop(id), values);
            } else {
                arrive(inst, values);
            }
        } else if (inst.op == Op::If && plan_.construct(id).is_wrapped) {
            values_[id] = out_.append({.op = Op::Block});
            out_.append(inst, map(source_.operands(id)));
        } else if (inst.op != Op::Nop) {
            copy(id);
        }
        return InstId(id.index + 1);
    }

    void copy(InstId id) {
        out_.set_span(source_.spans[id]);
        values_[id] = out_.append(source_[id], map(source_.operands(id)));
    }

    InstId end(InstId opener) {
        const Construct& construct = plan_.construct(opener);
        out_.append({.op = Op::End});
        if (construct.is_wrapped) {
            out_.append({.op = Op::Unreachable});
            out_.append({.op = Op::End});
        }
        if (construct.falls_through()) {
            for (const InstId result : source_.results(opener)) copy(result);
        }
        const InstId follower = first_after(source_, opener);
        if (construct.routes.empty()) return follower;

        const TypeId selector_type = selector_type_of(construct);
        const Value selector = selector_type ? define(Op::Result, selector_type) : Value();
        Values travelling;
        for (const TypeId type : yielded_types(construct)) travelling.push_back(define(Op::Result, type));
        dispatch(opener, selector, travelling);
        return construct.falls_through() ? follower : InstId(follower.index + 1);
    }

    /// Sends each route on from `stop`. Those that share their next stop are neighbours, and share one test.
    void dispatch(InstId stop, Value selector, const Values& travelling) {
        const Construct& construct = plan_.construct(stop);
        const List<RouteId> routes = construct.routes;
        for (size_t first = 0, last = 0; first < routes.size(); first = ++last) {
            const InstId next = plan_.next_stop(stop, routes[first]);
            while (next && last + 1 < routes.size() && plan_.next_stop(stop, routes[last + 1]) == next) ++last;

            InstId test;
            if (last + 1 < routes.size() || construct.falls_through()) {
                const Value condition = routes.size() == 1 ? selector : reaches(selector, routes[last]);
                test = out_.append({.op = Op::If}, {&condition, 1});
            }
            if (next) {
                leave(next, first == last ? selector_for(next, routes[first]) : selector, travelling);
            } else {
                land(routes[first], travelling);
            }
            if (test) {
                out_.append({.op = Op::Else});
                out_.exit(Op::Break, test);
                out_.append({.op = Op::End});
            }
        }
    }

    /// Whether the code in `selector` is that of `route` or of one that was tested before it.
    Value reaches(Value selector, RouteId route) {
        const Values operands{selector, module_.u32(plan_.routes()[route].code)};
        return out_.append({.op = Op::GreaterEqual, .type = TypeTable::kBool}, operands);
    }

    /// Starts along a route with all the values of an exit.
    void depart(RouteId id, InstId stop, const Values& values) {
        const Route& route = plan_.routes()[id];
        Values travelling;
        for (size_t at = 0; at < values.size(); ++at) {
            if (!route.fixed[at]) travelling.push_back(values[at]);
        }
        if (route.is_crowded) {
            for (size_t at = 0; at < travelling.size(); ++at) {
                out_.append({.op = Op::Store}, Values{variables_[id][at], travelling[at]});
            }
            travelling.clear();
        }
        leave(stop, selector_for(stop, id), travelling);
    }

    /// Breaks from a stop on the way to somewhere else.
    void leave(InstId stop, Value selector, const Values& travelling) {
        Values values;
        if (plan_.construct(stop).falls_through()) {
            for (const InstId result : source_.results(stop)) values.push_back(module_.undefined(source_[result].type));
        }
        if (selector) values.push_back(selector);
        values.append(travelling);
        out_.exit(Op::Break, values_[stop].inst(), values);
    }

    /// Ends a route, after its last stop.
    void land(RouteId id, Values travelling) {
        const Route& route = plan_.routes()[id];
        if (route.is_crowded) {
            for (const TypeId type : travelling_types(id)) {
                travelling.push_back(
                    out_.append({.op = Op::Load, .type = type}, {&variables_[id][travelling.size()], 1}));
            }
        }
        Values values;
        const Value* next = travelling.begin();
        for (const Value fixed : route.fixed) values.push_back(fixed ? map(fixed) : *next++);
        arrive(source_[route.first_exit], values);
    }

    /// Writes an exit whose target is within reach, and may be a stop for others.
    void arrive(const Inst& exit, Values values) {
        const InstId target = exit.construct();
        const Construct& construct = plan_.construct(target);
        if (exit.op == Op::Break && construct.ends_in_route) {
            const Value* value = values.begin();
            for (const InstId result : source_.results(target)) values_[result] = *value++;
            return depart(construct.routes[0], target, map(source_.operands(first_after(source_, target))));
        }
        if (exit.op == Op::Break && !construct.routes.empty()) {
            values.push_back(module_.zero(selector_type_of(construct)));
            for (const TypeId type : yielded_types(construct)) values.push_back(module_.undefined(type));
        }
        out_.exit(exit.op, values_[target].inst(), values);
    }

    /// None if there is only one way to go on from `stop`. Zero or false means falling through.
    static TypeId selector_type_of(const Construct& stop) {
        if (stop.routes.size() > 1) return TypeTable::kU32;
        return stop.falls_through() ? TypeTable::kBool : TypeId();
    }

    Value selector_for(InstId stop, RouteId route) {
        const TypeId type = selector_type_of(plan_.construct(stop));
        if (!type) return {};
        return type == TypeTable::kBool ? module_.boolean(true) : module_.u32(plan_.routes()[route].code);
    }

    SmallVector<TypeId> travelling_types(RouteId id) const {
        const Route& route = plan_.routes()[id];
        const List<Value> values = source_.operands(route.first_exit);
        SmallVector<TypeId> types;
        for (size_t at = 0; at < values.size(); ++at) {
            if (!route.fixed[at]) types.push_back(module_.type_of(source_, values[at]));
        }
        return types;
    }

    /// Of the values that travel through a stop's results.
    SmallVector<TypeId> yielded_types(const Construct& stop) const {
        return plan_.routes()[stop.routes[0]].is_crowded ? SmallVector<TypeId>() : travelling_types(stop.routes[0]);
    }

    Value define(Op op, TypeId type) { return out_.append({.op = op, .type = type, .immediate = Symbol::kNone}); }
    Value map(Value value) const { return value.inst() ? values_[value.inst()] : value; }

    Values map(List<Value> values) const {
        Values mapped;
        for (const Value value : values) mapped.push_back(map(value));
        return mapped;
    }

    Module& module_;
    const Body& source_;
    const ExitPlan plan_;
    BodyWriter out_;
    IdVector<InstId, Value> values_;  ///< For an opener, the construct that its exits now target.
    IdVector<RouteId, Values> variables_;
};

}  // namespace

void lower_exits(Module& module, Function& function) {
    if (ExitPlan::is_needed(function.body)) function.body = ExitLowering(module, function.body).run();
}

}  // namespace umber::passes
