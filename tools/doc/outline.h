// What the site shows, and where. A module, a struct, an enum and a trait each get a page; anything else is an entry on
// its owner's. An item of a private module is shown in the module that passes it on with `pub use`.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "frontend/sema/program.h"

namespace umber::doc {

using sema::Def;
using sema::DefKind;

struct Package {
    Def* root;
    std::string name;
    bool shows_private = false;
};

/// Where something is shown.
struct Spot {
    std::string name;  ///< As its owner's page calls it.
    std::string path;  ///< Such as `std::option::Option::map`.
    std::string url;

    std::string anchor() const { return url.substr(url.find('#') + 1); }
};

struct Page {
    Def* def = nullptr;  ///< Null for a kind of type that is built in.
    const Page* parent = nullptr;
    Spot spot;
    std::string_view built_in_text;
    bool shows_private = false;

    std::vector<Def*> items;  ///< A module's, in order of their names.
    std::vector<const sema::Import*> reexports;
    std::vector<Def*> impls;  ///< For the type, or of the trait.
    std::set<std::string> anchors;
};

struct SourcePage {
    const SourceFile* file;
    std::string title;
    std::string url;
};

class Outline {
public:
    Outline(sema::Program& program, const std::vector<Package>& packages);

    sema::Program& program() const { return program_; }
    const std::deque<Page>& pages() const { return pages_; }
    const std::vector<SourcePage>& sources() const { return sources_; }

    /// Null for what is not shown.
    const Spot* spot_of(const Def* def) const;
    const Spot* spot_of(const sema::FieldDef& field) const;
    /// What `path` means to a reader of the code or comments of `scope`.
    const Spot* find(Def* scope, std::string_view path, List<sema::Namespace> spaces) const;
    /// Empty if it has no source.
    std::string source_url(const Def* def) const;

private:
    std::string unique_file(const std::string& path);
    Page& add_page(Def* def, const Page* parent, const std::string& name);
    Spot add_entry(Page& page, const std::string& owner_path, std::string_view name);
    void add_item(Page& module, Def* def, Symbol name);
    void add_members(Page& page, Def* owner);
    void add_reexports(Page& module, const Def* from, bool adopts_strangers, std::set<const Def*>& visited);
    void add_sources_and_impls(Def* module, const std::string& path);
    void add_impl(Def* impl);
    bool is_shown(const Page& page, const Def* def) const;
    Page* page_of(sema::Ty type) const;
    Page* page_of(Def* def) const;
    const Spot* find_within(Def* owner, std::string_view name) const;

    sema::Program& program_;
    std::deque<Page> pages_;
    std::vector<SourcePage> sources_;
    std::set<std::string> files_{"index"};  ///< In lower case, which some file systems do not tell from upper.
    std::map<const Def*, Page*> page_of_def_;
    std::map<std::string_view, Page*> built_in_pages_;
    std::map<const void*, Spot> spots_;  ///< By `Def` or `FieldDef`.
    std::map<std::string, const Spot*, std::less<>> spot_of_path_;
};

}  // namespace umber::doc
