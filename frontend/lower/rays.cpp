// The intrinsics on rays.
#include <algorithm>

#include "frontend/lower/function.h"
#include "frontend/lower/ray_data.h"
#include "frontend/sema/attributes.h"
#include "frontend/sema/describe.h"

namespace umber::lower {
namespace {

constexpr uint32_t kHighestHitKind = 127;

bool allows_unmatched_data(const sema::Program& program, const Instance* instance) {
    const Symbol lint = program.symbols.find("unmatched_ray_data");
    for (; instance != nullptr && lint; instance = instance->caller) {
        for (const Def* scope = instance->reference->def; scope != nullptr; scope = scope->parent) {
            if (sema::has_word(scope->attributes, sym::kAllow, lint)) return true;
        }
    }
    return false;
}

/// The host decides which shader gets what is sent. But where the file has shaders that might, one must take the type.
void check_receivers(Instantiator& instantiator, const Site& site, ir::AddressSpace space, Ty sent) {
    sema::Program& program = instantiator.program();
    std::vector<Instantiator::RayReceiver> others;
    for (const Instantiator::RayReceiver& receiver : instantiator.ray_receivers) {
        if (receiver.space != space) continue;
        if (receiver.type == sent) return;
        const bool may_be_for_triangles =
            space == ir::AddressSpace::HitAttributes && describe(program, receiver.type) == "vec2";
        if (!may_be_for_triangles) others.push_back(receiver);
    }
    if (others.empty() || allows_unmatched_data(program, site.instance)) return;
    const std::string_view attribute = std::ranges::find(kRayChannels, space, &RayChannel::space)->attribute;
    Diagnostic& error = instantiator.error(
        site, sema::kUnmatchedRayData,
        format("no shader of this file takes `{}` as its `#[{}]`", describe(program, sent), attribute));
    for (const Instantiator::RayReceiver& other : others) {
        error.label(other.span, format("this one takes `{}`", describe(program, other.type)));
    }
    error.help("if the one that does is in another file, mark this function `#[allow(unmatched_ray_data)]`");
}

}  // namespace

std::string_view ray_data_problem(const ir::Module& module, const LoweredType& type) {
    if (type.type && module.types[type.type].has_pointer) return "holds a view or a resource";
    if (type.type && module.types[type.type].is_opaque) return "has no layout";
    if (type.is_unsized || type.has_spec_length) return "has no fixed size";
    return type.has_atomic ? "holds an atomic" : "";
}

ir::Value FunctionLowerer::ray_operation(ir::Op op, Ty function, ir::TypeId result, List<ir::Value> arguments) {
    using ir::Op;
    if (op == Op::QueryBegin) {
        ir::Values operands{builder_.variable(module_.types.ray_query(), module_.names.intern("query"))};
        operands.append(arguments);
        builder_.emit(op, ir::TypeTable::kVoid, operands);
        return operands[0];
    }
    if (op != Op::TraceRay && op != Op::CallShader && op != Op::ReportHit) {
        return builder_.emit(op, result ? result : ir::TypeTable::kVoid, arguments);
    }

    const Ty sent = function->args[0];
    if (const std::string_view problem = ray_data_problem(module_, lowered(sent)); !problem.empty()) {
        fail(sema::kInvalidType, format("`{}` cannot go to another shader: it {}", describe(program_, sent), problem));
    }
    ir::Values operands(arguments);
    const ir::Value data = operands.back();
    const ir::TypeId type = ir_type(sent);
    if (type) {
        check_receivers(instantiator_, site(),
                        op == Op::TraceRay     ? ir::AddressSpace::RayPayload
                        : op == Op::CallShader ? ir::AddressSpace::CallableData
                                               : ir::AddressSpace::HitAttributes,
                        sent);
    }
    if (op == Op::ReportHit) {
        operands[1] = builder_.binary(Op::And, operands[1], module_.u32(kHighestHitKind));
        if (!type) operands.pop_back();
        return builder_.emit(op, result, operands);
    }
    // SPIR-V always wants something, so a word stands for what has no size.
    operands.back() = type ? builder_.load(data) : ir::Value(module_.u32(0));
    const ir::Value answer = builder_.emit(op, type ? type : ir::TypeTable::kU32, operands);
    if (type) builder_.store(data, answer);
    return {};
}

}  // namespace umber::lower
