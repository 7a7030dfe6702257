#include "tests/conformance/text_routes.h"

#include <gtest/gtest.h>

#include "backends/opengl/opengl.h"
#include "ir/support/format.h"
#include "tests/conformance/hlsl_to_vulkan.h"
#include "tests/harness/add_test.h"
#include "tools/bench/peer.h"

namespace umber::conformance {
namespace {

std::vector<uint32_t> glsl_to_spirv(const Output& output) {
    return peer::compile_glsl(format("case{}", ir::info(output.entry_points.at(0).stage).glsl_extension), output.text);
}

}  // namespace

TextRoutes::TextRoutes(Runner& vulkan) {
    const auto add_opengl = [&](opengl::Api api, std::initializer_list<TextRoute> routes) {
        Runner* runner = nullptr;
        std::string error;
        try {
            runner = &runners_.emplace_back(opengl::open_device(api));
        } catch (const device::Error& failure) {
            error = failure.what();
        }
        for (TextRoute route : routes) {
            route.options.gl_depth_range = true;
            route.runner = runner;
            entries_.push_back({std::move(route), error});
        }
    };
    add_opengl(opengl::Api::OpenGl,
               {{"glsl", Target::Glsl}, {"glsl410", Target::Glsl, {.glsl_version = 410}, /*only_draws=*/true}});
    add_opengl(opengl::Api::OpenGlEs, {{"glsl_es", Target::GlslEs}});
    entries_.push_back(
        {{.name = "glsl_vulkan", .target = Target::GlslVulkan, .runner = &vulkan, .to_spirv = glsl_to_spirv}});
    entries_.push_back({{.name = "hlsl", .target = Target::Hlsl, .runner = &vulkan, .adapt = hlsl_to_vulkan}});
}

void TextRoutes::add_case(const std::string& path, const Session& session) {
    for (Entry& entry : entries_) {
        harness::TestName name = harness::test_name(path);
        name.suite = entry.route.name + "/" + name.suite;
        harness::add_test(name, path, [path, session, &entry] {
            if (!entry.missing_device.empty()) GTEST_SKIP() << entry.missing_device;
            const Verdict verdict = execute_as_text(path, harness::read_file(path), session, entry.route, entry.tally);
            for (const std::string& failure : verdict.failures) ADD_FAILURE_AT(path.c_str(), 1) << failure;
            if (verdict.failures.empty() && !verdict.unsupported.empty()) GTEST_SKIP() << verdict.unsupported;
        });
    }
}

std::string TextRoutes::summary() const {
    std::string text;
    for (const Entry& entry : entries_) {
        for (const auto& [version, count] : entry.tally.passed) {
            text += format("{}: {} runs passed at version {}\n", entry.route.name, count, version);
        }
        for (const auto& [reason, count] : entry.tally.left_out) {
            text += format("{}: {} runs left out, as {}\n", entry.route.name, count, reason);
        }
    }
    return text;
}

}  // namespace umber::conformance
