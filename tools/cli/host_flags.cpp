#include "tools/cli/host_flags.h"

#include "tools/cli/failure.h"
#include "tools/lib/host_files.h"

namespace umber::cli {

void HostFlags::add_to(Flags& flags) {
    flags.insert(
        flags.end(),
        {{"--reflect", "FILE", "Describe the entry points, resources and layouts as JSON", &reflection_},
         {"--host-cpp", "FILE", "Write the buffers' types, the constants and the bindings for C++", &cpp_},
         {"--host-rust", "FILE", "The same for Rust", &rust_},
         {"--host-name", "NAME", "Names the C++ namespace and c-header's array; by default the source does", &name_}});
}

void HostFlags::apply(size_t input_count, CompileOptions& options) const {
    options.reflect = has_outputs();
    options.host_name = name_;
    if (input_count > 1 && (options.reflect || !name_.empty())) {
        throw bad_usage("`--reflect` and the `--host-` flags are for one input, but there are several",
                        "build each file by itself");
    }
    if (!name_.empty() && cpp_.empty() && options.target != Target::CHeader) {
        throw bad_usage("`--host-name` needs `--host-cpp` or `--target c-header`");
    }
}

void HostFlags::add_outputs(const CompileResult& result, OutputFiles& outputs) const {
    if (!reflection_.empty()) outputs.add(reflection_, reflection_json(result));
    if (!cpp_.empty()) outputs.add(cpp_, host_cpp(result));
    if (!rust_.empty()) outputs.add(rust_, host_rust(result));
}

}  // namespace umber::cli
