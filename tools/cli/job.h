// What `run`, `render` and `trace` share: the flags that carry data between files and parameters, and the device.
#pragma once

#include "tools/cli/device_flags.h"
#include "tools/cli/session.h"
#include "tools/lib/runner.h"

namespace umber::cli {

/// Throws `Failure` unless `selection` has an entry point.
const reflect::EntryPoint& require_entry(const Selection& selection);

class Job {
public:
    explicit Job(Session& session) : session_(session) {}

    /// Parses a command's own flags and the common ones. Returns false after printing the help instead.
    bool parse(const Invocation& invocation, Flags flags);
    /// What the flags name, such as `input` and `params.radius`.
    std::vector<std::string> paths() const;
    /// Whether `--out` or `--print` is given.
    bool saves_something() const { return !output_flags_.empty() || !printed_.empty(); }
    /// Reads the inputs and sizes the outputs. Files for the inputs of a vertex entry point go to `mesh`.
    Arguments load(std::vector<const reflect::EntryPoint*> entries, Mesh* mesh = nullptr);
    /// Before `load`: the size of a picture for which `--out` gives none.
    void size_pictures(std::vector<uint32_t> size) { first_image_size_ = std::move(size); }
    /// After `load`: the shader binding table of the first scene file to have one.
    const Trace& pipeline() const { return pipeline_; }
    /// Opens the device and calls `work` with it. Throws `Failure` unless that succeeds.
    RunResult run(const std::function<RunResult(Runner&)>& work) const;
    /// Prints, and adds to the session's outputs.
    void save(const RunResult& result);

private:
    struct Parameter {
        const reflect::EntryPoint* entry = nullptr;
        const reflect::Resource* resource = nullptr;
        std::string name;  ///< With its index, in an array of descriptors.
    };
    /// `NAME=FILE[:SIZE]`.
    struct Transfer {
        Parameter parameter;
        std::string path;
        std::vector<uint32_t> size;
    };

    Parameter find(std::string_view flag, const std::string& name) const;
    Transfer parse_transfer(std::string_view flag, const std::string& text) const;
    bool load_vertex_input(const std::string& text, Mesh& mesh);
    Bytes read_buffer(const std::string& path, const reflect::EntryPoint& entry, uint32_t type);
    Image read_image(const Transfer& input);
    void load_scene(const Transfer& input, Arguments& arguments);
    void prepare_output(Transfer& output, Arguments& arguments) const;
    static std::string encode_buffer(const Transfer& output, const Bytes& bytes);

    Session& session_;
    std::vector<std::string> input_flags_;
    std::vector<std::string> output_flags_;
    std::vector<std::string> settings_;
    std::vector<std::string> printed_;
    RunnerOptions device_;
    std::vector<const reflect::EntryPoint*> entries_;
    std::vector<reflect::EntryPoint> pointees_;  ///< Stand-ins among `entries_`, for the buffers that have no binding.
    std::vector<Transfer> outputs_;
    std::vector<uint32_t> first_image_size_;
    Trace pipeline_;
};

}  // namespace umber::cli
