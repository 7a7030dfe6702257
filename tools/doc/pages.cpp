#include "tools/doc/pages.h"

#include <algorithm>

#include "frontend/sema/attributes.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/options.h"
#include "frontend/sema/signatures.h"
#include "tools/doc/entries.h"
#include "tools/lib/embedded_files.h"

extern "C" const char umber_doc_assets[];

namespace umber::doc {
namespace {

/// A module's page has these parts, in this order.
constexpr std::string_view kModuleSections[] = {"Modules", "Entry points", "Options",      "Structs",   "Enums",
                                                "Traits",  "Functions",    "Type aliases", "Constants", "Macros"};

std::string_view section_of(const Def* def) {
    switch (def->kind) {
        case DefKind::Module: return "Modules";
        case DefKind::Struct: return "Structs";
        case DefKind::Enum: return "Enums";
        case DefKind::Trait: return "Traits";
        case DefKind::Alias: return "Type aliases";
        case DefKind::Macro: return "Macros";
        case DefKind::Const: return is_definable(*def) ? "Options" : "Constants";
        default: return def->is(DefKind::Export) || stage_attribute(*def) != nullptr ? "Entry points" : "Functions";
    }
}

std::string link_to(const Spot& spot) { return format("<a href=\"{}\">{}</a>", spot.url, escape_html(spot.name)); }

/// HTML that can stand between the double quotes of a script's string.
std::string for_script(std::string_view html) {
    std::string text;
    for (const char c : html) {
        if (c == '"' || c == '\\') text += '\\';
        text += c == '\n' || c == '\r' ? ' ' : c;
    }
    return text;
}

std::string_view kind_of(const Page& page) {
    return page.def == nullptr ? "built-in type" : page.parent == nullptr ? "package" : describe_kind(*page.def);
}

class PageWriter {
public:
    PageWriter(const Outline& outline, Diagnostics& diagnostics)
        : outline_(outline), program_(outline.program()), entries_(outline, diagnostics) {}

    std::vector<SiteFile> write() {
        for (const Page& page : outline_.pages()) write_page(page);
        for (const SourcePage& source : outline_.sources()) write_source(source);
        write_index();
        files_.push_back({"search-index.js", format("const UMBER_ITEMS = [\n{}];\n", search_index_)});
        for (const EmbeddedFile& asset : embedded_files(umber_doc_assets)) {
            if (asset.name != "page.html") files_.push_back({std::string(asset.name), std::string(asset.text)});
        }
        return std::move(files_);
    }

private:
    /// Puts what has been added since the last page into the frame.
    void finish_page(const std::string& name, std::string_view title) {
        const std::vector<EmbeddedFile> assets = embedded_files(umber_doc_assets);
        const std::string_view frame = std::ranges::find(assets, "page.html", &EmbeddedFile::name)->text;
        std::string packages;
        for (const Page& page : outline_.pages()) {
            if (page.parent == nullptr) packages += link_to(page.spot);
        }
        const std::string escaped_title = escape_html(title);
        files_.push_back(
            {name, format_arguments(frame, fmt::make_format_args(escaped_title, packages, sidebar_, body_))});
        sidebar_.clear();
        body_.clear();
    }

    /// Lists something in the sidebar and for searching.
    void list(const Spot& spot, std::string_view kind, const std::string& summary) {
        listed_.emplace(spot.name, link_to(spot));
        if (!searchable_.insert(spot.path).second) return;
        search_index_ += format("[\"{}\",\"{}\",\"{}\",\"{}\"],\n", for_script(escape_html(spot.path)), kind, spot.url,
                                for_script(summary));
    }

    void add_section(std::string_view heading, const std::string& html) {
        if (html.empty()) return;
        std::string anchor = format("section-{}", heading);
        std::ranges::replace(anchor, ' ', '-');
        body_ += format("<h2 id=\"{}\">{}</h2>\n{}", anchor, heading, html);
        sidebar_ += format("<a class=heading href=\"#{}\">{}</a>", anchor, heading);
        for (const auto& [name, link] : std::exchange(listed_, {})) sidebar_ += link;
    }

    std::string entry(Def* def) {
        const Spot* spot = outline_.spot_of(def);
        if (spot == nullptr) return "";
        list(*spot, describe_kind(*def), entries_.comment(def).summary);
        return entries_.entry(def);
    }

    std::string row(const Spot& spot, std::string_view kind, const std::string& summary) {
        list(spot, kind, summary);
        return format("<dt>{}</dt><dd>{}</dd>\n", link_to(spot), summary);
    }

    static std::string table(const std::string& rows) { return rows.empty() ? "" : format("<dl>{}</dl>\n", rows); }

    std::string fields(Def* owner) {
        std::string html;
        for (const sema::FieldDef& field : fields_of(program_, owner)) {
            const Spot* spot = outline_.spot_of(field);
            if (spot == nullptr) continue;
            if (owner->is(DefKind::Struct)) list(*spot, "field", "");
            html += entries_.entry(owner, field);
        }
        return html;
    }

    static std::string nested(const std::string& html) {
        return html.empty() ? "" : format("<div class=nested>{}</div>\n", html);
    }

