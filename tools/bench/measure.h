// Times each compiler on the twin shaders.
#pragma once

#include <string>
#include <vector>

namespace umber::bench {

/// One stage, written in both languages.
struct Twin {
    std::string name;
    std::string umber_path;
    std::string umber_text;
    std::string entry;
    std::string glsl_path;
    std::string glsl_text;
    /// Paths and values, for `time_specializing`.
    std::vector<std::pair<std::string, std::string>> baked_fields;
};

/// The GLSL files below `folder` whose name contains `filter`, each with the `.umb` file beside it.
std::vector<Twin> find_twins(const std::string& folder, const std::string& filter);

/// One figure for each side: seconds, instructions or megabytes.
struct Pair {
    double umber = 0;
    double peer = 0;
};

/// The words of `umber build` for the twin.
std::vector<std::string> build_command(const std::string& umber_command, const Twin& twin, bool optimize,
                                       const std::string& output);

// Each time is the median of `rounds`, in which the two sides take turns, so that a busy machine slows both.

/// In this process. Every sample has a new `Compiler`, and each side first compiles a small shader of the same stage.
Pair time_warm(const Twin& twin, bool optimize, unsigned rounds);
/// Specialising the twin, with compiling it warm as the peer.
Pair time_specializing(const Twin& twin, unsigned rounds);
/// `umber build` and `glslc`, from starting the process to its end.
Pair time_processes(const Twin& twin, bool optimize, unsigned rounds, const std::string& umber_command);
/// `umber build` on a small fragment shader, with an empty process as the peer.
Pair time_small_process(bool optimize, unsigned rounds, const std::string& umber_command);

/// With both sides optimised and fully inlined.
Pair count_instructions(const Twin& twin);
/// Umber's optimised and fully inlined code, with what `spirv-opt -O` leaves of it as the peer.
Pair count_removable(const Twin& twin);

/// Only compiles with Umber, again and again, for a profiler to watch.
void loop_umber(const std::vector<Twin>& twins, bool optimize, unsigned rounds);

}  // namespace umber::bench
