#include "frontend/ide/candidates.h"

#include <algorithm>
#include <set>

#include "frontend/ide/body_probe.h"
#include "frontend/ide/declarations.h"
#include "frontend/ide/doc_comments.h"
#include "frontend/ide/index.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/suggest.h"

namespace umber::ide {

using sema::Def;
using sema::DefKind;
using sema::Namespace;
using sema::Ty;
using sema::TyKind;

namespace {

class CandidateFinder {
public:
    CandidateFinder(sema::Program& program, const sema::Search& search, std::string_view typed, bool is_import)
        : program_(program), search_(search), typed_(typed), is_import_(is_import) {}

    Candidates find() {
        using enum sema::Search::Kind;
        switch (search_.kind) {
            case Scope: add_scope(); break;
            case Member: add_contents(search_.owner); break;
            case Associated: add_associated(); break;
            case AssociatedType: add_associated_types(); break;
            case Dot: add_after_dot(); break;
            case Field: add_fields(search_.owner, nullptr); break;
            case Pattern: add_variant_patterns(); break;
        }
        return std::move(found_);
    }

private:
    sema::BodyProbe body() const { return sema::BodyProbe(*program_.active_checker); }
    bool can_see(const Def* visible_in) const { return sema::is_visible(visible_in, search_.scope); }
    bool wants_values() const { return !is_import_ && search_.space == Namespace::Value; }

    /// A later one of the same name is hidden, but that a method is not by a field.
    void add(std::string name, Role role, std::string detail = "", std::string documentation = "") {
        if (!name.empty() && names_.emplace(name, role == Role::Field).second)
            found_.list.push_back({std::move(name), role, std::move(detail), std::move(documentation)});
    }

    void add_def(std::string_view name, Def* def) {
        if (def == nullptr || def->is(DefKind::Error) || def->is(DefKind::Export) || name.empty()) return;
        const bool is_macro = def->is(DefKind::Macro);
        const bool is_value = def->is(DefKind::Function) || def->is(DefKind::Const) || def->is(DefKind::ConstParam);
        if (!is_import_ &&
            (search_.space == Namespace::Type ? is_value || is_macro : search_.space == Namespace::Macro && !is_macro))
            return;
        const bool is_called = def->is_math && search_.kind == sema::Search::Kind::Dot;
        const Role role = is_called ? Role::Method : role_of(*def);
        add(format("{}{}", name, is_macro && wants_values() ? "!" : ""), role, declaration_of(program_, def),
            role == Role::GenericParam ? "" : documentation_of(program_, *def));
    }

    /// What a module, block, enum or trait declares and imports.
    void add_contents(Def* owner) {
        if (!visited_.insert(owner).second) return;
        for (Def* member : std::vector(members_of(program_, owner))) {
            if (can_see(member->visible_in)) add_def(program_.text(member->name), member);
        }
        for (const bool globs : {false, true}) {
            for (sema::Import* import : std::vector(owner->imports)) {
                if (import->syntax->is_glob != globs || import->is_resolving || !can_see(import->visible_in)) continue;
                if (!import->is_final) check_import(program_, *import);
                for (Def* target : import->targets) {
                    if (!globs) add_def(program_.text(import->syntax->name.name), target);
                    if (globs && target != nullptr) add_contents(target);
                }
            }
        }
    }

    void add_scope() {
        if (wants_values() && program_.active_checker != nullptr) {
            const List<sema::Local*> locals = body().visible_locals();
            for (auto local = locals.rbegin(); local != locals.rend(); ++local) {
                if ((*local)->expansion) continue;
                add(std::string(program_.text((*local)->name)), Role::Variable,
                    describe(program_, (*local)->type, &body().solver()));
            }
        }
        add_enclosing_items();
        add_packages();
        if (!is_import_) {
            add_contents(program_.prelude);
            add_contents(program_.primitives);
        }
        if (search_.space != Namespace::Type && !is_import_) add_macros();
        if (search_.space == Namespace::Macro) return;
        for (const char* keyword : {"crate", "self", "super"}) add(keyword, Role::Keyword);
    }

    void add_enclosing_items() {
        bool sees_generics = true;
        for (Def* at = search_.scope;; at = at->parent) {
            if (at->is(DefKind::Module) || at->is(DefKind::Block)) add_contents(at);
            if (at->is(DefKind::Module)) return;
            if (sees_generics && at->is(DefKind::Impl)) add("Self", Role::Type, declaration_of(program_, at));
            for (Def* param : sees_generics ? generics_of(program_, at).params : List<Def*>())
                add_def(program_.text(param->name), param);
            sees_generics = sees_generics && inherits_generics(*at);
        }
    }

    void add_packages() {
        add_def("std", program_.standard);
        const uint32_t own = sema::package_of(search_.scope)->index;
        if (own < program_.request.packages.size() && search_.space != Namespace::Macro) {
            for (const auto& dependency : program_.request.packages[own].dependencies)
                add(dependency.name, Role::Module, "package " + dependency.name);
        }
        for (const auto& [name, package] : program_.included_packages) {
            if (package != nullptr) add_def(program_.text(package->name), package);
        }
    }

    /// Macros are also seen from the modules within theirs, and wherever they are exported to.
    void add_macros() {
        for (size_t at = 0; at < program_.defs.size(); ++at) {
            const Def& def = program_.defs[at];
            if (def.is(DefKind::Macro))
                add_def(program_.text(def.name), lookup(program_, search_.scope, {def.name, {}}, Namespace::Macro));
        }
        for (const std::string_view name : sema::builtin_macro_names())
            add(format("{}{}", name, wants_values() ? "!" : ""), Role::Macro);
    }

