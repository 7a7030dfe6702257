#include "ir/debug_places.h"

#include <utility>

namespace umber::ir {
namespace {

bool starts_region(Op op) { return has(op, kOpener) || has(op, kArm); }

/// For each opener and arm, whether its region itself declares a name.
std::vector<bool> find_declaring_regions(const Body& body) {
    std::vector<bool> declares(body.insts.size());
    std::vector<InstId> open;
    for (const InstId id : body.insts.ids()) {
        const Op op = body[id].op;
        if (op == Op::End || has(op, kArm)) open.pop_back();
        if (starts_region(op)) open.push_back(id);
        if (!open.empty() && source_name(body[id])) declares[open.back().index] = true;
    }
    return declares;
}

/// Whether one of the open constructs yields the name of `inst`, which is then a variable from outside that it assigns.
bool is_assignment(const Body& body, const std::vector<InstId>& openers, const Inst& inst) {
    for (const InstId opener : openers) {
        for (const InstId result : body.results(opener)) {
            if (body[result].name() == source_name(inst) && body[result].type == inst.type) return true;
        }
    }
    return false;
}

void name_stored_values(Body& body) {
    for (const Inst& inst : body.insts) {
        if (inst.op != Op::Store) continue;
        const InstId variable = body.operands(inst)[0].inst(), value = body.operands(inst)[1].inst();
        if (!variable || !value || body[variable].op != Op::Variable) continue;
        Inst& stored = body.insts[value];
        if (source_name(stored)) continue;
        if (stored.op == Op::Result) stored.immediate = body[variable].immediate;
        if (stored.op >= Op::Call) stored.let_name = body[variable].name();
    }
}

}  // namespace

Symbol source_name(const Inst& inst) {
    const bool has_own =
        inst.op == Op::Param || inst.op == Op::Carried || inst.op == Op::Result || inst.op == Op::Variable;
    return has_own ? inst.name() : inst.let_name;
}

void DebugPlaces::annotate(Module& module) {
    for (Function& function : module.functions) {
        if (function.is_library || !function.span) continue;
        annotate(module, function);
        name_stored_values(function.body);
    }
}

void DebugPlaces::annotate(const Module& module, Function& function) {
    Body& body = function.body;
    const Span head = sources().spelling(function.span);
    DebugScope whole{.span = head, .name = function.name, .signature = {function.result}};
    whole.signature.insert(whole.signature.end(), function.params.begin(), function.params.end());
    std::vector<DebugScopeId> open{scopes_.push(std::move(whole))};
    const DebugPlaceId first = places_.push({head, open.back()});

    const std::vector<bool> declares = find_declaring_regions(body);
    std::vector<InstId> openers;
    DebugPlaceId last = first;
    for (const InstId id : body.insts.ids()) {
        const Inst& inst = body[id];
        Span span = written_at(body.spans[id], function);
        if (!span) span = places_[last].span;
        if (inst.op == Op::End || has(inst.op, kArm)) open.pop_back();
        const DebugScopeId outer = open.back();
        if (starts_region(inst.op)) open.push_back(declares[id.index] ? scopes_.push({span, outer}) : outer);

        // A rebuild gives carried values the place of their loop, which must therefore see their names.
        const DebugScopeId scope = inst.op == Op::Loop ? open.back() : outer;
        if (places_[last].span != span || places_[last].scope != scope) last = places_.push({span, scope});
        body.spans[id] = handle(last);
        if (has(inst.op, kOpener)) openers.push_back(id);
        if (inst.op == Op::End) openers.pop_back();
        if (const Symbol name = source_name(inst); name && !is_assignment(body, openers, inst)) {
            const Type& type = module.types[inst.type];
            declare({name, type.kind == TypeKind::Pointer ? type.element : inst.type, span, scope,
                     inst.op == Op::Param ? id.index + 1 : 0});
        }
    }
    function.span = handle(first);
}

/// A macro's code stands at its call, unless the macro made the whole function.
Span DebugPlaces::written_at(Span span, const Function& function) const {
    const ExpansionId own = sources().expansion_of(function.span);
    while (sources().expansion_of(span) && sources().expansion_of(span) != own) {
        span = sources()[sources().expansion_of(span)].call_site;
    }
    const SourceFile* file = sources().file_of(span);
    return file == nullptr || file->is_library ? Span() : sources().spelling(span);
}

void DebugPlaces::declare(const DebugLocal& local) {
    std::vector<DebugLocalId>& namesakes = declared_[pair_key(local.scope.index, local.name.index)];
    for (const DebugLocalId known : namesakes) {
        if (locals_[known].type == local.type) return;
    }
    namesakes.push_back(locals_.push(local));
}

DebugPlaces::Sighting DebugPlaces::find_local(DebugPlaceId place, Symbol name, TypeId type) const {
    for (; place; place = places_[place].caller) {
        for (DebugScopeId scope = places_[place].scope; scope; scope = scopes_[scope].parent) {
            const std::vector<DebugLocalId>* namesakes = declared_.find(pair_key(scope.index, name.index));
            if (namesakes == nullptr) continue;
            for (const DebugLocalId local : *namesakes) {
                if (locals_[local].type == type) return {local, place};
            }
        }
    }
    return {};
}

Span DebugPlaces::inlined(Span instruction, Span call) {
    const DebugPlaceId place = place_of(instruction), caller = place_of(call);
    if (!place) return call;
    // The library calls a closure. That will seem to be called by whoever calls the library.
    if (!caller) return instruction;
    return depth(place) + depth(caller) > kMaxDepth ? call : handle(inlined(place, caller));
}

uint32_t DebugPlaces::depth(DebugPlaceId place) const {
    uint32_t count = 0;
    for (; place; place = places_[place].caller) ++count;
    return count;
}

DebugPlaceId DebugPlaces::inlined(DebugPlaceId place, DebugPlaceId call) {
    const uint64_t key = pair_key(place.index, call.index);
    if (const DebugPlaceId* known = inlined_.find(key)) return *known;
    DebugPlace copy = places_[place];
    copy.caller = copy.caller ? inlined(copy.caller, call) : call;
    return inlined_[key] = places_.push(copy);
}

}  // namespace umber::ir
