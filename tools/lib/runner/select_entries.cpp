// Which of a program's entry points a job runs.
#include <algorithm>
#include <map>

#include "tools/lib/runner.h"
#include "tools/lib/runner/mistakes.h"

namespace umber {
namespace {

using ir::Stage;

class StageChooser {
public:
    StageChooser(const CompileResult& program, const Draw& draw) : program_(program), draw_(draw) {}

    std::vector<Selection> choose() {
        for (const std::string& name : draw_.entries) add_named(name);
        if (!draw_.full_screen) add_geometry_stages();
        if (!draw_.depth_only) add_only(Stage::Fragment);
        check_combination();
        if (!failure_.error.empty()) return {failure_};

        std::vector<Selection> stages;
        for (const Stage stage : ir::kDrawOrder) {
            if (has(stage)) stages.push_back(chosen_[stage]);
        }
        return stages;
    }

private:
    bool has(Stage stage) const { return chosen_.contains(stage); }
    bool has_any(ir::StageSet stages) const {
        return std::ranges::any_of(chosen_, [&](const auto& chosen) { return stages.contains(chosen.first); });
    }
    bool is_offered(Stage stage) const { return select_entry(program_, stage, "").candidates != 0; }
    void fail(Selection failure) {
        if (failure_.error.empty()) failure_ = std::move(failure);
    }

    void add_named(const std::string& name) {
        std::vector<std::string> names;
        for (const Output& output : program_.outputs) {
            for (const reflect::EntryPoint& entry : output.entry_points) {
                if (!ir::stages::kGraphics.contains(entry.stage)) continue;
                names.push_back(entry.name);
                if (entry.name != name) continue;
                const auto [chosen, is_new] = chosen_.try_emplace(entry.stage, Selection{&output, &entry, 1});
                if (is_new) return;
                // Two files may each call their entry point `main`.
                if (chosen->second.entry->name == name) continue;
                return fail({.error = format("`{}` and `{}` are both {} shaders, and a draw has one",
                                             chosen->second.entry->name, name, ir::info(entry.stage).name)});
            }
        }
        if (std::ranges::find(names, name) != names.end()) return;
        fail({.error =
                  format("there is no entry point `{}` to draw with; the program has {}", name, list_names(names))});
    }

    /// Takes the program's only entry point of a stage that is still open.
    void add_only(Stage stage) {
        if (has(stage)) return;
        Selection selection = select_entry(program_, stage, "");
        if (selection.entry == nullptr) return fail(std::move(selection));
        chosen_[stage] = std::move(selection);
    }

    void add_geometry_stages() {
        using namespace ir::stages;
        const bool is_open = !has_any(~kFragment);
        if (is_open && is_offered(Stage::Vertex) && is_offered(Stage::Mesh)) {
            return fail({.candidates = 2, .error = "there are both vertex and mesh entry points"});
        }
        for (const Stage stage : ir::kDrawOrder) {
            if (is_open && stage != Stage::Fragment && is_offered(stage)) add_only(stage);
        }
        if (has_any(kTessellation)) {
            add_only(Stage::TessControl);
            add_only(Stage::TessEval);
        }
        if (has_any(kReadsVertices)) add_only(Stage::Vertex);
        if (has(Stage::Task)) add_only(Stage::Mesh);
        if (has(Stage::Mesh) && chosen_[Stage::Mesh].entry->task_payload) add_only(Stage::Task);
    }

    void check_combination() {
        const bool has_geometry = has_any(~ir::stages::kFragment);
        if (has(Stage::Mesh) && has(Stage::Vertex)) fail({.error = "a draw has a vertex or a mesh shader, not both"});
        if (draw_.full_screen && has_geometry) fail({.error = "a full-screen draw has only a fragment shader"});
        if (draw_.depth_only && has(Stage::Fragment)) fail({.error = "a draw of depth alone has no fragment shader"});
        if (draw_.depth_only && !has_geometry) fail({.error = "a draw of depth alone needs a vertex or mesh shader"});
    }

    const CompileResult& program_;
    const Draw& draw_;
    std::map<Stage, Selection> chosen_;
    Selection failure_;
};

}  // namespace

Selection select_entry(const CompileResult& program, ir::Stage stage, std::string_view name) {
    Selection selection;
    std::vector<std::string> names;
    for (const Output& output : program.outputs) {
        for (const reflect::EntryPoint& entry : output.entry_points) {
            if (entry.stage != stage) continue;
            names.push_back(entry.name);
            if (name.empty() || entry.name == name) selection = {&output, &entry};
        }
    }
    selection.candidates = size32(names);
    const std::string_view kind = ir::info(stage).name;
    if (name.empty() && names.size() > 1) {
        selection = {.candidates = selection.candidates};
        selection.error = format("there are several {} entry points: {}", kind, list_names(names));
    } else if (selection.entry == nullptr && name.empty()) {
        selection.error = format("there is no {} entry point", kind);
    } else if (selection.entry == nullptr) {
        selection.error = format("there is no {} entry point `{}`; the program has {}", kind, name, list_names(names));
    }
    return selection;
}

std::vector<Selection> select_stages(const CompileResult& program, const Draw& draw) {
    return StageChooser(program, draw).choose();
}

}  // namespace umber
