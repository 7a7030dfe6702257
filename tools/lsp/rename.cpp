// A rename is tried out before it is offered: each program that it touches is checked again, and must mean what it did.
#include "frontend/ide/rename.h"

#include "frontend/ide/doc_comments.h"
#include "frontend/sema/describe.h"
#include "stdlib/stdlib.h"
#include "tools/lib/packages/git.h"
#include "tools/lsp/requests.h"

namespace umber::lsp {
namespace {

void refuse_for(const std::string& obstacle) {
    if (!obstacle.empty()) throw Refusal{ErrorCode::RequestFailed, "cannot rename: " + obstacle};
}

struct NameToChange {
    View view;
    const ide::Occurrence* occurrence;
    std::string spelling;
};

NameToChange name_to_change(Workspace& workspace, const Json& params) {
    const Subject subject(workspace, params);
    const uint32_t cursor = subject.cursor(params);
    const std::optional<View> view = workspace.view_of_name(subject.path, cursor);
    const ide::Occurrence* name = view ? view->analysis().index().at(view->file->first_offset + cursor) : nullptr;
    if (name == nullptr) throw Refusal{ErrorCode::RequestFailed, "there is nothing to rename here"};
    ide::Analysis& analysis = view->analysis();
    refuse_for(ide::obstacle_to_renaming(analysis, *name));
    return {*view, name, std::string(ide::without_escape(analysis.sources().text(name->span)))};
}

class Renaming {
public:
    Renaming(Workspace& workspace, const NameToChange& old, std::string name)
        : workspace_(workspace),
          old_(old),
          name_(std::move(name)),
          uses_(workspace.find_uses(old.view, *old.occurrence)) {
        const std::string cache = packages::cache_folder();
        const std::string fetched = cache.empty() ? "" : canonical_folder(cache + "git");
        for (const Uses& uses : uses_) {
            for (const ide::Occurrence* use : uses.occurrences) {
                // The others are `Self`, and what `use ... as` has made of it.
                if (ide::without_escape(uses.analysis().sources().text(use->span)) != old.spelling) continue;
                const auto [span, text] = ide::renamed(uses.analysis(), *use, name_);
                const Site site = site_of(uses.analysis(), span);
                if (!fetched.empty() && site.path.starts_with(fetched))
                    refuse_for(format("`{}` belongs to a package that was fetched with git", old.spelling));
                edits_[site.path][{site.begin, site.end}] = text;
                if (use->role == ide::Role::Module && use->is_declaration()) move_files(uses.analysis(), *use->def);
            }
        }
    }

    void try_out() const {
        std::map<std::string, std::string> texts;
        for (const auto& [path, edits] : edits_) {
            std::string& text = texts[path] = workspace_.files.text(path)->content();
            for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
                text.replace(edit->first.first, edit->first.second - edit->first.first, edit->second);
        }
        for (const Uses& uses : uses_) {
            const ide::Analysis after(stdlib::standard_library(),
                                      adapted(uses.project->request_with(uses.configuration, texts)));
            if (after.error_count() > uses.analysis().error_count() ||
                ide::bindings_of(after) != ide::bindings_of(uses.analysis())) {
                refuse_for(format("`{}` would clash with another name, or change what one means, in `{}`", name_,
                                  uses.project->root()));
            }
        }
    }

    /// A word in code that no configuration keeps may be a use, and is the programmer's to judge.
    void warn_of_unseen_words() const {
        std::map<Site, bool> is_understood;
        for (const Uses& uses : uses_) {
            for (const auto& [span, is_known] : ide::words_spelt(uses.analysis(), old_.spelling))
                is_understood[site_of(uses.analysis(), span)] |= is_known;
        }
        const Span reach = ide::reach_of(old_.view.analysis(), *old_.occurrence);
        const Site within = reach ? site_of(old_.view.analysis(), reach) : Site();
        std::vector<std::string> places;
        for (const auto& [site, is_known] : is_understood) {
            if (is_known || (reach && (site.path != within.path || site.begin < within.begin || site.end > within.end)))
                continue;
            places.push_back(
                format("{}:{}", site.path, workspace_.files.text(site.path)->position_of(site.begin).line + 1));
        }
        if (places.empty()) return;
        workspace_.warnings.push_back(format("`{}` was not renamed in code that is not checked, at {}", old_.spelling,
                                             sema::quoted_list(places)));
    }

