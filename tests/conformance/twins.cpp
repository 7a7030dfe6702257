#include "tests/conformance/twins.h"

#include "tests/harness/case_files.h"
#include "tools/bench/peer.h"

namespace umber::conformance {

CompileResult twin_of(CompileResult program, const std::string& case_path) {
    for (Output& output : program.outputs) {
        const std::string_view extension = ir::info(output.entry_points.at(0).stage).glsl_extension;
        const std::string path = case_path.substr(0, case_path.rfind('.')).append(extension);
        output.words = peer::compile_glsl(path, harness::read_file(path));
    }
    return program;
}

}  // namespace umber::conformance
