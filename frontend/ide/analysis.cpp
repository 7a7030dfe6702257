#include "frontend/ide/analysis.h"

#include <algorithm>

#include "frontend/ide/doc_comments.h"
#include "frontend/sema/check_body.h"
#include "frontend/sema/check_items.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/freeze.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/type_resolver.h"

namespace umber::ide {

using sema::Def;
using sema::DefKind;

namespace {

/// Resolves the names that only lowering, or only a use of the item, would look at.
class LateNames {
public:
    LateNames(sema::Program& program, Index& index) : program_(program), index_(index) {}

    void resolve(Def* def) {
        if (def->is(DefKind::Export)) check_instance(program_, def->parent, def->item->as<ast::ExportItem>().path);
        if (def->is(DefKind::TypeParam) && def->param_syntax != nullptr && def->param_syntax->default_value.type)
            sema::TypeResolver(program_, def->parent).resolve(*def->param_syntax->default_value.type);
        if (def->is(DefKind::ConstParam)) resolve_default(def);
        resolve_attributes(def, def->attributes);
        if (def->is(DefKind::Function)) resolve_parameters(def);
        if (def->field_syntax != nullptr) resolve_fields(def);
    }

private:
    void resolve_default(Def* param) {
        const ast::GenericArg& value = param->param_syntax->default_value;
        if (value.value != nullptr) constant_in_type(program_, param->parent, *value.value, type_of(program_, param));
        if (const auto* path = value.type != nullptr ? value.type->try_as<ast::PathType>() : nullptr)
            resolve_path(program_, param->parent, path->path, sema::Namespace::Value);
    }

    void resolve_attributes(Def* scope, ast::Attributes attributes) {
        constexpr std::string_view kTakeNumbers[] = {"compute", "task", "mesh",     "tess_control", "geometry",
                                                     "bind",    "set",  "location", "attachment",   "spec"};
        for (const ast::Attribute& attribute : attributes) {
            const std::string_view name = program_.text(attribute.name.name);
            for (const ast::Expr* argument : attribute.arguments) {
                if (std::ranges::count(kTakeNumbers, name) != 0) {
                    const auto* pair = argument->try_as<ast::AssignExpr>();
                    constant_in_type(program_, scope, pair != nullptr ? *pair->value : *argument, program_.types.u32);
                } else if (const auto* path = argument->try_as<ast::PathExpr>()) {
                    if (name == "follows") resolve_path(program_, scope, path->path, sema::Namespace::Value);
                    if (name == "derive") resolve_derived(scope, path->path.segments[0].ident);
                }
            }
        }
    }

    void resolve_derived(Def* scope, ast::Ident trait) {
        program_.observe(trait, lookup(program_, scope, trait, sema::Namespace::Type));
    }

    /// The name in `#[alias(name)]`, if there is one.
    static ast::Ident alias_in(ast::Attributes attributes) {
        const ast::Attribute* alias = sema::find_attribute(attributes, sym::kAlias);
        if (alias == nullptr || alias->arguments.size() != 1) return {};
        return {sema::as_word(*alias->arguments[0]), alias->arguments[0]->span};
    }

    void resolve_parameters(Def* function) {
        for (const ast::Param* param : enabled_params(program_, function)) {
            resolve_attributes(function, param->attributes);
            const ast::Ident alias = alias_in(param->attributes);
            const sema::Body* body = alias.name ? body_of(program_, function) : nullptr;
            for (const sema::Pattern* other : body != nullptr ? body->params : List<sema::Pattern*>()) {
                if (other->local != nullptr) index_.named_local(alias.span, *other->local);
            }
        }
    }

    void resolve_fields(Def* variant) {
        const List<sema::FieldDef> fields = fields_of(program_, variant);
        for (const sema::FieldDef& field : fields) {
            resolve_attributes(variant, field.attributes);
            const ast::Ident alias = alias_in(field.attributes);
            for (const sema::FieldDef& other : alias.name ? fields : List<sema::FieldDef>())
                index_.named_field(alias.span, other, variant);
        }
    }

    sema::Program& program_;
    Index& index_;
};

frontend::ReadFile reader_of(const SourceMap& library) {
    return [&library](const std::string& path) -> std::optional<std::string> {
        for (const SourceFile* file : files_of(library)) {
            if (file->path == path) return std::string(file->text);
        }
        return std::nullopt;
    };
}

}  // namespace

Analysis::Analysis(const frontend::StandardLibrary& library, frontend::Request request, const MakeObserver& observer)
    : library_(library),
      request_(std::move(request)),
      sources_(sources_extending(library)),
      workspace_(&library.definitions, request_, sources_, diagnostics_),
      index_(workspace_.program),
      stand_in_(observer ? observer(workspace_.program) : nullptr) {
    check(sema::collect_program);
}

Analysis::Analysis(const frontend::StandardLibrary& library)
    : library_(library),
      request_{.read_file = reader_of(library.sources)},
      workspace_(nullptr, request_, sources_, diagnostics_),
      index_(workspace_.program) {
    check(sema::collect_standard_library);
}

void Analysis::check(void (*collect)(sema::Program&)) {
    sema::Program& checked = program();
    checked.observer = stand_in_ != nullptr ? stand_in_.get() : &index_;
    try {
        workspace_.attempt([&] {
            collect(checked);
            check_items(checked);
            LateNames late(checked, index_);
            for (size_t at = 0; at < checked.defs.size(); ++at) late.resolve(&checked.defs[at]);
            check_everything_named(checked);
        });
        error_count_ = diagnostics_.error_count();
        if (stand_in_ == nullptr) workspace_.attempt([&] { index_.finish(); });
    } catch (const StopChecking&) {
        checked.observer = nullptr;
    }
}

std::vector<frontend::Request> Analysis::other_configurations() {
    const auto has_conditions = [](const SourceFile* file) {
        return !file->is_library && file->text.find("cfg") != std::string_view::npos;
    };
    if (!std::ranges::any_of(files_of(sources_), has_conditions)) return {};
    frontend::Request all_on = request_, all_off = request_;
    all_off.compiles_tests = false;
    for (const Def& def : program().defs) {
        const bool is_option = def.is(DefKind::Const) && sema::find_attribute(def.attributes, sym::kOption) != nullptr;
        if (!is_option || def.type.value != program().types.boolean) continue;
        all_on.definitions.push_back({std::string(program().text(def.name)), "true"});
        all_off.definitions.push_back({std::string(program().text(def.name)), "false"});
    }
    return all_on.definitions.empty() ? std::vector{all_off} : std::vector{all_on, all_off};
}

const ir::Module& Analysis::lowered() {
    if (!lowered_ && request_.packages.empty()) lowered_.emplace();
    if (!lowered_) {
        frontend::Request request = request_;
        request.compiles_tests = false;
        SourceMap sources = sources_extending(library_);
        Diagnostics unheard;
        lowered_ = frontend::compile(library_, request, sources, unheard);
    }
    return *lowered_;
}

}  // namespace umber::ide
