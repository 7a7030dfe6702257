#include "tools/lib/link.h"

#include <algorithm>
#include <map>

#include "ir/codes.h"
#include "tools/lib/messages.h"

namespace umber {
namespace {

/// The files of several compilations in one map, so that one diagnostic can point into them all.
class JoinedSources {
public:
    const SourceMap& map() const { return map_; }

    ir::StageSignature adopt(const LinkedStage& stage) {
        ir::StageSignature signature = stage.entry->signature;
        const SourceMap* sources = stage.output->sources.get();
        signature.span = adopt(sources, signature.span);
        if (signature.task_payload) signature.task_payload->span = adopt(sources, signature.task_payload->span);
        for (auto* ports : {&signature.inputs, &signature.outputs}) {
            for (ir::StagePort& port : *ports) port.span = adopt(sources, port.span);
        }
        return signature;
    }

private:
    Span adopt(const SourceMap* sources, Span span) {
        const SourceFile* file = sources != nullptr ? sources->file_of(span) : nullptr;
        if (file == nullptr) return {};
        const SourceFile*& copy = copies_[{file->path, file->text}];
        if (copy == nullptr) copy = map_.add_file(file->path, std::string(file->text));
        if (copy == nullptr) return {};
        span = sources->spelling(span);
        return {span.begin - file->first_offset + copy->first_offset,
                span.end - file->first_offset + copy->first_offset};
    }

    SourceMap map_;
    std::map<std::pair<std::string_view, std::string_view>, const SourceFile*> copies_;
};

size_t place_in_draw(const LinkedStage& stage) {
    return static_cast<size_t>(std::ranges::find(ir::kDrawOrder, stage.entry->stage) - std::begin(ir::kDrawOrder));
}

/// The entry points of one file are numbered together. Those of two files each start at binding 0.
void check_shared_bindings(const reflect::EntryPoint& first, Span first_span, const reflect::EntryPoint& second,
                           Span second_span, Diagnostics& diagnostics) {
    using reflect::ResourceKind;
    for (const reflect::Resource& a : first.resources) {
        for (const reflect::Resource& b : second.resources) {
            if (a.kind == ResourceKind::PushConstants || b.kind == ResourceKind::PushConstants) continue;
            if (a.set != b.set || a.binding != b.binding) continue;
            const auto type_name = [](const reflect::EntryPoint& entry, const reflect::Resource& resource) {
                return resource.is_buffer() ? entry.types[resource.type].name : "";
            };
            const bool is_same_kind = a.kind == b.kind && (a.image == b.image || a.is_aliased || b.is_aliased);
            const bool is_shared = a.name == b.name || type_name(first, a) == type_name(second, b);
            if (is_same_kind && is_shared) continue;
            diagnostics
                .report(is_same_kind ? codes::kSuspectLink : codes::kStagesDisagree, second_span,
                        "`{}` of `{}` and `{}` of `{}` are different {} at set {}, binding {}", a.name, first.name,
                        b.name, second.name, is_same_kind ? "buffers" : "kinds of resource", a.set, a.binding)
                .label(format("takes `{}`", b.name))
                .label(first_span, format("takes `{}`", a.name))
                .help("move one of them with `#[bind(set, binding)]` or `#[set(n)]`");
        }
    }
}

}  // namespace

CompileResult link_stages(List<LinkedStage> stages, const CompileOptions& style) {
    std::vector<LinkedStage> ordered(stages.begin(), stages.end());
    std::erase_if(ordered, [](const LinkedStage& stage) { return place_in_draw(stage) == std::size(ir::kDrawOrder); });
    std::ranges::stable_sort(ordered, {}, place_in_draw);

    JoinedSources sources;
    Diagnostics diagnostics;
    std::vector<ir::StageSignature> signatures;
    for (size_t i = 0; i < ordered.size(); ++i) {
        const ir::StageSignature& signature = signatures.emplace_back(sources.adopt(ordered[i]));
        if (i > 0 && signatures[i - 1].stage == signature.stage) {
            diagnostics
                .report(codes::kStagesDisagree, signature.span, "`{}` and `{}` are both {} shaders, and a draw has one",
                        signatures[i - 1].name, signature.name, ir::info(signature.stage).name)
                .label(signatures[i - 1].span, "the other");
            break;
        }
        if (i > 0) ir::check_link(signatures[i - 1], signature, diagnostics);
        for (size_t earlier = 0; earlier < i; ++earlier) {
            check_shared_bindings(*ordered[earlier].entry, signatures[earlier].span, *ordered[i].entry, signature.span,
                                  diagnostics);
        }
    }

    CompileResult result{.error_format = style.error_format, .color = style.color};
    for (const Diagnostic& diagnostic : diagnostics.all()) add_message(diagnostic, sources.map(), style, result);
    if (std::ranges::any_of(result.messages, &Message::is_error)) result.status = Status::ProgramError;
    return result;
}

}  // namespace umber
