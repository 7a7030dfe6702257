#include "frontend/checked_module.h"

#include <algorithm>

#include "frontend/sema/attributes.h"
#include "frontend/sema/check_body.h"
#include "frontend/sema/freeze.h"
#include "frontend/sema/options.h"
#include "frontend/steps.h"

namespace umber::frontend {

struct CheckedOption {
    const sema::Def* def;
    std::string path;
    std::optional<std::string> value;  ///< That the program was checked with, if not its default.
    bool is_pinned;
};

namespace {

/// Bounds a module's memory, however many values its options take.
constexpr size_t kMostCheckedPrograms = 64;

std::optional<std::string> value_among(const std::vector<Definition>& definitions, std::string_view path) {
    std::optional<std::string> value;
    for (const Definition& definition : definitions) {
        if (sema::defines(definition, path)) value = definition.value;
    }
    return value;
}

std::vector<CheckedOption> options_of(const sema::Program& program) {
    std::vector<CheckedOption> options;
    for (const sema::Def& def : program.defs) {
        if (!is_definable(def) || def.item == nullptr) continue;
        std::string path = definable_path(program, def);
        std::optional<std::string> value = value_among(program.request.definitions, path);
        // Defining a specialization constant makes it an ordinary one, which types can tell.
        const bool is_pinned = program.evaluated_constants.find(def.id) != nullptr ||
                               sema::find_attribute(def.attributes, sym::kSpec) != nullptr ||
                               !def.is_member_of(sema::DefKind::Module);
        options.push_back({&def, std::move(path), std::move(value), is_pinned});
    }
    return options;
}

void give_options_their_values(sema::Program& program, const std::vector<CheckedOption>& options) {
    for (const CheckedOption& option : options) {
        const Definition* definition = use_definition(program, option.path);
        if (option.is_pinned || (definition != nullptr ? option.value == definition->value : !option.value)) continue;
        sema::Def* value = program.add_def(sema::DefKind::Const, {{}, option.def->span}, option.def->parent);
        value->type = option.def->type;
        value->value_syntax = value_syntax_of(program, *option.def);
        program.option_values[option.def->id] = value;
    }
    for (const auto& [option, value] : program.option_values) body_of(program, value);
}

}  // namespace

struct CheckedModule::Checked {
    /// Takes its syntax trees from `first`, if there is one.
    Checked(const StandardLibrary& library, Request wanted, SourceMap known, std::shared_ptr<const Checked> first)
        : earlier(std::move(first)),
          request(std::move(wanted)),
          sources(std::move(known)),
          workspace(&library.definitions, request, sources, diagnostics,
                    earlier != nullptr ? &earlier->workspace.program : nullptr) {
        request.snippets.clear();
        request.compiles_tests = false;
        request.read_file = [this, read = std::move(request.read_file)](const std::string& path) {
            paths.push_back(path);
            return read(path);
        };
    }

    bool check() {
        const bool is_sound = workspace.attempt([&] { check_program(workspace.program); }) && !diagnostics.has_errors();
        repeat(diagnostics, warnings);
        return is_sound;
    }

    /// A mistake in a part of a package that nothing uses is no error, but that part cannot be frozen.
    void share() {
        sema::Program& program = workspace.program;
        is_shared = workspace.attempt([&] {
            check_everything_named(program);
            if (!diagnostics.has_errors()) freeze(program);
        });
        is_shared = is_shared && !diagnostics.has_errors() && !program.has_silent_failure;
        options = options_of(program);
        request.read_file = nullptr;
    }

    std::shared_ptr<const Checked> earlier;
    Request request;
    SourceMap sources;
    Diagnostics diagnostics;
    Workspace workspace;

    Diagnostics warnings;            ///< What checking it reports.
    std::vector<std::string> paths;  ///< Those that it asked for.
    std::vector<CheckedOption> options;
    bool is_shared = false;
};

CheckedModule::CheckedModule(const StandardLibrary& library, const Request& request, SourceMap& sources,
                             Diagnostics& diagnostics)
    : library_(library) {
    const auto first = std::make_shared<Checked>(library, request, sources, nullptr);
    if (first->check()) first->workspace.attempt([&] { report_unused_items(library, first->workspace.program); });
    repeat(first->diagnostics, diagnostics);
    sources = first->sources;
    if (first->diagnostics.has_errors()) return;
    first->share();
    first_ = first;
}

ir::Module CheckedModule::compile(const Request& request, SourceMap& sources, Diagnostics& diagnostics, Tests* tests,
                                  ir::SourceInterface* source, bool& was_checked_anew) const {
    const std::shared_ptr<const Checked> checked =
        request.compiles_tests ? nullptr : checked_for(request, was_checked_anew);
    if (checked == nullptr) {
        was_checked_anew = true;
        return frontend::compile(library_, request, sources, diagnostics, tests, source);
    }
    // The caller learns what its result depends on from what is read.
    if (checked != first_) {
        for (const std::string& path : checked->paths) request.read_file(path);
    }
    sources = checked->sources;
    repeat(checked->warnings, diagnostics);
    Workspace workspace(checked->workspace.program, request, sources, diagnostics);
    ir::Module module = lower_program(
        library_, workspace, [&] { give_options_their_values(workspace.program, checked->options); }, source);
    if (tests != nullptr) *tests = std::move(workspace.program.tests);
    return module;
}

/// Null if the program must be compiled from the start. The choice depends only on the request, never on what other
/// requests have left behind.
std::shared_ptr<const CheckedModule::Checked> CheckedModule::checked_for(const Request& request,
                                                                         bool& was_checked_anew) const {
    std::shared_ptr<const Checked> checked = first_;
    std::map<std::string, std::optional<std::string>> pinned;  // By path.
    while (checked->is_shared) {
        const size_t known = pinned.size();
        bool fits = true;
        for (const CheckedOption& option : checked->options) {
            if (!option.is_pinned) continue;
            const std::optional<std::string> wanted = value_among(request.definitions, option.path);
            pinned.emplace(option.path, wanted);
            fits = fits && wanted == option.value;
        }
        if (fits) return checked;
        if (pinned.size() == known) break;
        // With other values, other options may be pinned too.
        std::vector<Definition> definitions;
        for (const auto& [path, value] : pinned) {
            if (value) definitions.push_back({path, *value});
        }
        checked = checked_with(request, std::move(definitions), was_checked_anew);
    }
    return nullptr;
}

std::shared_ptr<const CheckedModule::Checked> CheckedModule::checked_with(const Request& request,
                                                                          std::vector<Definition> definitions,
                                                                          bool& was_checked_anew) const {
    std::string key;
    for (const auto& [name, value] : definitions) key += format("{}={}:{}", name, value.size(), value);
    {
        const std::lock_guard lock(mutex_);
        if (const auto known = others_.find(key); known != others_.end()) return known->second;
    }
    was_checked_anew = true;
    Request own = request;
    own.definitions = std::move(definitions);
    const auto checked = std::make_shared<Checked>(library_, std::move(own), first_->sources, first_);
    if (checked->check()) checked->share();

    const std::lock_guard lock(mutex_);
    if (others_.size() == kMostCheckedPrograms) others_.clear();
    return others_.emplace(std::move(key), checked).first->second;
}

}  // namespace umber::frontend
