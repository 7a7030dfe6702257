// Runs the lanes of one subgroup in lockstep. subgroup.cpp has control flow and arithmetic, and the files named after
// it have faults, memory, images and the ops between lanes.
#pragma once

#include <map>

#include "backends/interpreter/interpolation.h"
#include "backends/interpreter/races.h"
#include "backends/interpreter/texture.h"
#include "backends/interpreter/traversal.h"

namespace umber::interpreter {

/// What the subgroups of a job share.
struct Machine {
    Machine(const device::Shader& shader, device::Resources& resources, const Options& options, Report& report,
            Namer namer);
    void begin_group();

    const Options& options;
    Report& report;
    Program program;
    Reporter reporter;
    Ordering ordering;
    Races races;
    Interpolator interpolator;  ///< For a fragment shader.

    /// In a draw, each lane's vertex index and instance, or its pixel.
    List<std::array<uint32_t, 2>> identities;
    uint32_t subgroup_count = 1;
    uint32_t group = UINT32_MAX;  ///< The one that runs.
    uint64_t spent = 0;           ///< By that group, towards the step limit.
    bool has_group_faulted = false;
    bool has_group_used_atomics = false;
    bool has_stopped_invocation = false;
    bool has_reported_nan = false;
    uint64_t register_bytes = 0;
};

/// What an atomic op writes, if anything.
std::optional<uint64_t> atomic_update(ir::Op op, ir::NumberShape shape, uint64_t old, uint64_t first, uint64_t second);

class Subgroup {
public:
    enum class State : uint8_t { Ready, AtBarrier, Finished, Exhausted };

    /// `width` is how many lanes have registers.
    Subgroup(Machine& machine, uint32_t width);

    /// A cell's value in each lane.
    [[gnu::always_inline]] uint64_t* lanes(Cell cell) { return registers_ + ptrdiff_t{cell} * width_; }
    /// `index` is its place in the workgroup.
    void start(uint32_t index, LaneMask lanes, LaneMask helpers);
    /// Goes on until it ends, meets a barrier, or seems to be waiting for another subgroup, which leaves it ready.
    State run();

    LaneMask active() const { return active_; }
    /// The lanes that are no helpers, and have not discarded or faulted.
    LaneMask live() const { return live_; }
    /// Of the step that ran last.
    Site site() { return site_at(calls_.size(), next_ - 1); }
    const Step& step() const { return program_.steps[next_ - 1]; }
    Invocation invocation(uint32_t lane) const { return {machine_.group, first_invocation_ + lane}; }
    /// Whether both are at the same step, by way of the same calls, and in the same round of every loop.
    bool is_level_with(Subgroup& other);

private:
    /// The lanes that an open construct has switched off.
    struct Waiting {
        LaneMask done = 0;  ///< They broke from it.
        LaneMask next = 0;  ///< They wait for a later arm or round.
        uint64_t rounds = 0;
    };
    struct Call {
        uint32_t step = 0;
        Site site = 0;  ///< Zero until something asks.
    };
    using Scalars = std::array<uint64_t, ir::NumberShape::kMostScalars>;

    void activate(LaneMask mask);
    const Operand& operand(const Step& step, uint32_t index) const { return program_.operands[step.first + index]; }
    /// One lane's scalars.
    Scalars read(const Operand& operand, uint32_t lane);
    Site site_at(size_t depth, uint32_t step);
    /// Calls `visit` with the depth of calls and the loop, for each that is open.
    template <class Visit>
    void for_each_open_loop(const Visit& visit) const;

    void perform(const Step& step);
    void copy(const Step& step);
    void copy_active(const Step& step);
    LaneMask lanes_where(Cell condition);
    void take_case(const Step& step);
    bool leave(const Step& step);
    void compute(const Step& step);
    void check_finite(const Step& step);

    /// Stops a lane, and reports what `message()` says if that is news. A helper goes on, silently.
    template <class Message>
    void fault(DiagnosticCode code, uint32_t lane, const Message& message) {
        if (!has_lane(live_, lane)) return;
        if (machine_.reporter.is_new(code, site())) machine_.reporter.fault(code, site(), invocation(lane), message());
        stop(lane);
    }
    void stop(uint32_t lane);
    void index_fault(uint32_t lane, uint64_t index, uint64_t length);
    std::string message(const Step& step, uint32_t first_scalar, uint32_t lane);
    State exhaust();

