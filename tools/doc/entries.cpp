#include "tools/doc/entries.h"

#include <algorithm>

#include "frontend/ide/declarations.h"
#include "frontend/ide/doc_comments.h"
#include "frontend/sema/attributes.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"
#include "ir/support/ascii.h"
#include "tools/doc/codes.h"

namespace umber::doc {
namespace {

/// The attributes that tell a user of the item nothing.
constexpr std::string_view kUnshownAttributes[] = {"allow",  "clippy",    "deny", "doc",  "expect",  "forbid",  "image",
                                                   "inline", "intrinsic", "lang", "math", "rustfmt", "texture", "warn"};

std::string url_of(const Spot* spot) { return spot != nullptr ? spot->url : ""; }

std::string entry_html(const Spot* spot, const std::string& declaration, const std::string& source,
                       const std::string& comment) {
    return format("<section class=entry{}>{}<pre>{}</pre>{}</section>\n",
                  spot != nullptr ? format(" id=\"{}\"", spot->anchor()) : "", source, declaration,
                  comment.empty() ? "" : format("<div class=doc>{}</div>", comment));
}

}  // namespace

std::string Entries::attributes(ast::Attributes attributes, char separator) const {
    std::string text;
    for (const ast::Attribute& attribute : attributes) {
        const std::string written = ide::on_one_line(program_.sources.text(attribute.span));
        if (written.starts_with("#[") &&
            std::ranges::count(kUnshownAttributes, program_.text(attribute.name.name)) == 0)
            text.append(written) += separator;
    }
    return text;
}

/// A long one gets a line for each parameter.
std::string Entries::signature(Def* function) const {
    constexpr size_t kLineWidth = 96;
    ide::Signature parts = ide::signature_of(program_, function);
    const auto params = enabled_params(program_, function);
    for (size_t i = 0; i < params.size(); ++i) parts.params[i].insert(0, attributes(params[i]->attributes, ' '));
    const size_t clause = std::min(parts.tail.find(" where "), parts.tail.size());
    const size_t clause_size = parts.tail.size() - clause;
    if (parts.text().size() <= kLineWidth) return parts.text();
    if (clause_size != 0) parts.tail[clause] = '\n';
    if (parts.params.empty() || parts.text().size() - clause_size <= kLineWidth) return parts.text();
    std::string text = parts.head + '\n';
    for (const std::string& param : parts.params) text += format("    {},\n", param);
    return text + parts.tail;
}

std::string Entries::linked(Def* scope, const std::string& code) const {
    bool has_passed_name = false;
    return highlight(code, [&](std::string_view path) {
        const bool is_own_name = path == program_.text(scope->name) && !std::exchange(has_passed_name, true);
        if (is_own_name) return url_of(outline_.spot_of(scope));
        const bool may_be_constant = path.front() >= 'A' && path.front() <= 'Z';
        return url_of(outline_.find(scope, path, List<sema::Namespace>(sema::kNamespaces, may_be_constant ? 2 : 1)));
    });
}

std::string Entries::declaration(Def* def) const {
    const std::string text = def->is(DefKind::Function) ? signature(def) : ide::declaration_of(program_, def);
    return linked(def, attributes(def->attributes, '\n') + text);
}

/// A bare word may as well be a parameter or prose, so it counts only if it is a type, or a neighbour on the page.
const Spot* Entries::find_mentioned(Def* scope, std::string_view path) const {
    if (path.find("::") != path.npos) return outline_.find(scope, path, sema::kNamespaces);
    if (scope->is(DefKind::Function)) {
        for (const std::string& param : ide::signature_of(program_, scope).params) {
            if (param.starts_with(format("{}:", path))) return nullptr;
        }
    }
    const Spot* const own = outline_.spot_of(scope);
    if (own != nullptr && own->name == path) return nullptr;
    if (const Spot* member = outline_.find(scope, format("Self::{}", path), sema::kNamespaces)) return member;
    const Spot* const found = outline_.find(scope, path, sema::kNamespaces);
    if (found == nullptr || own == nullptr) return found;
    const bool is_type = path.front() < 'a' || found->url.find('#') == found->url.npos || is_digit(path.back());
    return is_type || found->url.starts_with(own->url.substr(0, own->url.find('#'))) ? found : nullptr;
}

RenderedComment Entries::render(Def* scope, Span span, const std::string& text) {
    const LinkPath asked = [&](std::string_view path) {
        const Spot* spot = outline_.find(scope, path, sema::kNamespaces);
        // A module's comment may stand outside it.
        if (spot == nullptr && scope->parent != nullptr) spot = outline_.find(scope->parent, path, sema::kNamespaces);
        return url_of(spot);
    };
    RenderedComment comment =
        render_markdown(text, asked, [&](std::string_view path) { return url_of(find_mentioned(scope, path)); });
    // The library's are reported when it is the subject, as the first page.
    if (package_of(scope) != outline_.pages().front().def) return comment;
    for (const std::string& path : comment.broken_links) {
        diagnostics_.report(kBrokenLink, span, "a doc comment links to `{}`, which is not a documented item", path)
            .help("a link's path is looked up as it would be in this item's code, and must lead to something public");
    }
    return comment;
}

const RenderedComment& Entries::comment(Def* def) {
    const auto [slot, is_new] = comments_.try_emplace(def);
    if (!is_new) return slot->second;
    // A package has no name to point at.
    const SourceFile* root = def->parent == nullptr ? ide::file_of_module(program_, *def) : nullptr;
    const Span span = root != nullptr ? Span{root->first_offset, root->first_offset + 3} : def->span;
    return slot->second = render(def, span, ide::documentation_of(program_, *def));
}

RenderedComment Entries::built_in_comment(const Page& page) const {
    const LinkPath link = [&](std::string_view path) {
        const Spot* spot = outline_.find(program_.standard, path, List<sema::Namespace>(sema::kNamespaces, 1));
        return spot == &page.spot || path == "f32" || path == "f64" ? "" : url_of(spot);
    };
    return render_markdown(std::string(page.built_in_text), link, link);
}

std::string Entries::source_link(const Def* def) const {
    const std::string url = outline_.source_url(def);
    return url.empty() ? "" : format("<a class=source href=\"{}\">source</a>", url);
}

std::string Entries::entry(Def* def) {
    const bool is_also_method = def->is_math && def->is_member_of(DefKind::Module) &&
                                !sema::has_word(def->attributes, sym::kMath, sym::kNoMethod);
    const char* const note = is_also_method ? "<span class=note>also a method</span>" : "";
    return entry_html(outline_.spot_of(def), declaration(def), source_link(def) + note, comment(def).html);
}

std::string Entries::entry(Def* owner, const sema::FieldDef& field) {
    return entry_html(outline_.spot_of(field),
                      linked(owner, attributes(field.attributes, ' ') + ide::declaration_of(program_, field)), "",
                      render(owner, field.span, ide::documentation_of(program_, field)).html);
}

std::string Entries::reexport(const sema::Import& import) const {
    const auto* target =
        std::ranges::find_if(import.targets, [&](const Def* def) { return outline_.spot_of(def) != nullptr; });
    const Spot& spot = *outline_.spot_of(*target);
    const std::string_view name = program_.text(import.syntax->name.name);
    const std::string ending = import.syntax->is_glob ? "::*"
                               : name == spot.name    ? ""
                                                      : format(" as {}", name.empty() ? "_" : name);
    return format("<span class=keyword>pub use</span> <a href=\"{}\">{}</a>{};\n", spot.url, escape_html(spot.path),
                  ending);
}

}  // namespace umber::doc
