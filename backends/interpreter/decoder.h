// Turns one function into steps. decode.cpp has its structure, and decode_operations.cpp the rest.
#pragma once

#include "backends/interpreter/statics.h"

namespace umber::interpreter {

/// What a caller must know of a function that is decoded.
struct Routine {
    uint32_t first_step = 0;
    uint32_t construct = 0;  ///< The one that `return` breaks from.
    Cell result = 0;         ///< The parameters follow it.
    Cell parameters = 0;
    uint32_t frame_end = 0;
    /// The library's functions from numbers to numbers choose among results that may be NaN or infinite, so each counts
    /// as one operation.
    bool is_operation = false;
};

class Decoder {
public:
    Decoder(Program& program, Statics& statics, const IdVector<ir::FunctionId, Routine>& routines,
            const Options& options, const ir::Function& function);

    Routine run();

private:
    /// All that is known of a pointer before the run.
    struct Pointer {
        enum class Kind : uint8_t { Nowhere, Private, Input, Memory };

        Kind kind = Kind::Nowhere;
        uint32_t memory = 0;
        ir::Layout layout = ir::Layout::None;
        uint64_t offset = 0;
        std::optional<Cell> variable_offset;
        std::optional<Cell> descriptor;      ///< What to add to `memory`.
        std::optional<Cell> device_address;  ///< What `at_address` was given.

        uint64_t unit() const { return kind == Kind::Memory ? 1 : kCellBytes; }
    };
    struct Place {
        Cell cell = 0;
        Pointer pointer;
        uint32_t construct = 0;        ///< Of an opener, whose `cell` is its first result.
        uint32_t used_components = 0;  ///< A bit for each, of a vector.
    };
    struct Region {
        uint32_t free_cell = 0;
        size_t unskipped = 0;
        uint32_t first_step = 0;
    };

    ir::TypeId type_of(ir::Value value) const { return module_.type_of(body_, value); }
    ir::TypeId target_of(ir::Value pointer) const { return module_.types[type_of(pointer)].element; }
    uint32_t size_of(ir::Value value) { return layout_.cells(type_of(value)); }
    Cell allocate(uint32_t size);
    Cell cell_of(ir::Value value);
    Pointer pointer_of(ir::Value value);

    /// The result is valid until the next step is added.
    Step& add(Step step);
    /// Sets the step's operands and gives it a fresh result.
    Step& add_operation(Action action, ir::InstId id, List<ir::Value> operands);
    void set_operands(Step& step, List<ir::Value> operands);
    /// Does nothing unless the options ask for it and the result is floats.
    void add_finite_check(ir::InstId id);
    Step& add_moves(Action action, List<Move> moves);
    /// The moves that lay values end to end.
    std::vector<Move> gather(Cell to, List<ir::Value> values);

    void note_used_components();
    void decode(ir::InstId id);
    void open(ir::InstId id);
    void close_region();
    void begin_arm(ir::InstId id);
    void end(ir::InstId id);
    void continue_loop(ir::InstId id);
    void call(ir::InstId id);

    void decode_operation(ir::InstId id);
    void interpolate(ir::InstId id);
    void arithmetic(ir::InstId id);
    void aggregate(ir::InstId id);
    void ray_query(ir::InstId id);
    void element(ir::InstId id);
    void choose_descriptor(ir::InstId id);
    void at_address(ir::InstId id);
    void array_length(ir::InstId id);
    void load(ir::InstId id);
    void store(ir::InstId id);
    Step& add_access(Step step, ir::Value pointer);
    void image(ir::InstId id);

    // decode_matrices.cpp
    MatrixForm form_of(ir::TypeId type) const;
    void cooperative_matrix(ir::InstId id);

    Program& program_;
    Statics& statics_;
    const IdVector<ir::FunctionId, Routine>& routines_;
    const Options& options_;
    const ir::Function& function_;
    const ir::Module& module_;
    const ir::Body& body_;
    DataLayout& layout_;

    Routine routine_;
    IdVector<ir::InstId, Place> places_;
    std::vector<Region> regions_;
    std::vector<uint32_t> unskipped_;  ///< The steps whose regions are still open.
    uint32_t free_cell_ = 0;
    uint32_t instructions_ = 0;  ///< Since the last step.
    Span span_;
    uint32_t loop_ = Program::kNoLoop;
};

}  // namespace umber::interpreter
