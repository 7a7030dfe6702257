#include "tools/lib/runner/shader_table.h"

#include <algorithm>

#include "backends/device/refuse.h"
#include "backends/device/values.h"

namespace umber::runner {
namespace {

using device::TraceJob;

class TableResolver {
public:
    TableResolver(const CompileResult& program, const std::function<device::Shader(const Selection&)>& shader_of)
        : program_(program), shader_of_(shader_of) {}

    ShaderTable resolve(const Trace& trace) {
        ShaderRecord generation = trace.generation;
        if (generation.shaders.empty()) {
            const Selection only = select_entry(program_, ir::Stage::RayGeneration, "");
            if (only.entry == nullptr) refuse("{}", only.error);
            generation.shaders = {only.entry->name};
        }
        table_.job = {
            record(generation, ir::Stage::RayGeneration),
            records(trace.misses, ir::Stage::Miss),
            records(trace.hit_groups.empty() ? std::vector{only_hit_group()} : trace.hit_groups, ir::stages::kHitGroup),
            records(trace.callables, ir::Stage::Callable),
            trace.size,
            trace.recursion};
        return std::move(table_);
    }

private:
    std::vector<Selection> entries_of(ir::StageSet stages) const {
        std::vector<Selection> entries;
        for (const Output& output : program_.outputs) {
            for (const reflect::EntryPoint& entry : output.entry_points) {
                if (stages.contains(entry.stage)) entries.push_back({&output, &entry});
            }
        }
        return entries;
    }

    ShaderRecord only_hit_group() const {
        ShaderRecord group;
        for (const Selection& selection : entries_of(ir::stages::kHitGroup)) {
            const Selection only = select_entry(program_, selection.entry->stage, "");
            if (only.entry == nullptr) refuse("{}, so the hit groups must be listed", only.error);
            group.shaders.push_back(only.entry->name);
        }
        return group;
    }

    std::vector<TraceJob::Record> records(std::vector<ShaderRecord> given, ir::StageSet stages) {
        for (const Selection& selection : given.empty() ? entries_of(stages) : std::vector<Selection>()) {
            given.push_back({{selection.entry->name}});
        }
        std::vector<TraceJob::Record> resolved;
        resolved.reserve(given.size());
        for (const ShaderRecord& each : given) resolved.push_back(record(each, stages));
        return resolved;
    }

    Selection find(const std::string& name, ir::StageSet stages) {
        std::vector<std::string> names;
        for (const Selection& selection : entries_of(stages)) {
            names.push_back(selection.entry->name);
            if (selection.entry->name != name) continue;
            if (std::ranges::count(table_.entries, selection.entry, &Selection::entry) == 0) {
                table_.entries.push_back(selection);
            }
            return selection;
        }
        refuse("`{}` is not {}; the program has {}", name, ir::describe(stages), list_names(names));
    }

    TraceJob::Record record(const ShaderRecord& given, ir::StageSet stages) {
        if (given.shaders.empty() && stages != ir::stages::kHitGroup) refuse("a record needs {}", ir::describe(stages));
        TraceJob::Record result{.data = given.data};
        for (const std::string& name : given.shaders) {
            const Selection selection = find(name, stages);
            const reflect::EntryPoint& entry = *selection.entry;
            if (const device::Shader* other = result.find(entry.stage)) {
                refuse("`{}` and `{}` cannot share a record: each is {}", other->entry->name, name,
                       ir::describe(entry.stage));
            }
            result.shaders.push_back(shader_of_(selection));
            if (!entry.rays.shader_record) continue;
            const auto& [parameter, type] = *entry.rays.shader_record;
            if (!given.data.empty() && given.data.size() < bytes_needed(entry.types, type)) {
                refuse("`{}: {}` needs {} bytes, but was given {}", parameter, entry.types[type].name,
                       bytes_needed(entry.types, type), given.data.size());
            }
            result.data.resize(std::max<size_t>(result.data.size(), entry.types[type].size));
        }
        for (const std::string& setting : given.settings) apply(setting, result);
        return result;
    }

    static void apply(const std::string& setting, TraceJob::Record& record) {
        if (setting.find('=') == std::string::npos) refuse("expected `NAME=VALUE`, found `{}`", setting);
        std::vector<std::string> names;
        for (const device::Shader& shader : record.shaders) {
            if (!shader.entry->rays.shader_record) continue;
            const auto& [name, type] = *shader.entry->rays.shader_record;
            if (setting.starts_with(name) && setting.find_first_of(".[=", name.size()) == name.size()) {
                return apply_setting({shader.entry->types, type, record.data}, setting, name.size());
            }
            names.push_back(name);
        }
        refuse("`{}` names no `#[shader_record]`; the record's shaders have {}", setting, list_names(names));
    }

    const CompileResult& program_;
    const std::function<device::Shader(const Selection&)>& shader_of_;
    ShaderTable table_;
};

}  // namespace

ShaderTable resolve_table(const CompileResult& program, const Trace& trace,
                          const std::function<device::Shader(const Selection&)>& shader_of) {
    return TableResolver(program, shader_of).resolve(trace);
}

}  // namespace umber::runner
