// A root file with all that it reaches. Each answer is worked out when it is first wanted, and kept until a file
// changes.
#pragma once

#include <map>
#include <memory>

#include "frontend/ide/analysis.h"
#include "tools/lib/compiler.h"
#include "tools/lsp/file_system.h"

namespace umber::lsp {

class Project {
public:
    /// A root in the standard library stands for all of that.
    Project(FileSystem& files, std::string root, std::vector<std::string> include_folders);
    Project(const Project&) = delete;
    Project& operator=(const Project&) = delete;

    /// Drops what a change of its files has outdated.
    void refresh();

    const std::string& root() const { return root_; }
    /// Those of `umber check`.
    const std::vector<Message>& messages();
    /// The first has the options' defaults and the tests. The rest are `Analysis::other_configurations`.
    bool has_configuration(size_t configuration);
    ide::Analysis& analysis(size_t configuration = 0);

    /// For an analysis like one of those, with `texts` in place of some files.
    frontend::Request request_with(size_t configuration, std::map<std::string, std::string> texts);

private:
    void read_manifests();
    frontend::Request request_for(size_t configuration);
    std::optional<std::string> read(const std::string& path);

    FileSystem& files_;
    std::string root_;
    std::vector<std::string> include_folders_;

    /// Apart from the sources, since reading a manifest may run git.
    Inputs manifests_;
    std::vector<frontend::Package> packages_;
    std::vector<Message> manifest_messages_;

    Inputs sources_;
    std::optional<std::vector<Message>> messages_;
    std::map<size_t, std::unique_ptr<ide::Analysis>> analyses_;
    std::optional<std::vector<frontend::Request>> other_configurations_;
};

/// Where a file is in a program. The same may be loaded as several modules, or as none.
std::vector<const SourceFile*> copies_of(const std::string& path, const ide::Analysis& analysis);

}  // namespace umber::lsp
