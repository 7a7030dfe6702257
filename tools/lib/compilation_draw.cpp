// Whether a program may be optimised as one draw.
#include "ir/codes.h"
#include "ir/signature.h"
#include "passes/analysis/draw_order.h"
#include "tools/lib/codes.h"
#include "tools/lib/compilation.h"

namespace umber {
namespace {

/// Whether no other stage has to run between the two.
bool can_follow(ir::Stage later, ir::Stage earlier) {
    switch (later) {
        case ir::Stage::Mesh: return earlier == ir::Stage::Task;
        case ir::Stage::TessControl: return earlier == ir::Stage::Vertex;
        case ir::Stage::TessEval: return earlier == ir::Stage::TessControl;
        case ir::Stage::Geometry: return earlier == ir::Stage::Vertex || earlier == ir::Stage::TessEval;
        case ir::Stage::Fragment: return ir::stages::kFeedsRasterizer.contains(earlier);
        default: return false;
    }
}

}  // namespace

void Compilation::check_one_draw(const ir::Module& module) {
    const std::vector<size_t> order = passes::draw_order(module);
    if (order.size() < 2) {
        result_.status = Status::BadRequest;
        diagnostics_
            .report(codes::kBadUsage, {}, "`--link` needs two stages of a draw, and `{}` gives {}", source_.path,
                    order.empty() ? "none" : "one")
            .help("build a file that has all the stages, without `--entry`");
        return;
    }
    for (size_t at = 1; at < order.size(); ++at) {
        const ir::StageSignature earlier = ir::signature_of(module, module.entry_points[order[at - 1]]);
        const ir::StageSignature later = ir::signature_of(module, module.entry_points[order[at]]);
        if (!can_follow(later.stage, earlier.stage)) {
            diagnostics_
                .report(codes::kStagesDisagree, later.span, "in one draw, {} cannot follow {}",
                        ir::describe(later.stage), ir::describe(earlier.stage))
                .label(earlier.span, "the stage before it")
                .help("`--link` takes all the stages of the file as one draw");
            return;
        }
        ir::check_link(earlier, later, diagnostics_);
    }
}

}  // namespace umber
