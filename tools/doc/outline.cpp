#include "tools/doc/outline.h"

#include <algorithm>
#include <cctype>

#include "frontend/ide/doc_comments.h"
#include "frontend/sema/attributes.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/names.h"
#include "frontend/sema/options.h"
#include "frontend/sema/signatures.h"

namespace umber::doc {
namespace {

/// The types that have methods but no declaration to carry a doc comment.
constexpr std::pair<std::string_view, std::string_view> kBuiltInTypes[] = {
    {"arrays", "`[T; N]` is `N` values in a row. An array also has the methods of [slices](std.slices.html)."},
    {"bool", "`true` or `false`. In a buffer it takes four bytes."},
    {"mat", "`mat<T, COLUMNS, ROWS>` is a matrix of floats, stored by columns, such as `mat4`. See also `std::math`."},
    {"numbers",
     "`i8` to `i64`, `u8` to `u64`, `f16`, `f32` and `f64`. Their methods are the functions of `std::math`, "
     "and their constants those of `Scalar`, `Int` and `Float`."},
    {"slices", "`[T]` is any number of values in a row, reached through a view: a buffer, an array or a part of one."},
    {"tuples", "`(A, B)` is a few values of any types, which are reached as `.0` and `.1`."},
    {"vec",
     "`vec<T, N>` is two to four numbers or `bool`s, such as `vec3`. The functions of `std::math` are its methods "
     "too."},
};

std::string_view built_in_name(sema::Ty type) {
    switch (type->kind) {
        case sema::TyKind::Array: return "arrays";
        case sema::TyKind::Bool: return "bool";
        case sema::TyKind::Matrix: return "mat";
        case sema::TyKind::Slice: return "slices";
        case sema::TyKind::Tuple: return "tuples";
        case sema::TyKind::Vector: return "vec";
        default: return type->is_number() ? "numbers" : "";
    }
}

std::string lower_case(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

/// `name`, or that with a number after it, which it then adds to `taken`.
std::string claim(const std::string& name, std::set<std::string>& taken) {
    std::string unique = name;
    for (int count = 2; !taken.insert(lower_case(unique)).second; ++count) unique = format("{}-{}", name, count);
    return unique;
}

bool has_own_page(const Def* def) {
    return def->is(DefKind::Module) || def->is(DefKind::Struct) || def->is(DefKind::Enum) || def->is(DefKind::Trait);
}

}  // namespace

Outline::Outline(sema::Program& program, const std::vector<Package>& packages) : program_(program) {
    for (const Package& package : packages) {
        Page& page = add_page(package.root, nullptr, package.name);
        page.shows_private = package.shows_private;
        add_members(page, package.root);
    }
    for (const auto& [name, text] : kBuiltInTypes) {
        built_in_pages_[name] = &add_page(nullptr, page_of(program.standard), std::string(name));
        built_in_pages_[name]->built_in_text = text;
    }
    // An item would rather be shown in a module around it than in another that passes it on, such as the prelude.
    for (const bool adopts_strangers : {false, true}) {
        // NOLINTNEXTLINE(modernize-loop-convert): the loop adds pages.
        for (size_t i = 0; i < pages_.size(); ++i) {
            std::set<const Def*> visited;
            if (pages_[i].def != nullptr) add_reexports(pages_[i], pages_[i].def, adopts_strangers, visited);
        }
    }
    for (const Package& package : packages) add_sources_and_impls(package.root, package.name);
    for (Page& page : pages_)
        std::ranges::stable_sort(page.items, {}, [&](const Def* def) { return lower_case(spot_of(def)->name); });
}

std::string Outline::unique_file(const std::string& path) {
    constexpr size_t kLongestName = 200;
    std::string stem;
    for (const char c : path.substr(0, kLongestName)) {
        const bool is_plain = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
        const char spelt = is_plain ? c : c == ':' ? '.' : '-';
        if (is_plain || !stem.ends_with(spelt)) stem += spelt;
    }
    return claim(stem, files_) + ".html";
}

Page& Outline::add_page(Def* def, const Page* parent, const std::string& name) {
    const std::string path = parent != nullptr ? format("{}::{}", parent->spot.path, name) : name;
    pages_.push_back({.def = def,
                      .parent = parent,
                      .spot = {name, path, unique_file(path)},
                      .shows_private = parent != nullptr && parent->shows_private});
    if (def != nullptr) {
        page_of_def_[def] = &pages_.back();
        spots_[def] = pages_.back().spot;
    }
    return pages_.back();
}

Spot Outline::add_entry(Page& page, const std::string& owner_path, std::string_view name) {
    return {std::string(name), format("{}::{}", owner_path, name),
            format("{}#{}", page.spot.url, claim(std::string(name), page.anchors))};
}

/// Entry points and options are a shader's interface, whether or not they are `pub`.
bool Outline::is_shown(const Page& page, const Def* def) const {
    if (!def->name || def->is(DefKind::Error) ||
        sema::has_word(def->attributes, program_.symbols.intern("doc"), program_.symbols.intern("hidden")))
        return false;
    if (page.shows_private && !def->is_library) return true;
    if (def->is(DefKind::Macro)) return sema::find_attribute(def->attributes, sym::kMacroExport) != nullptr;
    return def->visible_in == nullptr || def->is(DefKind::Export) || stage_attribute(*def) != nullptr ||
           is_definable(*def);
}

void Outline::add_item(Page& module, Def* def, Symbol name) {
    module.items.push_back(def);
    if (has_own_page(def)) return add_members(add_page(def, &module, std::string(program_.text(name))), def);
    spots_[def] = add_entry(module, module.spot.path, program_.text(name));
}

void Outline::add_members(Page& page, Def* owner) {
    const std::string& path = owner->is(DefKind::Variant) ? spots_[owner].path : page.spot.path;
    const auto keep = [&](const void* key, Symbol name) {
        const Spot& spot = spots_[key] = add_entry(page, path, program_.text(name));
        spot_of_path_.emplace(spot.path, &spot);
    };
    if (owner->field_syntax != nullptr) {
        // A variant's declaration shows its fields, so only those with something to say get an entry.
        for (const sema::FieldDef& field : fields_of(program_, owner)) {
            if (owner->is(DefKind::Variant) ? !ide::documentation_of(program_, field).empty()
                                            : field.visible_in == nullptr || page.shows_private)
                keep(&field, field.name);
        }
        return;
    }
    for (Def* member : members_of(program_, owner)) {
        if (!is_shown(page, member)) continue;
        if (owner->is(DefKind::Module)) {
            add_item(page, member, member->name);
        } else {
            keep(member, member->name);
            if (member->is(DefKind::Variant)) add_members(page, member);
        }
    }
}

void Outline::add_reexports(Page& module, const Def* from, bool adopts_strangers, std::set<const Def*>& visited) {
    if (!visited.insert(from).second) return;
    const auto adopt = [&](Def* def, Symbol name) {
        const bool may_adopt = adopts_strangers || def->is_within(module.def);
        if (may_adopt && name && !spots_.contains(def) && !def->is(DefKind::Variant) && !def->is(DefKind::Primitive) &&
            is_shown(module, def))
            add_item(module, def, name);
    };
    for (const sema::Import* import : from->imports) {
        if (import->visible_in != nullptr) continue;
        bool is_elsewhere = false;
        for (Def* target : import->targets) {
            if (target == nullptr) continue;
            if (!import->syntax->is_glob) {
                adopt(target, import->syntax->name.name);
            } else if (target->is(DefKind::Module) && !spots_.contains(target)) {
                for (Def* member : members_of(program_, target)) adopt(member, member->name);
                add_reexports(module, target, adopts_strangers, visited);
            }
            is_elsewhere |=
                spots_.contains(target) && (import->syntax->is_glob || std::ranges::count(module.items, target) == 0);
        }
        if (is_elsewhere && adopts_strangers) module.reexports.push_back(import);
    }
}

void Outline::add_sources_and_impls(Def* module, const std::string& path) {
    if (const SourceFile* file = ide::file_of_module(program_, *module))
        sources_.push_back({file, path, unique_file("source::" + path)});
    for (Def* member : members_of(program_, module)) {
        if (member->is(DefKind::Module))
            add_sources_and_impls(member, format("{}::{}", path, program_.text(member->name)));
        if (member->is(DefKind::Impl)) add_impl(member);
        // Its module may be private, but it stands at the top of its package.
        if (Page* top = page_of(package_of(module));
            member->is(DefKind::Macro) && !spots_.contains(member) && is_shown(*top, member))
            add_item(*top, member, member->name);
    }
}

void Outline::add_impl(Def* impl) {
    const sema::Ty self = type_of(program_, impl), trait = trait_of(program_, impl);
    Page* const type_page = page_of(self);
    Page* const trait_page = trait != nullptr ? page_of(trait->def) : nullptr;
    const bool is_hidden = (trait != nullptr && trait_page == nullptr) || any_part(self, [&](sema::Ty part) {
                               return part->is(sema::TyKind::Adt) && page_of(part) == nullptr;
                           });
    if (is_hidden) return;
    if (trait_page != nullptr) trait_page->impls.push_back(impl);
    if (type_page == nullptr) return;
    type_page->impls.push_back(impl);
    if (trait == nullptr) add_members(*type_page, impl);
}

Page* Outline::page_of(sema::Ty type) const {
    while (type->is(sema::TyKind::View)) type = type->target();
    if (type->is(sema::TyKind::Adt)) return page_of(type->def);
    const auto found = built_in_pages_.find(built_in_name(type));
    return found != built_in_pages_.end() ? found->second : nullptr;
}

Page* Outline::page_of(Def* def) const {
    if (def == nullptr) return nullptr;
    if (def->is(DefKind::Primitive) && (def->name == sym::kVec || def->name == sym::kMat))
        return built_in_pages_.at(program_.text(def->name));
    if (def->is(DefKind::Primitive) || def->is(DefKind::Impl) || def->is(DefKind::Alias))
        return page_of(type_of(program_, def));
    if (def->is(DefKind::TypeParam) && def->name == sym::kSelfType) return page_of(def->parent);
    const auto found = page_of_def_.find(def);
    return found != page_of_def_.end() ? found->second : nullptr;
}

const Spot* Outline::spot_of(const Def* def) const {
    const auto found = spots_.find(def);
    return found != spots_.end() ? &found->second : nullptr;
}

const Spot* Outline::spot_of(const sema::FieldDef& field) const {
    const auto found = spots_.find(&field);
    return found != spots_.end() ? &found->second : nullptr;
}

const Spot* Outline::find_within(Def* owner, std::string_view name) const {
    const Page* page = page_of(owner);
    if (page == nullptr) return nullptr;
    if (const auto found = spot_of_path_.find(format("{}::{}", page->spot.path, name)); found != spot_of_path_.end())
        return found->second;
    for (Def* impl : page->impls) {
        const sema::Ty trait = trait_of(program_, impl);
        if (trait == nullptr || trait->def == page->def) continue;
        const auto found = spot_of_path_.find(format("{}::{}", spot_of(trait->def)->path, name));
        if (found != spot_of_path_.end()) return found->second;
    }
    const Def* math = find_in_prelude(program_, program_.symbols.intern(name), sema::Namespace::Value);
    return page->def == nullptr && math != nullptr && math->is_math ? spot_of(math) : nullptr;
}

const Spot* Outline::find(Def* scope, std::string_view path, List<sema::Namespace> spaces) const {
    std::vector<ast::PathSegment> segments;
    for (size_t at = 0, end = 0; end != path.npos; at = end + 2) {
        end = path.find("::", at);
        segments.push_back({{program_.symbols.find(path.substr(at, end - at)), {}}, {}});
        if (!segments.back().ident.name) return nullptr;
    }
    // A plain name is looked up without the cost of reporting that it is missing.
    const bool is_plain = segments.size() == 1 && path != "crate" && path != "super" && path != "self";
    for (const sema::Namespace space : spaces) {
        const auto [def, taken] = is_plain ? sema::Resolution{lookup(program_, scope, segments[0].ident, space), 1}
                                           : resolve_path(program_, scope, {.segments = segments}, space);
        if (def == nullptr || def->is(DefKind::Error)) continue;
        if (taken + 1 == segments.size()) return find_within(def, program_.text(segments.back().ident.name));
        if (taken != segments.size()) continue;
        if (const Spot* spot = spot_of(def)) return spot;
        if (const Page* page = def->is(DefKind::Alias) ? nullptr : page_of(def)) return &page->spot;
    }
    return nullptr;
}

std::string Outline::source_url(const Def* def) const {
    const SourceFile* whole = def->is(DefKind::Module) ? ide::file_of_module(program_, *def) : nullptr;
    const Location place = whole != nullptr ? Location{whole, 1} : program_.sources.locate(def->span);
    const auto found = std::ranges::find(sources_, place.file, &SourcePage::file);
    return found != sources_.end() ? format("{}#{}", found->url, place.line) : "";
}

}  // namespace umber::doc