    Json to_json() const {
        FileSystem& files = workspace_.files;
        Json by_uri = Json::object(), steps = Json::array();
        for (const auto& [path, edits] : edits_) {
            Json& list = by_uri[files.uri_of(path)];
            for (const auto& [range, text] : edits)
                list.push_back(edit_json(*files.text(path), range.first, range.second, text));
            const auto open = files.documents().find(path);
            const Json version = open != files.documents().end() ? Json(open->second.version) : Json();
            steps.push_back({{"textDocument", {{"uri", files.uri_of(path)}, {"version", version}}}, {"edits", list}});
        }
        if (moves_.empty()) return {{"changes", std::move(by_uri)}};
        for (const auto& [from, to] : moves_)
            steps.push_back({{"kind", "rename"}, {"oldUri", files.uri_of(from)}, {"newUri", files.uri_of(to)}});
        return {{"documentChanges", std::move(steps)}};
    }

private:
    /// Follows the files that move, and an option that changes its name.
    frontend::Request adapted(frontend::Request request) const {
        request.read_file = [this, read = std::move(request.read_file)](const std::string& path) {
            for (const auto& [from, to] : moves_) {
                if (path == to || path.starts_with(to + "/")) return read(from + path.substr(to.size()));
            }
            return read(path);
        };
        const auto option = std::ranges::find(request.definitions, old_.spelling, &frontend::Definition::name);
        if (option != request.definitions.end())
            request.definitions.push_back({std::string(ide::without_escape(name_)), option->value});
        return request;
    }

    /// A module's file, and the folder of those within it, go by its name.
    void move_files(ide::Analysis& analysis, const sema::Def& module) {
        const sema::ModuleSource* source = analysis.program().module_sources.find(module.id);
        if (source == nullptr) return;
        const std::string stem = source->folder.substr(0, source->folder.size() - 1);
        const std::string new_stem = stem.substr(0, stem.rfind('/') + 1).append(ide::without_escape(name_));
        if (source->file == stem + ".umb") add_move(source->file, new_stem + ".umb");
        const auto is_within = [&](const SourceFile* file) { return file->path.starts_with(source->folder); };
        if (std::ranges::any_of(ide::files_of(analysis.sources()), is_within)) add_move(stem, new_stem);
    }

    void add_move(const std::string& from, const std::string& to) {
        if (!workspace_.client.renames_files)
            refuse_for("the module's file must be renamed too, which this editor cannot do");
        if (workspace_.files.stamp(canonical_path(to)) != 0) refuse_for(format("`{}` exists already", to));
        moves_[from] = to;
    }

    Workspace& workspace_;
    const NameToChange& old_;
    std::string name_;
    std::vector<Uses> uses_;
    std::map<std::string, std::map<std::pair<uint32_t, uint32_t>, std::string>> edits_;  ///< By path and range.
    std::map<std::string, std::string> moves_;
};

}  // namespace

Json prepare_rename(Workspace& workspace, const Json& params) {
    const NameToChange old = name_to_change(workspace, params);
    const Site site = site_of(old.view.analysis(), old.occurrence->span);
    return range_json(*workspace.files.text(site.path), site.begin, site.end);
}

Json rename(Workspace& workspace, const Json& params) {
    const std::string name = params.at("newName").get<std::string>();
    const NameToChange old = name_to_change(workspace, params);
    refuse_for(ide::obstacle_to_name(name, old.occurrence->role));
    if (ide::without_escape(name) == old.spelling) return {{"changes", Json::object()}};
    const Renaming renaming(workspace, old, name);
    renaming.try_out();
    renaming.warn_of_unseen_words();
    return renaming.to_json();
}

}  // namespace umber::lsp
