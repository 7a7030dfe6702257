#include "tests/unit/tools/sandbox.h"

#include <stb/stb_image.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace umber::test {

namespace fs = std::filesystem;

Sandbox::Sandbox() {
    std::string pattern = fs::temp_directory_path() / "umber-test-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
    root_ = fs::canonical(pattern);
    folder_ = root_ / "my shadérs";
    fs::copy(UMBER_SOURCE_DIR "/tests/unit/tools/programs", folder_);
    ::setenv("UMBER_CACHE_DIR", (root_ / "cache").c_str(), 1);
}

Sandbox::~Sandbox() {
    std::error_code error;
    fs::remove_all(root_, error);
}

void Sandbox::write(const std::string& name, std::string_view bytes) const {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
}

std::string Sandbox::read(const std::string& name) const {
    std::ifstream file(folder_ / name, std::ios::binary);
    EXPECT_TRUE(file.is_open()) << name;
    return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<uint32_t> Sandbox::read_png(const std::string& name, int width) const {
    int found_width = 0;
    int height = 0;
    stbi_uc* data = stbi_load(path(name).c_str(), &found_width, &height, nullptr, 4);
    EXPECT_EQ(found_width, width);
    const std::string bytes(data, data + ptrdiff_t{4} * found_width * height);
    stbi_image_free(data);
    return values_of<uint32_t>(bytes);
}

Outcome Sandbox::shell(const std::string& command) const {
    write("../script", "umber() { '" UMBER_EXECUTABLE
                       "' \"$@\"; }\n"
                       "run() { umber run --validate --validation-layers \"$@\"; }\n"
                       "render() { umber render --validate --validation-layers \"$@\"; }\n"
                       "cd '" +
                           folder_.string() + "' && exec >../out 2>../err </dev/null\n" + command + "\n");
    const int status = std::system(("bash '" + (root_ / "script").string() + "'").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

std::string Sandbox::succeed(const std::string& command) const {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 0) << command;
    EXPECT_EQ(outcome.err, "") << command;
    return outcome.out;
}

void Sandbox::fail(const std::string& command, int status, const std::vector<std::string>& words) const {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, status) << command << "\n" << outcome.err;
    for (const std::string& word : words) EXPECT_THAT(outcome.err, testing::HasSubstr(word)) << command;
}

}  // namespace umber::test
