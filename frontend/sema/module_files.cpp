#include "frontend/sema/module_files.h"

#include "frontend/sema/names.h"

namespace umber::sema {
namespace {

const ast::File* parse_module_file(Program& program, Def* module, const std::string& path, std::string bytes) {
    // Offsets tell which macro comes first, so trees are reused only for as long as files come in the same order.
    const List<ParsedFile> reusable = std::exchange(program.reusable_files, {});
    if (!reusable.empty() && reusable[0].syntax != nullptr && reusable[0].source->path == path) {
        program.reusable_files = reusable.subspan(1);
        program.package_of_file[reusable[0].source->first_offset] = package_of(module);
        return reusable[0].syntax;
    }
    const size_t reported = program.diagnostics.all().size();
    const SourceFile* source = module->is_library ? program.sources.add_library_file(path, std::move(bytes))
                                                  : syntax::load_source(program.syntax, path, std::move(bytes));
    if (source == nullptr) return nullptr;
    program.package_of_file[source->first_offset] = package_of(module);
    if (module->is_library) program.library_end = source->span().end + 1;
    const syntax::Bodies bodies = program.checks_every_body ? syntax::Bodies::Parsed : syntax::Bodies::Skipped;
    const ast::File* file = &syntax::parse_file(program.syntax, *source, bodies);
    program.parsed_files.push_back({source, program.diagnostics.all().size() == reported ? file : nullptr});
    return file;
}

/// The enclosing module that was read from `path`, or null.
const Def* ancestor_from(const Program& program, const Def* module, const std::string& path) {
    for (const Def* outer = module->parent; outer != nullptr; outer = outer->parent) {
        const ModuleSource* source = program.module_sources.find(outer->id);
        if (source != nullptr && source->file == path) return outer;
    }
    return nullptr;
}

const ast::File* read_package_root(Program& program, Def* package) {
    const std::string path = program.module_sources[package->id].file;
    if (auto bytes = program.request.read_file(path))
        return parse_module_file(program, package, path, std::move(*bytes));
    program.error(kMissingModule, {}, "cannot read `{}`", path);
    return nullptr;
}

/// `stem` is the path of the module's file without `.umb`.
const ast::File* read_module_file(Program& program, Def* module, const std::string& stem) {
    const std::string flat = stem + ".umb", nested = stem + "/mod.umb";
    const std::string_view name = program.text(module->name);
    auto flat_bytes = program.request.read_file(flat), nested_bytes = program.request.read_file(nested);
    const std::string& path = flat_bytes ? flat : nested;
    if (flat_bytes && nested_bytes) {
        program.error(kMissingModule, module->span, "module `{}` is in both `{}` and `{}`", name, flat, nested)
            .help("delete or rename one of them");
    } else if (!flat_bytes && !nested_bytes) {
        program.error(kMissingModule, module->span, "file not found for module `{}`", name)
            .help(format("create `{}` or `{}`", flat, nested));
    } else if (ancestor_from(program, module, path) != nullptr) {
        program.error(kDefinitionCycle, module->span, "module `{}` is a cycle: `{}` would contain itself", name, path)
            .help("to reach items of an enclosing module, write `use crate::...` or `use super::...`");
    } else {
        program.module_sources[module->id].file = path;
        return parse_module_file(program, module, path, flat_bytes ? std::move(*flat_bytes) : std::move(*nested_bytes));
    }
    return nullptr;
}

}  // namespace

List<const ast::Item*> read_module(Program& program, Def* module) {
    const ast::File* file = nullptr;
    if (module->parent == nullptr) {
        file = read_package_root(program, module);
    } else {
        uint32_t depth = 0;
        for (const Def* outer = module; outer != nullptr; outer = outer->parent) ++depth;
        if (depth > kMaxModuleDepth) {
            program.current_span = module->span;
            throw LimitExceeded{format("modules are nested more than {} deep", kMaxModuleDepth)};
        }
        const std::string stem =
            program.module_sources[module_of(module->parent)->id].folder + std::string(program.text(module->name));
        program.module_sources[module->id].folder = stem + "/";
        const auto& item = module->item->as<ast::ModuleItem>();
        if (item.is_inline) return item.items;
        file = read_module_file(program, module, stem);
    }
    if (file == nullptr) {
        if (module->parent != nullptr) module->kind = DefKind::Error;
        return {};
    }
    add_inner_attributes(program, module, *file);
    return file->items;
}

void add_inner_attributes(Program& program, Def* module, const ast::File& file) {
    if (file.attributes.empty()) return;
    std::vector<ast::Attribute> attributes(module->attributes.begin(), module->attributes.end());
    attributes.insert(attributes.end(), file.attributes.begin(), file.attributes.end());
    module->attributes = program.arena.copy(attributes);
}

std::optional<std::string> find_included_root(Program& program, std::string_view name) {
    for (const std::string& folder : program.request.include_folders) {
        for (const std::string_view ending : {".umb", "/mod.umb", "/lib.umb", "/src/lib.umb"}) {
            std::string path = format("{}{}{}{}", folder, folder.ends_with('/') ? "" : "/", name, ending);
            if (program.request.read_file(path)) return path;
        }
    }
    return std::nullopt;
}

const ast::Expr& parse_flag(Program& program, std::string flag, std::string text) {
    const SourceFile* file = syntax::load_source(program.syntax, std::move(flag), std::move(text));
    if (file == nullptr) return *program.arena.make(ast::Expr{{ast::ExprKind::Error, {}}, {}});
    return syntax::parse_expr(program.syntax, syntax::tokenize(program.syntax, *file), file->span());
}

}  // namespace umber::sema
