#include "frontend/sema/options.h"

#include "frontend/sema/attributes.h"
#include "frontend/sema/module_files.h"
#include "frontend/sema/names.h"

namespace umber::sema {

bool is_definable(const Def& def) {
    return def.is(DefKind::Const) && (find_attribute(def.attributes, sym::kOption) != nullptr ||
                                      find_attribute(def.attributes, sym::kSpec) != nullptr);
}

std::string definable_path(const Program& program, const Def& constant) {
    std::string path(program.text(constant.name));
    for (const Def* module = module_of(constant.parent); module->name; module = module_of(module->parent)) {
        path = format("{}::{}", program.text(module->name), path);
        if (module->parent == nullptr) break;
    }
    return path;
}

bool defines(const frontend::Definition& definition, std::string_view path) {
    if (!path.ends_with(definition.name)) return false;
    path.remove_suffix(definition.name.size());
    return path.empty() || path.ends_with("::");
}

const frontend::Definition* use_definition(Program& program, std::string_view path) {
    const frontend::Definition* last = nullptr;
    for (size_t i = 0; i < program.request.definitions.size(); ++i) {
        if (!defines(program.request.definitions[i], path)) continue;
        program.used_definitions[i] = true;
        last = &program.request.definitions[i];
    }
    return last;
}

const ast::Expr* value_syntax_of(Program& program, const Def& constant) {
    const frontend::Definition* definition =
        is_definable(constant) ? use_definition(program, definable_path(program, constant)) : nullptr;
    if (definition == nullptr) return constant.item->as<ast::ConstItem>().value;
    return &parse_flag(program, format("-D {}", definition->name), definition->value);
}

}  // namespace umber::sema
