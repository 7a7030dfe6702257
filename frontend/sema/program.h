// One compilation's definitions and the tables over them. The questions that can be asked of it are in `names.h`,
// `signatures.h` and `check_body.h`; each is answered on demand, except that the standard library has its answers
// ready.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "frontend/frontend.h"
#include "frontend/sema/codes.h"
#include "frontend/sema/def.h"
#include "frontend/sema/layered_map.h"
#include "frontend/sema/limits.h"
#include "frontend/sema/observer.h"
#include "frontend/sema/selection.h"
#include "frontend/syntax/macros.h"
#include "frontend/syntax/symbols.h"

namespace umber::sema {

class BodyChecker;

/// Types need the values of constants, and only lowering can compute them.
class ConstantEvaluator {
public:
    virtual ~ConstantEvaluator() = default;
    /// Takes a `Const` of integer or bool type. Gives a `Value`; the constant itself if only the pipeline or the entry
    /// point decides it; or an error that has been reported.
    virtual Ty evaluate(Ty constant) = 0;
};

/// An item that must wait until its neighbours are known: a macro call, or one under `#[cfg]`.
struct DeferredItem {
    const ast::Item* item;
    Def* scope;
};

/// Where a module's text came from.
struct ModuleSource {
    std::string file;
    std::string folder;  ///< Where its `mod name;` are looked for; empty or ending in a slash.
};

/// A module's file as the parser left it. `syntax` is null if it had anything to report.
struct ParsedFile {
    const SourceFile* source;
    const ast::File* syntax;
};

/// What a program inherits from the standard library or from a frozen program, and adds to.
struct Definitions {
    /// `inherited` is null for the standard library itself. `known_symbols` are its symbols, or extend them.
    Definitions(const Definitions* inherited, const Interner* known_symbols);

    const Definitions* base;
    Interner symbols;
    Arena arena;
    TyTable types;

    std::deque<Def> defs;  ///< Without the base's, which come first in the order of ids.
    Def* error_def = nullptr;
    Def* primitives = nullptr;
    Def* standard = nullptr;
    Def* prelude = nullptr;
    std::array<Def*, static_cast<size_t>(Lang::None)> lang_items{};
    List<std::array<Def*, 3>> prelude_names;  ///< By symbol and namespace, with the primitive types.
    uint32_t library_end = 0;                 ///< The offset after the standard library's last file.

    LayeredMap<Def*> names;                               ///< By `name_key`.
    LayeredMap<Import*> imports;                          ///< By scope and name.
    LayeredMap<Def*> package_of_file;                     ///< By the file's first offset.
    LayeredMap<uint32_t> field_indices;                   ///< By wide struct or variant, and name.
    LayeredMap<Def*> math_functions;                      ///< The first overload of each name.
    LayeredMap<SmallVector<Def*, 2>> members;             ///< The items of traits and of inherent impls, by name.
    LayeredMap<SmallVector<Def*, 2>> impls;               ///< By trait.
    LayeredMap<uint32_t> sorted_candidates;               ///< How many of each list `narrow_by_type` has sorted.
    LayeredMap<SmallVector<Def*, 2>> candidates_by_type;  ///< By the list and the struct or enum, or 0 for the others.
    LayeredMap<Def*> macro_of_call;                       ///< By the offset of the call.
    /// What holds in every body, by the id of a concrete `Trait`, or of a `Projection` whose type is the `result`.
    LayeredMap<Selection> settled;

    /// Ids count from 1.
    uint32_t last_def_id() const { return size32(defs) + (base != nullptr ? base->last_def_id() : 0); }
};

struct Program : Definitions {
    /// With `earlier`, whose files `sources` must have, it takes that program's syntax trees where it can.
    Program(const Definitions* library, const frontend::Request& request, SourceMap& sources, Diagnostics& diagnostics,
            const Program* earlier = nullptr);
    /// Goes on from a program that `freeze` has made read-only.
    Program(const Program& checked, const frontend::Request& request, SourceMap& sources, Diagnostics& diagnostics);

    const frontend::Request& request;
    SourceMap& sources;
    Diagnostics& diagnostics;
    syntax::Context syntax;
    syntax::MacroExpander macros;
    ConstantEvaluator* evaluator = nullptr;
    Observer* observer = nullptr;

