// `umber render`.
#include <algorithm>
#include <charconv>

#include "backends/device/values.h"
#include "ir/support/format.h"
#include "tools/cli/job.h"
#include "tools/cli/model.h"
#include "tools/cli/png.h"
#include "tools/lib/codes.h"

namespace umber::cli {
namespace {

struct RenderFlags {
    std::string source;
    std::vector<std::string> pictures;
    std::vector<std::string> entries;
    std::string size = "512x512";
    std::string mesh;
    std::string vertices;
    std::string instances = "1";
    std::string background = "0,0,0";
    bool full_screen = false;
};

uint32_t parse_count(std::string_view flag, const std::string& text) {
    const std::vector<uint32_t> numbers = parse_numbers(text, ',');
    if (numbers.size() != 1) throw bad_usage(format("`{}` takes a whole number, not `{}`", flag, text));
    return numbers.front();
}

std::array<float, 4> parse_color(const std::string& text) {
    std::array<float, 4> color{0, 0, 0, 1};
    const std::vector<std::string_view> words = split_words(text);
    bool is_valid = words.size() == 3 || words.size() == 4;
    for (size_t i = 0; is_valid && i < words.size(); ++i) {
        is_valid = std::from_chars(words[i].begin(), words[i].end(), color[i]).ptr == words[i].end();
    }
    if (!is_valid) throw bad_usage(format("`--background` does not take `{}`", text), "it takes R,G,B or R,G,B,A");
    return color;
}

bool holds_floats(const std::string& path) { return path.ends_with(".npy") || path.ends_with(".bin"); }

Draw describe_draw(const RenderFlags& flags) {
    if (flags.pictures.empty()) throw bad_usage("there is nowhere to put the picture", "add `-o picture.png`");
    if (int{flags.full_screen} + int{!flags.mesh.empty()} + int{!flags.vertices.empty()} > 1) {
        throw bad_usage("give only one of `--mesh`, `--vertices` and `--full-screen`");
    }
    const std::vector<uint32_t> size = parse_numbers(flags.size, 'x');
    if (size.size() != 2 || size[0] == 0 || size[1] == 0 || uint64_t{size[0]} * size[1] > kMaxPicturePixels) {
        throw bad_usage(format("`--size` does not take `{}`", flags.size),
                        format("it takes WIDTHxHEIGHT, as in `1280x720`, of 1 to {} pixels", kMaxPicturePixels));
    }
    const bool needs_floats = std::any_of(flags.pictures.begin(), flags.pictures.end(), holds_floats);
    return {.width = size[0],
            .height = size[1],
            .instances = parse_count("--instances", flags.instances),
            .format = needs_floats ? ir::ImageFormat::Rgba32f : ir::ImageFormat::Rgba8,
            .clear_color = parse_color(flags.background),
            .use_defaults = true};
}

bool has_stage(const CompileResult& program, ir::Stage stage) {
    return select_entry(program, stage, "").candidates != 0;
}

/// The entry points that `--entry` names, and the file's own for a stage that it leaves open.
CompileResult compile_stages(Session& session, const RenderFlags& flags) {
    CompileResult program{.error_format = session.options.error_format, .color = session.options.color};
    for (const std::string& entry : flags.entries) {
        session.options.entry = entry;
        CompileResult part = session.compile(flags.source);
        if (!part.ok()) return part;
        if (has_stage(part, ir::Stage::Compute)) {
            throw bad_usage(format("`{}` is a compute entry point", entry), "use `umber run`");
        }
        program.outputs.push_back(std::move(part.outputs.front()));
    }
    const bool has_vertex = flags.full_screen || has_stage(program, ir::Stage::Vertex);
    const bool has_fragment = has_stage(program, ir::Stage::Fragment);
    if (has_vertex && has_fragment) return program;

    // Warnings are shown once, and a file whose only entry point is the generic one that was named is no mistake.
    session.options.entry.clear();
    CompileResult whole = flags.entries.empty() ? session.compile(flags.source) : session.compile_quietly(flags.source);
    if (!whole.ok() && flags.entries.empty()) return whole;
    if (!whole.ok() && whole.messages.back().code != codes::kNoEntryPoint.id) return session.compile(flags.source);
    for (Output& output : whole.outputs) {
        const ir::Stage stage = output.entry_points.front().stage;
        if (stage == ir::Stage::Vertex ? !has_vertex : !has_fragment) program.outputs.push_back(std::move(output));
    }
    return program;
}

void choose_geometry(Session& session, const RenderFlags& flags, const reflect::EntryPoint& vertex, Draw& draw) {
    if (!flags.vertices.empty() || (flags.mesh.empty() && vertex.inputs.empty())) {
        draw.mesh.vertex_count = flags.vertices.empty() ? 3 : parse_count("--vertices", flags.vertices);
        return;
    }
    const bool is_file = flags.mesh.find_first_of("./") != std::string::npos;
    const Model model = is_file ? read_obj(flags.mesh, read_data(session, flags.mesh))
                                : built_in_model(flags.mesh.empty() ? "sphere" : flags.mesh);
    draw.mesh = feed_inputs(model, vertex);
    draw.depth_test = true;
}

void save_pictures(Session& session, const std::vector<std::string>& paths, const std::vector<Image>& targets) {
    if (paths.size() > targets.size()) {
        throw bad_usage(format("there are more `-o` files than the fragment shader has outputs ({})", targets.size()));
    }
    for (size_t i = 0; i < paths.size(); ++i) {
        const bool is_stream = paths[i] == "-" || paths[i].starts_with("/dev/std");
        if (!is_stream && !holds_floats(paths[i]) && !paths[i].ends_with(".png") && paths[i] != "/dev/null") {
            throw bad_usage(format("cannot tell what to write to `{}`", paths[i]), "use `.png`, `.npy` or `.bin`");
        }
        session.outputs.add(
            paths[i], holds_floats(paths[i]) ? encode_image(paths[i], targets[i]) : encode_png(paths[i], targets[i]));
    }
}

}  // namespace

void render(Session& session, const Invocation& invocation) {
    RenderFlags given;
    Job job(session);
    const Flags flags{
        {"file", "FILE", "The source file", &given.source},
        {"-o", "FILE", "The picture: .png, or .npy or .bin for floats; repeat it for more outputs", &given.pictures},
        {"--entry", "NAME", "A vertex or fragment entry point; give it twice for both", &given.entries},
        {"--size", "WxH", "By default 512x512", &given.size},
        {"--mesh", "MESH", "sphere (the default), cube, plane, torus or an .obj file", &given.mesh},
        {"--vertices", "N", "Draw N vertices, with no mesh and no depth test", &given.vertices},
        {"--instances", "N", "Draw N instances", &given.instances},
        {"--full-screen", "", "Cover the screen although the file has a vertex shader", &given.full_screen},
        {"--background", "R,G,B[,A]", "By default black", &given.background}};
    if (!job.parse(invocation, flags)) return;
    Draw draw = describe_draw(given);

    const CompileResult program = compile_stages(session, given);
    if (!program.ok()) return;
    std::vector entries{&require_entry(select_entry(program, ir::Stage::Fragment, ""))};
    const bool wants_geometry = !given.mesh.empty() || !given.vertices.empty();
    draw.full_screen = given.full_screen || (!wants_geometry && !has_stage(program, ir::Stage::Vertex));
    if (!draw.full_screen) {
        entries.insert(entries.begin(), &require_entry(select_entry(program, ir::Stage::Vertex, "")));
        choose_geometry(session, given, *entries.front(), draw);
    }
    draw.arguments = job.load(entries, &draw.mesh);

    const RunResult result = job.run([&](Runner& runner) { return runner.draw(program, draw); });
    save_pictures(session, given.pictures, result.targets);
    job.save(result);
    session.outputs.commit();
}

}  // namespace umber::cli
