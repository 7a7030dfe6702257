#include "tools/lib/runner/draw_flags.h"

#include <algorithm>
#include <charconv>

#include "ir/support/format.h"
#include "tools/lib/list_words.h"

namespace umber::runner {
namespace {

// Each is indexed by its enum.
constexpr std::string_view kTopologyWords[] = {
    "points",       "lines",           "line-strip",           "triangles",           "triangle-strip",
    "triangle-fan", "lines-adjacency", "line-strip-adjacency", "triangles-adjacency", "triangle-strip-adjacency",
    "patches"};
constexpr std::string_view kCullingWords[] = {"none", "front", "back"};
constexpr std::string_view kComparisonWords[] = {"never", "lt", "eq", "le", "gt", "ne", "ge", "always"};
constexpr std::string_view kOperationWords[] = {"add", "subtract", "reverse-subtract", "min", "max"};
constexpr std::string_view kFactorWords[] = {"0",     "1",         "src",         "1-src",       "dst",
                                             "1-dst", "src-alpha", "1-src-alpha", "dst-alpha",   "1-dst-alpha",
                                             "src1",  "1-src1",    "src1-alpha",  "1-src1-alpha"};

constexpr std::pair<std::string_view, std::string_view> kBlendModes[] = {
    {"off", "1,0"},
    {"alpha", "src-alpha,1-src-alpha/1,1-src-alpha"},
    {"premultiplied", "1,1-src-alpha"},
    {"add", "1,1"},
    {"multiply", "dst,0"},
    {"min", "1,1,min"},
    {"max", "1,1,max"},
};

std::vector<std::string_view> split_at(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
        parts.push_back(text.substr(start, text.find(separator, start) - start));
    }
    return parts;
}

/// Sets the first of `numbers`, and at least `fewest` of them.
template <class Number>
bool read_numbers(std::string_view text, char separator, size_t fewest, std::initializer_list<Number*> numbers) {
    const std::vector<std::string_view> parts = split_at(text, separator);
    if (parts.size() < fewest || parts.size() > numbers.size()) return false;
    auto number = numbers.begin();
    return std::ranges::all_of(parts, [&](std::string_view part) {
        const auto [end, error] = std::from_chars(part.begin(), part.end(), **number++);
        return error == std::errc() && end == part.end();
    });
}

std::string unless(bool is_valid, std::string_view expected) { return std::string(is_valid ? "" : expected); }

std::string read_count(std::string_view text, uint32_t& count) {
    return unless(read_numbers(text, ',', 1, {&count}), "a whole number");
}

template <class Enum>
std::string read_word(std::string_view word, List<std::string_view> words, Enum& value) {
    const auto found = std::ranges::find(words, word);
    if (found != words.end()) {
        value = static_cast<Enum>(found - words.begin());
        return "";
    }
    return list_words(words);
}

std::string read_equation(std::string_view text, Blend::Equation& equation) {
    const std::vector<std::string_view> words = split_at(text, ',');
    if (words.size() < 2 || words.size() > 3) {
        return "`off`, `alpha`, `premultiplied`, `add`, `multiply`, `min`, `max`, or SOURCE,DESTINATION[,OPERATION]";
    }
    std::string expected = read_word(words[0], kFactorWords, equation.source);
    if (expected.empty()) expected = read_word(words[1], kFactorWords, equation.destination);
    if (!expected.empty()) return "the factors " + expected;
    if (words.size() == 3) expected = read_word(words[2], kOperationWords, equation.operation);
    return expected.empty() ? "" : "the operations " + expected;
}

/// The alpha's equation follows a `/`, or is that of the colour.
std::string add_blend(std::string_view text, Draw& draw) {
    for (const auto& [mode, equations] : kBlendModes) {
        if (text == mode) text = equations;
    }
    Blend& blend = draw.state.blends.emplace_back();
    const size_t slash = text.find('/');
    std::string expected = read_equation(text.substr(0, slash), blend.color);
    return expected.empty() ? read_equation(text.substr(slash + 1), blend.alpha) : expected;
}

std::string set_size(std::string_view text, Draw& draw) {
    constexpr uint64_t kMostPixels = uint64_t{1} << 28;
    DrawState& state = draw.state;
    const bool is_valid = read_numbers(text, 'x', 2, {&state.width, &state.height});
    const uint64_t pixels = uint64_t{state.width} * state.height;
    return unless(is_valid && pixels != 0 && pixels <= kMostPixels,
                  format("WIDTHxHEIGHT, as in `1280x720`, of 1 to {} pixels", kMostPixels));
}

std::string set_background(std::string_view text, Draw& draw) {
    auto& [r, g, b, a] = draw.state.clear_color = {0, 0, 0, 1};
    return unless(read_numbers(text, ',', 3, {&r, &g, &b, &a}), "R,G,B or R,G,B,A");
}

std::string add_range(std::string_view text, Draw& draw) {
    DrawRange& range = draw.ranges.emplace_back();
    return unless(
        read_numbers(text, ',', 2,
                     {&range.first, &range.count, &range.first_instance, &range.instances, &range.base_vertex}),
        "FIRST,COUNT[,FIRST_INSTANCE[,INSTANCES[,BASE_VERTEX]]]");
}

std::string add_viewport(std::string_view text, Draw& draw) {
    auto& [x, y, width, height] = draw.state.viewports.emplace_back();
    return unless(read_numbers(text, ',', 4, {&x, &y, &width, &height}), "X,Y,WIDTH,HEIGHT");
}

std::string set_depth_test(std::string_view text, Draw& draw) {
    draw.state.depth_test.reset();
    if (text == "off") return "";
    const std::string expected = read_word(text, kComparisonWords, draw.state.depth_test.emplace());
    return expected.empty() ? "" : "`off`, " + expected;
}

std::string set_switch(bool& flag, bool value) {
    flag = value;
    return "";
}

using Text = std::string_view;

constexpr DrawFlag kDrawFlags[] = {
    {"--size", "WxH", "By default 512x512", set_size},
    {"--background", "R,G,B[,A]", "By default black", set_background},
    {"--full-screen", "", "Cover the screen although the file has a vertex shader",
     [](Text, Draw& draw) { return set_switch(draw.full_screen, true); }},
    {"--depth-only", "", "Run no fragment shader", [](Text, Draw& draw) { return set_switch(draw.depth_only, true); }},
    {"--instances", "N", "Draw N instances", [](Text text, Draw& draw) { return read_count(text, draw.instances); }},
    {"--groups", "X[,Y,Z]", "Start this many workgroups of a task or mesh shader",
     [](Text text, Draw& draw) {
         auto& [x, y, z] = draw.groups = {1, 1, 1};
         return unless(read_numbers(text, ',', 1, {&x, &y, &z}), "one to three whole numbers, as in `16,16`");
     }},
    {"--range", "FIRST,COUNT[,...]", "Draw these vertices or indices; repeat it for a multi-draw", add_range},
    {"--topology", "KIND", "triangles (the default), points, lines, line-strip, triangle-strip, ...",
     [](Text text, Draw& draw) { return read_word(text, kTopologyWords, draw.state.topology); }},
    {"--cull", "SIDE", "none (the default), front or back",
     [](Text text, Draw& draw) { return read_word(text, kCullingWords, draw.state.culling); }},
    {"--wireframe", "", "Draw the edges of triangles",
     [](Text, Draw& draw) { return set_switch(draw.state.is_wireframe, true); }},
    {"--viewport", "X,Y,W,H", "Draw into a part of the target; repeat it for #[viewport_index]", add_viewport},
    {"--layers", "N", "Give the target N layers, for #[layer]",
     [](Text text, Draw& draw) { return read_count(text, draw.state.layers); }},
    {"--views", "N", "Draw N views, each to a layer, for #[view_index]",
     [](Text text, Draw& draw) { return read_count(text, draw.state.views); }},
    {"--samples", "N", "Take N samples in each pixel",
     [](Text text, Draw& draw) { return read_count(text, draw.state.samples); }},
    {"--shading-rate", "WxH", "Shade one fragment for this many pixels",
     [](Text text, Draw& draw) {
         auto& [width, height] = draw.state.shading_rate;
         return unless(read_numbers(text, 'x', 2, {&width, &height}), "WIDTHxHEIGHT, each 1, 2 or 4");
     }},
    {"--blend", "MODE", "alpha, premultiplied, add, ... or two factors; repeat it for more targets", add_blend},
    {"--depth-test", "TEST", "off, lt, le, gt, ge, eq, ne, always or never; by default lt for a mesh", set_depth_test},
    {"--no-depth-write", "", "Test the depth, but leave it as it is",
     [](Text, Draw& draw) { return set_switch(draw.state.writes_depth, false); }},
    {"--clear-depth", "DEPTH", "What the depth starts as; by default 1",
     [](Text text, Draw& draw) { return unless(read_numbers(text, ',', 1, {&draw.state.clear_depth}), "a number"); }},
};

}  // namespace

List<DrawFlag> draw_flags() { return kDrawFlags; }

}  // namespace umber::runner