    std::vector<Def*> packages;            ///< Those of the request, the program first.
    WordMap<Def*> included_packages;       ///< By name.
    WordMap<ModuleSource> module_sources;  ///< By module.
    std::vector<Def*> trait_impls;         ///< The first `indexed_impls` are in `impls`.
    size_t indexed_impls = 0;
    WordMap<Span> dropped_items;  ///< By name, the `#[cfg]` that dropped one.
    std::vector<DeferredItem> deferred_items;
    WordMap<Def*> constant_expressions;  ///< So that the same text in one item is the same constant.
    std::vector<bool> used_definitions;  ///< For each of the request's.
    bool has_spec_constants = false;
    bool has_silent_failure = false;  ///< Lowering gave up on something whose error had yet to be reported.
    /// If not, `check_reached_functions` chooses among the functions, and the parser skips what it can of them.
    bool checks_every_body = true;
    size_t checked_defs = 0;    ///< How many of `defs` have had their declarations checked.
    size_t checked_bodies = 0;  ///< And their bodies.
    frontend::Tests tests;
    Def* snippets = nullptr;  ///< The module that holds the request's, if it has any.

    // For checking once and instantiating many times.
    const Program* frozen = nullptr;       ///< What this goes on from.
    std::vector<ParsedFile> parsed_files;  ///< In the order of reading.
    List<ParsedFile> reusable_files;       ///< What is left of an earlier program's.
    WordMap<bool> evaluated_constants;     ///< By id, those whose values something may depend on.
    WordMap<Def*> option_values;           ///< By a frozen option's id, the constant whose body replaces its own.

    BodyChecker* active_checker = nullptr;
    Span current_span;  ///< Where `LimitExceeded` is reported.
    uint32_t dependency_depth = 0;

    Def* root() const { return packages[0]; }
    /// Counts every definition but the standard library's. Resolving anything may add more.
    size_t def_count() const { return defs.size() + (frozen != nullptr ? frozen->defs.size() : 0); }
    Def* def_at(size_t index);
    Def* lang(Lang item) const { return lang_items[static_cast<size_t>(item)]; }
    std::string_view text(Symbol symbol) const { return symbols.text(symbol); }
    bool is_in_library(Span span) const {
        return sources.expansion_of(span) ? sources.is_in_library(span) : span && span.begin < library_end;
    }
    /// Searching for advice is slow, and nobody reads it on the thousandth error.
    bool is_worth_advising() const { return diagnostics.error_count() <= 100; }
    /// The name of a tuple's field.
    Symbol number_symbol(size_t number) { return symbols.intern(std::to_string(number)); }
    Def* add_def(DefKind kind, ast::Ident name, Def* parent);

    void observe(ast::Ident name, Def* def) const {
        if (observer != nullptr) observer->named(name, def);
    }
    void observe(const Search& search) const {
        if (observer != nullptr) observer->searched(search);
    }

    template <class... Arguments>
    Diagnostic& error(DiagnosticCode code, Span span, fmt::format_string<Arguments...> pattern,
                      Arguments&&... arguments) {
        return diagnostics.report(code, span, format_arguments(pattern, fmt::make_format_args(arguments...)));
    }
};

inline uint64_t name_key(const Def* scope, Symbol name, Namespace space) {
    return pair_key(scope->id << 2 | static_cast<uint32_t>(space), name.index);
}

/// The name of a lang trait's method.
std::string_view lang_method(Lang trait);

/// Counts one level of definitions that wait for one another, for as long as it lives.
class DependencyGuard {
public:
    DependencyGuard(Program& program, Span span);
    ~DependencyGuard() { --program_.dependency_depth; }

private:
    Program& program_;
};

void report_cycle(Program& program, const Def* def);

/// Computes `slot` once. If it turns out to need itself, reports that and gives `fallback`.
template <class T, class Compute>
const T& compute_once(Program& program, Def* def, Lazy<T>& slot, const T& fallback, Compute compute) {
    if (slot.progress == Progress::NotStarted) {
        const DependencyGuard guard(program, def->span);
        slot = {fallback, Progress::Started};
        slot = {compute(), Progress::Done};
    } else if (slot.progress == Progress::Started) {
        report_cycle(program, def);
    }
    return slot.value;
}

}  // namespace umber::sema