    void add_module(const Page& page) {
        for (const std::string_view section : kModuleSections) {
            std::string rows, html;
            for (Def* def : page.items) {
                if (section_of(def) != section) continue;
                const Spot& spot = *outline_.spot_of(def);
                if (spot.url.find('#') == spot.url.npos) {
                    rows += row(spot, describe_kind(*def), entries_.comment(def).summary);
                } else {
                    html += entry(def);
                }
            }
            add_section(section, table(rows) + html);
        }
        std::string built_in, reexports;
        for (const Page& inner : outline_.pages()) {
            if (inner.parent == &page && inner.def == nullptr)
                built_in += row(inner.spot, kind_of(inner), entries_.built_in_comment(inner).summary);
        }
        add_section("Built-in types", table(built_in));
        for (const sema::Import* import : page.reexports) reexports += entries_.reexport(*import);
        add_section("Re-exports", reexports.empty() ? "" : format("<pre>{}</pre>\n", reexports));
    }

    void add_members(Def* owner) {
        if (owner->is(DefKind::Struct)) return add_section("Fields", fields(owner));
        if (owner->is(DefKind::Enum)) {
            std::string html;
            for (Def* variant : members_of(program_, owner)) {
                html += entry(variant);
                html += nested(fields(variant));
            }
            return add_section("Variants", html);
        }
        for (const bool is_provided : {false, true}) {
            std::string html;
            for (Def* member : members_of(program_, owner)) {
                const bool has_default = member->is(DefKind::Function) ? function_syntax(member).body != nullptr
                                                                       : member->value_syntax != nullptr;
                if (has_default == is_provided) html += entry(member);
            }
            add_section(is_provided ? "Provided" : "Required", html);
        }
    }

    /// The trait's page describes an impl's functions, so only what the impl adds to that is shown.
    void add_impls(const Page& page) {
        std::string inherent, of_traits;
        for (Def* impl : page.impls) {
            const bool is_inherent = trait_of(program_, impl) == nullptr;
            std::string members;
            for (Def* member : members_of(program_, impl)) {
                if (is_inherent) {
                    members += entry(member);
                } else if (member->is(DefKind::Alias) || !entries_.comment(member).html.empty()) {
                    members += entries_.entry(member);
                }
            }
            if (!is_inherent || !members.empty())
                (is_inherent ? inherent : of_traits) += entries_.entry(impl) + nested(members);
        }
        add_section("Methods", inherent);
        add_section(page.def != nullptr && page.def->is(DefKind::Trait) ? "Implementations" : "Traits", of_traits);
    }

    void write_page(const Page& page) {
        std::string trail;
        for (const Page* outer = page.parent; outer != nullptr; outer = outer->parent)
            trail.insert(0, link_to(outer->spot) + "::");
        const bool is_module = page.def != nullptr && page.def->is(DefKind::Module);
        body_ = format("{}<h1><small>{}</small> {}{}</h1>\n", page.def != nullptr ? entries_.source_link(page.def) : "",
                       kind_of(page), trail, escape_html(page.spot.name));
        if (page.def != nullptr && !is_module) body_ += format("<pre>{}</pre>\n", entries_.declaration(page.def));
        const std::string comment =
            page.def != nullptr ? entries_.comment(page.def).html : entries_.built_in_comment(page).html;
        if (!comment.empty()) body_ += format("<div class=doc id=section-about>{}</div>\n", comment);

        if (page.def != nullptr) is_module ? add_module(page) : add_members(page.def);
        add_impls(page);
        finish_page(page.spot.url, page.spot.path);
    }

    void write_source(const SourcePage& source) {
        const std::string text(source.file->text);
        const auto lines = std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1);
        std::string numbers;
        for (int line = 1; line <= lines; ++line) numbers += format("<a id={0} href=#{0}>{0}</a>\n", line);
        body_ = format("<h1><small>source</small> {}</h1>\n<div class=listing><pre>{}</pre><pre>\n{}</pre></div>\n",
                       escape_html(source.title), numbers, highlight(text));
        finish_page(source.url, source.title);
    }

    void write_index() {
        std::string rows;
        for (const Page& page : outline_.pages()) {
            if (page.parent == nullptr) rows += row(page.spot, kind_of(page), entries_.comment(page.def).summary);
        }
        body_ = "<h1>Index</h1>\n";
        add_section("Packages", table(rows));
        for (const Page& package : outline_.pages()) {
            if (package.parent == nullptr) add_section(escape_html(package.spot.name), items_of(package));
        }
        finish_page("index.html", "Index");
    }

    /// Every module of a package, each with the names of its items.
    std::string items_of(const Page& package) const {
        std::string rows;
        for (const Page& page : outline_.pages()) {
            const Page* top = &page;
            while (top->parent != nullptr) top = top->parent;
            std::string names;
            std::set<std::string> seen;
            for (const Def* def : page.items) {
                const Spot& spot = *outline_.spot_of(def);
                if (top == &package && !def->is(DefKind::Module) && seen.insert(spot.name).second)
                    names += link_to(spot) + ' ';
            }
            if (!names.empty())
                rows +=
                    format("<dt>{}</dt><dd class=names>{}</dd>\n", link_to({page.spot.path, "", page.spot.url}), names);
        }
        return table(rows);
    }

    const Outline& outline_;
    sema::Program& program_;
    Entries entries_;
    std::vector<SiteFile> files_;
    std::string search_index_;
    std::set<std::string> searchable_;

    // Of the page that is being written.
    std::string sidebar_;
    std::string body_;
    std::map<std::string, std::string> listed_;  ///< The links of the section that is being written, by name.
};

}  // namespace

std::vector<SiteFile> write_pages(const Outline& outline, Diagnostics& diagnostics) {
    return PageWriter(outline, diagnostics).write();
}

}  // namespace umber::doc
