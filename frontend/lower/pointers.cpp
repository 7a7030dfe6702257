// `Ptr`. Its values are plain addresses. Following one gives an ordinary pointer into a `device` global, of which there
// is one for each type of target and layout.
#include <utility>

#include "frontend/lower/function.h"
#include "frontend/sema/describe.h"
#include "ir/layout.h"

namespace umber::lower {
namespace {

/// That one pointer may lead to, by way of others. Only a generic type that points to ever new instances has more.
constexpr uint32_t kMostPointerTypes = 10'000;

/// Empty if a buffer can hold the type.
std::string_view why_no_pointee(const ir::Module& module, const LoweredType& target) {
    if (target.is_unsized) return "its target has no fixed size";
    if (target.has_spec_length) return "its target has a layout, which cannot depend on a specialization constant";
    if (target.type && module.types[target.type].is_opaque) return "a buffer cannot hold a type that has no layout";
    return target.type && module.types[target.type].has_pointer ? "a buffer cannot hold a view or a resource" : "";
}

}  // namespace

ir::Layout Instantiator::layout_behind(Ty pointer) {
    return is_lang(pointer->args[1], Lang::ScalarLayout) ? ir::Layout::Scalar : ir::Layout::Std430;
}

void Instantiator::check_pointees(const Site& site) {
    for (uint32_t count = 0; !unchecked_pointers_.empty(); ++count) {
        if (count == kMostPointerTypes) {
            throw sema::LimitExceeded{format("a pointer leads to more than {} types of pointer", kMostPointerTypes)};
        }
        const Ty pointer = unchecked_pointers_.back(), layout = pointer->args[1];
        unchecked_pointers_.pop_back();
        const LoweredType& target = lower(pointer->target(), site);
        const bool is_layout = is_lang(layout, Lang::ScalarLayout) || is_lang(layout, Lang::Std430);
        const std::string_view why =
            is_layout ? why_no_pointee(module_, target) : "a pointer's layout is `Std430` or `ScalarLayout`";
        if (why.empty()) continue;
        unchecked_pointers_.clear();
        if (std::exchange(reported_pointers_[pointer->id], true)) throw Abandoned();
        Diagnostic& report =
            error(site, sema::kInvalidType, format("there is no type `{}`", describe(program_, pointer)))
                .note(std::string(why));
        if (target.is_unsized) report.help("point to the first element, and get the slice with `as_slice(len)`");
        throw Abandoned();
    }
}

ir::GlobalId Instantiator::device_memory(Ty pointer, const Site& site) {
    lower(pointer, site);
    // That was reported where the type was first met.
    if (!why_no_pointee(module_, lower(pointer->target(), site)).empty()) throw Abandoned();
    const ir::TypeId elements = lower(program_.types.slice(pointer->target()), site).type;
    const ir::Layout layout = layout_behind(pointer);
    ir::GlobalId& global = device_memories_[pair_key(elements.index, static_cast<uint32_t>(layout))];
    if (global) return global;
    return global = module_.add_global({.name = module_.names.intern(describe(program_, pointer)),
                                        .space = ir::AddressSpace::Device,
                                        .type = elements,
                                        .layout = layout});
}

/// `function` is a member of `Ptr`.
ir::Value FunctionLowerer::pointer_intrinsic(Ty function, std::string_view name, List<ir::Value> arguments) {
    const Ty pointer = types_.apply(TyKind::Adt, program_.lang(Lang::Ptr), function->args);
    const ir::GlobalId memory = instantiator_.device_memory(pointer, site());
    const ir::Global global = module_.globals[memory];
    const bool has_size = static_cast<bool>(ir_type(pointer->target()));
    if (arguments.empty()) {
        const ir::TypeLayout layout = ir::Layouts(module_.types).of(global.type, global.layout);
        if (name == "pointee_alignment") return module_.u32(has_size ? layout.alignment : 1);
        if (layout.stride > UINT32_MAX) fail(sema::kLimitExceeded, "the target of a pointer must be below 4 GiB");
        return module_.u32(has_size ? static_cast<uint32_t>(layout.stride) : 0);
    }
    const ir::Value bits = builder_.emit(ir::Op::Bitcast, module_.types.vector(ir::TypeTable::kU32, 2), {arguments[0]});
    const ir::Value elements = builder_.emit(ir::Op::AtAddress, global.pointer_type, {memory, bits});
    if (name == "pointee") return has_size ? builder_.element_pointer(elements, arguments[1]) : ir::Value();
    return make_slice(types_.view(types_.slice(pointer->target()), false), elements, module_.u32(0), arguments[1]);
}

}  // namespace umber::lower
