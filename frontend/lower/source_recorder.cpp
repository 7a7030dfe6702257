#include "frontend/lower/source_recorder.h"

#include "frontend/sema/attributes.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/options.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {

void SourceRecorder::add_buffers(const Port& port, const Site& site) {
    for (const Port& field : port.fields) add_buffers(field, site);
    if (!port.global || instantiator_.module().globals[port.global].layout == ir::Layout::None) return;
    const ir::SourceTypeId contents = type_id(one_descriptor(port.type)->target(), site);
    result_.buffer_types[port.global.index] = contents;
    add_pointees(site);
}

void SourceRecorder::add_constants() {
    Context& context = instantiator_.neutral_context();
    for (size_t i = 0; i < program_.def_count(); ++i) {
        Def* def = program_.def_at(i);
        if (!def->is(DefKind::Const) || def->item == nullptr || !def->name) continue;
        const bool is_option = is_definable(*def);
        if (!is_option && !(def->is_member_of(DefKind::Module) && def->is_within(program_.root()))) continue;
        const Context::Constant* known = context.constants.find(program_.types.apply(TyKind::Const, def, {})->id);
        if (known == nullptr || !known->value || program_.text(def->name) == "_") continue;
        const ir::ConstantId value = known->value;
        if (instantiator_.module().constants[value].is_specialized()) continue;

        const Site site{&context, nullptr, def->span};
        const ir::SourceTypeId type = type_id(instantiator_.concrete(type_of(program_, def), {}, site), site);
        result_.constants.push_back({path_of(def), is_option, type, value});
        add_pointees(site);
    }
}

ir::SourceTypeId SourceRecorder::type_id(Ty type, const Site& site) {
    // An array's length may be the workgroup's size, so one source type can have several forms.
    const LoweredType& lowered = instantiator_.lower(type, site);
    const uint64_t key = pair_key(type->id, lowered.type.index);
    if (const ir::SourceTypeId* known = known_.find(key)) return *known;
    const bool is_pointer = is_lang(type, Lang::Ptr);
    if (!lowered.type || (!type->is_sequence() && !is_pointer && lowered.records.empty())) return {};

    ir::SourceType result{.type = lowered.type, .full_name = full_name(type)};
    if (type->is(TyKind::Adt)) result.name = program_.text(type->def->name);
    if (is_pointer) {
        result.name = result.full_name;
        open_pointers_.emplace_back(ir::SourceTypeId(result_.types.size()), type);
    } else if (type->is_sequence()) {
        result.members.push_back(type_id(type->element(), site));
    } else if (type->is(TyKind::Adt) && type->def->is(DefKind::Enum)) {
        add_variants(result, type->def, lowered.records, site);
    } else {
        add_members(result, lowered.records[0], site);
    }
    return known_[key] = result_.types.push(std::move(result));
}

void SourceRecorder::add_pointees(const Site& site) {
    while (!open_pointers_.empty()) {
        const auto [id, pointer] = open_pointers_.back();
        open_pointers_.pop_back();
        const ir::SourceTypeId target = type_id(pointer->target(), site);
        ir::SourceType& recorded = result_.types[id];
        recorded.members = {target};
        recorded.pointee = instantiator_.lower(pointer->target(), site).type;
        recorded.pointee_layout = Instantiator::layout_behind(pointer);
    }
}

void SourceRecorder::add_members(ir::SourceType& type, const Record& record, const Site& site) {
    for (size_t i = 0; i < record.fields.size(); ++i) {
        if (record.members[i] != Record::kAbsent) type.members.push_back(type_id(record.fields[i], site));
    }
}

void SourceRecorder::add_variants(ir::SourceType& type, Def* def, List<Record> records, const Site& site) {
    type.members.emplace_back();  // The tag.
    const SmallVector<Def*> variants = variants_of(program_, def);
    for (size_t i = 0; i < records.size(); ++i) {
        const std::string name(program_.text(variants[i]->name));
        type.variants.push_back({name, records[i].tag});
        if (!records[i].type) continue;
        ir::SourceType payload{.type = records[i].type, .name = name, .full_name = type.full_name + "::" + name};
        add_members(payload, records[i], site);
        type.members.push_back(result_.types.push(std::move(payload)));
    }
}

/// From the root module, or from the name of another package.
std::string SourceRecorder::path_of(const Def* def) const {
    std::string path(program_.text(def->name));
    if (def->lang != Lang::None) return path;
    for (const Def* at = def->parent; at != nullptr && at != program_.root(); at = at->parent) {
        if (at->name) path = format("{}::{}", program_.text(at->name), path);
    }
    return path;
}

std::string SourceRecorder::full_name(Ty type) const {
    if (!type->is_sequence() && !type->is(TyKind::Tuple) && !type->is(TyKind::Adt)) return describe(program_, type);
    std::string args;
    for (const Ty arg : type->args) {
        if (is_lang(type, Lang::Ptr) && !args.empty() && is_lang(arg, Lang::Std430)) continue;
        if (!args.empty()) args += type->is(TyKind::Array) ? "; " : ", ";
        args += full_name(arg);
    }
    if (type->is_sequence()) return format("[{}]", args);
    if (type->is(TyKind::Tuple)) return format("({}{})", args, type->args.size() == 1 ? "," : "");
    return args.empty() ? path_of(type->def) : format("{}<{}>", path_of(type->def), args);
}

}  // namespace umber::lower
