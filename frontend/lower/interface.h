// An entry point's parameters and result as the resources, inputs and outputs of a shader.
#pragma once

#include "frontend/lower/instantiator.h"

namespace umber::lower {

/// A parameter or result, or a field of one: either a global, or a struct or tuple of further ports.
struct Port {
    Ty type = nullptr;
    ir::GlobalId global;
    std::vector<Port> fields;
    uint32_t vertices = 0;      ///< For an array of this many vertices. The one field is the port of them all.
    ir::ConstantId fixed = {};  ///< Its value, if no global has that. A view leads to a variable that starts as this.
};

struct Interface {
    std::vector<Port> params;
    Port result;
    std::vector<ir::GlobalId> globals;  ///< In declaration order.
    std::vector<ir::GlobalId> aliases;  ///< Those among them that share the binding of an earlier one.

    bool has_early_tests = false;

    ir::PrimitiveModes primitives;
    // What a mesh is written through. A geometry shader's stream has only the first.
    Port vertex;
    Port indices;
    Port primitive;
    ir::GlobalId invocation;  ///< Which vertex a tessellation control shader makes.
    ir::GlobalId task_payload;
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
    /// The global for another view of the storage buffer `original`.
    ir::GlobalId declare_alias(const ir::Global& global, Ty type, ir::GlobalId original);
    /// Gives each resource without a place the lowest free binding of its set.
    void assign();

private:
    struct Resource {
        ir::GlobalId global;
        Ty type;
        Request request;
        ir::GlobalId original = {};  ///< Of an alias: the first view of its buffer.
    };

    ir::GlobalId original_of(ir::GlobalId global) const;

    Instantiator& instantiator_;
    std::vector<Resource> resources_;
};

/// Declares the globals of an entry point, and reports what it cannot take or give. Nothing after an error.
/// `companions` are the stages of the file's entry points.
std::optional<Interface> declare_interface(Instantiator& instantiator, Ty function, ir::Stage stage,
                                           ir::StageSet companions, const Site& site, Bindings& bindings);

/// The resource of which `type` is an array or a slice, or a view of either. Null if it is none of those.
Ty descriptor_of(Ty type);
/// `type` itself, or each element if it is an array of descriptors.
inline Ty one_descriptor(Ty type) { return descriptor_of(type) != nullptr ? descriptor_of(type) : type; }

bool is_input_attachment(Ty type);

/// Reports a specialization constant of the program's that has the id of an unbounded array's length.
void check_length_ids(Instantiator& instantiator);

/// Reports two resources of one entry point at the same binding.
void check_bindings(Instantiator& instantiator, const Interface& interface);

}  // namespace umber::lower
