// Takes sources through the stages that every shader goes through. It leaves out `tools/lib`, so that the build which
// counts branches is half the size.
#include <cstdio>
#include <fstream>
#include <sstream>

#include "backends/spirv/emit.h"
#include "frontend/frontend.h"
#include "passes/legalize/choose_fallbacks.h"
#include "passes/pipeline.h"
#include "stdlib/stdlib.h"

namespace umber {
namespace {

std::optional<std::string> read_example(const std::string& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) return std::nullopt;
    return (std::ostringstream() << file.rdbuf()).str();
}

/// Gives the names of the entry points.
std::vector<std::string> compile_example(const std::string& path, const std::string& entry, bool optimize) {
    const frontend::StandardLibrary& library = stdlib::standard_library();
    SourceMap sources = frontend::sources_extending(library);
    Diagnostics diagnostics;
    const frontend::Request request{.packages = {{.root_path = path}}, .read_file = read_example, .entry = entry};
    ir::Module module = frontend::compile(library, request, sources, diagnostics);
    const passes::PipelineOptions options{.optimize = optimize};
    passes::choose_fallbacks(module, true);
    if (passes::check(module, options, diagnostics)) spirv::check_target(module, diagnostics);
    if (diagnostics.has_errors() || module.entry_points.empty()) return {};
    passes::optimize(module, options);
    passes::legalize_for_spirv(module, options);
    spirv::emit(module, module.entry_points, {}, diagnostics);

    std::vector<std::string> names;
    names.reserve(module.entry_points.size());
    for (const ir::EntryPoint& each : module.entry_points) names.emplace_back(module.names.text(each.name));
    return names;
}

}  // namespace
}  // namespace umber

int main(int count, char** arguments) {
    try {
        for (const char* path : std::span(arguments + 1, arguments + count)) {
            umber::compile_example(path, "", false);
            for (const std::string& entry : umber::compile_example(path, "", true)) {
                umber::compile_example(path, entry, true);
            }
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
