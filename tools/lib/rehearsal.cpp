#include "tools/lib/rehearsal.h"

#include <algorithm>

#include "backends/spirv/codes.h"
#include "backends/spirv/versions.h"
#include "ir/rewriter.h"
#include "passes/analysis/call_graph.h"
#include "passes/check/call_chain.h"
#include "passes/pipeline.h"
#include "tools/lib/spirv_tools.h"

namespace umber {
namespace {

class Rehearsal {
public:
    Rehearsal(const ir::Module& module, const ir::EntryPoint& entry,
              std::optional<spirv::TargetEnvironment> environment, Diagnostics& diagnostics)
        : module_(module), entry_(entry), environment_(environment), diagnostics_(diagnostics) {}

    void run(bool validates) {
        Diagnostics found;
        const std::optional<spirv::Binary> binary = emit(module_.declarations.size(), found);
        // The limits of SPIR-V apply to the real module only.
        for (const Diagnostic& error : found.all()) {
            if (error.code.id == spirv::kNeedsNewerVulkan.id) {
                diagnostics_.report(error.code, error.primary.span, error.message) = error;
            }
        }
        if (!binary || !validates || !find_novelty(*binary).empty()) return;
        if (const std::string violation = find_violation(*binary); !violation.empty()) blame(violation);
    }

private:
    /// Leaves out the user's declarations from number `kept` on.
    std::optional<spirv::Binary> emit(uint32_t kept, Diagnostics& diagnostics) const {
        ir::Module copy = ir::Module::copy_of({std::shared_ptr<const ir::Module>(), &module_});
        copy.entry_points = {entry_};
        for (ir::Function& function : copy.functions) {
            if (kept < copy.declarations.size()) leave_out(copy, function, kept);
        }
        const passes::PipelineOptions options{.optimize = false};
        passes::optimize(copy, options);
        passes::legalize_for_spirv(copy, options);
        return spirv::emit(copy, copy.entry_points, {.environment = environment_}, diagnostics);
    }

    static void leave_out(ir::Module& module, ir::Function& function, uint32_t kept) {
        ir::Builder builder(module);
        ir::Rewriter rewriter(builder, function.body);
        for (ir::InstId id = rewriter.first(); id; id = rewriter.next(id)) {
            const ir::Inst& inst = function.body[id];
            if (!ir::is_declared(inst.op) || inst.immediate < kept ||
                module.declarations[inst.declaration()].is_library) {
                rewriter.copy(id);
            } else if (inst.type != ir::TypeTable::kVoid) {
                rewriter.replace(id, module.undefined(inst.type));
            }
        }
        function.body = builder.finish();
    }

    std::string violation_with(uint32_t kept) const {
        Diagnostics ignored;
        const std::optional<spirv::Binary> binary = emit(kept, ignored);
        return binary ? find_violation(*binary) : "";
    }

    /// Bisects for a declaration with which a valid module becomes invalid.
    void blame(std::string violation) {
        if (const std::string without_any = violation_with(0); !without_any.empty()) return blame_type(without_any);
        uint32_t valid = 0, invalid = module_.declarations.size();
        while (invalid - valid > 1) {
            const uint32_t middle = (valid + invalid) / 2;
            std::string found = violation_with(middle);
            (found.empty() ? valid : invalid) = middle;
            if (!found.empty()) violation = std::move(found);
        }
        add_use(report(module_.declarations[ir::DeclarationId(valid)], violation), ir::DeclarationId(valid));
    }

    /// A type cannot be left out. Without one, the fault is the compiler's, for `--validate` to find.
    void blame_type(const std::string& violation) {
        Diagnostic* error = nullptr;
        for (const ir::SpirvDeclaration& declaration : module_.declarations) {
            if (declaration.kind != ir::SpirvDeclaration::Kind::Type || declaration.is_library) continue;
            if (error == nullptr) {
                error = &report(declaration, violation);
            } else if (declaration.span != error->primary.span) {
                error->label(declaration.span, "or this type does");
            }
        }
    }

    Diagnostic& report(const ir::SpirvDeclaration& declaration, std::string_view violation) {
        Diagnostic& error = diagnostics_.report(spirv::kInvalidDeclaration, declaration.span,
                                                "`{}` makes the SPIR-V invalid", module_.names.text(declaration.name));
        return error.note(format("the validator says: {}", violation.substr(0, violation.find('\n'))));
    }

    void add_use(Diagnostic& error, ir::DeclarationId declaration) const {
        for (const ir::FunctionId function : passes::callees_first(module_, {&entry_.function, 1})) {
            const ir::Body& body = module_.functions[function].body;
            for (const ir::InstId id : body.insts.ids()) {
                if (!ir::is_declared(body[id].op) || body[id].declaration() != declaration) continue;
                error.via(body.spans[id], "used here");
                for (const passes::CallSite call : passes::calls_leading_to(module_, entry_.function, function)) {
                    passes::add_call(error, module_, call.caller, call.inst);
                }
                return;
            }
        }
    }

    const ir::Module& module_;
    const ir::EntryPoint& entry_;
    std::optional<spirv::TargetEnvironment> environment_;
    Diagnostics& diagnostics_;
};

}  // namespace

void rehearse_spirv(const ir::Module& module, std::optional<spirv::TargetEnvironment> environment,
                    Diagnostics& diagnostics) {
    const bool validates = !std::ranges::all_of(module.declarations, &ir::SpirvDeclaration::is_library);
    if (!validates && (!environment || *environment >= spirv::latest_environment_needed(module))) return;
    for (const ir::EntryPoint& entry : module.entry_points)
        Rehearsal(module, entry, environment, diagnostics).run(validates);
}

}  // namespace umber
