// Writes functions, in one pass over each body. The class is spread over one file for each kind of instruction.
//
// Asking for a type or a constant may use up an id. C++ leaves the order of a call's arguments open, so at most one
// argument of a call does that, and the output is the same whichever compiler built this one.
#pragma once

#include <memory>

#include "backends/spirv/add_once.h"
#include "backends/spirv/function_plan.h"
#include "backends/spirv/function_uses.h"
#include "backends/spirv/globals.h"
#include "backends/spirv/hand_overs.h"
#include "backends/spirv/opcodes.h"
#include "ir/images.h"
#include "ir/memory_order.h"

namespace umber::passes {
class Uniformity;
}

namespace umber::spirv {

class DebugInfo;

class FunctionWriter {
public:
    /// `debug` may be null.
    FunctionWriter(const ir::Module& module, Sections& sections, Declarations& declarations, Globals& globals,
                   DebugInfo* debug, const UsedOps& ops);

    /// The id by which calls know a function. Whoever finds it among some `callees` must write it under this id.
    Word callee_id(ir::FunctionId function);
    /// What is written from now on serves `entry` alone, and calls none of the functions that were written before.
    void dedicate_to(const ir::EntryPoint& entry);
    /// `stage` is that of the first entry point to reach it, or none if vertex and fragment shaders may both do so.
    /// The result lasts until the next call.
    const FunctionUses& write(ir::FunctionId function, Word id, std::string_view name, std::optional<ir::Stage> stage);
    /// Whether the module follows Vulkan's memory model. Every access depends on it, so it is settled first.
    void use_memory_model(bool is_used) { has_memory_model_ = is_used; }
    bool has_memory_model() const { return has_memory_model_; }
    /// Of what was written last, to say where a limit was exceeded.
    Span span() const;

private:
    /// An id that may be reused while its definition dominates: up to the end of the region that it was written in.
    struct Reusable {
        Word id = 0;
        uint64_t until = 0;  ///< A `position`.
    };

    /// A construct that has not ended yet.
    struct Frame {
        ir::InstId opener;
        /// Whether its code runs on in the surrounding block, with no merge block of its own.
        bool is_inline = false;
        ir::InstId region_end;  ///< Of the innermost region that has blocks of its own.
        Word header = 0;        ///< This and the next are a loop's.
        size_t first_phi = 0;   ///< In `code_`.
    };

    /// Where a pointer leads.
    struct Place {
        Place() = default;
        Place(Word variable, ir::TypeId contents) : root(variable), type(contents) {}

        Word root = 0;
        spv::StorageClass storage = spv::StorageClassFunction;
        ir::Layout layout = ir::Layout::None;
        ir::TypeId type;
        SmallVector<Word> indices;
        uint32_t first_member = 0;    ///< Where the fields of a struct that is spliced into a buffer's block start.
        bool is_non_uniform = false;  ///< Whether it lies in a descriptor that differs between invocations.
        const ir::Global* global = nullptr;  ///< Null for a local variable.
    };

    // function_writer.cpp
    void write_signature(const ir::Function& function, Word id);
    void write_in_place(ir::InstId id);
    void write_annotated_body();
    Word write_instruction(const ir::Inst& inst);
    void note_place(ir::InstId id);
    void note_value(ir::InstId id);
    Word call(const ir::Inst& inst);
    Word value(ir::Value value) { return value.inst() ? ids_[value.inst()] : declarations_.constant(value.constant()); }
    WordList values(List<ir::Value> operands);
    Word operand(const ir::Inst& inst, uint32_t index) { return value(body_->operands(inst)[index]); }
    ir::TypeId operand_type(const ir::Inst& inst, uint32_t index) const {
        return module_.type_of(*body_, body_->operands(inst)[index]);
    }
    Numeric numeric(ir::TypeId type) const { return declarations_.numeric(type); }
    Word instruction(spv::Op op, Word type, Operands operands);
    Word instruction(Opcode opcode, Word type, Operands operands);
    /// An instruction of `inst`'s type.
    Word typed(spv::Op op, const ir::Inst& inst, Operands operands);
    /// One that also has `inst`'s operands.
    Word translate(Opcode opcode, const ir::Inst& inst);
    void name(Word id, Symbol name) {
        if (name) sections_.name(id, module_.names.text(name));
    }
    /// Counts instructions through all functions, so that nothing of one is reusable in the next.
    uint64_t position(ir::InstId id) const { return first_position_ + id.index; }
    bool can_reuse(const Reusable& known) const { return position(at_) < known.until; }
    Reusable reusable(Word id) const { return {id, position(frames_.back().region_end)}; }

