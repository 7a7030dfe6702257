// An entry point's parameters and result as the resources, inputs and outputs of a shader.
#pragma once

#include "frontend/lower/instantiator.h"

namespace umber::lower {

/// A parameter or result, or a field of one: either a global, or a struct or tuple of further ports.
struct Port {
    Ty type = nullptr;
    ir::GlobalId global;
    std::vector<Port> fields;
};

struct Interface {
    std::vector<Port> params;
    Port result;
    std::vector<ir::GlobalId> globals;  ///< In declaration order.
};

/// The resources of entry points that are numbered together.
class Bindings {
public:
    struct Request {
        std::optional<uint32_t> set;
        std::optional<uint32_t> binding;
    };

    explicit Bindings(Instantiator& instantiator) : instantiator_(instantiator) {}

    /// The global for a resource, which an earlier entry point may have declared under the same name and type.
    ir::GlobalId declare(const ir::Global& global, Ty type, Request request);
    /// Gives each resource without a place the lowest free binding of its set.
    void assign();

private:
    struct Resource {
        ir::GlobalId global;
        Ty type;
        Request request;
    };

    Instantiator& instantiator_;
    std::vector<Resource> resources_;
};

/// Declares the globals of an entry point, and reports what it cannot take or give. Nothing after an error.
std::optional<Interface> declare_interface(Instantiator& instantiator, Ty function, ir::Stage stage, const Site& site,
                                           Bindings& bindings);

/// Reports two resources of one entry point at the same binding.
void check_bindings(Instantiator& instantiator, const Interface& interface);

}  // namespace umber::lower
