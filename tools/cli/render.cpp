// `umber render`.
#include <algorithm>
#include <deque>

#include "ir/support/format.h"
#include "tools/cli/baked_draw.h"
#include "tools/cli/commands.h"
#include "tools/cli/data_files.h"
#include "tools/cli/flag_values.h"
#include "tools/cli/frame_files.h"
#include "tools/cli/job.h"
#include "tools/cli/model.h"
#include "tools/lib/codes.h"
#include "tools/lib/link.h"
#include "tools/lib/runner/draw_flags.h"

namespace umber::cli {
namespace {

/// The flags of `runner::draw_flags`, as the command line gave them.
class DrawFlags {
public:
    void add_to(Flags& flags) {
        for (const runner::DrawFlag& flag : runner::draw_flags()) {
            Given& given = given_.emplace_back(Given{&flag});
            Flag& added = flags.emplace_back(Flag{flag.name, flag.value_name, flag.help, &given.values});
            if (*flag.value_name == '\0') added.target = &given.is_set;
        }
    }

    bool has(std::string_view name) const {
        return std::ranges::any_of(given_, [&](const Given& given) {
            return given.flag->name == name && (given.is_set || !given.values.empty());
        });
    }

    void apply(Draw& draw) const {
        for (const auto& [flag, is_set, values] : given_) {
            if (is_set) flag->apply("", draw);
            for (const std::string& value : values) {
                const std::string expected = flag->apply(value, draw);
                if (expected.empty()) continue;
                throw bad_value(flag->name, value, expected);
            }
        }
    }

private:
    struct Given {
        const runner::DrawFlag* flag;
        bool is_set = false;
        std::vector<std::string> values;
    };

