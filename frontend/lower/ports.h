// Moves values between an entry point's globals and its code.
#pragma once

#include "frontend/lower/function.h"
#include "frontend/lower/interface.h"

namespace umber::lower {

class PortLowerer {
public:
    PortLowerer(Instantiator& instantiator, FunctionLowerer& function, const Site& site)
        : instantiator_(instantiator), function_(function), builder_(function.builder()), site_(site) {}

    /// An `index` chooses the vertex or primitive, where the port's globals are arrayed.
    ir::Value read(const Port& port, ir::Value index = {});
    void write(const Port& port, ir::Value value, ir::Value index = {});
    /// Does with what an entry point returns whatever its stage means by that.
    void write_result(ir::Stage stage, const Interface& interface, ir::Value result);

private:
    ir::Value read_descriptors(const Port& port);
    const Record& record_of(const Port& port) { return instantiator_.lower(port.type, site_).records[0]; }
    ir::Value pointer_to(const Port& port, ir::Value index);
    /// What an `Interpolant` of the port holds. In interpolants.cpp.
    ir::Value places_of(const Port& port);
    void write_by_branch(ir::Value pointer, ir::Value condition);
    ir::Value read_vertices(const Port& port);
    bool holds_distances(const Port& port) const;
    void write_distances(ir::Value pointer, ir::Value distances);
    bool holds_levels(const Port& port) const;
    ir::Value read_levels(const Port& port);
    void write_levels(const Port& port, ir::Value levels);
    void write_patch(const Interface& interface, ir::Value pair);
    void start_meshes(const Interface& interface, ir::Value groups);

    Instantiator& instantiator_;
    FunctionLowerer& function_;
    ir::Builder& builder_;
    Site site_;
};

}  // namespace umber::lower
