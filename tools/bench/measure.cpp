#include "tools/bench/measure.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "tools/bench/peer.h"
#include "tools/bench/timing.h"
#include "tools/lib/compiler.h"

namespace umber::bench {
namespace {

namespace fs = std::filesystem;

struct Stage {
    const char* extension;
    const char* entry;  ///< The twins' name for it. A compute twin has only one entry point.
    const char* small_umber;
    const char* small_glsl;
};

constexpr std::array<Stage, 3> kStages{{
    {".vert", "vs", "struct Out { #[position] p: vec4 } #[vertex] fn vs(p: vec4) -> Out { Out { p } }",
     "#version 450\nlayout(location = 0) in vec4 p; void main() { gl_Position = p; }"},
    {".frag", "fs", "#[fragment] fn fs(c: vec4) -> vec4 { c }",
     "#version 450\nlayout(location = 0) in vec4 c; layout(location = 0) out vec4 o; void main() { o = c; }"},
    {".comp", "", "#[compute(1)] fn k(o: &mut u32) { *o = 1; }",
     "#version 450\nlayout(local_size_x = 1) in; layout(binding = 0) buffer B { uint o; }; void main() { o = 1; }"},
}};

const Stage* stage_of(const std::string& path) {
    for (const Stage& stage : kStages) {
        if (path.ends_with(stage.extension)) return &stage;
    }
    return nullptr;
}

template <class SampleUmber, class SamplePeer>
Pair take_turns(unsigned rounds, const SampleUmber& sample_umber, const SamplePeer& sample_peer) {
    std::vector<double> umber(rounds);
    std::vector<double> peer(rounds);
    for (unsigned i = 0; i < rounds; ++i) {
        umber[i] = sample_umber();
        peer[i] = sample_peer();
    }
    return {median(umber), median(peer)};
}

CompileOptions options_for(const Twin& twin) {
    // Like glslang, it gets its source from memory and never looks at the disk.
    return {.entry = twin.entry, .read_file = [](const std::string&) { return std::nullopt; }};
}

CompileResult succeeded(CompileResult result) {
    if (!result.ok()) throw std::runtime_error(result.rendered);
    return result;
}

peer::Words compile_umber(const Compiler& compiler, const Twin& twin, bool optimize, bool inline_everything = false) {
    CompileOptions options = options_for(twin);
    options.optimize = optimize;
    options.inline_everything = inline_everything;
    return std::move(succeeded(compiler.compile({twin.umber_path, twin.umber_text}, options)).outputs.at(0).words);
}

peer::Words compile_peer(const Twin& twin, bool optimize) {
    peer::Words words = peer::compile_glsl(twin.glsl_path, twin.glsl_text);
    return optimize ? peer::optimize(words) : words;
}

}  // namespace

std::vector<Twin> find_twins(const std::string& folder, const std::string& filter) {
    std::vector<Twin> twins;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        const Stage* stage = stage_of(name);
        if (stage == nullptr || name.find(filter) == name.npos) continue;
        const std::string umber_path = fs::path(entry.path()).replace_extension(".umb");
        twins.push_back({name, umber_path, read_file(umber_path), stage->entry, entry.path(), read_file(entry.path())});
    }
    std::sort(twins.begin(), twins.end(), [](const Twin& a, const Twin& b) { return a.glsl_path < b.glsl_path; });
    return twins;
}

std::vector<std::string> build_command(const std::string& umber_command, const Twin& twin, bool optimize,
                                       const std::string& output) {
    std::vector<std::string> words{umber_command, "build", twin.umber_path, optimize ? "-O" : "-O0", "-o", output};
    if (!twin.entry.empty()) words.insert(words.end(), {"--entry", twin.entry});
    return words;
}

Pair time_warm(const Twin& twin, bool optimize, unsigned rounds) {
    const Stage& stage = *stage_of(twin.glsl_path);
    const Twin small{"", "small.umb", stage.small_umber, stage.entry, stage.extension, stage.small_glsl};
    return take_turns(
        rounds,
        [&] {
            const Compiler compiler;
            compile_umber(compiler, small, optimize);
            return seconds([&] { compile_umber(compiler, twin, optimize); });
        },
        [&] {
            compile_peer(small, optimize);
            return seconds([&] { compile_peer(twin, optimize); });
        });
}

Pair time_specializing(const Twin& twin, unsigned rounds) {
    const Compiler compiler;
    CompileOptions options = options_for(twin);
    options.specializable = true;
    const CompileResult general = succeeded(compiler.compile({twin.umber_path, twin.umber_text}, options));
    std::vector<FieldValue> fields;
    fields.reserve(twin.baked_fields.size());
    for (const auto& [path, value] : twin.baked_fields) fields.push_back({path, value});
    return take_turns(
        rounds, [&] { return seconds([&] { succeeded(compiler.specialize(*general.general, fields)); }); },
        [&] { return seconds([&] { compile_umber(compiler, twin, true); }); });
}

Pair time_processes(const Twin& twin, bool optimize, unsigned rounds, const std::string& umber_command) {
    const ScratchFolder folder;
    // Each has its own, or it would wait for the disk to finish with the other's.
    const std::string output = folder / "peer.spv";
    const char* level = optimize ? "-O" : "-O0";
    const std::vector<std::string> umber = build_command(umber_command, twin, optimize, folder / "out.spv");
    return take_turns(
        rounds, [&] { return time_command(umber); },
        [&] {
            return time_command({"glslc", "--target-env=vulkan1.1", twin.glsl_path, level, "-o", output});
        });
}

Pair time_small_process(bool optimize, unsigned rounds, const std::string& umber_command) {
    const ScratchFolder folder;
    const Twin small{.umber_path = folder / "small.umb"};
    std::ofstream(small.umber_path) << "#[fragment] fn fs(uv: vec2, tint: vec3, albedo: Sampled<Texture2d>) -> vec4 {\n"
                                       "    vec4(albedo.sample(uv).rgb * tint, 1.0)\n}\n";
    const std::vector<std::string> umber = build_command(umber_command, small, optimize, folder / "out.spv");
    return take_turns(
        rounds, [&] { return time_command(umber); }, [&] { return time_command({"true"}); });
}

Pair count_instructions(const Twin& twin) {
    return {static_cast<double>(peer::count_instructions(compile_umber(Compiler(), twin, true, true))),
            static_cast<double>(peer::count_instructions(compile_peer(twin, true)))};
}

Pair count_removable(const Twin& twin) {
    const peer::Words words = compile_umber(Compiler(), twin, true, true);
    return {static_cast<double>(peer::count_instructions(words)),
            static_cast<double>(peer::count_instructions(peer::optimize(words)))};
}

void loop_umber(const std::vector<Twin>& twins, bool optimize, unsigned rounds) {
    const Compiler compiler;
    for (unsigned i = 0; i < rounds; ++i) {
        for (const Twin& twin : twins) compile_umber(compiler, twin, optimize);
    }
}

}  // namespace umber::bench
