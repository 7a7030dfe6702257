#include "frontend/sema/freeze.h"

#include "frontend/sema/check_body.h"
#include "frontend/sema/check_items.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

template <class... Slots>
void mark_done(Slots&... slots) {
    ((slots.progress = Progress::Done), ...);
}

/// Works out what checking the definition had no need of. Whatever is left does not apply to its kind.
void complete(Program& program, Def* def) {
    generics_of(program, def);
    predicates_of(program, def);
    requirements_of(program, def);
    type_of(program, def);
    if (def->field_syntax != nullptr) params_of(program, def);
    def->is_compared = true;
    mark_done(def->trait, def->params, def->fields, def->body, def->discriminant);
    for (Import* import : def->imports) import->is_final = true;
}

}  // namespace

void check_everything_named(Program& program) {
    // A body may name a package whose definition has been passed already.
    for (size_t known = 0; known != program.defs.size();) {
        known = program.defs.size();
        for (size_t i = 0; i < program.defs.size(); ++i) {
            Def* def = &program.defs[i];
            if (def->is(DefKind::Function) || def->is(DefKind::Const)) body_of(program, def);
        }
        for (size_t i = 0; i < program.defs.size(); ++i) {
            if (program.defs[i].is(DefKind::Module) && program.defs[i].name) members_of(program, &program.defs[i]);
        }
        check_items(program);
    }
    check_recursion(program);
}

void freeze(Program& program) {
    for (size_t i = 0; i < program.defs.size(); ++i) complete(program, &program.defs[i]);
    program.types.forget_variables();
}

}  // namespace umber::sema
