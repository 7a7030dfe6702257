// The stages after the optimiser, for a program that is or may be specialised.
#include <algorithm>

#include "tools/lib/compilation.h"
#include "tools/lib/general_program.h"

namespace umber {
namespace {

CompileOptions without_callbacks(CompileOptions options) {
    options.read_file = nullptr;
    options.on_pass = nullptr;
    options.custom_passes.clear();
    return options;
}

/// The resources that an entry point uses.
std::vector<ir::GlobalId> used_resources(const ir::Module& module, List<reflect::EntryPoint> descriptions) {
    std::vector<ir::GlobalId> used;
    for (size_t index = 0; index < descriptions.size(); ++index) {
        for (const ir::GlobalId id : module.entry_points[index].interface) {
            const ir::Global& global = module.globals[id];
            const auto is_it = [&](const reflect::Resource& resource) {
                return resource.is_used && resource.name == module.names.text(global.name);
            };
            if (global.space <= ir::AddressSpace::Handle && std::ranges::any_of(descriptions[index].resources, is_it)) {
                used.push_back(id);
            }
        }
    }
    return used;
}

/// OpenGL has a unit for each pair of a texture and a sampler that the code uses, so less code would move them.
cross::Options with_texture_units(cross::Options options, const reflect::EntryPoint& translated) {
    for (const reflect::Resource& resource : translated.resources) {
        for (const reflect::Slot& slot : resource.slots) {
            if (slot.kind != reflect::Slot::Kind::TextureUnit) continue;
            options.slots.push_back({.resource = format("{}+{}", resource.name, slot.sampler), .index = slot.index});
        }
    }
    return options;
}

}  // namespace

Compilation::Compilation(const GeneralProgram& general, List<FieldValue> fields)
    : Compilation(general.source, general.options) {
    general_ = &general;
    baked_fields_.insert(baked_fields_.end(), fields.begin(), fields.end());
    sources_ = general.sources;
    result_ = general.result;
    emit_options_ = general.emit_options;
    report_table_ = general.report_table;
    text_versions_ = general.text_versions;
    pipeline_.has_checks = checks() != Checks::Off;
}

void Compilation::write_general(ir::Module module) {
    const auto general = std::make_shared<GeneralProgram>(GeneralProgram{
        .source = Source{source_.path},
        .options = without_callbacks(options_),
        .sources = sources_,
        .entry_points = describe_entry_points(module),
        .result = result_,
        .emit_options = emit_options_,
        .report_table = report_table_,
        .text_versions = text_versions_,
    });
    general->result.stages.clear();
    if (!language_of(options_.target)) {
        general->emit_options.kept_resources = used_resources(module, general->entry_points);
    }
    if (debug_places_) general->debug_places.emplace(*debug_places_, general->sources);
    general->module = std::make_shared<const ir::Module>(std::move(module));
    general_ = general.get();
    if (options_.specializable) result_.general = general;

    const bool has_texture_units = options_.target == Target::Glsl || options_.target == Target::GlslEs;
    if (baked_fields_.empty() || has_texture_units) write_outputs(ir::Module::copy_of(general->module));
    for (size_t index = 0; has_texture_units && index < result_.outputs.size(); ++index) {
        general->text_options.push_back(with_texture_units(options_.text, result_.outputs[index].entry_points.front()));
    }
    if (!baked_fields_.empty() && !has_failed()) {
        result_.outputs.clear();
        write_specialized();
    }
    general_ = nullptr;
}

void Compilation::write_specialized() {
    const std::vector<passes::KnownBlock> blocks = known_blocks(*general_, baked_fields_, diagnostics_);
    if (diagnostics_.has_errors()) {
        result_.status = Status::BadRequest;
        return;
    }
    emit_options_ = general_->emit_options;
    if (general_->debug_places) {
        pipeline_.debug_places = &debug_places_.emplace(*general_->debug_places, sources_);
        emit_options_.debug->places = pipeline_.debug_places;
    }
    ir::Module module = ir::Module::copy_of(general_->module);
    passes::PipelineOptions pipeline = pipeline_;
    if (options_.target == Target::Interpreter) pipeline.optimize = false;
    passes::specialize(module, blocks, pipeline);
    write_outputs(std::move(module));
}

const cross::Options& Compilation::text_options(size_t entry) const {
    return general_ != nullptr && entry < general_->text_options.size() ? general_->text_options[entry] : options_.text;
}

}  // namespace umber