    // control_flow.cpp
    void write_structure(const ir::Inst& inst);
    void begin_block(const ir::Inst& inst);
    void begin_if(const ir::Inst& inst);
    bool is_loop_test(ir::InstId exit) const;
    void begin_guard(Word condition, ir::InstId exit, ir::InstId other_exit, bool exits_if_true);
    void begin_switch(const ir::Inst& inst);
    void begin_arm(ir::InstId arm);
    void begin_loop(const ir::Inst& inst);
    void end_construct();
    void write_continue_block(const Frame& loop);
    void write_exit(const ir::Inst& inst);
    void terminate(spv::Op op, Operands operands = {});
    Word merge_values(ir::InstId first_exit, uint32_t slot, ir::InstId phi);
    ir::InstId lone_exit(ir::InstId after) const;
    Word take_exit(ir::InstId exit);
    Word open_selection();
    void open_frame(bool is_inline);
    void start_block(Word label);
    void branch(Word label);
    void branch_if(Word condition, Word if_true, Word if_false);
    void write_loop_merge();
    void leave_loop_header();
    Word choose_by_branch(ir::TypeId type, Word condition, Word if_true, Word if_false);
    /// Brackets code that runs for each index below a count.
    struct CountedLoop {
        Word index, next, header, step, merge;
    };
    CountedLoop begin_counted_loop(Word count);
    void end_counted_loop(const CountedLoop& loop);

    // memory.cpp
    Word local_variable(ir::InstId variable);
    Place root_place(ir::Value root);
    Place place_of(ir::Value pointer);
    Place temporary(ir::TypeId type);
    void enter_field(Place& place, uint32_t field);
    void enter_element(Place& place, Word index) const;
    Place member(const Place& place, uint32_t index);
    Word address(const Place& place);
    Word address(const Place& place, ir::Value pointer);
    Word write_load(const ir::Inst& inst);
    void write_store(const ir::Inst& inst);
    void store_members(const Place& place, ir::Value stored);
    Word array_length(const ir::Inst& inst);
    Word at_address(const ir::Inst& inst);

    // synchronization.cpp
    Word memory_scope(ir::MemoryScope scope);
    /// `memory` has the bits of the storage classes that are ordered.
    Word memory_semantics(ir::MemoryOrder order, Word memory);
    /// The memory operands of a load or store of a whole place.
    WordList access_operands(const Place& place, bool is_store);
    /// Adds the same for a storage image to image operands, whose mask comes first if there are any.
    void add_texel_operands(WordList& options, const ir::Global& image, bool is_store);
    /// Of a relaxed atomic on a buffer or an image.
    Word relaxed_semantics(ir::Op atomic);
    Word atomic(const ir::Inst& inst);
    void fence(ir::MemoryOrder order);
    void barrier(ir::Op op);

    // primitives.cpp
    void write_primitive_operation(const ir::Inst& inst);

    // copies.cpp
    bool is_whole(const Place& place) const;
    bool needs_loop(ir::TypeId type) const;
    Word load_whole(const Place& place, Word address);
    void store_whole(const Place& place, Word address, Word value);
    Word load(const Place& place);
    void store(const Place& place, Word value);
    void copy(const Place& target, const Place& source);

    // aggregates.cpp
    Word construct(const ir::Inst& inst);
    Word extract(const ir::Inst& inst);
    Word shuffle(const ir::Inst& inst);
    Word select(const ir::Inst& inst);

    // arithmetic.cpp
    Word arithmetic(const ir::Inst& inst);
    Word careful_arithmetic(const ir::Inst& inst, Numeric type, Opcode direct);
    bool updates_second_operand(const ir::Inst& inst) const;
    Word special_arithmetic(const ir::Inst& inst, Numeric type);
    Word apply(ir::Op op, Numeric type, Operands operands);
    Word negate_narrow(const ir::Inst& inst, Numeric type);
    Word shift(const ir::Inst& inst, Numeric type);
    bool is_below(ir::Value value, uint64_t bound, uint32_t depth = 0) const;
    Word multiply_high(Numeric type, Word left, Word right);
    Word dot(Numeric type, Word left, Word right);
    spv::Op product_opcode(const ir::Inst& inst) const;

