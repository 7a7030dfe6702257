#include "frontend/lower/entry_points.h"

#include <algorithm>

#include "frontend/lower/function.h"
#include "frontend/lower/interface.h"
#include "frontend/lower/link_stages.h"
#include "frontend/lower/ports.h"
#include "frontend/lower/source_recorder.h"
#include "frontend/sema/check_body.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/tests.h"

namespace umber::lower {
namespace {

struct Entry {
    Symbol name;
    Span span;
    Ty function;  ///< An error if the export or the flag names none.
    bool is_wanted = true;
    ir::EntryPoint point = {};
    Context* context = nullptr;
    std::optional<Interface> interface = {};
};

/// The program's own definitions, by index, since lowering adds more.
template <class Visit>
void for_each_own_def(sema::Program& program, Visit visit) {
    for (size_t i = 0; i < program.def_count(); ++i) {
        Def& def = *program.def_at(i);
        if (def.item != nullptr && def.is_within(program.root())) visit(&def);
    }
}

bool is_generic(sema::Program& program, Def* def) { return !generics_of(program, def).identity.empty(); }

std::vector<Entry> find_entries(sema::Program& program) {
    std::vector<Entry> entries;
    WordMap<Span> names;
    for_each_own_def(program, [&](Def* def) {
        if (def->is(DefKind::Export)) {
            entries.push_back(
                {def->name, def->span, check_instance(program, def->parent, def->item->as<ast::ExportItem>().path)});
        } else if (def->is(DefKind::Function) && stage_attribute(*def) != nullptr &&
                   def->is_member_of(DefKind::Module) && !is_generic(program, def)) {
            entries.push_back({def->name, def->span, program.types.apply(TyKind::Function, def, {})});
        } else {
            return;
        }
        if (const Span first = std::exchange(names[def->name.index], def->span)) {
            program.error(sema::kDefinedTwice, def->span, "the name `{}` is defined twice", program.text(def->name))
                .label(first, "another entry point has it");
            entries.pop_back();
        }
    });
    return entries;
}

std::vector<Entry> find_tests(sema::Program& program) {
    std::vector<Entry> entries;
    for_each_own_def(program, [&](Def* def) {
        std::optional<frontend::Test> test = as_test(program, def);
        if (!test) return;
        entries.push_back(
            {program.symbols.intern(test->name), def->span, program.types.apply(TyKind::Function, def, {})});
        program.tests.compiled.push_back(std::move(*test));
    });
    return entries;
}

void reject_test_resources(Instantiator& instantiator, const Interface& interface) {
    for (const ir::GlobalId id : interface.globals) {
        const ir::Global& global = instantiator.module().globals[id];
        if (global.space == ir::AddressSpace::Input) continue;
        instantiator.program()
            .error(sema::kBadTest, global.span, "a test can only take builtins, such as `#[local_index]`")
            .help("nothing is bound to a test: keep its data in a local or `shared` array");
    }
}

void report_unknown_entry(sema::Program& program, const std::vector<Entry>& entries) {
    std::vector<std::string> names;
    for (const Entry& entry : entries) names.emplace_back(program.text(entry.name));
    Diagnostic& error =
        program.error(sema::kUnknownEntryPoint, {}, "there is no entry point `{}`", program.request.entry);
    if (!names.empty()) error.help("the file has " + sema::quoted_list(names));
}

/// Leaves only the entry point that `--entry` names wanted, adding it if it is an instance that no export makes.
void select_entry(sema::Program& program, std::vector<Entry>& entries) {
    const std::string& text = program.request.entry;
    for (Entry& entry : entries) entry.is_wanted = program.text(entry.name) == text;
    if (std::any_of(entries.begin(), entries.end(), [](const Entry& entry) { return entry.is_wanted; })) return;

    Def* scope = program.snippets != nullptr ? program.snippets : program.root();
    const Symbol word = program.symbols.find(text);
    const bool is_path = text.find_first_of("<:") != std::string::npos;
    if (!is_path && (!word || lookup(program, scope, {word, {}}, sema::Namespace::Value) == nullptr))
        return report_unknown_entry(program, entries);
    const SourceFile* file = syntax::load_source(program.syntax, "--entry", text);
    if (file == nullptr) return;
    const ast::Type& written =
        syntax::parse_type(program.syntax, syntax::tokenize(program.syntax, *file), file->span());
    const auto* path = written.try_as<ast::PathType>();
    if (path == nullptr) return report_unknown_entry(program, entries);
    const Ty function = check_instance(program, scope, path->path);
    const auto same =
        std::find_if(entries.begin(), entries.end(), [&](const Entry& entry) { return entry.function == function; });
    (same != entries.end() ? *same
                           : entries.emplace_back(Entry{path->path.segments.back().ident.name, path->span, function}))
        .is_wanted = true;
}

std::array<ir::ConstantId, 3> workgroup_size(Instantiator& instantiator, Ty function, const ast::Attribute& attribute) {
    sema::Program& program = instantiator.program();
    ir::Module& module = instantiator.module();
    std::array<ir::ConstantId, 3> size{module.u32(1), module.u32(1), module.u32(1)};
    for (size_t axis = 0; axis < attribute.arguments.size() && axis < size.size(); ++axis) {
        const ast::Expr& written = *attribute.arguments[axis];
        const Site site{&instantiator.neutral_context(), nullptr, written.span};
        const Ty constant = instantiator.concrete(constant_in_type(program, function->def, written, program.types.u32),
                                                  function->args, site);
        size[axis] = instantiator.lower_constant(constant, ir::TypeTable::kU32, site);
        if (module.constants[size[axis]].bits != 0 && size[axis] != site.context->workgroup_size[0]) continue;
        instantiator.error(site, sema::kBadInterface, "a workgroup's size must be a constant of at least 1");
        throw Abandoned();
    }
    return size;
}

/// A test without a stage is a workgroup of one.
ir::Stage stage_of(const Entry& entry) {
    const ast::Attribute* written = stage_attribute(*entry.function->def);
    return sema::stage_named(written != nullptr ? written->name.name : Symbol()).value_or(ir::Stage::Compute);
}

bool writes_own_outputs(ir::Stage stage) { return stage == ir::Stage::Geometry || stage == ir::Stage::Mesh; }

void declare_entry(Instantiator& instantiator, Entry& entry, ir::StageSet companions, Bindings& graphics_bindings) {
    const ast::Attribute* written = stage_attribute(*entry.function->def);
    const ast::Attribute attribute = written != nullptr ? *written : ast::Attribute{{sym::kCompute, entry.span}};
    const ir::Stage stage = stage_of(entry);
    const bool is_compute = stage == ir::Stage::Compute;
    entry.point = {instantiator.name(entry.name), entry.span, stage};
    try {
        if (ir::has_workgroups(stage))
            entry.point.workgroup_size = workgroup_size(instantiator, entry.function, attribute);
    } catch (const Abandoned&) {
        return;
    }
    entry.context = writes_own_outputs(stage)
                        ? &instantiator.add_own_context(!ir::has_workgroups(stage), entry.point.workgroup_size)
                        : &instantiator.context_for(!ir::has_workgroups(stage), entry.point.workgroup_size);
    Bindings own_bindings(instantiator);
    const Instance origin{.reference = entry.function, .call_site = entry.span};
    entry.interface =
        declare_interface(instantiator, entry.function, stage, companions, {entry.context, &origin, entry.span},
                          is_compute ? own_bindings : graphics_bindings);
    own_bindings.assign();
    if (is_compute || !entry.interface) return;
    for (const ir::GlobalId id : entry.interface->globals) {
        ir::Global& global = instantiator.module().globals[id];
        global.is_graphics_resource = global.space <= ir::AddressSpace::Handle;
    }
}

void link_entries(Instantiator& instantiator, const std::vector<Entry>& entries) {
    std::vector<DeclaredStage> stages;
    for (const Entry& entry : entries) {
        if (entry.function->has(sema::kHasError)) return;
        DeclaredStage& stage = stages.emplace_back(DeclaredStage{entry.function->def, entry.name, entry.point.stage});
        if (!entry.interface || !ir::stages::kGraphics.contains(stage.stage)) continue;
        stage.point = entry.point;
        stage.point->interface = entry.interface->globals;
        stage.point->primitives = entry.interface->primitives;
    }
    // A generic entry point that nothing instantiates may yet be the partner of any other.
    for_each_own_def(instantiator.program(), [&](Def* def) {
        const ast::Attribute* attribute = def->is(DefKind::Function) ? stage_attribute(*def) : nullptr;
        if (attribute == nullptr || std::ranges::find(stages, def, &DeclaredStage::function) != stages.end()) return;
        stages.push_back({def, def->name, sema::stage_named(attribute->name.name).value_or(ir::Stage::Compute)});
    });
    link_stages(instantiator, stages);
}

void lower_entry(Instantiator& instantiator, Entry& entry, const Interface& interface) {
    const Site site{entry.context, nullptr, entry.span};
    if (writes_own_outputs(entry.point.stage)) entry.context->interface = &interface;
    Instance& instance = instantiator.add_instance(entry.function, site);
    instantiator.lower_with(instance, [&](FunctionLowerer& function) {
        PortLowerer ports(instantiator, function, site);
        ir::Values arguments;
        for (const Port& param : interface.params) arguments.push_back(ports.read(param));
        ports.write_result(entry.point.stage, interface, function.lower_entry_body(arguments));
        return function.finish();
    });
    instantiator.lower_reachable(instance);
    entry.point.function = instance.function;
    entry.point.interface = interface.globals;
    entry.point.primitives = interface.primitives;
    entry.point.has_early_tests = interface.has_early_tests;
    instantiator.module().entry_points.push_back(entry.point);
}

}  // namespace

void lower_entry_points(Instantiator& instantiator, SourceRecorder* recorder) {
    sema::Program& program = instantiator.program();
    std::vector<Entry> entries = program.request.compiles_tests ? find_tests(program) : find_entries(program);
    if (!program.request.entry.empty()) select_entry(program, entries);
    Bindings graphics_bindings(instantiator);
    ir::StageSet companions;
    for (const Entry& entry : entries) {
        if (!entry.function->has(sema::kHasError)) companions = companions | stage_of(entry);
    }
    for (Entry& entry : entries) {
        if (!entry.function->has(sema::kHasError)) declare_entry(instantiator, entry, companions, graphics_bindings);
    }
    graphics_bindings.assign();
    if (program.request.links_stages) link_entries(instantiator, entries);
    for (Entry& entry : entries) {
        if (!entry.interface) continue;
        const uint32_t errors = program.diagnostics.error_count();
        check_bindings(instantiator, *entry.interface);
        if (program.request.compiles_tests) reject_test_resources(instantiator, *entry.interface);
        if (!entry.is_wanted || program.diagnostics.error_count() != errors) continue;
        lower_entry(instantiator, entry, *entry.interface);
        if (recorder == nullptr) continue;
        for (const Port& param : entry.interface->params) {
            recorder->add_buffers(param, {entry.context, nullptr, entry.span});
        }
    }
    check_length_ids(instantiator);
}

void evaluate_constants(Instantiator& instantiator) {
    sema::Program& program = instantiator.program();
    for_each_own_def(program, [&](Def* def) {
        const sema::Body* body = def->is(DefKind::Const) ? def->body.value : nullptr;
        if (body == nullptr || body->uses_generics || type_of(program, def)->has(sema::kHasParam)) return;
        instantiator.constant_value(program.types.apply(TyKind::Const, def, {}),
                                    {&instantiator.neutral_context(), nullptr, def->span});
    });
}

void lower_unreached_functions(Instantiator& instantiator) {
    sema::Program& program = instantiator.program();
    std::vector<Def*> unreached;
    for_each_own_def(program, [&](Def* def) {
        if (def->is(DefKind::Function) && def->body.value != nullptr && !is_generic(program, def) &&
            !instantiator.has_instance(def))
            unreached.push_back(def);
    });
    for (Def* def : unreached) {
        try {
            Instance& instance = instantiator.instance(program.types.apply(TyKind::Function, def, {}),
                                                       {&instantiator.neutral_context(), nullptr, def->span});
            instantiator.lower_reachable(instance);
            instantiator.module().also_checked.push_back(instance.function);
        } catch (const Abandoned&) {
            continue;
        }
    }
}

}  // namespace umber::lower
