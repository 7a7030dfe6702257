#include "frontend/sema/collect.h"

#include "frontend/sema/attributes.h"
#include "frontend/sema/module_files.h"
#include "frontend/sema/names.h"
#include "frontend/sema/options.h"
#include "frontend/sema/tests.h"
#include "frontend/syntax/parse.h"

namespace umber::sema {
namespace {

void collect_item(Program& program, Def* scope, const ast::Item& item);

/// Returns whether the name was free.
bool declare(Program& program, Def* scope, Def* def, Namespace space) {
    if (!def->name) return true;
    scope->member_names.add(def->name);
    Def*& slot = program.names[name_key(scope, def->name, space)];
    if (slot == nullptr || slot->is(DefKind::Error)) {
        slot = def;
    } else if (!def->is(DefKind::Error) && !(def->is_math && slot->is_math)) {
        program.error(kDefinedTwice, def->span, "the name `{}` is defined twice", program.text(def->name))
            .label(slot->span, "first defined here");
        return false;
    }
    return true;
}

void declare_macro(Program& program, Def* scope, Def* macro) {
    Def*& slot = program.names[name_key(scope, macro->name, Namespace::Macro)];
    macro->same_name = std::exchange(slot, macro);
    // As in Rust, `use` can pass on any macro within its package.
    macro->visible_in = macro->is_library ? nullptr : package_of(scope);
    for (Def* module = scope;
         module->parent != nullptr && find_attribute(module->attributes, sym::kMacroUse) != nullptr;) {
        module = module->parent;
        program.names[name_key(module, macro->name, Namespace::Macro)] = macro;
    }
    if (find_attribute(macro->attributes, sym::kMacroExport) != nullptr) {
        macro->visible_in = nullptr;
        program.names[name_key(package_of(scope), macro->name, Namespace::Macro)] = macro;
    }
}

bool is_compile_error(Program& program, Def* scope, const ast::Path& path) {
    const ast::Ident first = path.segments[0].ident;
    if (program.text(path.segments.back().ident.name) != "compile_error") return false;
    if (path.segments.size() > 1) return first.name == sym::kStd || first.name == sym::kCore;
    return lookup(program, scope, first, Namespace::Macro) == nullptr;
}

std::nullopt_t report_compile_error(Program& program, const ast::MacroCall& call) {
    const auto arguments = syntax::parse_arguments(program.syntax, call.tokens, call.span);
    const auto* message = arguments.size() == 1 ? arguments[0]->try_as<ast::StringExpr>() : nullptr;
    program.error(kConstantFault, call.span, "{}",
                  message != nullptr ? message->value : "`compile_error!` takes one string literal");
    return std::nullopt;
}

Lang lang_named(std::string_view name) {
    static constexpr std::string_view kNames[] = {
#define UMBER_LANG(Name, method) #Name,
#include "frontend/sema/lang_items.def"
    };
    for (size_t i = 0; i < std::size(kNames); ++i) {
        if (kNames[i] == name) return static_cast<Lang>(i);
    }
    throw InternalError(format("`{}` is not a lang item", name));
}

void apply_library_attributes(Program& program, Def* def) {
    for (const ast::Attribute& attribute : def->attributes) {
        const Symbol name = attribute.name.name;
        if (name == sym::kTexture) def->lang = Lang::Texture;
        if (name == sym::kImage) def->lang = Lang::Image;
        if (name == sym::kLang) {
            def->lang = lang_named(program.text(def->name));
            program.lang_items[static_cast<size_t>(def->lang)] = def;
        }
        if (name == sym::kMath) {
            def->is_math = true;
            Def** link = &program.math_functions[def->name.index];
            while (*link != nullptr) link = &(*link)->same_name;
            *link = def;
        }
    }
}

Def* add_item(Program& program, Def* scope, const ast::Item& item, DefKind kind) {
    Def* def = program.add_def(kind, {item.name.name, item.name.name ? item.name.span : item.span}, scope);
    def->item = &item;
    def->attributes = item.attributes;
    const bool is_trait_impl = scope->is(DefKind::Impl) && scope->item->as<ast::ImplItem>().trait != nullptr;
    if (!is_trait_impl && !scope->is(DefKind::Trait)) def->visible_in = visibility_scope(scope, item.visibility);
    if (def->is_library) apply_library_attributes(program, def);
    scope->members.push_back(def);
    return def;
}

/// A function or constant: something that a path or a method call can name through a type.
void declare_value(Program& program, Def* scope, Def* def) {
    if (!declare(program, scope, def, Namespace::Value) || !def->name) return;
    const bool is_inherent = scope->is(DefKind::Impl) && scope->item->as<ast::ImplItem>().trait == nullptr;
    if (is_inherent || scope->is(DefKind::Trait)) program.members[def->name.index].push_back(def);
}

void collect_imports(Program& program, Def* scope, const ast::UseItem& item) {
    for (const ast::Import& syntax : item.imports) {
        Import* import = program.arena.make(Import{&syntax, &item, scope, visibility_scope(scope, item.visibility)});
        scope->imports.push_back(import);
        if (syntax.is_glob) scope->imported_names.add_all();
        if (syntax.name.name) {
            scope->imported_names.add(syntax.name.name);
            import->same_name = std::exchange(program.imports[pair_key(scope->id, syntax.name.name.index)], import);
        }
    }
}

void collect_or_defer(Program& program, Def* scope, List<const ast::Item*> items) {
    for (const ast::Item* item : items) {
        if (item->kind == ast::ItemKind::Macro || find_attribute(item->attributes, sym::kCfg) != nullptr) {
            program.deferred_items.push_back({item, scope});
        } else {
            collect_item(program, scope, *item);
        }
    }
}

/// Collects the items that were deferred since there were `mark` of them, and those that they lead to.
void collect_deferred(Program& program, size_t mark) {
    for (size_t at = mark; at < program.deferred_items.size(); ++at) {
        const auto [item, scope] = program.deferred_items[at];
        if (is_enabled(program, scope, item->attributes)) {
            collect_item(program, scope, *item);
        } else {
            program.dropped_items[item->name.name.index] = find_attribute(item->attributes, sym::kCfg)->span;
        }
    }
    program.deferred_items.resize(mark);
}

void collect_module(Program& program, Def* module) {
    module->collection = Progress::Done;
    collect_or_defer(program, module, read_module(program, module));
}

void collect_impl(Program& program, Def* scope, const ast::ImplItem& item) {
    Def* impl = add_item(program, scope, item, DefKind::Impl);
    impl->span = program.sources.join({item.span.begin, item.span.begin + 1}, item.self_type->span);
    if (item.trait == nullptr) return collect_or_defer(program, impl, item.items);
    impl->collection = Progress::NotStarted;
    program.trait_impls.push_back(impl);
}

void collect_item(Program& program, Def* scope, const ast::Item& item) {
    using enum ast::ItemKind;
    const auto add = [&](DefKind kind) { return add_item(program, scope, item, kind); };
    const auto add_type = [&](DefKind kind) {
        Def* def = add(kind);
        declare(program, scope, def, Namespace::Type);
        return def;
    };
    switch (item.kind) {
        case Error: return declare_value(program, scope, add_type(DefKind::Error));
        case Function:
            if (find_attribute(item.attributes, sym::kTest) != nullptr && !has_tests_enabled(program, scope)) return;
            return declare_value(program, scope, add(DefKind::Function));
        case Const: {
            Def* def = add(DefKind::Const);
            def->value_syntax = value_syntax_of(program, *def);
            program.has_spec_constants |= find_attribute(item.attributes, sym::kSpec) != nullptr;
            return declare_value(program, scope, def);
        }
        case Struct: {
            Def* def = add_type(DefKind::Struct);
            def->field_syntax = &item.as<ast::StructItem>().fields;
            if (def->field_syntax->style != ast::Fields::Style::Named) declare(program, scope, def, Namespace::Value);
            return;
        }
        case Enum: add_type(DefKind::Enum)->collection = Progress::NotStarted; return;
        case Alias: add_type(DefKind::Alias); return;
        case Trait: return collect_or_defer(program, add_type(DefKind::Trait), item.as<ast::TraitItem>().items);
        case Impl: return collect_impl(program, scope, item.as<ast::ImplItem>());
        case Module: return collect_module(program, add_type(DefKind::Module));
        case Use: return collect_imports(program, scope, item.as<ast::UseItem>());
        case Export: add(DefKind::Export); return;
        case MacroRules: return declare_macro(program, scope, add(DefKind::Macro));
        case Macro: {
            const ast::MacroCall& call = item.as<ast::MacroItem>().call;
            if (const auto tokens = expand_macro(program, scope, call)) {
                collect_or_defer(program, scope, syntax::parse_items(program.syntax, *tokens, call.span));
            }
            return;
        }
    }
}

void collect_variants(Program& program, Def* type) {
    for (const ast::VariantDecl& syntax : type->item->as<ast::EnumItem>().variants) {
        if (!is_enabled(program, type->parent, syntax.attributes)) continue;
        Def* variant = program.add_def(DefKind::Variant, syntax.name, type);
        variant->index = size32(type->members);
        variant->attributes = syntax.attributes;
        variant->field_syntax = &syntax.fields;
        variant->value_syntax = syntax.discriminant;
        type->members.push_back(variant);
        if (declare(program, type, variant, Namespace::Type)) declare(program, type, variant, Namespace::Value);
    }
}

void collect_primitives(Program& program) {
    TyTable& types = program.types;
    program.primitives = program.add_def(DefKind::Module, {}, nullptr);
    program.primitives->is_library = true;
    const auto add = [&](Symbol name, Ty type) {
        Def* def = program.add_def(DefKind::Primitive, {name, {}}, program.primitives);
        def->type = {type, Progress::Done};
        program.primitives->members.push_back(def);
        declare(program, program.primitives, def, Namespace::Type);
    };
    const auto add_numbers = [&](TyKind kind, uint32_t bits, std::initializer_list<Symbol> names) {
        for (const Symbol name : names) add(name, types.number(kind, std::exchange(bits, 2 * bits)));
    };
    add_numbers(TyKind::Unsigned, 8, {sym::kU8, sym::kU16, sym::kU32, sym::kU64});
    add_numbers(TyKind::Signed, 8, {sym::kI8, sym::kI16, sym::kI32, sym::kI64});
    add_numbers(TyKind::Float, 16, {sym::kF16, sym::kF32, sym::kF64});
    add(sym::kUsize, types.u32);
    add(sym::kIsize, types.i32);
    add(sym::kBool, types.boolean);
    // These two take arguments, which `TypeResolver` reads.
    add(sym::kVec, nullptr);
    add(sym::kMat, nullptr);
}

Def* add_package(Program& program, Symbol name, const std::string& root_path) {
    Def* package = program.add_def(DefKind::Module, {name, {}}, nullptr);
    package->collection = Progress::NotStarted;
    package->index = UINT32_MAX;
    program.module_sources[package->id] = {root_path, root_path.substr(0, root_path.rfind('/') + 1)};
    return package;
}

}  // namespace

void collect_standard_library(Program& program) {
    sym::intern_known(program.symbols);
    program.error_def = program.add_def(DefKind::Error, {}, nullptr);
    program.error_def->is_library = true;
    collect_primitives(program);
    program.standard = add_package(program, sym::kStd, "std/mod.umb");
    program.standard->is_library = true;
    program.packages = {program.standard};
    members_of(program, program.standard);
    program.prelude = find_member(program, program.standard, sym::kPrelude, Namespace::Type);
}

void collect_program(Program& program) {
    for (const frontend::Package& package : program.request.packages) {
        program.packages.push_back(add_package(program, {}, package.root_path));
        program.packages.back()->index = size32(program.packages) - 1;
    }
    members_of(program, program.root());
}

void collect_snippets(Program& program) {
    if (program.request.snippets.empty()) return;
    Def* module = program.add_def(DefKind::Module, {program.symbols.intern("snippet"), {}}, program.root());
    program.snippets = module;
    const std::string folder = program.module_sources[program.root()->id].folder;
    program.module_sources[module->id].folder = folder;
    std::vector<const ast::Item*> items;
    const auto add = [&](const frontend::Snippet& snippet) {
        const SourceFile* source = syntax::load_source(program.syntax, snippet.name, snippet.text);
        if (source == nullptr) return;
        program.package_of_file[source->first_offset] = program.root();
        const ast::File& file = syntax::parse_file(program.syntax, *source);
        items.insert(items.end(), file.items.begin(), file.items.end());
        add_inner_attributes(program, module, file);
    };
    add({"snippet", "#[allow(unused_imports)] use super::*;"});
    for (const frontend::Snippet& snippet : program.request.snippets) add(snippet);
    collect_items(program, module, items);
}

void collect_items(Program& program, Def* scope, List<const ast::Item*> items) {
    const size_t mark = program.deferred_items.size();
    collect_or_defer(program, scope, items);
    collect_deferred(program, mark);
}

void collect_members(Program& program, Def* scope) {
    scope->collection = Progress::Done;
    const size_t mark = program.deferred_items.size();
    if (scope->is(DefKind::Enum)) collect_variants(program, scope);
    if (scope->is(DefKind::Impl)) collect_or_defer(program, scope, scope->item->as<ast::ImplItem>().items);
    if (scope->is(DefKind::Module)) collect_module(program, scope);
    collect_deferred(program, mark);
}

Def* find_package(Program& program, const Def* package, Symbol name) {
    if (name == sym::kStd || name == sym::kCore) return program.standard;
    if (package->is_library) return nullptr;
    if (package->index < program.request.packages.size()) {
        for (const auto& dependency : program.request.packages[package->index].dependencies) {
            if (dependency.name != program.text(name)) continue;
            Def* found = program.packages[dependency.package];
            if (!found->name && found != program.root()) found->name = name;
            return found;
        }
    }
    if (program.request.include_folders.empty()) return nullptr;
    if (Def* const* known = program.included_packages.find(name.index)) return *known;
    const std::optional<std::string> root = find_included_root(program, program.text(name));
    return program.included_packages[name.index] = root ? add_package(program, name, *root) : nullptr;
}

std::optional<List<syntax::Token>> expand_macro(Program& program, Def* scope, const ast::MacroCall& call) {
    if (is_compile_error(program, scope, call.path)) return report_compile_error(program, call);
    Def* macro = resolve_path(program, scope, call.path, Namespace::Macro).def;
    if (macro->is(DefKind::Error)) return std::nullopt;
    if (!macro->is(DefKind::Macro)) {
        const ast::Ident name = call.path.segments.back().ident;
        program.error(kUnresolvedPath, name.span, "cannot find the macro `{}` here, since only a module can hold one",
                      program.text(name.name));
        return std::nullopt;
    }
    // A macro may be defined again; a call means the last definition before it.
    Span site = call.span;
    while (const ExpansionId expansion = program.sources.expansion_of(site))
        site = program.sources[expansion].call_site;
    while (macro->same_name != nullptr && macro->span.begin > site.begin &&
           macro->span.begin < SourceMap::kFirstExpansionOffset) {
        macro = macro->same_name;
    }
    const auto tokens = program.macros.expand(macro->item->as<ast::MacroRulesItem>(), call);
    if (tokens) program.macro_of_call[call.span.begin] = macro;
    return tokens;
}

}  // namespace umber::sema
