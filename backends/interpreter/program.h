// An entry point decoded for one job: types are sizes, values are registers, and resources are bytes.
//
// A register, or cell, holds one scalar for each lane of a subgroup. Nothing recurses, so every value and variable has
// its cells at a fixed place, with a caller's above those of all that it calls. A region gives its cells back at its
// end. Constants, inputs and outputs lie below zero.
//
// Lanes that are switched off wait at an arm or the end of an open construct, where nothing that the running lanes
// define is in scope. So a step may write its result for all lanes. Only exits and stores must spare the waiting ones.
#pragma once

#include <string>
#include <vector>

#include "backends/device/device.h"
#include "backends/interpreter/data_layout.h"
#include "backends/interpreter/kernels.h"
#include "backends/interpreter/options.h"
#include "ir/images.h"
#include "ir/memory_order.h"

namespace umber::interpreter {

using Cell = int32_t;

/// What a step does, and with which of its fields. A private address counts cells, and any other bytes; it is `offset`
/// plus the value in `a`.
enum class Action : uint8_t {
    Copy,        ///< Its moves, in all lanes.
    CopyActive,  ///< Its moves.
    Kernel,
    Compute,      ///< Arithmetic that has no kernel.
    CheckFinite,  ///< Of the result and operands of an op or a call that has just run.

    // `construct` says where the lanes that are switched off are noted.
    Enter,  ///< A block, a loop or a switch, with the moves that start a loop's carried values.
    If,
    Else,
    Case,  ///< The selector is `a`, and the operands are the labels.
    End,
    Repeat,  ///< A loop's end; `target` is its first step.
    Break,   ///< With its moves. Also `return`.
    Continue,
    Call,   ///< With the moves of the arguments; `target` is the callee's first step.
    Leave,  ///< A function's end.
    Discard,
    Demote,
    Unreachable,

    Assert,  ///< `target` is the template.
    Print,
    CheckIndex,
    Element,       ///< Gives `a` plus `b` times `offset`, if `b` is below `length`.
    Locate,        ///< Gives the device address whose two words start at `a`.
    CheckAddress,  ///< That `a` is not null, and is a multiple of `length`.
    LoadPrivate,
    StorePrivate,  ///< The value is `b`.
    // `target` is the memory, `length` the bytes that the access spans, and the list has its scalars.
    Load,
    Store,
    Atomic,
    Fence,

    /// The first operand is the query's address. To begin one, `target` plus the value in `c` is the scene's memory,
    /// unless `length` is 0.
    RayQuery,

