// Entry points, and the order in which a module is written: first every function that they reach, which declares the
// types, constants and variables that it uses, and then what depends on all of that.
#include "backends/spirv/emit.h"

#include <algorithm>
#include <cassert>
#include <memory>

#include "backends/spirv/codes.h"
#include "backends/spirv/debug_info.h"
#include "backends/spirv/function_writer.h"
#include "backends/spirv/primitives.h"
#include "backends/spirv/raster.h"
#include "ir/raster.h"

namespace umber::spirv {
namespace {

using ir::AddressSpace;

constexpr spv::ExecutionModel kExecutionModels[] = {
#define UMBER_STAGE(Name, word, name, model, ...) spv::ExecutionModel##model,
#include "ir/stages.def"
};

constexpr std::pair<ir::Stage, Feature> kSubgroupsByStage[] = {
    {ir::Stage::Vertex, Feature::VertexSubgroups},
    {ir::Stage::TessControl, Feature::TessControlSubgroups},
    {ir::Stage::TessEval, Feature::TessEvalSubgroups},
    {ir::Stage::Geometry, Feature::GeometrySubgroups},
    {ir::Stage::Task, Feature::TaskSubgroups},
    {ir::Stage::Mesh, Feature::MeshSubgroups},
    {ir::Stage::RayGeneration, Feature::RayGenerationSubgroups},
    {ir::Stage::ClosestHit, Feature::ClosestHitSubgroups},
    {ir::Stage::AnyHit, Feature::AnyHitSubgroups},
    {ir::Stage::Miss, Feature::MissSubgroups},
    {ir::Stage::Intersection, Feature::IntersectionSubgroups},
    {ir::Stage::Callable, Feature::CallableSubgroups},
};

bool has_specialized_size(const ir::Module& module, const ir::EntryPoint& entry) {
    return ir::has_workgroups(entry.stage) && !std::ranges::all_of(entry.workgroup_size, [&](ir::ConstantId size) {
               return module.known_bits(size).has_value();
           });
}

/// A specialized size is normally the `WorkgroupSize` builtin, which sets the size of every kernel in the module. This
/// finds a kernel that needs `LocalSizeId` instead, because another differs from it.
const ir::EntryPoint* needs_local_size_id(const ir::Module& module, List<ir::EntryPoint> entries) {
    const auto specialized =
        std::ranges::find_if(entries, [&](const ir::EntryPoint& entry) { return has_specialized_size(module, entry); });
    if (specialized == entries.end()) return nullptr;
    const bool differs = std::ranges::any_of(entries, [&](const ir::EntryPoint& entry) {
        return ir::has_workgroups(entry.stage) && entry.workgroup_size != specialized->workgroup_size;
    });
    return differs ? &*specialized : nullptr;
}

/// Holds `latest_environment_needed` to what the writer does.
[[maybe_unused]] bool is_foreseen(List<Feature> features, const ir::Module& module) {
    const TargetEnvironment latest = latest_environment_needed(module);
    return std::ranges::all_of(features, [&](Feature feature) {
        const bool follows_environment =
            feature == Feature::LocalSizeId || feature == Feature::LayerOutput || feature == Feature::ViewportOutput;
        return follows_environment || least_environment(feature) <= latest;
    });
}

class ModuleWriter {
public:
    ModuleWriter(const ir::Module& module, TargetEnvironment environment, const std::optional<DebugOptions>& debug,
                 Span home)
        : module_(module),
          ops_(module),
          sections_(environment),
          declarations_(module, sections_),
          globals_(module, sections_, declarations_),
          debug_(debug ? std::make_unique<DebugInfo>(module, *debug, sections_, declarations_, home) : nullptr),
          functions_(module, sections_, declarations_, globals_, debug_.get(), ops_),
          callees_(module.functions.size()),
          listed_by_(module.globals.size()) {
        sections_.locate = [this](Shortfall& shortfall) {
            shortfall.span = span();
            shortfall.entry = entry_function_;
            shortfall.function = declaring_ ? ir::FunctionId() : current_function_;
        };
    }

