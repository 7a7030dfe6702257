// Source text to IR.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/module.h"
#include "ir/support/diagnostics.h"
#include "ir/support/source_map.h"

namespace umber::ir {
struct SourceInterface;
}

namespace umber::frontend {

/// It never changes, so any number of compilations can share it.
struct StandardLibrary;

/// The source map that a compilation starts with.
SourceMap sources_extending(const StandardLibrary& library);

/// Gives a file's bytes in any supported encoding, or nothing if it cannot be read.
using ReadFile = std::function<std::optional<std::string>(const std::string& path)>;

struct Package {
    struct Dependency {
        std::string name;
        uint32_t package;  ///< An index into `Request::packages`.
    };

    std::string root_path;  ///< The file that is the package's root module.
    std::vector<Dependency> dependencies;
};

struct Definition {
    std::string name;
    std::string value;  ///< An expression, in source form.
};

/// Source of the host's, which may use all that the root module has.
struct Snippet {
    std::string name;
    std::string text;
};

struct Request {
    /// The first is the program. The others are read when a path first names them.
    std::vector<Package> packages;
    ReadFile read_file;
    /// Folders in which `name.umb` or `name/mod.umb` is the package `name`.
    std::vector<std::string> include_folders;
    std::vector<Definition> definitions;
    /// One entry point, perhaps with generic arguments. Empty for all of them. With one, and without `snippets` or
    /// `check_everything`, mistakes in the bodies that it does not reach may go unreported, as do unused items.
    std::string entry;
    /// Together they make a module within the root, in which `entry` is looked up.
    std::vector<Snippet> snippets;
    /// Checks an array's index where it is written, as a slice's always is, and not only where a view is followed.
    bool checks_every_index = false;
    /// Prepares for `passes::define_faults`: keeps a bad index away from a slice's neighbours, and lets a panic go on
    /// after the `if` or `match` around it.
    bool defines_faults = false;
    /// Keeps every call and variable of the source. Otherwise the library's small functions and closures are lowered
    /// into their callers, which is faster, but leaves an error inside them without the calls that led there.
    bool lowers_as_written = false;
    /// Even where code is not lowered as written, names the user's values, and gives the library's code its call's
    /// span.
    bool describes_values = false;
    /// Marks the user's variables `ir::kKept`.
    bool keeps_variables = false;
    /// Also stores each of the user's `let`s in a variable, so that a debugger finds it whatever its value folds to.
    bool stores_every_let = false;
    /// Also lowers the functions that no entry point reaches, to find the errors that only lowering can.
    bool check_everything = false;
    /// Makes `cfg(test)` hold in the program, and makes its `#[test]` functions the only entry points.
    bool compiles_tests = false;
    /// Checks each stage against the one that it follows.
    bool links_stages = true;
};

struct Test {
    std::string name;  ///< Its path from the root module, which is also the name of its entry point.
    Span span;
    /// From `#[should_panic]` and `#[ignore]`. The text is empty if the attribute gives none.
    std::optional<std::string> expected_panic;
    std::optional<std::string> ignore_reason;
};

struct Tests {
    bool is_mentioned = false;  ///< Whether the program has `#[test]` or `cfg(test)`, compiled or not.
    // These are empty unless the tests were compiled.
    std::vector<Test> compiled;
    std::vector<std::string> module_files;        ///< What the program's own `mod name;` loaded.
    std::vector<std::string> unused_definitions;  ///< No error, since one `-D` serves many programs' tests.
};

/// Reports every mistake that it can find. After errors the module still holds whatever was sound, so that the passes
/// can report theirs in the same run, but it must not be emitted.
ir::Module compile(const StandardLibrary& library, const Request& request, SourceMap& sources, Diagnostics& diagnostics,
                   Tests* tests = nullptr, ir::SourceInterface* source = nullptr);

}  // namespace umber::frontend
