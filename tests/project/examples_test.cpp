// The programs in docs/examples.
#include <gtest/gtest.h>
#include <stb/stb_image.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>

#include "tests/harness/case_files.h"
#include "tools/lib/runner.h"

namespace umber {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFolder = UMBER_SOURCE_DIR "/docs/examples";

Bytes read_pixels(const std::string& path) {
    constexpr int kChannels = 4;
    int width = 0;
    int height = 0;
    stbi_uc* pixels = stbi_load(path.c_str(), &width, &height, nullptr, kChannels);
    if (pixels == nullptr) throw harness::Failure("cannot read " + path);
    Bytes bytes(pixels, pixels + static_cast<size_t>(width) * static_cast<size_t>(height) * kChannels);
    stbi_image_free(pixels);
    return bytes;
}

/// Drivers differ a little in filtering and along edges.
void expect_same_picture(const std::string& shown_path, const std::string& drawn_path) {
    constexpr int kVisibleDifference = 12;
    const Bytes shown = read_pixels(shown_path);
    const Bytes drawn = read_pixels(drawn_path);
    ASSERT_EQ(shown.size(), drawn.size()) << shown_path;
    size_t different = 0;
    for (size_t i = 0; i < shown.size(); ++i) different += std::abs(shown[i] - drawn[i]) > kVisibleDifference ? 1 : 0;
    EXPECT_LT(different, shown.size() / 100) << shown_path << " is not what its command draws";
}

TEST(Examples, TheCommandsOfTheirPageDrawItsPictures) {
    std::string scratch = testing::TempDir() + "umber-examples-XXXXXX";
    ASSERT_NE(mkdtemp(scratch.data()), nullptr);
    for (const std::string& path : harness::find_files(kFolder, ".umb")) fs::copy(path, scratch);

    std::string script = "set -e\ncd \"$(dirname \"$0\")\"\nPATH=\"" UMBER_COMMAND_DIR ":$PATH\"\n";
    const std::string page = harness::read_file(std::string(kFolder) + "/README.md");
    for (const std::string_view block : harness::split(page, "```")) {
        if (block.starts_with("sh\n")) script += block.substr(2);
    }
    std::ofstream(scratch + "/commands.sh") << script;
    ASSERT_EQ(std::system(("sh '" + scratch + "/commands.sh'").c_str()), 0);

    const std::vector<std::string> pictures = harness::find_files(kFolder, ".png");
    EXPECT_FALSE(pictures.empty());
    for (const std::string& path : pictures) expect_same_picture(path, scratch / fs::path(path).filename());
    fs::remove_all(scratch);
}

TEST(Examples, HaveNoWarnings) {
    for (const std::string& path : harness::find_files(kFolder, ".umb")) {
        const CompileResult result =
            harness::compiler().compile({path}, {.verify = true, .validate = true, .warnings_as_errors = true});
        EXPECT_TRUE(result.ok()) << result.rendered;
    }
}

struct Body {
    std::array<float, 3> position;
    float mass;
    std::array<float, 3> velocity;
    float padding;
};

std::array<double, 3> acceleration(const Body& body, const std::vector<Body>& bodies) {
    constexpr double kSoftening = 0.003;
    std::array<double, 3> sum{};
    for (const Body& other : bodies) {
        double squared = kSoftening;
        for (size_t i = 0; i < 3; ++i) squared += std::pow(other.position[i] - body.position[i], 2);
        for (size_t i = 0; i < 3; ++i)
            sum[i] += other.mass * (other.position[i] - body.position[i]) / std::pow(squared, 1.5);
    }
    return sum;
}

TEST(Examples, AnNBodyStepFollowsNewton) {
    constexpr double kStep = 0.125;
    std::vector<Body> before(150);  // Not a whole number of tiles.
    std::mt19937 random(1);
    auto next = [&] { return std::uniform_real_distribution<float>(0, 1)(random); };
    for (Body& body : before) body = {{next(), next(), next()}, next() / 100, {next(), next(), next()}};
    Bytes bytes(before.size() * sizeof(Body));
    std::memcpy(bytes.data(), before.data(), bytes.size());

    const CompileResult program =
        harness::compiler().compile({std::string(kFolder) + "/nbody.umb"}, {.entry = "advance", .reflect = true});
    ASSERT_TRUE(program.ok()) << program.rendered;
    Dispatch job{.groups = {3, 1, 1}};
    job.arguments.buffers = {{"before", bytes}, {"after", Bytes(bytes.size())}};
    job.arguments.settings = {"step.dt=" + std::to_string(kStep)};
    const RunResult result = Runner({.validate = true}).dispatch(program, job);
    ASSERT_TRUE(result.ok()) << result.error;
    EXPECT_EQ(result.validation_messages, std::vector<std::string>());

    std::vector<Body> after(before.size());
    std::memcpy(after.data(), result.buffers.at("after").data(), bytes.size());
    for (size_t n = 0; n < before.size(); ++n) {
        const std::array<double, 3> pull = acceleration(before[n], before);
        for (size_t i = 0; i < 3; ++i) {
            const double velocity = before[n].velocity[i] + pull[i] * kStep;
            ASSERT_NEAR(after[n].velocity[i], velocity, 1e-4) << "body " << n;
            ASSERT_NEAR(after[n].position[i], before[n].position[i] + velocity * kStep, 1e-4) << "body " << n;
        }
    }
}

}  // namespace
}  // namespace umber
