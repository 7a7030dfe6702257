// The programs in docs/examples.
#include <gtest/gtest.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <random>
#include <regex>

#include "ir/support/format.h"
#include "tests/harness/case_files.h"
#include "tests/harness/newer_driver.h"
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

template <class T>
Bytes bytes_of(const std::vector<T>& values) {
    Bytes bytes(values.size() * sizeof(T));
    std::memcpy(bytes.data(), values.data(), bytes.size());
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

/// Runs the page's blocks that start with `fence`. A picture is the work of the first block to name it.
void check_gallery(std::string_view fence) {
    const std::string page = harness::read_file(std::string(kFolder) + "/README.md");
    std::vector<std::string_view> blocks = harness::split(page, "```");
    std::erase_if(blocks, [](std::string_view block) { return !block.starts_with("sh"); });

    std::string scratch = testing::TempDir() + "umber-examples-XXXXXX";
    ASSERT_NE(mkdtemp(scratch.data()), nullptr);
    std::vector<std::string> pictures;
    for (const std::string& path : harness::find_files(kFolder, "")) {
        if (path.ends_with(".png")) {
            const std::regex word(format(R"([\s=]{}\b)", fs::path(path).filename().string()));
            const auto maker = std::ranges::find_if(
                blocks, [&](std::string_view block) { return std::regex_search(block.begin(), block.end(), word); });
            ASSERT_NE(maker, blocks.end()) << "no command draws " << path;
            if (maker->starts_with(fence)) {
                pictures.push_back(path);
                continue;
            }
        }
        const fs::path copy = scratch / fs::relative(path, kFolder);
        fs::create_directories(copy.parent_path());
        fs::copy(path, copy);
    }

    std::string script = "set -e\ncd \"$(dirname \"$0\")\"\nPATH=\"" UMBER_COMMAND_DIR ":$PATH\"\n";
    for (const std::string_view block : blocks) {
        if (block.starts_with(fence)) script += block.substr(fence.size());
    }
    std::ofstream(scratch + "/commands.sh") << script;
    ASSERT_EQ(std::system(("sh '" + scratch + "/commands.sh'").c_str()), 0);

    EXPECT_FALSE(pictures.empty());
    for (const std::string& path : pictures) expect_same_picture(path, scratch / fs::path(path).filename());
    fs::remove_all(scratch);
}

TEST(Examples, TheCommandsOfTheirPageDrawItsPictures) { check_gallery("sh\n"); }

using harness::NewerDriver;
TEST_F(NewerDriver, TheCommandsOfTheExamplesDrawTheirPictures) { check_gallery("sh newer\n"); }

TEST(Examples, HaveNoWarnings) {
    for (const std::string& path : harness::find_files(kFolder, ".umb")) {
        const bool is_module = fs::path(path).parent_path() != kFolder && !path.ends_with("/main.umb");
        if (is_module) continue;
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
    const Bytes bytes = bytes_of(before);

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

std::vector<std::string> describe(const std::vector<reflect::Varying>& varyings) {
    std::vector<std::string> lines;
    lines.reserve(varyings.size());
    for (const reflect::Varying& varying : varyings) {
        lines.push_back(format("{} {}", varying.name.substr(varying.name.rfind('.') + 1), varying.location));
    }
    return lines;
}

std::vector<std::string> describe(const std::vector<reflect::Resource>& resources) {
    std::vector<std::string> lines;
    lines.reserve(resources.size());
    for (const reflect::Resource& resource : resources) {
        lines.push_back(format("{} {}.{}", resource.name, resource.set, resource.binding));
    }
    return lines;
}

/// The names that are present, each followed by `prefix` and its position among them.
std::vector<std::string> numbered(std::initializer_list<std::pair<bool, std::string_view>> names,
                                  std::string_view prefix = "") {
    std::vector<std::string> lines;
    for (const auto& [is_present, name] : names) {
        if (is_present) lines.push_back(format("{} {}{}", name, prefix, lines.size()));
    }
    return lines;
}

TEST(Examples, EachVariantOfTheMaterialHasOnlyWhatItsOptionsNeed) {
    for (int variant = 0; variant < 8; ++variant) {
        const bool normal_map = (variant & 1) != 0;
        const bool skinning = (variant & 2) != 0;
        const bool alpha_test = (variant & 4) != 0;
        const std::vector<std::string> definitions{format("NORMAL_MAP={}", normal_map), format("SKINNING={}", skinning),
                                                   format("ALPHA_TEST={}", alpha_test)};
        SCOPED_TRACE(testing::PrintToString(definitions));
        const CompileResult program =
            harness::compiler().compile({std::string(kFolder) + "/material.umb"}, {.target = Target::SpirvAssembly,
                                                                                   .reflect = true,
                                                                                   .verify = true,
                                                                                   .validate = true,
                                                                                   .definitions = definitions,
                                                                                   .warnings_as_errors = true});
        ASSERT_TRUE(program.ok()) << program.rendered;
        const Output& module = program.outputs.at(0);
        const reflect::EntryPoint& vs = module.entry_points.at(0);
        const reflect::EntryPoint& fs = module.entry_points.at(1);

        EXPECT_EQ(describe(vs.inputs), numbered({{true, "position"},
                                                 {true, "normal"},
                                                 {true, "uv"},
                                                 {normal_map, "tangent"},
                                                 {skinning, "joints"},
                                                 {skinning, "weights"}}));
        EXPECT_EQ(describe(vs.outputs), numbered({{true, "normal"}, {true, "uv"}, {normal_map, "tangent"}}));
        EXPECT_EQ(describe(fs.inputs), describe(vs.outputs));

        std::vector<std::string> buffers{"camera 0.0"};
        if (skinning) buffers.emplace_back("pose 2.0");
        EXPECT_EQ(describe(vs.resources), buffers);
        EXPECT_EQ(describe(fs.resources), numbered({{true, "material.sampler"},
                                                    {true, "material.albedo"},
                                                    {normal_map, "material.normals"},
                                                    {alpha_test, "material.cutoff"}},
                                                   "1."));
        EXPECT_EQ(module.text.find("OpKill") != std::string::npos, alpha_test);
    }
}

/// A matrix of random levels, packed as the formats of `matvec.umb` describe, and the weights that those stand for.
struct QuantisedMatrix {
    static constexpr size_t kBlock = 32;

    Bytes bytes;
    std::vector<double> weights;
    std::mt19937 random{1};

    /// A random `f16` of either sign, from 1/16 up to 1/8.
    double add_half() {
        const uint32_t bits = (random() & 0x83ffU) | 0x2c00U;
        add_integer(bits, 2);
        return std::ldexp(1024 + (bits & 0x3ff), -14) * (bits >= 0x8000 ? -1 : 1);
    }

    void add_integer(uint32_t value, size_t size) {
        for (size_t i = 0; i < size; ++i) bytes.push_back(static_cast<uint8_t>(value >> (8 * i)));
    }

    void add_block(int bits) {
        const double scale = add_half();
        const double offset = bits == 4 ? -8 * scale : bits == 5 ? add_half() : 0;
        std::array<uint32_t, kBlock> levels{};
        uint32_t fifth_bits = 0;
        for (size_t i = 0; i < kBlock; ++i) {
            levels[i] = static_cast<uint32_t>(random() % (1U << bits));
            fifth_bits |= (levels[i] / 16) << i;
            weights.push_back(scale * static_cast<int8_t>(levels[i]) + offset);
        }
        if (bits == 5) add_integer(fifth_bits, 4);
        if (bits == 8) {
            for (const uint32_t level : levels) add_integer(level, 1);
        } else {
            for (size_t i = 0; i < kBlock / 2; ++i) add_integer(levels[i] % 16 + levels[i + kBlock / 2] % 16 * 16, 1);
        }
    }
};

TEST(Examples, EachQuantisedFormatMultipliesAsItsWeightsDo) {
    constexpr uint32_t kRows = 5;
    Runner runner({.validate = true});
    // Fewer blocks in a row than a workgroup has lanes, and a number that does not share out evenly.
    for (const auto& [bits, blocks] : {std::pair{4, 3U}, {4, 70U}, {5, 3U}, {5, 70U}, {8, 3U}, {8, 70U}}) {
        SCOPED_TRACE(format("q{}, {} blocks a row", bits, blocks));
        QuantisedMatrix matrix;
        for (uint32_t i = 0; i < kRows * blocks; ++i) matrix.add_block(bits);
        std::vector<float> vector(blocks * QuantisedMatrix::kBlock);
        for (float& value : vector) value = std::uniform_real_distribution<float>(-1, 1)(matrix.random);

        const CompileResult program = harness::compiler().compile(
            {std::string(kFolder) + "/matvec.umb"}, {.entry = format("q{}", bits), .reflect = true, .validate = true});
        ASSERT_TRUE(program.ok()) << program.rendered;
        std::vector<float> product(kRows);
        Dispatch job{.groups = {kRows, 1, 1}};
        job.arguments.buffers = {
            {"matrix", matrix.bytes}, {"vector", bytes_of(vector)}, {"product", bytes_of(product)}};
        const RunResult result = runner.dispatch(program, job);
        ASSERT_TRUE(result.ok()) << result.error;
        EXPECT_EQ(result.validation_messages, std::vector<std::string>());

        std::memcpy(product.data(), result.buffers.at("product").data(), kRows * sizeof(float));
        for (size_t row = 0; row < kRows; ++row) {
            const double expected =
                std::inner_product(vector.begin(), vector.end(), &matrix.weights[row * vector.size()], 0.0);
            EXPECT_NEAR(product[row], expected, 2e-3) << "row " << row;
        }
    }
}

}  // namespace
}  // namespace umber
