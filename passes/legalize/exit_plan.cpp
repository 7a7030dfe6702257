#include "passes/legalize/exit_plan.h"

#include <algorithm>

#include "passes/analysis/control_flow.h"

namespace umber::passes {

using namespace ir;

namespace {

bool is_structure(const Inst& inst) { return inst.op < Op::Call; }
bool is_exit(const Inst& inst) { return inst.op == Op::Break || inst.op == Op::Continue; }

Surroundings inside(const Body& body, InstId opener, Surroundings outside, bool is_wrapped) {
    if (body[opener].op != Op::If || is_wrapped) outside.breakable = opener;
    if (body[opener].op == Op::Loop) outside.loop = opener;
    return outside;
}

/// The construct that an exit to `target` must leave first, if any. Of two open constructs, the later is the inner.
InstId obstacle(const Body& body, Surroundings around, InstId target) {
    if (around.loop && around.loop > target) return around.loop;
    if (body[target].op != Op::Loop && around.breakable && around.breakable > target) return around.breakable;
    return {};
}

}  // namespace

bool ExitPlan::is_needed(const Body& body) {
    struct Open {
        InstId opener;
        Surroundings inside;
    };
    SmallVector<Open, 16> open{Open()};
    for (const InstId id : body.insts.ids()) {
        const Inst& inst = body[id];
        if (!is_structure(inst)) continue;
        if (has(inst.op, kOpener)) open.push_back({id, inside(body, id, open.back().inside, false)});
        if (inst.op == Op::End) open.pop_back();
        if (!is_exit(inst) || inst.construct() == open.back().opener) continue;
        if (body[inst.construct()].op == Op::If || obstacle(body, open.back().inside, inst.construct())) return true;
    }
    return false;
}

ExitPlan::ExitPlan(const Body& body) : body_(body), numbers_(body.insts.size(), RouteId::kNone) {
    find_constructs();
    Surroundings around;
    for (const InstId id : body.insts.ids()) {
        const Inst& inst = body[id];
        if (!is_structure(inst)) continue;
        if (has(inst.op, kOpener)) {
            edit(id).outside = around;
            around = inside(body, id, around, construct(id).is_wrapped);
        } else if (inst.op == Op::End) {
            around = construct(inst.construct()).outside;
            settle(inst.construct());
        } else if (is_exit(inst)) {
            add_exit(id, around);
        }
    }
}

InstId ExitPlan::next_stop(InstId stop, RouteId route) const {
    return obstacle(body_, construct(stop).outside, body_[routes_[route].first_exit].construct());
}

void ExitPlan::find_constructs() {
    std::vector<InstId> open;
    for (const InstId id : body_.insts.ids()) {
        const Inst& inst = body_[id];
        if (!is_structure(inst)) continue;
        if (has(inst.op, kOpener)) {
            numbers_[id] = size32(constructs_);
            constructs_.push_back({.depth = size32(open)});
            open.push_back(id);
        } else if (inst.op == Op::End) {
            open.pop_back();
        } else if (inst.op == Op::Break) {
            Construct& target = edit(inst.construct());
            target.is_broken_from = true;
            target.is_wrapped |= body_[inst.construct()].op == Op::If && inst.construct() != open.back();
        }
    }
}

void ExitPlan::add_exit(InstId exit, Surroundings around) {
    const InstId target = body_[exit].construct();
    InstId stop = obstacle(body_, around, target);
    if (!stop) return;
    first_stops_[exit.index] = stop;

    // From the first stop that an earlier exit to this target has passed, the way is known.
    const uint32_t kind = body_[exit].op == Op::Continue ? 1 : 0;
    RouteId& route = latest_routes_[pair_key(target.index, kind)];
    SmallVector<InstId> new_stops;
    for (; stop && !(route && routes_[route].last_exit > stop);
         stop = obstacle(body_, construct(stop).outside, target)) {
        new_stops.push_back(stop);
    }
    if (!stop) {
        route = routes_.push({.first_exit = exit,
                              .last_stop = new_stops.back(),
                              .code = 1 + 2 * construct(target).depth + kind,
                              .fixed = Values(body_.operands(exit))});
    }
    for (const InstId passed : new_stops) edit(passed).routes.push_back(route);
    routes_[route].last_exit = exit;
    add_values(routes_[route], exit);
    numbers_[exit] = route.index;
}

void ExitPlan::add_values(Route& route, InstId exit) const {
    Value* fixed = route.fixed.begin();
    for (const Value value : body_.operands(exit)) {
        if (value != *fixed || (value.inst() && value.inst() > route.last_stop)) *fixed = {};
        ++fixed;
    }
}

void ExitPlan::settle(InstId opener) {
    Construct& stop = edit(opener);
    if (stop.routes.size() > 1) {
        for (const RouteId route : stop.routes) routes_[route].is_crowded = true;
        std::ranges::sort(stop.routes, std::greater(), [&](RouteId route) { return routes_[route].code; });
    } else if (stop.routes.size() == 1) {
        Route& route = routes_[stop.routes[0]];
        const Inst& exit = body_[route.first_exit];
        const InstId next = first_after(body_, opener);
        stop.ends_in_route = body_[next].op == exit.op && body_[next].construct() == exit.construct();
        if (stop.ends_in_route) add_values(route, next);
    }
}

}  // namespace umber::passes
