#include "tools/doc/site.h"

#include <filesystem>

#include "frontend/sema/check_items.h"
#include "frontend/sema/collect.h"
#include "frontend/steps.h"
#include "ir/support/render_diagnostics.h"
#include "stdlib/stdlib.h"
#include "tools/doc/pages.h"
#include "tools/lib/codes.h"
#include "tools/lib/compilation.h"
#include "tools/lib/files.h"
#include "tools/lib/messages.h"
#include "tools/lib/packages/manifest.h"
#include "tools/lib/packages/resolve.h"
#include "tools/lib/split_definition.h"

namespace umber::doc {
namespace {

class SiteMaker {
public:
    SiteMaker(const Compiler& compiler, const Subject& subject, const CompileOptions& options)
        : compiler_(compiler), subject_(subject), options_(options) {}

    Site make() {
        if (subject_.path.empty() || (find_root() && check())) compiler_.stacks().run([&] { write(); });
        for (Diagnostic& diagnostic : arrange_diagnostics(sources_, diagnostics_)) {
            add_message(std::move(diagnostic), sources_, options_, site_.report);
            if (site_.report.ok() && site_.report.messages.back().is_error) site_.report.status = Status::ProgramError;
        }
        if (!site_.report.ok()) site_.files.clear();
        return std::move(site_);
    }

private:
    Diagnostic& refuse(std::string_view reason) {
        site_.report.status = Status::BadRequest;
        return diagnostics_.report(codes::kBadUsage, {}, "cannot document `{}`: {}", subject_.path, reason);
    }

    bool find_root() {
        std::error_code ignored;
        const std::string& path = subject_.path;
        if (std::filesystem::is_directory(path, ignored)) return find_root_in(path.ends_with('/') ? path : path + '/');
        if (path.ends_with(packages::kManifestName)) return find_root_in(std::string(folder_of(path)));
        // A pipe could not be read a second time.
        if (path.ends_with(".uir") || (std::filesystem::exists(path, ignored) && !is_regular_file(path))) {
            refuse("it is not a source file");
            return false;
        }
        root_ = path;
        name_ = stem_of(path);
        return true;
    }

    bool find_root_in(const std::string& folder) {
        const std::string path = folder + std::string(packages::kManifestName);
        FileContents contents = read_file(path, packages::kMaxManifestBytes);
        if (contents.error != 0) {
            refuse(format("its `umber.toml` cannot be read: {}", describe_error(contents.error)))
                .help("name a package's folder or a source file, or use `--std` for the standard library");
            return false;
        }
        const auto manifest =
            packages::parse_manifest(*sources_.add_file(path, std::move(contents.bytes)), diagnostics_);
        if (!manifest) return false;
        name_ = manifest->name.value;
        if (manifest->root.span) root_ = folder + manifest->root.value;
        for (const char* file : {"src/lib.umb", "lib.umb", "src/main.umb", "main.umb"}) {
            if (root_.empty() && is_regular_file(folder + file)) root_ = folder + file;
        }
        if (root_.empty()) refuse("the package has no root file").help("create `src/lib.umb`, or name a source file");
        return !root_.empty();
    }

    bool check() {
        CompileOptions options = options_;
        options.check_only = true;
        options.optimize = false;
        site_.report = compiler_.compile({root_}, options);
        return site_.report.ok();
    }

    frontend::Request request() {
        frontend::Request request{.packages = {{root_}}, .include_folders = options_.include_folders};
        request.read_file = [](const std::string& path) -> std::optional<std::string> {
            if (path.empty()) return "";
            if (!is_regular_file(path)) return std::nullopt;
            return read_file(path, Compilation::kMaxFileBytes).bytes;
        };
        if (root_.empty()) return request;
        request.packages =
            packages::resolve(root_, sources_, diagnostics_, {site_.report.files, site_.report.missing_files});
        for (const std::string& text : options_.definitions) request.definitions.push_back(split_definition(text));
        return request;
    }

    /// The program, every package that it can reach, and the standard library.
    std::vector<Package> load_packages(sema::Program& program) const {
        frontend::check_program(program);
        for (size_t i = 0; i < program.request.packages.size(); ++i) {
            for (const auto& dependency : program.request.packages[i].dependencies)
                members_of(program,
                           find_package(program, program.packages[i], program.symbols.intern(dependency.name)));
        }
        check_items(program);

        std::vector<Package> packages;
        if (!root_.empty()) packages.push_back({program.root(), name_, subject_.shows_private});
        for (size_t i = 0; i < program.def_count(); ++i) {
            Def* def = program.def_at(i);
            if (def->is(DefKind::Module) && def->parent == nullptr && def->name)
                packages.push_back({def, std::string(program.text(def->name))});
        }
        packages.push_back({program.standard, "std"});
        return packages;
    }

    void write() {
        const frontend::Request wanted = request();
        if (diagnostics_.has_errors()) return;
        // The check has shown the program's warnings, and looking up a link may report errors that are none.
        Diagnostics unheard;
        frontend::Workspace workspace(&stdlib::standard_library().definitions, wanted, sources_, unheard);
        const bool is_whole = workspace.attempt([&] {
            const std::vector<Package> packages = load_packages(workspace.program);
            if (!unheard.has_errors()) site_.files = write_pages(Outline(workspace.program, packages), diagnostics_);
        });
        if (!is_whole || site_.files.empty()) diagnostics_ = unheard;
    }

    const Compiler& compiler_;
    const Subject& subject_;
    const CompileOptions& options_;
    SourceMap sources_ = frontend::sources_extending(stdlib::standard_library());
    Diagnostics diagnostics_;
    std::string root_;
    std::string name_;
    Site site_;
};

}  // namespace

Site make_site(const Compiler& compiler, const Subject& subject, const CompileOptions& options) {
    return SiteMaker(compiler, subject, options).make();
}

}  // namespace umber::doc
