// The variables outside functions: resources, stage inputs and outputs, workgroup memory and constant tables.
#pragma once

#include <set>

#include "backends/spirv/declarations.h"

namespace umber::spirv {

/// The operand of its `BuiltIn` decoration, or `BuiltInMax` if it has none.
Word builtin_of(const ir::Global& global);

class Globals {
public:
    Globals(const ir::Module& module, Sections& sections, Declarations& declarations);

    /// Declares the variable the first time.
    Word variable(ir::GlobalId global);
    /// The type of the variable, or of each element if it is an array of descriptors. It must have been declared.
    Word descriptor_type(ir::GlobalId global) const { return states_[global].contents; }
    /// What an address in a `device` global is cast to.
    Word device_pointer_type(ir::GlobalId global);
    spv::StorageClass storage_class(ir::AddressSpace space) const;
    /// The builtin input that `SubgroupSize` or one of the three ops after it reads. Vertex shaders have their own.
    Word subgroup_input(ir::Op op, bool is_for_vertex);
    /// One that is no global of the IR.
    Word builtin_input(Word builtin, ir::TypeId type, std::string_view name, bool is_for_vertex);
    void note_builtin_input_in_fragment(Word variable);
    /// The module's one variable for sending a payload, callable data or hit attributes of this type.
    Word ray_variable(spv::StorageClass storage, ir::TypeId type);
    /// For a builtin input that may change while other ray-tracing shaders run.
    void note_volatile(Word variable) { volatile_inputs_.insert(variable); }

    void note_image_read(ir::GlobalId image) { states_[image].is_read = true; }
    void note_image_write(ir::GlobalId image) { states_[image].is_written = true; }
    void note_device_write(const ir::Global& memory) { written_device_memory_.insert(&memory); }
    /// Called for each entry point that uses the global, once every function is written.
    void note_use(ir::GlobalId global, ir::Stage stage, bool reaches_barrier);
    /// Adds the decorations that depend on how the whole module uses each resource. Called last.
    void decorate_access();

private:
    struct State {
        Word contents = 0;
        Word id = 0;           ///< Of its variable, or of a `device` global's block.
        bool is_read = false;  ///< This and the next are only kept for storage images.
        bool is_written = false;
        bool is_coherent = false;
        bool has_interpolation = false;
    };

    Word contents_type(const ir::Global& global);
    Word variable_type(const ir::Global& global, Word contents);
    void require_narrow_storage(const ir::Global& global);
    void decorate_binding(Word id, const ir::Global& global);
    void decorate_interpolation(Word id, const ir::Global& global);
    bool is_storage_image(const ir::Global& global) const;
    bool is_writable_resource(ir::GlobalId global) const;

    const ir::Module& module_;
    Sections& sections_;
    Declarations& declarations_;
    IdVector<ir::GlobalId, State> states_;
    std::vector<ir::GlobalId> declared_;
    WordMap<Word> builtin_inputs_;
    WordMap<bool> lacks_flat_;  ///< By the variable of such an input: whether a fragment shader must still add that.
    WordMap<Word> ray_variables_;
    std::set<Word> volatile_inputs_;
    std::set<const ir::Global*> written_device_memory_;
};

}  // namespace umber::spirv
