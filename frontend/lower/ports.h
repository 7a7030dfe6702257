// Moves values between an entry point's globals and its code.
#pragma once

#include "frontend/lower/function.h"
#include "frontend/lower/interface.h"

namespace umber::lower {

class PortLowerer {
public:
    PortLowerer(Instantiator& instantiator, FunctionLowerer& function, const Site& site)
        : instantiator_(instantiator), function_(function), builder_(function.builder()), site_(site) {}

    ir::Value read(const Port& port);
    void write(const Port& port, ir::Value value);

private:
    const Record& record_of(const Port& port) { return instantiator_.lower(port.type, site_).records[0]; }

    Instantiator& instantiator_;
    FunctionLowerer& function_;
    ir::Builder& builder_;
    Site site_;
};

}  // namespace umber::lower
