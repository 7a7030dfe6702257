// All that the server knows, and the questions that span programs.
#pragma once

#include <compare>
#include <set>

#include "tools/lsp/project.h"
#include "tools/lsp/roots.h"

namespace umber::lsp {

/// What the client has said that it can do.
struct ClientAbilities {
    bool nests_symbols = false;
    bool renames_files = false;
    bool takes_label_offsets = false;
    bool watches_files = false;
};

/// Bytes of a file. Unlike a span, it means the same in every program.
struct Site {
    std::string path;
    uint32_t begin = 0;
    uint32_t end = 0;

    auto operator<=>(const Site&) const = default;
};

/// `span` is in a file.
Site site_of(const ide::Analysis& analysis, Span span);

/// A file as one analysis has it.
struct View {
    Project* project = nullptr;
    size_t configuration = 0;
    const SourceFile* file = nullptr;

    ide::Analysis& analysis() const { return project->analysis(configuration); }
};

/// The uses of something in one analysis.
struct Uses {
    Project* project;
    size_t configuration;
    std::vector<const ide::Occurrence*> occurrences;

    ide::Analysis& analysis() const { return project->analysis(configuration); }
};

class Workspace {
public:
    explicit Workspace(const std::vector<std::string>& include_folders);

    FileSystem files;
    ClientAbilities client;
    std::set<std::string> folders;      ///< The editor's, in canonical form.
    std::vector<std::string> warnings;  ///< For the server to show to the user, after the request in hand.

    /// Forgets what is out of date, and the programs of which no file is open. Call it before anything below.
    void refresh();
    /// Those that open documents are part of.
    std::vector<Project*> open_projects();
    Project& project_of(const std::string& path);

    /// In the first configuration where the file is loaded and `is_useful`; or else where it is loaded at all.
    std::optional<View> view_of(const std::string& path, const std::function<bool(const View&)>& is_useful = {});
    /// Where a name at `offset` means something, if it does anywhere.
    std::optional<View> view_of_name(const std::string& path, uint32_t offset);

    /// Of what `occurrence` means in `view`, in every program nearby and in each configuration.
    std::vector<Uses> find_uses(const View& view, const ide::Occurrence& occurrence);
    /// Those in the editor's folders, and in the folder or the package of each open document.
    std::set<std::string> source_files() const;

private:
    Project& project_at(const std::string& root);
    void add_neighbours(const std::string& path, std::set<std::string>& paths) const;

    std::vector<std::string> include_folders_;
    RootFinder roots_{files};
    std::map<std::string, std::unique_ptr<Project>> projects_;  ///< By root.
};

}  // namespace umber::lsp
