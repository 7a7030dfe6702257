#include "tools/cli/foreign_kernel.h"

#include <algorithm>
#include <set>

#include "tools/cli/data_files.h"
#include "tools/lib/load_spirv.h"

namespace umber::cli {
namespace {

using Spellings = std::set<std::string>;

/// `a.b[2].c` gives `a`, `a.b`, `b` and `c`, among others.
Spellings spellings_in(const std::vector<std::string>& paths) {
    Spellings spellings;
    for (const std::string& path : paths) {
        for (size_t begin = 0, end = 0; begin < path.size(); begin = end + 1) {
            end = std::min(path.find_first_of(".[", begin), path.size());
            spellings.insert({path.substr(0, end), path.substr(begin, end - begin)});
        }
    }
    return spellings;
}

std::string as_identifier(std::string name) {
    std::ranges::replace(name, '.', '_');
    name.erase(name.find_last_not_of('_') + 1);
    return name.erase(0, name.find_first_not_of('_'));
}

template <class Items>
void respell(Items& items, const Spellings& spellings) {
    for (const std::string& spelling : spellings) {
        if (std::ranges::any_of(items, [&](const auto& item) { return item.name == spelling; })) continue;
        const auto found = std::ranges::find_if(items, [&](const auto& item) {
            return !spellings.contains(item.name) && as_identifier(item.name) == as_identifier(spelling);
        });
        if (found != items.end()) found->name = spelling;
    }
}

}  // namespace

CompileResult load_kernel(Session& session, const std::string& file, const std::vector<std::string>& paths) {
    const CompileOptions& options = session.options;
    if (options.target == Target::Interpreter) {
        throw bad_usage("`--device cpu` cannot run SPIR-V", "run the source, or use `--device vulkan`");
    }
    if (!options.definitions.empty() || options.checks != Checks::Off) {
        throw bad_usage("`-D` and `--checks` do not apply to SPIR-V", "`--set` gives a specialization constant");
    }
    if (!options.baked_fields.empty()) throw bad_usage("`--specialize` does not apply to SPIR-V");
    const std::string bytes = read_data(session, file);
    report_crashes(Crash::InModule);
    LoadedSpirv loaded = load_spirv(bytes);
    report_crashes(Crash::InCompiler);
    if (!loaded.program.ok()) throw bad_file(file, loaded.error);

    const Spellings spellings = spellings_in(paths);
    for (reflect::EntryPoint& entry : loaded.program.outputs.front().entry_points) {
        respell(entry.resources, spellings);
        respell(entry.spec_constants, spellings);
        for (reflect::Type& type : entry.types) respell(type.members, spellings);
    }
    return std::move(loaded.program);
}

}  // namespace umber::cli
