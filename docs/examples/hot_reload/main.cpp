// Paints frames with a shader until it is interrupted, and reloads the shader whenever one of its files changes.
#include <umber/umber.hpp>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <thread>

#include "painter.h"

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// What `Painter` binds: one storage buffer and its push constants.
bool fits_painter(const umber::EntryPoint& entry) {
    for (const umber::Resource& resource : umber::resources(entry)) {
        const bool is_pixels =
            resource.kind == UMBER_RESOURCE_STORAGE_BUFFER && resource.set == 0 && resource.binding == 0;
        const bool is_frame = resource.kind == UMBER_RESOURCE_PUSH_CONSTANTS && resource.size <= sizeof(Painter::Frame);
        if (!is_pixels && !is_frame) return false;
    }
    return entry.stage == UMBER_STAGE_COMPUTE;
}

class LiveShader {
public:
    explicit LiveShader(std::string path) : path_(std::move(path)) {}

    bool has_changed() const { return stamps_.empty() || current_stamps() != stamps_; }

    /// Says what came of it. Whatever goes wrong, the painter keeps the last shader that worked.
    std::string_view reload(Painter& painter) {
        // From before the files are read, so that an edit during the compilation is not missed.
        const Stamps before = current_stamps();
        const auto start = fs::file_time_type::clock::now();
        const umber::Result result = compiler_.compile_file(path_, options_);
        std::cerr << result.log();

        // A failure lists its files too, missing ones included, so the fix is noticed wherever it is made.
        stamps_.clear();
        for (const umber::Dependency& file : result.dependencies()) {
            stamps_[file.path] =
                before.contains(file.path) ? before.at(file.path) : std::min(stamp_of(file.path), start);
        }

        if (!result) return "kept the old shader: this one has errors";
        // The hash also covers what Vulkan cannot see, such as the order of the push constants' fields.
        const umber::EntryPoint& entry = umber::entry_points(result.outputs()[0])[0];
        if (painter.has_shader() ? result.interface_hash() != interface_hash_ : !fits_painter(entry)) {
            return "kept the old shader: this one has another interface";
        }
        painter.set_shader(result.spirv(), entry.symbol, {entry.workgroup_size[0], entry.workgroup_size[1]});
        interface_hash_ = result.interface_hash();
        return "loaded the shader";
    }

private:
    using Stamps = std::map<std::string, fs::file_time_type>;

    static fs::file_time_type stamp_of(const std::string& path) {
        std::error_code missing;
        return fs::last_write_time(path, missing);
    }

    Stamps current_stamps() const {
        Stamps stamps = stamps_;
        for (auto& [path, stamp] : stamps) stamp = stamp_of(path);
        return stamps;
    }

    std::string path_;
    umber::Compiler compiler_;
    umber::Options options_ = umber::Options().entry("paint").target_env(UMBER_TARGET_ENV_VULKAN_1_1);
    Stamps stamps_;
    uint64_t interface_hash_ = 0;
};

/// Stands in for a window: many image viewers show a file again when it is replaced.
void present(std::span<const uint8_t> rgba, const std::string& path) {
    std::ofstream file(path + ".new", std::ios::binary);
    file << "P6 " << Painter::kSide << ' ' << Painter::kSide << " 255\n";
    for (size_t at = 0; at < rgba.size(); at += 4) file.write(reinterpret_cast<const char*>(&rgba[at]), 3);
    file.close();
    fs::rename(path + ".new", path);
}

volatile std::sig_atomic_t is_interrupted = 0;

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) throw std::invalid_argument("usage: hot_reload SHADER.umb FRAME.ppm");
    std::signal(SIGINT, [](int) { is_interrupted = 1; });

    Painter painter;
    LiveShader shader(argv[1]);
    const auto start = std::chrono::steady_clock::now();
    while (is_interrupted == 0) {
        const std::string_view outcome = shader.has_changed() ? shader.reload(painter) : "";
        const std::chrono::duration<float> time = std::chrono::steady_clock::now() - start;
        if (painter.has_shader()) present(painter.paint(time.count()), argv[2]);
        if (!outcome.empty()) std::cout << outcome << std::endl;
        std::this_thread::sleep_for(50ms);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