    std::deque<Given> given_;
};

struct RenderFlags {
    std::vector<std::string> sources;
    std::vector<std::string> entries;
    std::string mesh;
    std::string vertices;
    DrawFlags draw;
    FrameFiles files;
};

Draw describe_draw(const RenderFlags& flags) {
    Draw draw{.state = {.width = 512, .height = 512, .clear_color = {0, 0, 0, 1}}, .use_defaults = true};
    flags.draw.apply(draw);
    if (int{draw.full_screen} + int{!flags.mesh.empty()} + int{!flags.vertices.empty()} > 1) {
        throw bad_usage("give only one of `--mesh`, `--vertices` and `--full-screen`");
    }
    if (flags.draw.has("--range") && flags.draw.has("--instances")) {
        throw bad_usage("give `--range` or `--instances`, not both", "a range's fourth number counts its instances");
    }
    return draw;
}

bool has_stage(const CompileResult& program, ir::Stage stage) {
    return select_entry(program, stage, "").candidates != 0;
}

/// Compiles the first file that has the entry point. With none, the last one's error stands.
CompileResult compile_entry(Session& session, const std::vector<std::string>& sources, const std::string& entry) {
    for (size_t i = 0;; ++i) {
        Session::Compiled compiled = session.compile_aside(sources[i], entry);
        // Only the error that there is no such entry point lies in no file.
        const auto is_unknown = [](const Message& message) {
            return message.is_error && message.primary.place.line == 0;
        };
        const bool is_elsewhere =
            compiled.result.status == Status::ProgramError && std::ranges::any_of(compiled.result.messages, is_unknown);
        if (is_elsewhere && i + 1 < sources.size()) continue;
        session.accept(compiled);
        return std::move(compiled.result);
    }
}

/// The entry points that `--entry` names, which `draw` then names too, and the files' own for the other stages.
CompileResult compile_stages(Session& session, const RenderFlags& flags, BakedDraw& baked, Draw& draw) {
    CompileResult program{.error_format = session.options.error_format, .color = session.options.color};
    ir::StageSet named;
    for (const std::string& name : flags.entries) {
        CompileResult part = compile_entry(session, flags.sources, name);
        if (!part.ok()) return part;
        baked.bake(part);
        const reflect::EntryPoint& entry = part.outputs.front().entry_points.front();
        if (!ir::stages::kGraphics.contains(entry.stage)) {
            throw bad_usage(format("`{}` is a {} entry point", name, ir::info(entry.stage).name), "use `umber run`");
        }
        if (named.contains(entry.stage)) {
            throw bad_usage(format("there are several {} entry points among `--entry`", ir::info(entry.stage).name));
        }
        named = named | entry.stage;
        draw.entries.push_back(entry.name);
        program.outputs.push_back(std::move(part.outputs.front()));
    }
    const Selection first = select_stages(program, draw).front();
    if (first.entry != nullptr && (draw.full_screen || first.entry->stage != ir::Stage::Fragment)) return program;

    for (const std::string& source : flags.sources) {
        // Warnings are shown once, and a file whose only entry point is the generic one that was named is no mistake.
        CompileResult whole = flags.entries.empty() ? session.compile(source) : session.compile_quietly(source);
        if (!whole.ok() && flags.entries.empty()) return whole;
        if (!whole.ok() && whole.messages.back().code != codes::kNoEntryPoint.id) return session.compile(source);
        baked.bake(whole);
        for (Output& output : whole.outputs) {
            if (!named.contains(output.entry_points.front().stage)) program.outputs.push_back(std::move(output));
        }
    }
    return program;
}

void choose_geometry(Session& session, const RenderFlags& flags, const reflect::EntryPoint& vertex, Draw& draw) {
    if (!flags.vertices.empty()) {
        const std::vector<uint32_t> count = parse_numbers(flags.vertices, ',');
        if (count.size() != 1) throw bad_usage(format("`--vertices` takes a whole number, not `{}`", flags.vertices));
        draw.mesh.vertex_count = count.front();
        return;
    }
    if (flags.mesh.empty() && vertex.inputs.empty()) {
        draw.mesh.vertex_count = 3;
        return;
    }
    const bool is_file = flags.mesh.find_first_of("./") != std::string::npos;
    const Model model = is_file ? read_obj(flags.mesh, read_data(session, flags.mesh))
                                : built_in_model(flags.mesh.empty() ? "sphere" : flags.mesh);
    draw.mesh = feed_inputs(model, vertex);
    if (!flags.draw.has("--depth-test")) draw.state.depth_test = Comparison::Less;
}

/// Shows the warnings too, which the runner would pass over.
void check_links(Session& session, List<Selection> stages) {
    std::vector<LinkedStage> linked;
    for (const Selection& stage : stages) linked.push_back({stage.output, stage.entry});
    CompileResult link = link_stages(linked, session.options);
    const bool is_sound = link.ok();
    session.accept({std::move(link)});
    if (!is_sound) throw Failure{Status::ProgramError};
}

}  // namespace

void render(Session& session, const Invocation& invocation) {
    RenderFlags given;
    Job job(session);
    Flags flags{{"file", "FILE", "The source file, or one for each of several stages", &given.sources},
                {"--entry", "NAME", "An entry point; repeat it for each stage", &given.entries},
                {"--mesh", "MESH", "sphere (the default), cube, plane, torus or an .obj file", &given.mesh},
                {"--vertices", "N", "Draw N vertices, with no mesh and no depth test", &given.vertices}};
    given.files.add_to(flags);
    given.draw.add_to(flags);
    if (!job.parse(invocation, flags)) return;
    Draw draw = describe_draw(given);
    if (!given.files.saves_something() && !job.saves_something()) {
        throw bad_usage("there is nowhere to put the picture", "add `-o picture.png`");
    }

    // The stages that are drawn are checked below, and the files' others need not fit them.
    session.options.links_stages = false;
    // Before anything is compiled, since it changes the options.
    BakedDraw baked(session);
    const CompileResult program = compile_stages(session, given, baked, draw);
    if (!program.ok()) return;
    baked.require_every_value_baked();
    const std::vector<Selection> stages = select_stages(program, draw);
    std::vector<const reflect::EntryPoint*> entries;
    entries.reserve(stages.size());
    for (const Selection& stage : stages) entries.push_back(&require_entry(stage));
    check_links(session, stages);
    if (given.draw.has("--groups") && !ir::has_workgroups(entries.front()->stage))
        throw bad_usage("`--groups` starts task or mesh shaders, and the draw has none");
    if (entries.front()->stage == ir::Stage::Vertex) {
        // A model is made of triangles, whose corners can also stand alone.
        const uint32_t taken = entries.size() > 1 ? entries[1]->primitives.input_vertices : 0;
        if (given.vertices.empty() && taken > 1 && taken != 3) {
            throw bad_usage(
                format("`{}` takes {} vertices at a time, so it cannot draw triangles", entries[1]->name, taken),
                "give `--vertices N`");
        }
        choose_geometry(session, given, *entries.front(), draw);
    } else if (!given.mesh.empty() || !given.vertices.empty()) {
        if (!has_stage(program, ir::Stage::Vertex)) require_entry(select_entry(program, ir::Stage::Vertex, ""));
        throw bad_usage("`--mesh` and `--vertices` feed a vertex shader, and the draw has none");
    }
    given.files.prepare(session, draw, given.draw.has("--depth-test"));
    draw.arguments = job.load(entries, &draw.mesh);

    const RunResult result = job.run([&](Runner& runner) { return runner.draw(program, draw); });
    given.files.save(session, result);
    job.save(result);
    session.outputs.commit();
}

}  // namespace umber::cli
