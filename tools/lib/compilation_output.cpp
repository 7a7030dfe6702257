// The last stages of a compilation to SPIR-V or IR.
#include "backends/reflect/host/code.h"
#include "backends/reflect/needs.h"
#include "backends/reflect/reflect.h"
#include "backends/spirv/codes.h"
#include "ir/text.h"
#include "tools/lib/codes.h"
#include "tools/lib/compilation.h"
#include "tools/lib/general_program.h"
#include "tools/lib/spirv_tools.h"

namespace umber {

void Compilation::write_ir(const ir::Module& module) {
    if (options_.check_only) return;
    result_.outputs.push_back({.text = ir::print(module), .entry_points = describe_entry_points(module)});
    finish_pass("print IR");
}

void Compilation::write_spirv(ir::Module& module) {
    std::vector<reflect::EntryPoint> descriptions = describe_entry_points(module);
    passes::legalize_for_spirv(module, pipeline_);
    const size_t count = options_.output_per_entry ? 1 : descriptions.size();
    for (size_t first = 0; first < descriptions.size(); first += count) {
        emit(module, {&module.entry_points[first], count}, {&descriptions[first], count});
    }
}

std::vector<reflect::EntryPoint> Compilation::describe_entry_points(const ir::Module& module) const {
    if (general_ != nullptr) return general_->entry_points;
    std::vector<reflect::EntryPoint> descriptions;
    for (const ir::EntryPoint& entry : module.entry_points) {
        reflect::EntryPoint description =
            describes_entry_points() ? reflect::describe(module, entry, source_interface_) : reflect::EntryPoint();
        description.name = description.symbol = module.names.text(entry.name);
        description.stage = entry.stage;
        descriptions.push_back(std::move(description));
    }
    return descriptions;
}

void Compilation::emit(const ir::Module& module, List<ir::EntryPoint> entry_points,
                       std::span<reflect::EntryPoint> descriptions) {
    std::optional<spirv::Binary> binary = spirv::emit(module, entry_points, emit_options_, diagnostics_);
    finish_pass("emit SPIR-V");
    if (!binary) return;
    if (!inspect(*binary)) return;
    if (describes_entry_points()) {
        reflect::ModuleNeeds needs = reflect::read_needs(binary->words);
        needs.declared_features = std::move(binary->declared_features);
        needs.declared_extensions = std::move(binary->declared_extensions);
        for (reflect::EntryPoint& description : descriptions) description.needs = needs;
    }

    Output& output = result_.outputs.emplace_back();
    if (options_.target == Target::SpirvAssembly && !options_.check_only) {
        output.text = disassemble_spirv(*binary);
        finish_pass("disassemble");
    }
    if (options_.target == Target::CHeader && !options_.check_only) {
        const bool is_one_of_several = entry_points.size() < module.entry_points.size();
        output.text = reflect::write_c_header(
            binary->words, is_one_of_several ? result_.host_name + "_" + descriptions[0].name : result_.host_name);
    }
    output.words = std::move(binary->words);
    output.environment = binary->environment;
    output.features = std::move(binary->features);
    output.entry_points.assign(std::make_move_iterator(descriptions.begin()),
                               std::make_move_iterator(descriptions.end()));
    if (entry_points.size() == 1 && !options_.keep_names) output.entry_points.front().symbol = "main";
}

bool Compilation::inspect(const spirv::Binary& binary) {
    const bool disassembles = options_.target == Target::SpirvAssembly;
    if (!disassembles && !options_.validate && !options_.keep_stages) return true;
    const std::string novelty = find_novelty(binary);
    if (novelty.empty()) {
        keep_stage(binary);
        if (options_.validate) {
            validate_spirv(binary);
            finish_pass("validate");
        }
    } else if (disassembles || options_.validate) {
        diagnostics_
            .report(disassembles ? spirv::kCannotDisassemble : spirv::kCannotValidate, {},
                    "the module cannot be {}: {} is newer than the SPIRV-Tools that Umber was built with",
                    disassembles ? "disassembled" : "validated", novelty)
            .help(format("build SPIR-V, and give it to a current `{}`", disassembles ? "spirv-dis" : "spirv-val"));
    }
    return novelty.empty() || !disassembles;
}

}  // namespace umber