    Barrier,
    Collective,
    Matrix,  ///< A load or store has its memory as `Load` does, its matrix in `b` and its stride in `c`.
    Derivative,
    Interpolate,  ///< `target` is the input, and `b` the sample or offset.
    IsHelper,
    Image,   ///< `target` is its `ImageUse`.
    Length,  ///< Of the slice at `offset` in a buffer, whose stride is `length`.
};

struct Move {
    Cell to = 0;
    Cell from = 0;
    uint32_t size = 0;
};

struct Operand {
    Cell cell = 0;
    ir::NumberShape shape;
};

/// A cooperative matrix, or a number or vector beside one.
struct MatrixForm {
    ir::NumberShape scalar;
    uint32_t rows = 1;
    uint32_t columns = 1;
    uint32_t share = 1;  ///< The cells that a lane uses.
};

struct MatrixStep {
    MatrixForm result;  ///< Or what is stored.
    MatrixForm first;   ///< For a load or store, what the pointer leads to.
    MatrixForm second;
    bool is_switched = false;  ///< Column-major, or saturating.
    bool is_in_cells = false;  ///< Whether the memory is outside any buffer.
    Cell scratch = 0;          ///< An address, and then what lies there.
};

struct Step {
    Action action = Action::Copy;
    ir::Op op = ir::Op::Nop;
    ir::NumberShape shape;    ///< Of the result.
    ir::NumberShape a_shape;  ///< Of the first operand.
    /// The IR's instructions that it stands for, with those before it that needed no step.
    uint32_t instructions = 0;
    /// What it counts towards the step limit: more, if it moves a lot.
    uint32_t cost = 0;
    /// Where to go if no lane is left after it: the marker that ends its region.
    uint32_t skip = 0;
    Cell out = 0;
    Cell a = 0;
    Cell b = 0;
    Cell c = 0;
    uint32_t size = 0;  ///< The cells of the result, or of the value that is stored.
    /// Its moves, operands or scalars, in the program's list of those.
    uint32_t first = 0;
    uint32_t count = 0;
    uint32_t construct = 0;
    uint32_t target = 0;
    uint32_t ignored = 0;  ///< Of a vector that is loaded: a bit for each component that nothing uses.
    /// In an array of buffers, what each lane adds to `target`.
    std::optional<Cell> descriptor;
    ir::MemoryOrder order;  ///< Of an atomic or a fence.
    uint64_t offset = 0;
    uint64_t length = 0;
    Kernel kernel = nullptr;
    uint32_t matrix = 0;  ///< In `matrix_steps`.
};

/// A memory, or in an array of descriptors, the one that lies as far past it as a cell says.
struct Descriptor {
    uint32_t memory = 0;
    std::optional<Cell> index;
};

struct ImageUse {
    Descriptor image;
    Descriptor sampler;
    ir::ImageOperands at;  ///< Among the step's operands.
    ir::Op atomic = ir::Op::Nop;
    bool is_sparse = false;
};

/// A device address has the number of its buffer, plus one, above this many bits.
inline constexpr uint32_t kBufferAddressBits = 48;
/// Where a buffer starts below those. Arithmetic that forgets to carry between the two words soon goes wrong here.
inline constexpr uint64_t kBufferStart = 0xffff'ff00;

/// A buffer, an image, a sampler, a table or a workgroup variable. An array of descriptors has one for each, in a row.
/// That of a `device` global has no bytes: an access finds the buffer by its address.
struct Memory {
    const ir::Global* global = nullptr;  ///< Null for a buffer that only pointers reach.
    std::string_view name;               ///< Of such a buffer.
    device::Binding* binding = nullptr;  ///< Null for the last two.
    std::vector<uint64_t> cells;         ///< Of the last two.
    uint8_t* bytes = nullptr;
    uint64_t size = 0;        ///< In bytes, or an image's texels.
    uint32_t grain_bits = 0;  ///< No two scalars share an address shifted right by this.
    ir::ImageShape image;
    uint32_t descriptor_count = 1;  ///< Of the array that it is the first of.
    bool is_workgroup = false;
    bool can_race = false;
    /// Whether its bytes are seen as several types, so that a scalar may span several grains.
    bool is_overlaid = false;
    uint32_t owner = 0;  ///< The first memory that has the same bytes, which may be this one.

    uint64_t slice_length(uint64_t offset, uint64_t stride) const {
        return std::min<uint64_t>((size - std::min(size, offset)) / stride, UINT32_MAX);
    }
};

/// An input or output.
struct Port {
    const ir::Global* global = nullptr;  ///< Null for a global that is neither.
    Cell cell = 0;
    uint32_t size = 0;
};

struct Program {
    static constexpr uint32_t kNoLoop = UINT32_MAX;

    struct Origin {
        Span span;
        Symbol callee;
        bool is_operation = false;  ///< Of a call: see `Routine`.
        uint32_t loop = kNoLoop;    ///< The innermost around it in its function.
    };
    struct Loop {
        uint32_t construct = 0;
        uint32_t step = 0;  ///< The one that enters it, whose origin has the next loop out.
    };

    const ir::Module& module;
    const ir::EntryPoint& entry;
    DataLayout layout;

    std::vector<Step> steps;
    std::vector<Origin> origins;  ///< Of each step.
    std::vector<Loop> loops;
    std::vector<Move> moves;
    std::vector<Operand> operands;
    std::vector<Scalar> scalars;
    std::vector<ImageUse> image_uses;
    std::vector<MatrixStep> matrix_steps;
    std::vector<Memory> memories;
    std::vector<std::optional<uint32_t>> pointed_to;  ///< The memory of each buffer that has an address, by its number.
    IdVector<ir::GlobalId, Port> ports;

    std::vector<uint64_t> fixed_cells;  ///< The values of the cells from -1 downwards.
    uint32_t frame_cells = 0;
    uint32_t constructs = 0;
    uint32_t first_step = 0;
    uint32_t entry_construct = 0;
};

/// Throws `device::Error` if the resources or the specialization do not suit the shader.
Program decode(const device::Shader& shader, device::Resources& resources, const Options& options);

}  // namespace umber::interpreter