    Binary write(List<ir::EntryPoint> entries, const EmitOptions& options) {
        sections_.is_for_text = options.for_text;
        sections_.has_fast_math = options.fast_math;
        sections_.may_demote = ops_.has(ir::Op::Demote) && may_demote(module_, entries);
        keeps_unused_varyings_ = options.keeps_unused_varyings;
        kept_resources_ = options.kept_resources;
        const auto has_stage = [&](ir::Stage stage) {
            return std::ranges::find(entries, stage, &ir::EntryPoint::stage) != entries.end();
        };
        // The variable behind a declared builtin depends on the entry point, so then each gets functions of its own.
        const bool shares_functions = std::ranges::none_of(module_.declarations, [](const auto& declaration) {
            return declaration.kind == ir::SpirvDeclaration::Kind::Builtin;
        });
        mixes_vertex_and_fragment_ = shares_functions && has_stage(ir::Stage::Vertex) && has_stage(ir::Stage::Fragment);
        functions_.use_memory_model(needs_memory_model(module_, entries, ops_));
        std::vector<FunctionUses> written;
        written.reserve(entries.size());
        keeps_uses_ = shares_functions && entries.size() > 1;
        for (const ir::EntryPoint& entry : entries) {
            if (!shares_functions) functions_.dedicate_to(entry);
            const bool is_main = entries.size() == 1 && !options.keep_names;
            written.push_back(write_entry_point(entry, is_main ? "main" : module_.names.text(entry.name)));
        }
        for (size_t index = 0; index < entries.size(); ++index) {
            for (const ir::GlobalId global : written[index].globals) {
                declaring_ = module_.globals[global].span;
                globals_.note_use(global, entries[index].stage, written[index].has_barrier);
                if (debug_ && module_.globals[global].space != AddressSpace::Device)
                    debug_->describe_global(module_.globals[global], globals_.variable(global));
            }
            if (debug_) debug_->describe_entry_point(module_.functions[entries[index].function]);
        }
        if (functions_.has_memory_model()) sections_.require(Feature::MemoryModel);
        // Flags that no ray ever takes along still need one of the two extensions that define them.
        if (sections_.is_required(Feature::PrimitiveCulling) && !sections_.is_required(Feature::RayTracing)) {
            sections_.require(Feature::RayQuery);
        }
        globals_.decorate_access();
        declarations_.require_remaining_narrow_types();
        return sections_.join();
    }

    /// Of what was being written.
    Span span() const { return declaring_ ? declaring_ : functions_.span(); }
    const std::vector<Shortfall>& shortfalls() const { return sections_.shortfalls(); }

private:
    struct Callee {
        uint32_t uses = UINT32_MAX;  ///< In `kept_uses_`, once it is written.
        Word reached_by = 0;         ///< The last entry point to reach it.
    };

    /// Each gets a function of its own, even if another shares the body, since execution modes belong to the function.
    FunctionUses write_entry_point(const ir::EntryPoint& entry, std::string_view name) {
        const Word id = sections_.new_id();
        entry_function_ = current_function_ = entry.function;
        FunctionUses uses = write_functions(entry.function, entry.stage, id, name);
        declaring_ = entry.span;
        for (const ir::GlobalId global : entry.interface) {
            const bool is_kept = std::ranges::find(kept_resources_, global) != kept_resources_.end();
            if (is_kept) globals_.variable(global);
            if (is_kept || matters_unused(module_.globals[global], entry.stage)) add_global(uses, global, id);
        }

        WordList operands;
        append_text(operands, name);
        for (const ir::GlobalId global : uses.globals) {
            const AddressSpace space = module_.globals[global].space;
            const bool is_listed =
                sections_.has_spirv_1_4() || space == AddressSpace::Input || space == AddressSpace::Output;
            if (is_listed && space != AddressSpace::Device) operands.push_back(globals_.variable(global));
        }
        operands.append(uses.subgroup_inputs);
        for (const Word input : uses.declared_inputs) {
            if (std::ranges::count(uses.subgroup_inputs, input) == 0) operands.push_back(input);
            if (entry.stage == ir::Stage::Fragment) globals_.note_builtin_input_in_fragment(input);
        }
        operands.append(uses.ray_variables);
        if (ir::stages::kRayTracing.contains(entry.stage)) sections_.require(Feature::RayTracing);
        if (ir::stages::kRayTracing.contains(entry.stage) && entry.stage != ir::Stage::AnyHit) {
            for (const Word input : uses.subgroup_inputs) globals_.note_volatile(input);
        }
        require_subgroups_in(entry.stage, uses);
        sections_.entry_points.write(spv::OpEntryPoint, {kExecutionModels[static_cast<size_t>(entry.stage)], id},
                                     operands);
        if (ir::has_workgroups(entry.stage)) write_workgroup_size(entry, id);
        declare_primitives(entry, id, sections_);
        if (entry.stage == ir::Stage::Fragment) declare_fragment_modes(module_, entry, id, sections_);
        write_float_modes(uses, id);
        for (const ir::DeclarationId declared : uses.mode_declarations) write_declared_modes(declared, id);
        declaring_ = {};
        return uses;
    }