    // conversions.cpp
    Word convert(const ir::Inst& inst);
    Word bool_to_number(Word value, Numeric to);
    Word resize(Word value, Numeric from, Numeric to);
    Word truncate(Word value, Numeric to);
    Word saturate(Word value, Numeric from, Numeric to);

    // images.cpp
    struct Handle {
        Word id = 0;
        bool is_non_uniform = false;
    };
    Handle handle(ir::Value pointer);
    ir::TypeId handle_type(const ir::Inst& inst) const;
    Word image(const ir::Inst& inst);
    Word sampled_image(const ir::Inst& inst);
    Word image_operation(const ir::Inst& inst);
    WordList image_options(const ir::Inst& inst, const ir::ImageOperands& at);
    Word read_texel(const ir::Inst& inst, spv::Op plain, spv::Op sparse, Operands operands);
    Word sample(const ir::Inst& inst, const ir::ImageOperands& at);
    Word access_texel(const ir::Inst& inst, const ir::ImageOperands& at);
    Word image_atomic(const ir::Inst& inst, const ir::ImageOperands& at);
    Word query_image(const ir::Inst& inst, const ir::ImageOperands& at);

    // descriptor_arrays.cpp
    void enter_descriptor(Place& place, ir::GlobalId array, ir::Value index);
    Word block_address(ir::Value pointer);
    /// Gives `id`, which is a descriptor or a pointer into one.
    Word mark_if(bool is_non_uniform, Word id);

    // cooperative_matrices.cpp
    Word cooperative_matrix(const ir::Inst& inst);
    Word access_matrix(const ir::Inst& inst);
    Word convert_matrix(const ir::Inst& inst, Numeric from);

    // declared.cpp
    Word declared(const ir::Inst& inst);
    Word declared_builtin(const ir::Inst& inst, const ir::SpirvDeclaration& declaration);
    Word declared_operand(const ir::Inst& inst, ir::Value operand);

    // rays.cpp
    Word ray_operation(const ir::Inst& inst);
    Word send(spv::StorageClass storage, ir::Value data);
    void end_if(ir::Value verdict, uint32_t wanted, spv::Op terminator);
    Word ray_query(const ir::Inst& inst);

    // raster.cpp
    Word interpolate(const ir::Inst& inst);
    Word is_helper(const ir::Inst& inst);

    // subgroups.cpp
    Word subgroup(const ir::Inst& inst);
    Word subgroup_input(ir::Op op);

    const ir::Module& module_;
    Sections& sections_;
    Declarations& declarations_;
    Globals& globals_;
    DebugInfo* debug_;
    IdVector<ir::FunctionId, Word> callee_ids_;
    /// The access chain into a buffer's block, or the value loaded from a handle.
    IdVector<ir::GlobalId, Reusable> reusable_globals_;
    /// The function that last listed each among its uses, by its id.
    IdVector<ir::GlobalId, Word> global_listed_by_;
    IdVector<ir::FunctionId, Word> callee_listed_by_;
    std::vector<HandOver> hand_overs_;  ///< From `find_hand_overs`.
    bool has_memory_model_ = false;
    List<ir::GlobalId> interface_;  ///< Of the entry point that the writer is dedicated to.
    uint64_t first_position_ = 0;
    std::shared_ptr<const passes::Uniformity> uniformity_;  ///< Worked out for the first index of a descriptor.

    // The function being written.
    ir::FunctionId ir_function_;
    const ir::Function* function_ = nullptr;
    const ir::Body* body_ = nullptr;
    Word function_id_ = 0;
    std::optional<ir::Stage> stage_;
    HandOver hand_over_;
    FunctionPlan plan_;
    FunctionUses uses_;
    ir::InstId at_;
    /// For a value, its id. For an arm, its label, if it has a block; for an `End`, the merge block; for a `Loop`, the
    /// continue block; and for an exit that has been written, the block that it left from.
    IdVector<ir::InstId, Word> ids_;
    IdVector<ir::InstId, Reusable> access_chains_;
    std::vector<Frame> frames_;  ///< The first stands for the body itself.
    uint32_t nesting_ = 0;       ///< Of SPIR-V constructs.
    Words variables_;
    uint32_t variable_count_ = 0;
    Words code_;
    Word block_ = 0;  ///< None after a terminator.
    /// While the current block is a loop's header, the operands of the `OpLoopMerge` that must precede its branch.
    std::optional<std::array<Word, 3>> loop_merge_;
};

}  // namespace umber::spirv
