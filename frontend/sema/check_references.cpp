// What the functions of a program say about one another: recursion, and items that nothing uses.
#include "frontend/sema/check_items.h"
#include "frontend/sema/tree.h"

namespace umber::sema {
namespace {

List<Body::Reference> references_of(const Def& def) {
    return def.body.value != nullptr ? def.body.value->references : List<Body::Reference>();
}

bool is_used_from_outside(const Def& def) {
    return !def.is(DefKind::Function) || def.item->visibility == ast::Visibility::Public || def.visible_in == nullptr ||
           stage_attribute(def) != nullptr || find_attribute(def.attributes, sym::kTest) != nullptr;
}

}  // namespace

void check_recursion(Program& program) {
    struct Visit {
        Def* function;
        size_t next_reference = 0;
    };
    std::vector<Progress> searches(program.def_count());
    const size_t first_id = program.last_def_id() + 1 - searches.size();
    const auto search_of = [&](const Def* def) -> Progress& { return searches[def->id - first_id]; };
    SmallVector<Visit> path;
    for (Def& root : program.defs) {
        if (!root.is(DefKind::Function) || references_of(root).empty() || search_of(&root) != Progress::NotStarted)
            continue;
        search_of(&root) = Progress::Started;
        for (path.push_back({&root}); !path.empty();) {
            Def* caller = path.back().function;
            if (path.back().next_reference == references_of(*caller).size()) {
                search_of(caller) = Progress::Done;
                path.pop_back();
                continue;
            }
            const auto [callee, span] = references_of(*caller)[path.back().next_reference++];
            if (!callee->is(DefKind::Function) || callee->is_member_of(DefKind::Trait)) continue;
            if (search_of(callee) == Progress::NotStarted) {
                search_of(callee) = Progress::Started;
                path.push_back({callee});
            } else if (search_of(callee) == Progress::Started) {
                report_recursion(program, span, program.text(callee->name), program.text(caller->name));
                caller->body.value->has_errors = true;
            }
        }
    }
}

Diagnostic& report_recursion(Program& program, Span call, std::string_view callee, std::string_view caller) {
    return program
        .error(kRecursion, call, "recursion: `{}` calls itself{}", callee,
               callee == caller ? "" : format(" through `{}`", caller))
        .note("a GPU has no call stack")
        .help("write a loop, with an array as its stack if it needs one");
}

std::vector<UnusedItem> find_unused_items(Program& program) {
    std::vector<bool> is_used(program.last_def_id() + 1);
    std::vector<const Def*> waiting;
    for (const Def& def : program.defs) {
        if (def.body.value == nullptr) continue;
        if (is_used_from_outside(def) || program.text(def.name).starts_with('_') ||
            lint_level(program, &def, Lint::DeadCode) == LintLevel::Allow) {
            is_used[def.id] = true;
            waiting.push_back(&def);
        }
    }
    while (!waiting.empty()) {
        const Def* def = waiting.back();
        waiting.pop_back();
        for (const auto& [referred, span] : references_of(*def)) {
            if (!is_used[referred->id]) waiting.push_back(referred);
            is_used[referred->id] = true;
        }
    }
    std::vector<UnusedItem> unused;
    for (const Def& def : program.defs) {
        if (def.is(DefKind::Function) && def.body.value != nullptr && !is_used[def.id]) {
            unused.push_back({Lint::DeadCode, lint_level(program, &def, Lint::DeadCode), def.span,
                              format("unused function `{}`", program.text(def.name))});
        }
        for (const Import* import : def.imports) {
            if (import->is_used || import->item->visibility != ast::Visibility::Private) continue;
            const LintLevel outer = lint_level(program, &def, Lint::UnusedImports);
            unused.push_back({Lint::UnusedImports,
                              lint_level(program, import->item->attributes, Lint::UnusedImports).value_or(outer),
                              import->syntax->span,
                              format("unused import `{}`", program.sources.text(import->syntax->span))});
        }
    }
    std::erase_if(unused, [](const UnusedItem& item) { return item.level == LintLevel::Allow; });
    return unused;
}

}  // namespace umber::sema
