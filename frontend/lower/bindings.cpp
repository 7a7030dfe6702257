#include <algorithm>

#include "frontend/lower/interface.h"

namespace umber::lower {

ir::GlobalId Bindings::declare(const ir::Global& global, Ty type, Request request) {
    ir::Module& module = instantiator_.module();
    const auto agree = [](std::optional<uint32_t> a, std::optional<uint32_t> b) { return !a || !b || a == b; };
    for (Resource& earlier : resources_) {
        const ir::Global& other = module.globals[earlier.global];
        if (earlier.original) continue;
        if (earlier.type != type || other.name != global.name || other.layout != global.layout) continue;
        if (other.attachment != global.attachment) continue;
        if (!agree(earlier.request.set, request.set) || !agree(earlier.request.binding, request.binding)) continue;
        if (request.set) earlier.request.set = request.set;
        if (request.binding) earlier.request.binding = request.binding;
        module.globals[earlier.global].is_coherent |= global.is_coherent;
        return earlier.global;
    }
    return resources_.emplace_back(Resource{module.add_global(global), type, request}).global;
}

ir::GlobalId Bindings::declare_alias(const ir::Global& global, Ty type, ir::GlobalId original) {
    ir::Module& module = instantiator_.module();
    if (const ir::GlobalId first = original_of(original)) original = first;
    const ir::GlobalId alias = resources_.emplace_back(Resource{module.add_global(global), type, {}, original}).global;

    // What any view may do to the bytes, every view must expect.
    std::vector<ir::Global*> views;
    for (const Resource& resource : resources_) {
        if (resource.global == original || resource.original == original)
            views.push_back(&module.globals[resource.global]);
    }
    const bool is_read_only = std::ranges::all_of(views, &ir::Global::is_read_only);
    const bool is_coherent = std::ranges::any_of(views, &ir::Global::is_coherent);
    for (ir::Global* view : views) {
        view->is_aliased = true;
        view->is_read_only = is_read_only;
        view->has_only_atomic_writes = false;
        view->is_coherent = is_coherent;
    }
    return alias;
}

ir::GlobalId Bindings::original_of(ir::GlobalId global) const {
    const auto found = std::ranges::find(resources_, global, &Resource::global);
    return found != resources_.end() ? found->original : ir::GlobalId();
}

void Bindings::assign() {
    WordMap<bool> is_taken;
    WordMap<uint32_t> lowest_free;
    for (const Resource& resource : resources_) {
        if (resource.request.binding)
            is_taken[pair_key(resource.request.set.value_or(0), *resource.request.binding)] = true;
    }
    for (const Resource& resource : resources_) {
        ir::Global& global = instantiator_.module().globals[resource.global];
        if (global.space == ir::AddressSpace::Push) continue;
        if (resource.original) {
            global.set = instantiator_.module().globals[resource.original].set;
            global.binding = instantiator_.module().globals[resource.original].binding;
            continue;
        }
        global.set = resource.request.set.value_or(0);
        uint32_t& next = lowest_free[global.set];
        while (is_taken.find(pair_key(global.set, next)) != nullptr) ++next;
        global.binding = resource.request.binding ? *resource.request.binding : next++;
    }
}

void check_bindings(Instantiator& instantiator, const Interface& interface) {
    const ir::Module& module = instantiator.module();
    WordMap<ir::GlobalId> taken;
    for (const ir::GlobalId id : interface.globals) {
        const ir::Global& global = module.globals[id];
        if (global.space > ir::AddressSpace::Handle || std::ranges::count(interface.aliases, id) != 0) continue;
        const bool is_push = global.space == ir::AddressSpace::Push;
        const ir::GlobalId first =
            std::exchange(taken[is_push ? UINT64_MAX : pair_key(global.set, global.binding)], id);
        if (!first) continue;
        const std::string_view name = module.names.text(global.name),
                               other = module.names.text(module.globals[first].name);
        Diagnostic& error = instantiator.program().diagnostics.report(
            sema::kInterfaceClash, global.span,
            is_push ? format("`{}` is a second block of push constants, after `{}`", name, other)
                    : format("`{}` and `{}` are both at set {}, binding {}", other, name, global.set, global.binding));
        error.label(module.globals[first].span, "the other");
        if (is_push) error.help("an entry point has only one: put both in a struct");
        const bool has_views =
            global.space == ir::AddressSpace::Storage ||
            (global.space == ir::AddressSpace::Handle && global.descriptors != ir::DescriptorCount::One);
        if (has_views && module.globals[first].space == global.space)
            error.help(format("for another view of the same binding, write `#[alias({})]` instead", other));
    }
}

}  // namespace umber::lower