    void require_subgroups_in(ir::Stage stage, const FunctionUses& uses) {
        if (!uses.has_subgroup_op || stage == ir::Stage::Compute) return;
        if (stage != ir::Stage::Fragment) {
            for (const auto& [owner, feature] : kSubgroupsByStage) {
                if (owner == stage) sections_.require(feature);
            }
            if (uses.has_quad_op) sections_.require(Feature::VertexQuads);
            return;
        }
        sections_.require(Feature::FragmentSubgroups);
        for (const Word input : uses.subgroup_inputs) globals_.note_builtin_input_in_fragment(input);
    }

    /// The next stage may read any output, and an input taken per sample makes the shader run for each sample.
    bool matters_unused(const ir::Global& global, ir::Stage stage) const {
        const bool is_varying = stage == ir::Stage::Fragment && global.builtin == ir::Builtin::None;
        if (global.space == AddressSpace::Input && is_varying && keeps_unused_varyings_) return true;
        return global.space == AddressSpace::Output || global.space == AddressSpace::TaskPayload ||
               (stage == ir::Stage::Fragment && ir::asks_for_each_sample(global));
    }

    void add_global(FunctionUses& uses, ir::GlobalId global, Word entry) {
        if (std::exchange(listed_by_[global], entry) != entry) uses.globals.push_back(global);
    }

    /// Writes an entry point's function and those that it is the first to reach. Gives what they use between them.
    FunctionUses write_functions(ir::FunctionId function, ir::Stage stage, Word entry, std::string_view name) {
        FunctionUses all;
        const auto add = [&](const FunctionUses& uses) {
            all.add_needs_of(uses);
            for (const ir::GlobalId global : uses.globals) add_global(all, global, entry);
            for (const ir::FunctionId callee : uses.callees) {
                if (std::exchange(callees_[callee].reached_by, entry) != entry) all.callees.push_back(callee);
            }
        };
        add(functions_.write(function, entry, name, stage));
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
        for (size_t next = 0; next < all.callees.size(); ++next) {
            const ir::FunctionId callee = all.callees[next];
            if (const uint32_t kept = callees_[callee].uses; kept != UINT32_MAX) {
                add(kept_uses_[kept]);
                continue;
            }
            current_function_ = callee;
            const FunctionUses& uses = functions_.write(
                callee, functions_.callee_id(callee), module_.names.text(module_.functions[callee].name),
                mixes_vertex_and_fragment_ ? std::nullopt : std::optional(stage));
            add(uses);
            if (!keeps_uses_) continue;
            callees_[callee].uses = size32(kept_uses_);
            kept_uses_.push_back(uses);
        }
        return all;
    }

    void write_workgroup_size(const ir::EntryPoint& entry, Word id) {
        WordList sizes;
        if (has_specialized_size(module_, entry)) {
            for (const ir::ConstantId size : entry.workgroup_size) sizes.push_back(declarations_.constant(size));
            if (sections_.environment() >= TargetEnvironment::Vulkan1_3) {
                sections_.require(Feature::LocalSizeId);
                return sections_.execution_modes.write(spv::OpExecutionModeId, {id, spv::ExecutionModeLocalSizeId},
                                                       sizes);
            }
            if (!std::exchange(has_size_builtin_, true)) {
                const Word type = declarations_.type(Numeric{.lanes = 3});
                const Word builtin = sections_.declare(spv::OpSpecConstantComposite, type, sizes);
                sections_.decorate(builtin, spv::DecorationBuiltIn, {spv::BuiltInWorkgroupSize});
            }
            sizes.clear();
        }
        for (const ir::ConstantId size : entry.workgroup_size) {
            sizes.push_back(static_cast<Word>(module_.constants[size].bits));
        }
        write_mode(id, spv::ExecutionModeLocalSize, sizes);
    }

