// The base of the passes that move regions about. `ir::Rewriter` walks a body in order; this copies any region at any
// point, and more than once if need be, so its walk is recursive. A checked module is nested no deeper than
// `kMaxNesting`, and every pass keeps it so.
#pragma once

#include "ir/rewriter.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

class RegionCopier {
public:
    /// `copy_operation` is only called for the ops in `watched`.
    RegionCopier(ir::Module& module, const ir::Body& body, ir::OpSet watched = {})
        : body_(body), builder_(module), rewriter_(builder_, body), stops_(ir::kStructureOps | watched) {}
    virtual ~RegionCopier() = default;

    ir::Body run();

protected:
    /// Copies a construct and maps its results. Gives the instruction with which its region goes on.
    virtual ir::InstId copy_construct(ir::InstId opener);
    virtual void copy_operation(ir::InstId id) { copy(id); }
    virtual void copy_terminator(ir::InstId id) { copy(id); }

    void copy(ir::InstId id);
    /// Copies from `first` until control has left the region.
    void copy_region(ir::InstId first);
    /// Copies the arms of a construct that has been opened, ends it, and gives its results.
    ir::Values copy_arms(ir::InstId opener);
    /// Copies the arm that starts at `marker` in place of its whole construct, and gives the results.
    ir::Values copy_only_arm(ir::InstId opener, ir::InstId marker);
    /// Maps a construct's results to the first of `values`, and gives the rest.
    List<ir::Value> receive(ir::InstId opener, List<ir::Value> values);
    /// Gives the builder the span and flags of `id`.
    void stand_at(ir::InstId id);

    const ir::Body& body_;
    ir::Builder builder_;
    ir::Rewriter rewriter_;

private:
    ir::OpSet stops_;
};

/// The markers that begin the regions of a construct.
SmallVector<ir::InstId> arms_of(const ir::Body& body, ir::InstId opener);

}  // namespace umber::passes
