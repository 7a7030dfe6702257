#include "tools/cli/variants.h"

#include <map>
#include <set>

#include "ir/support/format.h"
#include "tools/cli/heap.h"
#include "tools/cli/in_order.h"
#include "tools/cli/targets.h"
#include "tools/cli/watcher.h"
#include "tools/lib/codes.h"
#include "tools/lib/variants/header_writer.h"

namespace umber::cli {
namespace {

using variants::Shader;
using variants::Variant;

/// One build of a manifest.
class VariantBuild {
public:
    VariantBuild(Session& session, std::string manifest, bool makes_header)
        : session_(session),
          manifest_(std::move(manifest)),
          name_(session.options.host_name.empty() ? stem_of(manifest_) : session.options.host_name),
          index_(shaders_) {
        if (makes_header) header_.emplace(name_, session.options.target == Target::Spirv);
    }

    /// Returns whether every variant was built.
    bool run(const Batch& batch) {
        read_manifest();
        if (!has_failed_) load_sources();
        if (!has_failed_) build_all(batch);
        return !has_failed_;
    }

    /// Each gives the file that a depfile's rule is for.
    std::string add_header(const std::string& path) {
        session_.outputs.add(path, header_.value().finish(index_));
        return path;
    }
    std::string add_folder(const std::string& folder) {
        create_folder(folder);
        const std::string start = folder.ends_with('/') ? folder : folder + '/';
        std::vector<std::string> files;
        for (const variants::Index::Module& module : index_.modules()) {
            files.push_back(
                format("{}.{}{}", name_, files.size(), extension_of(session_.options.target, module.stage)));
            session_.outputs.add(start + files.back(), module.bytes);
        }
        std::string path = format("{}{}.json", start, name_);
        session_.outputs.add(path, index_.json(files));
        return path;
    }

    /// All that the build read or looked for, the manifest first.
    const CompileResult& inputs() const { return inputs_; }

private:
    struct Job {
        const Shader* shader;
        const Variant* variant;
    };

    void read_manifest() {
        constexpr uint64_t kMostBytes = 16 << 20;
        CompileResult result{.files = {manifest_}};
        FileContents contents = read_file(manifest_, kMostBytes);
        accept({result});
        if (contents.error != 0) throw cannot_read(manifest_, contents.error);

        // TOML nests, too.
        session_.compiler().stacks().run([&] {
            shaders_ = variants::read_manifest(manifest_, std::move(contents.bytes), session_.options, result);
        });
        accept({result});
    }

    CompileOptions options_for(const Variant& variant) const {
        CompileOptions options = session_.options;
        options.entry = variant.entry;
        options.definitions.insert(options.definitions.end(), variant.definitions.begin(), variant.definitions.end());
        return options;
    }

    /// A source may make no sense with its defaults, so it is loaded with the options of its first variant.
    void load_sources() {
        for (const Shader& shader : shaders_) {
            for (const Variant& variant : shader.variants) {
                if (variant.is_excluded) continue;
                jobs_.push_back({&shader, &variant});
                if (modules_.contains(shader.source)) continue;
                LoadResult loaded = session_.compiler().load({shader.source}, options_for(variant));
                modules_[shader.source] = std::move(loaded.module);
                accept({std::move(loaded.report)});
            }
        }
    }

    void build_all(const Batch& batch) {
        std::vector<Session::Compiled> results(jobs_.size());
        const auto compile = [&](size_t at) {
            const Job& job = jobs_[at];
            results[at] = session_.instantiate_aside(*modules_.at(job.shader->source), options_for(*job.variant),
                                                     job.variant->key);
        };
        run_in_order(jobs_.size(), batch.thread_count(jobs_.size()), compile,
                     [&](size_t at) { finish(jobs_[at], std::move(results[at])); });
    }

    void finish(const Job& job, Session::Compiled compiled) {
        const CompileResult& result = compiled.result;
        if (result.outputs.size() > 1) {
            throw bad_usage(
                format("`{}` has several entry points, and a module of this target holds one", job.shader->source),
                "list them in the shader's `entry`");
        }
        if (result.ok()) index_.add(*job.variant, result.outputs.front());
        if (header_) header_->write_new_modules(index_);
        // One mistake would otherwise be told for each of a thousand variants.
        const bool is_first_failure = !result.ok() && failed_shaders_.insert(job.shader).second;
        if (!result.ok() && !is_first_failure) compiled.result.rendered.clear();
        const Status status = result.status;
        accept(std::move(compiled));
        if (!is_first_failure) return;
        session_.report({status, codes::kVariantFailed.id, format("cannot build the variant `{}`", job.variant->key),
                         format("if it is not wanted, `exclude` it in `{}`", manifest_)});
    }

    /// Passes on only the messages and files that are new.
    void accept(Session::Compiled compiled) {
        CompileResult& result = compiled.result;
        has_failed_ = has_failed_ || !result.ok();
        const size_t known = told_.size();
        for (const Message& message : result.messages) {
            const Place& at = message.primary.place;
            if (!result.rendered.empty())
                told_.insert(format("{}:{}:{}: {}", at.path, at.line, at.column, message.text));
        }
        if (told_.size() == known) result.rendered.clear();
        for (const auto list : {&CompileResult::files, &CompileResult::missing_files}) {
            std::erase_if(result.*list, [&](const std::string& path) { return !paths_.insert(path).second; });
            (inputs_.*list).insert((inputs_.*list).end(), (result.*list).begin(), (result.*list).end());
        }
        session_.accept(compiled);
    }

    Session& session_;
    std::string manifest_;
    std::string name_;
    std::vector<Shader> shaders_;
    std::map<std::string, std::shared_ptr<const LoadedModule>> modules_;  ///< By source.
    std::vector<Job> jobs_;
    variants::Index index_;
    std::optional<variants::HeaderWriter> header_;

    CompileResult inputs_;
    std::set<std::string> paths_;
    std::set<std::string> told_;
    std::set<const Shader*> failed_shaders_;
    bool has_failed_ = false;
};

}  // namespace

void build_variants(Session& session, const Batch& batch, Depfiles& depfiles, const std::string& header,
                    const std::string& folder) {
    const std::string manifest = batch.tasks().front().source;
    if (!batch.watches()) prefer_huge_pages();
    for (Watcher watcher(1);; watcher.wait()) {
        session.outputs.reset();
        watcher.begin_round();
        VariantBuild build(session, manifest, !header.empty());
        bool is_fine = false;
        try {
            if (build.run(batch)) {
                const std::string made = header.empty() ? build.add_folder(folder) : build.add_header(header);
                depfiles.add_outputs(0, {made}, build.inputs().files, session.outputs);
                session.outputs.commit();
                is_fine = true;
            }
        } catch (const Failure& failure) {
            session.outputs.discard();
            session.report(failure);
        }
        if (!batch.watches()) return;
        watcher.note(0, build.inputs());
        print(format("{} {}\n", is_fine ? "ok" : "failed", manifest));
    }
}

}  // namespace umber::cli
