// Where instructions come from, in the detail that a debugger wants: a range of text, the scope around it, and the
// calls through which it was inlined.
//
// Passes already carry each instruction's span along. So `annotate` replaces the spans of the user's functions by
// handles to places in this table, and only the inliner and the emitter need know.
#pragma once

#include <functional>

#include "ir/module.h"
#include "ir/support/source_map.h"

namespace umber::ir {

using DebugPlaceId = Id<struct DebugPlaceTag>;
using DebugScopeId = Id<struct DebugScopeTag>;
using DebugLocalId = Id<struct DebugLocalTag>;

/// One of the user's functions, or a region in one that declares a name.
struct DebugScope {
    Span span;
    DebugScopeId parent;  ///< None for a function, which has the rest.
    Symbol name;
    std::vector<TypeId> signature;  ///< The result, then the parameters.
};

struct DebugPlace {
    Span span;
    DebugScopeId scope;
    DebugPlaceId caller;  ///< The call that it was inlined at.
};

/// A variable, a parameter or the value of a `let`.
struct DebugLocal {
    Symbol name;
    TypeId type;
    Span span;
    DebugScopeId scope;
    uint32_t argument = 0;  ///< From 1, for a parameter.
};

/// The name of an instruction's value or variable, if it has one.
Symbol source_name(const Inst& inst);

class DebugPlaces {
public:
    explicit DebugPlaces(const SourceMap& sources) : sources_(sources) {}
    /// A copy that refers to a copy of the sources.
    DebugPlaces(DebugPlaces original, const SourceMap& sources) : DebugPlaces(std::move(original)) {
        sources_ = sources;
    }

    /// Also gives a stored value the name of its variable, which then outlives the variable's promotion.
    void annotate(Module& module);
    /// The handle for an instruction of a callee, once it is inlined at `call`. The library's take the call's own.
    Span inlined(Span instruction, Span call);

    /// None if `handle` is a plain span.
    static DebugPlaceId place_of(Span handle) {
        return handle.end == kHandle ? DebugPlaceId(handle.begin - 1) : DebugPlaceId();
    }
    /// The plain span, for a diagnostic.
    Span source_span(Span handle) const { return place_of(handle) ? places_[place_of(handle)].span : handle; }

    /// A local, and the place in its own function from which it is seen.
    struct Sighting {
        DebugLocalId local;
        DebugPlaceId from;
    };
    /// What `name` means at a place, or failing that at the calls which led there. `type` is a variable's contents.
    Sighting find_local(DebugPlaceId place, Symbol name, TypeId type) const;

    const DebugPlace& operator[](DebugPlaceId id) const { return places_[id]; }
    const DebugScope& operator[](DebugScopeId id) const { return scopes_[id]; }
    const DebugLocal& operator[](DebugLocalId id) const { return locals_[id]; }
    const SourceMap& sources() const { return sources_; }

private:
    static constexpr uint32_t kHandle = UINT32_MAX;
    /// Of inlined calls. Past it, code takes the place of its call, which keeps a long chain of calls linear.
    static constexpr uint32_t kMaxDepth = 32;

    static Span handle(DebugPlaceId id) { return {id.index + 1, kHandle}; }
    void annotate(const Module& module, Function& function);
    Span written_at(Span span, const Function& function) const;
    void declare(const DebugLocal& local);
    uint32_t depth(DebugPlaceId place) const;
    DebugPlaceId inlined(DebugPlaceId place, DebugPlaceId call);

    std::reference_wrapper<const SourceMap> sources_;
    IdVector<DebugPlaceId, DebugPlace> places_;
    IdVector<DebugScopeId, DebugScope> scopes_;
    IdVector<DebugLocalId, DebugLocal> locals_;
    WordMap<std::vector<DebugLocalId>> declared_;  ///< By scope and name: one for each type.
    WordMap<DebugPlaceId> inlined_;                ///< By place and call.
};

}  // namespace umber::ir
