#include "tools/fuzz/differential/rustc.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "ir/support/format.h"
#include "tools/lib/files.h"

namespace umber::fuzz {
namespace {

constexpr const char* kBuildAndRun =
    "rustc --edition 2021 --cap-lints allow --error-format short -C overflow-checks=off -C debug-assertions=off "
    "-C panic=abort -C codegen-units=1 -C strip=symbols programs.rs && ./programs >words";
constexpr size_t kBytesPerProgram = sizeof kInputs * kWordsPerInput;
constexpr uint64_t kMaxBytes = 1U << 30;

class TemporaryFolder {
public:
    TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "umber-differential-XXXXXX") {
        if (path_.find('\'') != path_.npos || ::mkdtemp(path_.data()) == nullptr) {
            throw std::runtime_error(format("cannot use the folder `{}`", path_));
        }
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

}  // namespace

bool has_rustc() { return std::system("rustc --version >/dev/null 2>&1") == 0; }

std::vector<Outcome> run_with_rustc(std::span<const Program> programs) {
    if (programs.empty()) return {};
    const TemporaryFolder folder;
    std::ofstream(folder.path() + "/programs.rs") << rust_source(programs);
    const int status = std::system(format("cd '{}' && ({}) 2>log", folder.path(), kBuildAndRun).c_str());
    const std::string words = read_file(folder.path() + "/words", kMaxBytes).bytes;

    std::vector<Outcome> outcomes;
    if (status == 0 && words.size() == programs.size() * kBytesPerProgram) {
        for (size_t start = 0; start < words.size(); start += kBytesPerProgram) {
            outcomes.push_back({Outcome::Kind::Result, hash_of(words.substr(start, kBytesPerProgram))});
        }
    } else if (programs.size() == 1) {
        const std::string log = read_file(folder.path() + "/log", kMaxBytes).bytes;
        outcomes.push_back({Outcome::Kind::Failure, "it does not compile, or panics\n" + log});
    } else {
        outcomes = run_with_rustc(programs.first(programs.size() / 2));
        const std::vector<Outcome> rest = run_with_rustc(programs.subspan(programs.size() / 2));
        outcomes.insert(outcomes.end(), rest.begin(), rest.end());
    }
    return outcomes;
}

}  // namespace umber::fuzz
