// How the exits that SPIR-V lacks get to their targets.
//
// Such an exit leaves the constructs in its way one by one. After each of these *stops*, a test sends it on. The exits
// that have the same last stop and the same target share a *route*.
#pragma once

#include "ir/builder.h"

namespace umber::passes {

using RouteId = Id<struct RouteTag>;

/// The nearest constructs around some place that an exit can always leave.
struct Surroundings {
    ir::InstId breakable;  ///< A block, switch, loop or wrapped `if`.
    ir::InstId loop;
};

struct Route {
    ir::InstId first_exit;  ///< Gives the kind of exit, the target, and the types of the values.
    ir::InstId last_exit;
    ir::InstId last_stop;
    uint32_t code = 0;  ///< Tells it from others at a stop. It is positive, and larger for a deeper target.
    /// For each value, the one from outside that all exits pass, or none. Only the others travel.
    ir::Values fixed;
    /// Whether it shares a stop. Its values then wait in variables, lest every exit there pad them for all routes.
    bool is_crowded = false;
};

struct Construct {
    Surroundings outside;
    uint32_t depth = 0;
    bool is_wrapped = false;  ///< An `if` that is left from deep inside, and so gets a block around it.
    bool is_broken_from = false;
    /// Whether all that follows it is an exit along its only route. Its own breaks then take that route too, and no
    /// test is needed.
    bool ends_in_route = false;
    SmallVector<RouteId, 2> routes;  ///< Those that stop here, by falling code.

    bool falls_through() const { return is_broken_from && !ends_in_route; }
};

class ExitPlan {
public:
    /// Whether any exit of `body` needs lowering.
    static bool is_needed(const ir::Body& body);
    explicit ExitPlan(const ir::Body& body);

    const Construct& construct(ir::InstId opener) const { return constructs_[numbers_[opener]]; }
    const IdVector<RouteId, Route>& routes() const { return routes_; }
    /// None if the exit is fine as it is.
    RouteId route_of(ir::InstId exit) const { return RouteId(numbers_[exit]); }
    /// Where an exit with a route stops first.
    ir::InstId first_stop(ir::InstId exit) const { return *first_stops_.find(exit.index); }
    /// Where a route stops after `stop`, or none if it can then go straight to its target.
    ir::InstId next_stop(ir::InstId stop, RouteId route) const;

private:
    Construct& edit(ir::InstId opener) { return constructs_[numbers_[opener]]; }
    void find_constructs();
    void add_exit(ir::InstId exit, Surroundings around);
    void add_values(Route& route, ir::InstId exit) const;
    void settle(ir::InstId opener);

    const ir::Body& body_;
    IdVector<ir::InstId, uint32_t> numbers_;  ///< Of an opener's construct, or an exit's route.
    std::vector<Construct> constructs_;
    IdVector<RouteId, Route> routes_;
    WordMap<ir::InstId> first_stops_;
    WordMap<RouteId> latest_routes_;  ///< By target and kind of exit.
};

}  // namespace umber::passes
