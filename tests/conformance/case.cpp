#include "tests/conformance/case.h"

#include <algorithm>
#include <charconv>

#include "ir/support/format.h"
#include "tests/conformance/draws.h"
#include "tests/conformance/rays.h"
#include "tests/harness/case_files.h"

namespace umber::conformance {
namespace {

using harness::Directive;
using harness::Failure;
using harness::split_words;

constexpr uint32_t kRustGroupSize = 64;

uint32_t parse_count(std::string_view word) {
    uint32_t count = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), count);
    if (error != std::errc() || end != word.end()) throw Failure(format("`{}` is not a count", word));
    return count;
}

/// `4`, `4,2` or `4x2x1`.
std::array<uint32_t, 3> parse_extent(std::string_view text) {
    std::array<uint32_t, 3> extent{1, 1, 1};
    const std::vector<std::string> words = split_words(text, ",x");
    if (words.size() > extent.size()) throw Failure(format("`{}` has more than three numbers", text));
    for (size_t i = 0; i < words.size(); ++i) extent[i] = parse_count(words[i]);
    return extent;
}

ir::ImageFormat parse_format(std::string_view word) {
#define UMBER_IMAGE_FORMAT(Name, text, ...) \
    if (word == (text)) return ir::ImageFormat::Name;
#include "ir/image_formats.def"
    throw Failure(format("`{}` is not an image format", word));
}

/// The two halves of `HEAD: BODY`.
struct Assignment {
    explicit Assignment(std::string_view text, char separator = ':') {
        const size_t at = text.find(separator);
        head = harness::trim(text.substr(0, at));
        if (at != text.npos) body = harness::trim(text.substr(at + 1));
    }

    std::string head;
    std::string body;
};

void apply_flag(std::string_view flag, const std::string& value, Run& run) {
    const auto names_stage = [&](ir::Stage stage) { return flag == format("--{}", ir::info(stage).word); };
    if (flag == "--groups") {
        run.dispatch.groups = parse_extent(value);
    } else if (flag == "--size" && run.kind == Run::Kind::Trace) {
        run.trace.size = parse_extent(value);
    } else if (flag == "--vertices") {
        run.draw.mesh.vertex_count = parse_count(value);
    } else if (std::ranges::any_of(ir::kDrawOrder, names_stage)) {
        run.draw.entries.push_back(value);
    } else if (flag == "--subgroup-size") {
        run.cpu.subgroup_size = parse_count(value);
    } else if (flag == "--step-limit") {
        run.cpu.step_limit = parse_count(value);
    } else if (flag == "--outliers") {
        run.outliers = parse_count(value);
    } else if (flag == "--cpu-tolerance") {
        run.cpu_tolerance = parse_values("f32 ~" + value + " 0", "").items.at(0).tolerance;
    } else {
        throw Failure(format("unknown flag `{}`", flag));
    }
}

void start_run(const Directive& directive, const std::string& path, Run& run) {
    run.line = directive.line;
    run.kind = Run::Kind::Dispatch;
    if (directive.keyword == "compile") run.kind = Run::Kind::Compile;
    if (directive.keyword == "draw") run.kind = Run::Kind::Draw;
    if (directive.keyword == "trace") run.kind = Run::Kind::Trace;
    run.draw.mesh.vertex_count = 3;
    run.draw.state.float_format = ir::ImageFormat::Rgba32f;
    run.also_in_constants = directive.keyword == "rust";

    const std::vector<std::string> words = split_words(directive.rest);
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string& flag = words[i];
        if (flag == "--no-const") {
            run.also_in_constants = false;
        } else if (flag == "--bug") {
            run.has_bug = true;
        } else if (flag == "--fast-math") {
            run.options.fast_math = true;
        } else if (flag == "--report-nan") {
            run.cpu.report_nan = true;
        } else if (run.kind == Run::Kind::Draw && apply_draw_flag(words, i, run.draw)) {
            continue;
        } else if (++i == words.size()) {
            throw Failure(format("`{}` needs a value", flag));
        } else if (!harness::apply_compile_flag(flag, words[i], path, run.options)) {
            apply_flag(flag, words[i], run);
        }
    }
    if (directive.keyword == "rust") {
        run.appended_source = format(R"(
#[compute({})]
fn conformance_kernel(#[global_id] id: uvec3, input: &[u32], output: &mut [u32]) {{
    output[id.x] = check(input[id.x]);
}})",
                                     kRustGroupSize);
    }
}

void add_buffer(const Assignment& line, Run& run) {
    const Values values = parse_values(line.body, line.head);
    run.arguments.buffers[line.head] = values.bytes;
    std::erase_if(run.arguments.links, [&](const BufferLink& link) { return link.buffer == line.head; });
    for (const auto& [offset, target] : values.pointers) {
        run.arguments.links.push_back({line.head, offset, target.first, target.second});
    }
}

