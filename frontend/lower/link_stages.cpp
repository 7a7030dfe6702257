#include "frontend/lower/link_stages.h"

#include <algorithm>

#include "frontend/sema/attributes.h"
#include "frontend/sema/suggest.h"
#include "ir/signature.h"

namespace umber::lower {
namespace {

ir::StageSet stages_before(ir::Stage stage) {
    using namespace ir::stages;
    switch (stage) {
        case ir::Stage::TessControl: return kVertex;
        case ir::Stage::TessEval: return kTessControl;
        case ir::Stage::Geometry: return kVertex | kTessEval;
        case ir::Stage::Mesh: return kTask;
        case ir::Stage::Fragment: return kFeedsRasterizer;
        default: return kNone;
    }
}

class StageLinker {
public:
    StageLinker(Instantiator& instantiator, List<DeclaredStage> stages)
        : program_(instantiator.program()), module_(instantiator.module()), stages_(stages) {}

    void link() {
        const bool is_one_draw = forms_one_draw();
        const Symbol follows = program_.symbols.find("follows");
        for (const DeclaredStage& stage : stages_) {
            const ast::Attribute* attribute =
                follows ? sema::find_attribute(stage.function->attributes, follows) : nullptr;
            if (attribute != nullptr) {
                for (const ast::Expr* name : attribute->arguments) link_named(stage, *name);
            } else if (is_one_draw) {
                link_nearest(stage);
            }
        }
    }

private:
    bool forms_one_draw() const {
        ir::StageSet seen;
        for (const DeclaredStage& stage : stages_) {
            if ((seen & ir::stages::kGraphics).contains(stage.stage)) return false;
            seen = seen | stage.stage;
        }
        return !seen.contains(ir::Stage::Vertex) || !seen.contains(ir::Stage::Mesh);
    }

    void link_nearest(const DeclaredStage& consumer) {
        const DeclaredStage* producer = nullptr;
        for (const ir::Stage earlier : ir::kDrawOrder) {
            if (earlier == consumer.stage) break;
            const auto found = std::ranges::find(stages_, earlier, &DeclaredStage::stage);
            if (found != stages_.end()) producer = &*found;
        }
        if (producer == nullptr || !stages_before(consumer.stage).contains(producer->stage)) return;
        check(
            *producer, consumer,
            format("if the two are never drawn together, mark `{}` with `#[follows()]`", program_.text(consumer.name)));
    }

    void link_named(const DeclaredStage& consumer, const ast::Expr& name) {
        if (name.kind == ast::ExprKind::Error) return;
        const auto producer = std::ranges::find(stages_, sema::as_word(name), &DeclaredStage::name);
        if (producer == stages_.end()) {
            sema::NearestName nearest(program_.sources.text(name.span));
            for (const DeclaredStage& stage : stages_) nearest.consider(program_.text(stage.name));
            nearest.advise(program_.error(sema::kUnknownEntryPoint, name.span, "there is no entry point `{}`",
                                          program_.sources.text(name.span)),
                           name.span);
        } else if (!stages_before(consumer.stage).contains(producer->stage)) {
            program_.error(sema::kBadAttribute, name.span, "{} cannot follow `{}`, which is {}",
                           ir::describe(consumer.stage), program_.text(producer->name), ir::describe(producer->stage));
        } else {
            check(*producer, consumer, "");
        }
    }

    void check(const DeclaredStage& producer, const DeclaredStage& consumer, std::string_view help) {
        if (!producer.point || !consumer.point) return;
        ir::check_link(ir::signature_of(module_, *producer.point), ir::signature_of(module_, *consumer.point),
                       program_.diagnostics, help);
    }

    sema::Program& program_;
    const ir::Module& module_;
    List<DeclaredStage> stages_;
};

}  // namespace

void link_stages(Instantiator& instantiator, List<DeclaredStage> stages) { StageLinker(instantiator, stages).link(); }

}  // namespace umber::lower