    /// `instance` gives a generic struct's arguments, if they are known.
    void add_fields(Def* variant, Ty instance) {
        for (const sema::FieldDef& field : variant != nullptr ? fields_of(program_, variant) : List<sema::FieldDef>()) {
            if (!can_see(field.visible_in)) continue;
            const Ty type = instance != nullptr ? program_.types.substitute(field.type, instance->args) : field.type;
            add(std::string(program_.text(field.name)), Role::Field, describe(program_, type, &body().solver()),
                documentation_of(program_, field));
        }
    }

    /// The components, the runs of them from the first, and whatever goes on from the swizzle so far.
    void add_swizzles(Ty vector) {
        constexpr size_t kLongest = 4;
        found_.depends_on_word = true;
        const size_t lanes = vector->args[1]->is(TyKind::Value) ? vector->args[1]->bits() : 2;
        const auto add_swizzle = [&](std::string letters) {
            const Ty type = program_.types.vector(vector->scalar(), program_.types.value(size32(letters)));
            add(std::move(letters), Role::Field, describe(program_, type, &body().solver()));
        };
        for (const std::string_view all : {"xyzw", "rgba"}) {
            const std::string_view set = all.substr(0, lanes);
            for (const char letter : set) add_swizzle({letter});
            for (size_t length = 2; length <= lanes; ++length) add_swizzle(std::string(set.substr(0, length)));
            if (typed_.empty() || typed_.size() > kLongest || typed_.find_first_not_of(set) != typed_.npos) continue;
            add_swizzle(std::string(typed_));
            for (const char letter : typed_.size() < kLongest ? set : "") add_swizzle(std::string(typed_) + letter);
        }
    }

    /// Tries every name that any type has a member of, the program's own first.
    template <class Find>
    void add_members(Find find) {
        std::vector<const Def*> named;
        program_.members.for_each_value([&](List<Def*> members) { named.push_back(members.back()); });
        program_.math_functions.for_each_value([&](const Def* math) { named.push_back(math); });
        std::vector<Def*> members;
        for (const Def* one : named) {
            Def* def = find(one->name);
            if (def == nullptr || def->is(DefKind::Error) || !can_see(def->visible_in)) continue;
            if (!def->is_member_of(DefKind::Trait) || can_see(def->parent->visible_in)) members.push_back(def);
        }
        std::ranges::sort(members, {}, [&](const Def* def) {
            return std::tuple(def->is_library, def->is_member_of(DefKind::Trait), program_.text(def->name));
        });
        for (Def* def : members) add_def(program_.text(def->name), def);
    }

    void add_after_dot() {
        const Ty receiver = body().solver().resolve(search_.type);
        if (receiver->is(TyKind::Error)) return;
        Ty type = receiver;
        for (uint32_t step = 0; type != nullptr && step < sema::kMaxAutoderefSteps; ++step, type = body().deref(type)) {
            if (type->is(TyKind::Vector)) add_swizzles(type);
            if (type->is(TyKind::Adt) && type->def->is(DefKind::Struct)) add_fields(type->def, type);
            for (size_t at = 0; type->is(TyKind::Tuple) && at < type->args.size(); ++at)
                add(std::to_string(at), Role::Field, describe(program_, type->args[at], &body().solver()));
            if (is_lang(type, sema::Lang::Option) || is_lang(type, sema::Lang::Result))
                add("expect", Role::Method, "fn expect(self, \"message\") -> T");
        }
        add_members([&](Symbol name) { return body().method(receiver, name); });
    }

    void add_associated() {
        const Ty type = body().solver().resolve(search_.type);
        if (type->is(TyKind::Adt) && type->def->is(DefKind::Enum)) add_contents(type->def);
        add_members([&](Symbol name) { return body().associated(type, name); });
    }

    void add_associated_types() {
        std::vector<Ty> traits;
        for (Def* at = search_.scope; at != nullptr; at = at->parent) {
            if (at->is(DefKind::Impl) && at->type.value == search_.type) traits.push_back(at->trait.value);
        }
        for (const sema::Predicate& bound : sema::Solver(program_, search_.scope).assumptions_about(search_.type))
            traits.push_back(bound.subject);
        for (const Ty trait : traits) {
            if (trait == nullptr || !trait->is(TyKind::Trait)) continue;
            for (Def* member : std::vector(members_of(program_, trait->def))) {
                if (member->is(DefKind::Alias)) add_def(program_.text(member->name), member);
            }
        }
    }

    void add_variant_patterns() {
        Def* type = search_.type->def;
        for (Def* variant : variants_of(program_, type)) {
            const std::string_view name = program_.text(variant->name);
            const bool is_in_scope = lookup(program_, search_.scope, {variant->name, {}}, Namespace::Value) == variant;
            add_def(is_in_scope ? std::string(name) : format("{}::{}", program_.text(type->name), name), variant);
        }
    }

    sema::Program& program_;
    const sema::Search& search_;
    std::string_view typed_;
    bool is_import_;
    Candidates found_;
    std::set<std::pair<std::string, bool>> names_;
    std::set<const Def*> visited_;  ///< Globs may form cycles.
};

}  // namespace

Candidates candidates_for(sema::Program& program, const sema::Search& search, std::string_view typed, bool is_import) {
    return CandidateFinder(program, search, typed, is_import).find();
}

}  // namespace umber::ide
