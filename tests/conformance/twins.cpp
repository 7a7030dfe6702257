#include "tests/conformance/twins.h"

#include <array>

#include "tests/harness/case_files.h"
#include "tools/bench/peer.h"

namespace umber::conformance {

CompileResult twin_of(CompileResult program, const std::string& case_path) {
    constexpr std::array kExtensions{".vert", ".frag", ".comp"};
    for (Output& output : program.outputs) {
        const auto stage = static_cast<size_t>(output.entry_points.at(0).stage);
        const std::string path = case_path.substr(0, case_path.rfind('.')) + kExtensions.at(stage);
        output.words = peer::compile_glsl(path, harness::read_file(path));
    }
    return program;
}

}  // namespace umber::conformance
