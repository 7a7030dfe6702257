// Declares the globals of one entry point. The class is one job, with a file for each kind of parameter.
#pragma once

#include "frontend/lower/interface.h"
#include "frontend/sema/attributes.h"

namespace umber::lower {

using ir::AddressSpace;
using sema::find_attribute;

/// A parameter, a result or a field on the way down to a global, with what the attributes so far have said.
struct Declaration {
    std::string name;
    Span span;
    Ty type;
    ast::Attributes attributes;
    Def* scope;  ///< Of the attributes' arguments.
    AddressSpace direction;
    Bindings::Request request = {};
    bool is_scalar_layout = false;
    bool is_coherent = false;
    std::optional<uint32_t> location = {};
    ir::Interpolation interpolation = ir::Interpolation::Perspective;
    ir::Sampling sampling = ir::Sampling::Center;
    bool is_invariant = false;
    ir::Rate rate = ir::Rate::Vertex;
    uint32_t count = 0;        ///< Of the vertices or primitives that each have one of it; 0 if it stands alone.
    bool is_position = false;  ///< A lone vector that is a whole vertex.
};

struct RayChannel;

/// Whether a resource of this type can share the binding of another.
bool can_be_alias(Ty type);

class InterfaceBuilder {
public:
    InterfaceBuilder(Instantiator& instantiator, ir::Stage stage, ir::StageSet companions, const Site& site,
                     Bindings& bindings)
        : instantiator_(instantiator),
          program_(instantiator.program()),
          module_(instantiator.module()),
          stage_(stage),
          companions_(companions),
          site_(site),
          bindings_(bindings) {}

    std::optional<Interface> build(Ty function);

private:
    struct Varying {
        ir::GlobalId global;
        uint32_t size;
        bool is_placed;
    };

    // The way down through structs, and what attributes say: interface.cpp.
    Site at(Span span) const { return {site_.context, site_.instance, span}; }
    Diagnostic& report(Span span, std::string message, DiagnosticCode code = sema::kBadInterface);
    Port reject(const Declaration& declaration, std::string_view why, std::string_view help = {});
    Port declare_root(Declaration declaration, List<Ty> args);
    std::optional<uint32_t> number(const Declaration& declaration, Symbol name, size_t index);
    void read_attributes(Declaration& declaration, bool is_resource);
    /// Moves an explicit binding or location of `declaration` on, past those that it used.
    Port declare(Declaration& declaration);

    // interface_resources.cpp
    Port declare_resource(Declaration& declaration);
    /// What `#[alias]` names, if the declaration has that attribute.
    ir::GlobalId find_original(const Declaration& declaration);
    /// Another view of a storage buffer, or of an array of textures or images.
    Port declare_alias(const Declaration& declaration, const ir::Global& global, ir::GlobalId original);

    // interface_descriptors.cpp
    /// Makes `global`, which describes one descriptor, the array that is declared. False after an error.
    bool make_descriptor_array(const Declaration& declaration, ir::Global& global, ir::GlobalId original);
    void number_attachment(const Declaration& declaration, ir::Global& global);

    // interface_rays.cpp
    /// Nothing for what is declared as in any other stage.
    std::optional<Port> declare_ray_port(const Declaration& declaration, const LoweredType& lowered);
    Port declare_ray_data(const Declaration& declaration, const RayChannel& channel);

    // Builtins, and what has a location: interface_varyings.cpp.
    const ir::BuiltinInfo* builtin_of(const Declaration& declaration);
    ir::GlobalId find_builtin(ir::Builtin builtin, AddressSpace direction) const;
    void require_position(Span span);
    /// `type` is that for one vertex or primitive.
    ir::GlobalId add_stage_data(const Declaration& declaration, ir::TypeId type);
    ir::GlobalId add_builtin(const Declaration& declaration, ir::Builtin builtin, ir::TypeId type);
    Port declare_builtin(const Declaration& declaration, const ir::BuiltinInfo& rule, const LoweredType& lowered);
    Port declare_varying(Declaration& declaration, const LoweredType& lowered);
    /// Those without a location take the lowest that are free, in order.
    void assign_locations(AddressSpace direction);

    // interface_raster.cpp
    const ast::Attribute* attribute_named(const Declaration& declaration, std::string_view name) const;
    /// Declares an `Interpolant` or a `#[per_vertex]` array. None for anything else.
    std::optional<Port> declare_unmixed_input(Declaration& declaration);
    void read_raster_attributes(Declaration& declaration, bool is_resource);
    void apply_raster_attributes(const Declaration& declaration, ir::Global& global) const;
    /// The builtin that an attribute means here, where it stands for several.
    static const ir::BuiltinInfo& variant_of(const Declaration& declaration, const ir::BuiltinInfo& written);
    /// Declares a builtin whose type in the source is not that in the IR. None for any other.
    std::optional<Port> declare_raster_builtin(const Declaration& declaration, const ir::BuiltinInfo& rule);
    /// Comes before locations are assigned, since a second source takes none.
    void settle_fragment_outputs(const Def& function);

    // Tessellation, geometry, task and mesh shaders: interface_primitives.cpp.
    void read_stage_attribute(Ty function);
    uint32_t named_count(Ty function, const ast::Attribute& attribute, std::string_view name);
    uint32_t count_of(Ty constant, Span span, std::string_view things);
    /// Declares a parameter or result that means something of its own in these stages. None for any other.
    std::optional<Port> declare_stage_port(Declaration& declaration);
    Port declare_input_vertices(const Declaration& declaration);
    Port declare_vertex(Declaration declaration);
    Port declare_patch_result(const Declaration& declaration);
    Port declare_levels(Declaration declaration, const ir::BuiltinInfo& builtin, ir::TypeId type);
    bool accepts_output(const Declaration& declaration, ir::Stage stage, bool is_mutable_view);
    Port declare_stream(const Declaration& parameter);
    Port declare_mesh(Declaration parameter);
    Port declare_task_payload(const Declaration& declaration);
    Port declare_mesh_groups(const Declaration& declaration);
    /// These two report what does not belong with the vertex, patch or primitive that it is part of.
    bool accepts_builtin(const Declaration& declaration, const ir::BuiltinInfo& builtin);
    bool settle_rate(Declaration& declaration);
    void read_per_primitive(Declaration& declaration, Span attribute);
    void require_primitives(Span span);

    Instantiator& instantiator_;
    sema::Program& program_;
    ir::Module& module_;
    ir::Stage stage_;
    ir::StageSet companions_;
    Site site_;
    Bindings& bindings_;
    Interface interface_;
    std::vector<Varying> varyings_;
    bool is_valid_ = true;
    uint32_t ports_ = 0;
};

}  // namespace umber::lower
