// What every table's measurements are made with.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace umber::bench {

template <class Work>
double seconds(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> samples);

std::string read_file(const std::string& path);

/// Where this program and the others of the build are, with a slash at the end.
std::string programs_folder();

/// From starting the process to its end. Its standard output goes to the file `output`, if one is named.
double time_command(std::vector<std::string> words, const std::string& output = "");

/// A temporary folder, which is removed with its files.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    std::string operator/(const std::string& name) const { return path_ + '/' + name; }

private:
    std::string path_;
};

}  // namespace umber::bench
