// A fresh folder in which a test runs the real `umber` through the shell, as a user would.
#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

namespace umber::test {

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

class Sandbox : public testing::Test {
protected:
    /// The folder starts with a copy of each file in `programs/`.
    Sandbox();
    ~Sandbox() override;

    std::string path(const std::string& name) const { return folder_ / name; }
    void write(const std::string& name, std::string_view bytes) const;
    std::string read(const std::string& name) const;
    /// Each pixel as 0xAABBGGRR.
    std::vector<uint32_t> read_png(const std::string& name, int width) const;
    bool exists(const std::string& name) const { return std::filesystem::exists(folder_ / name); }

    /// In `command`, `run` and `render` stand for those commands under the validation layer.
    Outcome shell(const std::string& command) const;
    /// Expects success and nothing on standard error. Gives standard output.
    std::string succeed(const std::string& command) const;
    /// Expects `status`, and each of `words` on standard error.
    void fail(const std::string& command, int status, const std::vector<std::string>& words) const;

private:
    std::filesystem::path root_;
    std::filesystem::path folder_;
};

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T, class Container>
std::vector<T> values_of(const Container& bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
    return values;
}

}  // namespace umber::test