    void write_float_modes(const FunctionUses& uses, Word id) {
        for (const Word width : {16U, 32U, 64U}) {
            if ((uses.precise_widths & width) == 0) continue;
            sections_.require(width == 16 ? Feature::Precise16 : width == 32 ? Feature::Precise32 : Feature::Precise64);
            write_mode(id, spv::ExecutionModeSignedZeroInfNanPreserve, {width});
        }
    }

    /// Passes over those that the entry point has already.
    void write_declared_modes(ir::DeclarationId declaration, Word entry) {
        for (const ir::SpirvDeclaration::Mode& mode : module_.declarations[declaration].modes) {
            WordList operands{entry, mode.number};
            operands.append(mode.literals);
            Words instruction;
            instruction.write(spv::OpExecutionMode, operands);
            const List<Word> all = sections_.execution_modes.all(), words = instruction.all();
            if (std::search(all.begin(), all.end(), words.begin(), words.end()) == all.end()) {
                sections_.execution_modes.append(instruction);
            }
        }
    }

    void write_mode(Word entry, spv::ExecutionMode mode, Operands operands = {}) {
        sections_.execution_modes.write(spv::OpExecutionMode, {entry, mode}, operands);
    }

    const ir::Module& module_;
    UsedOps ops_;
    Sections sections_;
    Declarations declarations_;
    Globals globals_;
    std::unique_ptr<DebugInfo> debug_;
    FunctionWriter functions_;
    IdVector<ir::FunctionId, Callee> callees_;
    std::vector<FunctionUses> kept_uses_;
    bool keeps_uses_ = false;  ///< Whether a later entry point may call a function that is written already.
    IdVector<ir::GlobalId, Word> listed_by_;  ///< The last entry point to list each.
    List<ir::GlobalId> kept_resources_;
    bool keeps_unused_varyings_ = false;
    bool has_size_builtin_ = false;
    bool mixes_vertex_and_fragment_ = false;  ///< Whether one function may serve both.
    Span declaring_;
    ir::FunctionId entry_function_;
    ir::FunctionId current_function_;
};

}  // namespace

std::optional<Binary> emit(const ir::Module& module, List<ir::EntryPoint> entry_points, const EmitOptions& options,
                           Diagnostics& diagnostics) {
    TargetEnvironment environment = options.environment.value_or(TargetEnvironment::Vulkan1_1);
    if (const ir::EntryPoint* entry = needs_local_size_id(module, entry_points)) {
        if (options.environment && environment < TargetEnvironment::Vulkan1_3) {
            diagnostics
                .report(kNeedsNewerVulkan, entry->span,
                        "before Vulkan 1.3, a kernel whose workgroup size is specialized cannot share a module with "
                        "kernels of another size")
                .help("target `vulkan1.3`, or build one entry point to a module with `--entry` or `--out-dir`");
            return std::nullopt;
        }
        environment = TargetEnvironment::Vulkan1_3;
    }

    const auto source_span = [&](Span span) { return options.debug ? options.debug->places->source_span(span) : span; };
    // Much of a module depends on its version, so one that turns out to need a later version is written again.
    for (;;) {
        ModuleWriter writer(module, environment, options.debug, module.functions[entry_points.front().function].span);
        try {
            Binary binary = writer.write(entry_points, options);
            assert(is_foreseen(binary.features, module));
            if (writer.shortfalls().empty()) return binary;
        } catch (const LimitExceeded& exceeded) {
            exceeded.limit->report(source_span(writer.span()), diagnostics);
            return std::nullopt;
        }
        for (Shortfall shortfall : writer.shortfalls()) {
            environment = std::max(environment, shortfall.needed);
            shortfall.span = source_span(shortfall.span);
            if (options.debug) shortfall.function = {};
            if (options.environment) report(shortfall, *options.environment, module, diagnostics);
        }
        if (options.environment) return std::nullopt;
    }
}

}  // namespace umber::spirv
