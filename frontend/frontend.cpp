#include "frontend/frontend.h"

#include "frontend/lower/entry_points.h"
#include "frontend/sema/attributes.h"
#include "frontend/sema/check_items.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "stdlib/embedded.h"

namespace umber::frontend {
namespace {

/// Whether a library file belongs to one of the root's `#[lazy]` modules.
bool is_lazy(std::string_view path, const ast::File& root, const Interner& symbols) {
    const std::string_view below_root = path.substr(path.find('/') + 1);
    const Symbol module = symbols.find(below_root.substr(0, below_root.find_first_of("/.")));
    for (const ast::Item* item : root.items) {
        if (item->name.name == module && sema::find_attribute(item->attributes, sym::kLazy) != nullptr) return true;
    }
    return false;
}

void report_unused_definitions(sema::Program& program) {
    std::vector<std::string> options;
    for (size_t i = 0; i < program.request.definitions.size(); ++i) {
        if (program.used_definitions[i]) continue;
        for (const sema::Def& def : program.defs) {
            const bool is_option = sema::find_attribute(def.attributes, sym::kOption) != nullptr ||
                                   sema::find_attribute(def.attributes, sym::kSpec) != nullptr;
            if (is_option) options.emplace_back(program.text(def.name));
        }
        program
            .error(sema::kUnknownOption, {}, "`-D {}` names no `#[option]` or `#[spec]` constant",
                   program.request.definitions[i].name)
            .help(options.empty() ? "the program has none" : "the program has " + sema::quoted_list(options));
        options.clear();
    }
}

void compile_program(sema::Program& program, lower::Instantiator& instantiator) {
    collect_program(program);
    check_items(program);
    check_recursion(program);
    evaluate_constants(instantiator);
    lower_entry_points(instantiator);
    if (program.request.check_everything) lower_unreached_functions(instantiator);
    // Lowering may have read further packages.
    check_items(program);
    report_unused_definitions(program);
    if (!program.diagnostics.has_errors()) report_unused_items(program);
    if (program.has_silent_failure && !program.diagnostics.has_errors())
        throw InternalError("lowering gave up without an error");
}

}  // namespace

StandardLibrary::StandardLibrary() : contents_(std::make_unique<Contents>()) {
    sym::intern_known(contents_->symbols);
    Diagnostics diagnostics;
    syntax::Context context{contents_->sources, contents_->symbols, contents_->arena, diagnostics};
    const ast::File* root = nullptr;
    for (const stdlib::EmbeddedFile& file : stdlib::embedded_files()) {
        const SourceFile* source = contents_->sources.add_library_file(std::string(file.path), file.text);
        contents_->files.push_back(
            {source, file.path == "std/mod.umb" ? root = &parse_file(context, *source) : nullptr});
    }
    for (auto& [source, syntax] : contents_->files) {
        if (syntax == nullptr && !is_lazy(source->path, *root, contents_->symbols))
            syntax = &parse_file(context, *source);
    }
    if (diagnostics.has_errors()) {
        const Diagnostic& first = diagnostics.all().front();
        const Location where = contents_->sources.locate(first.primary.span);
        throw InternalError(format("{}:{}: {}", where.file->path, where.line, first.message));
    }
}

StandardLibrary::~StandardLibrary() = default;

const SourceMap& StandardLibrary::sources() const { return contents_->sources; }

ir::Module compile(const StandardLibrary& library, const Request& request, SourceMap& sources,
                   Diagnostics& diagnostics) {
    ir::Module module;
    sema::Program program(library, request, sources, diagnostics);
    lower::Instantiator instantiator(program, module);
    program.evaluator = &instantiator;
    try {
        compile_program(program, instantiator);
    } catch (const sema::LimitExceeded& limit) {
        diagnostics.report(sema::kLimitExceeded, program.current_span, limit.message);
        return {};
    }
    instantiator.finish();
    return module;
}

}  // namespace umber::frontend