    // subgroup_memory.cpp
    void element(const Step& step);
    void perform_for_each_descriptor(const Step& step);
    void slice_length(const Step& step);
    void access_private(const Step& step);
    void locate(const Step& step);
    void check_address(const Step& step);
    /// Lanes whose accesses lie within one memory.
    struct Reach {
        uint32_t memory = 0;
        LaneMask lanes = 0;
        uint64_t offset = 0;  ///< What to add to each lane's address.
    };
    /// Faults in the lanes whose access would leave its memory, and sorts the others by that.
    SmallVector<Reach, 1> reaches(const Step& step);
    Reach reach_within(const Step& step, Reach reach);
    /// Whether a step may write a buffer through a pointer. Faults in the lanes if not.
    bool may_write(const Step& step, const Reach& reach);
    /// The running step's, for any lane.
    Access begin_access(const Memory& memory, bool is_atomic);
    void load(const Step& step);
    void store(const Step& step);
    void atomic(const Step& step);
    void atomic_in(const Step& step, const Reach& reach);
    void fence(const Step& step);

    // subgroup_images.cpp
    struct Change {
        float x = 0;
        float y = 0;
    };
    Change change_at(Cell cell, uint32_t lane);
    void image(const Step& step);
    uint32_t memory_of(const Descriptor& descriptor, uint32_t lane);
    /// A float operand, or `absent` if its position is 0.
    float number(const Step& step, uint32_t position, uint32_t lane, float absent = 0);
    Coordinate coordinate(const Operand& operand, uint32_t lane);
    TexelCoordinate texel_coordinate(const Operand& operand, uint32_t lane);
    float level_asked_for(const Step& step, const ImageUse& use, const Memory& memory, uint32_t lane);
    void sample(const Step& step, const ImageUse& use, uint32_t lane);
    void query_image(const Step& step, const ImageUse& use, uint32_t lane);
    void access_texel(const Step& step, const ImageUse& use, uint32_t lane);
    void update_texel(const Step& step, const ImageUse& use, uint32_t lane, uint64_t texel);
    void give_texel(const Step& step, const ImageUse& use, uint32_t lane, const TexelBits& texel, bool is_resident);
    void give(const Step& step, uint32_t lane, const uint32_t* scalars);

    // subgroup_rays.cpp
    void ray_query(const Step& step);

    // subgroup_fragments.cpp
    void derive(const Step& step);
    void interpolate(const Step& step);

    // subgroup_matrices.cpp
    uint64_t& matrix_element(Cell matrix, uint32_t index);
    /// Faults in every active lane unless it `holds`, which it returns.
    bool require_of_matrix(bool holds, std::string_view rule);
    void cooperative_matrix(const Step& step);
    void multiply_matrices(const Step& step, const MatrixStep& details);
    void access_matrix(const Step& step, const MatrixStep& details);

    // subgroup_collectives.cpp
    void collective(const Step& step);
    void collective_among(const Step& step, LaneMask group);
    void fill(Cell cell, uint64_t bits, LaneMask group);
    bool all_equal(const Step& step, LaneMask group);
    void exchange(const Step& step, LaneMask group);
    void combine(const Step& step, ir::SubgroupArithmetic arithmetic, LaneMask group);

    Machine& machine_;
    const Program& program_;
    uint32_t width_;
    std::vector<uint64_t> storage_;
    uint64_t* registers_ = nullptr;  ///< Cell zero.
    std::vector<Waiting> waiting_;
    std::vector<Call> calls_;
    std::map<std::pair<uint64_t, uint32_t>, Traversal> traversals_;  ///< By address and lane.

    uint32_t first_invocation_ = 0;
    uint32_t next_ = 0;
    LaneMask started_ = 0;
    LaneMask active_ = 0;
    LaneMask live_ = 0;
    /// The last mask that had any lane, with its size and the range that it covers.
    LaneMask measured_ = 0;
    uint32_t active_count_ = 0;
    uint32_t first_active_ = 0;
    uint32_t active_range_ = 0;
    uint32_t atomic_steps_ = 0;  ///< Since it last gave way.
};

}  // namespace umber::interpreter