void add_image(const Assignment& line, Run& run) {
    const std::vector<std::string> words = split_words(line.head);
    if (words.size() < 3 || words.size() % 2 == 0)
        throw Failure("expected NAME SIZE FORMAT [layers N] [levels N] [samples N] [resident N]");
    const auto [width, height, depth] = parse_extent(words[1]);
    Image image{.format = parse_format(words[2]), .width = width, .height = height, .depth = depth};
    for (size_t i = 3; i < words.size(); i += 2) {
        uint32_t* count = words[i] == "layers"     ? &image.layers
                          : words[i] == "levels"   ? &image.levels
                          : words[i] == "samples"  ? &image.samples
                          : words[i] == "resident" ? &image.first_resident_level
                                                   : nullptr;
        if (count == nullptr) throw Failure(format("unknown word `{}`", words[i]));
        *count = parse_count(words[i + 1]);
    }
    image.texels = parse_values(line.body, words[0]).bytes;
    run.arguments.images[words[0]] = image;
}

void add_sampler(const Assignment& line, Run& run) {
    std::string setting = line.head + "=";
    for (const std::string& word : split_words(line.body, " ,")) setting += word + ",";
    setting.pop_back();
    run.arguments.settings.push_back(setting);
}

void add_expectation(const Assignment& line, Run& run) {
    const Values values = parse_values(line.body, line.head);
    if (values.items.empty()) throw Failure("no values are expected");
    if (!run.expected.emplace(line.head, values).second) throw Failure(format("`{}` is expected twice", line.head));
}

void apply(const Directive& directive, Run& run) {
    const std::string& keyword = directive.keyword;
    const Assignment line(directive.rest, keyword == "set" ? '=' : ':');
    const std::vector<std::string> words = split_words(line.head);
    if (keyword == "in") {
        add_buffer(line, run);
    } else if (keyword == "indices") {
        for (const std::string& word : split_words(directive.rest)) run.draw.mesh.indices.push_back(parse_count(word));
    } else if (keyword == "set") {
        run.arguments.settings.push_back(line.head + "=" + line.body);
    } else if (keyword == "image") {
        add_image(line, run);
    } else if (keyword == "sampler") {
        add_sampler(line, run);
    } else if (keyword == "expect") {
        add_expectation(line, run);
    } else if (keyword == "prints") {
        run.printed.push_back(directive.rest);
    } else if (keyword == "binding" && words.size() == 3) {
        run.bindings.push_back({words[0], parse_count(words[1]), parse_count(words[2])});
    } else if ((keyword == "spirv" || keyword == "optimized") && words.size() > 1 &&
               (words[0] == "has" || words[0] == "lacks")) {
        run.patterns.push_back({Assignment(directive.rest, ' ').body, words[0] == "has", keyword == "optimized"});
    } else if (keyword == "optional" && !words.empty()) {
        run.optional_features = words;
    } else if (keyword == "instructions" && words.size() == 3 && words[1] == "<=") {
        run.size_limits.push_back({words[0], words[2]});
    } else if (!apply_ray_line(keyword, words, line.body, run)) {
        throw Failure(format("cannot read `{} {}`", keyword, directive.rest));
    }
}

std::vector<Run::Fault> find_fault_marks(std::string_view text) {
    std::vector<Run::Fault> faults;
    uint32_t number = 0;
    for (const std::string_view line : harness::split(text, "\n")) {
        ++number;
        const std::vector<std::string_view> parts = harness::split(line, "//~ fault:");
        for (size_t i = 1; i < parts.size(); ++i) faults.push_back({number, std::string(harness::trim(parts[i]))});
    }
    return faults;
}

void finish(Run& run) {
    const bool is_rust = !run.appended_source.empty();
    if (run.expected.empty() != (run.kind == Run::Kind::Compile)) {
        throw Failure(format("line {}: {}", run.line,
                             is_rust ? "nothing is expected: run tests/conformance/update_expected.py"
                                     : "a `run` or `draw` needs an `expect`, and a `compile` cannot have one"));
    }
    if (run.expected.contains("depth") && !run.draw.state.depth_test) run.draw.state.depth_test = Comparison::Less;
    if (is_rust) {
        const size_t inputs = run.arguments.buffers["input"].size() / sizeof(uint32_t);
        if (inputs == 0 || inputs % kRustGroupSize != 0) throw Failure("a Rust case needs a multiple of 64 inputs");
        run.dispatch.groups[0] = static_cast<uint32_t>(inputs / kRustGroupSize);
    }
}

}  // namespace

std::string Run::optional_feature_in(const std::string& reason) const {
    const auto is_named = [&](const std::string& name) { return reason.find(format("`{}`", name)) != reason.npos; };
    const auto found = std::ranges::find_if(optional_features, is_named);
    return found != optional_features.end() ? *found : std::string();
}

std::vector<Run> parse_case(const std::string& path, const std::string& text) {
    Run shared{.faults = find_fault_marks(text)};
    std::vector<Run> runs;
    for (const Directive& directive : harness::find_directives(text)) {
        const std::string& keyword = directive.keyword;
        try {
            if (keyword == "run" || keyword == "draw" || keyword == "trace" || keyword == "compile" ||
                keyword == "rust") {
                start_run(directive, path, runs.emplace_back(shared));
            } else {
                apply(directive, runs.empty() ? shared : runs.back());
            }
        } catch (const Failure& failure) {
            throw Failure(format("line {}: {}", directive.line, failure.what()));
        }
    }
    if (runs.empty()) throw Failure("the case has no `run`, `draw`, `compile` or `rust` line");
    for (Run& run : runs) finish(run);
    return runs;
}

}  // namespace umber::conformance
