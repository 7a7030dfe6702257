#include "backends/reflect/host/model.h"

#include <utility>

#include "backends/reflect/host/types.h"
#include "ir/scalar_bits.h"
#include "ir/support/format.h"
#include "ir/text/spelling.h"

namespace umber::reflect::host {
namespace {

using ir::TypeKind;

class ModelMaker {
public:
    ModelMaker(const Program& program, Language language, List<std::string_view> reserved)
        : program_(program), language_(language), reserved_(reserved), types_(program.types(), language) {}

    Model make() {
        collect();
        Scope scope = new_scope();
        std::vector<std::string*> names = types_.names();
        for (Value& constant : model_.constants) names.push_back(&constant.name);
        for (Group& group : model_.groups) names.push_back(&group.name);
        scope.claim_all(names);
        types_.declare(scope, model_);

        for (size_t i = 0; i < constants_.size(); ++i) model_.constants[i].type = types_.use(constants_[i]->type);
        auto group = model_.groups.begin();
        for (const SpecConstant* constant : spec_constants_) fill(*group++, *constant);
        for (const Program::Entry& entry : program_.entries()) fill(*group++, entry.point);
        return std::move(model_);
    }

private:
    /// Finds the types, and everything that wants a name at the top.
    void collect() {
        WordMap<bool> has_spec_id;
        for (const Program::Entry& entry : program_.entries()) {
            for (const Resource& resource : entry.point.resources) {
                if (resource.is_buffer()) types_.add(resource.type);
            }
            if (entry.point.rays.shader_record) types_.add(entry.point.rays.shader_record->type);
            for (const SpecConstant& constant : entry.point.spec_constants) {
                if (std::exchange(has_spec_id[constant.id], true)) continue;
                types_.add(constant.type);
                spec_constants_.push_back(&constant);
                model_.groups.push_back({.name = constant.name, .comment = "A specialization constant"});
            }
        }
        for (const Program::Entry& entry : program_.entries()) {
            const std::string_view stage = ir::text::word_for(ir::text::kStageWords, entry.point.stage);
            model_.groups.push_back({entry.point.name, format("A {} entry point", stage), entry.point.symbol});
        }

        std::map<std::string, uint32_t> namesakes;
        for (const Constant& constant : program_.constants()) {
            if (!is_plain(program_.types()[constant.type])) continue;
            types_.add(constant.type);
            constants_.push_back(&constant);
            ++namesakes[without_paths(constant.name)];
        }
        for (const Constant* constant : constants_) {
            const std::string name = without_paths(constant->name);
            model_.constants.push_back({namesakes[name] > 1 ? constant->name : name, TypeUse{}, constant->scalars});
        }
    }

    /// Whether a constant of the type needs no layout.
    bool is_plain(const Type& type) const {
        if (has_element(type)) return is_plain(program_.types()[type.element]);
        return type.members.empty() && type.kind != TypeKind::Pointer;
    }

    Scope new_scope() const {
        Scope scope(language_);
        for (const std::string_view name : reserved_) scope.reserve(name);
        return scope;
    }

    /// One of our own names, in the language's manner.
    std::string value_name(std::string name) const {
        for (char& c : name) {
            if (language_ == Language::Rust && c != '_') c = static_cast<char>(c - 'a' + 'A');
        }
        return name;
    }

    void add_number(Group& group, const char* name, uint64_t number) const {
        group.values.push_back({value_name(name), TypeUse{.bits = number > UINT32_MAX ? 64U : 32U}, {number}});
    }

    void add_numbers(Group& group, const char* name, const std::vector<uint64_t>& numbers) const {
        group.values.push_back({value_name(name), TypeUse{.wrappers = {{.count = numbers.size()}}}, numbers});
    }

    void fill(Group& group, const SpecConstant& constant) const {
        add_number(group, "id", constant.id);
        group.values.push_back({value_name("default_value"), types_.use(constant.type), {constant.default_bits}});
    }

    void fill(Group& group, const EntryPoint& entry) const {
        if (ir::has_workgroups(entry.stage)) {
            add_numbers(group, "workgroup_size", {entry.workgroup_size.begin(), entry.workgroup_size.end()});
        }
        if (entry.stage == ir::Stage::TessControl) add_number(group, "patch_size", entry.primitives.input_vertices);
        for (const Resource& resource : entry.resources) group.groups.push_back(group_of(resource));
        if (const std::optional<RayInterface::Data>& record = entry.rays.shader_record) {
            group.groups.emplace_back(Group{record->name}).aliases.push_back({"Type", types_.use(record->type)});
        }
        // What passes between the stages is no business of the host's.
        for (const Varying& varying : entry.stage == ir::Stage::Vertex ? entry.inputs : entry.outputs) {
            if (entry.stage != ir::Stage::Vertex && entry.stage != ir::Stage::Fragment) break;
            add_number(group.groups.emplace_back(Group{varying.name}), "location", varying.location);
        }

        Scope scope = new_scope();
        scope.reserve(value_name("symbol"));
        for (const Value& value : group.values) scope.reserve(value.name);
        std::vector<std::string*> names;
        names.reserve(group.groups.size());
        for (Group& member : group.groups) names.push_back(&member.name);
        scope.claim_all(names);
    }

    Group group_of(const Resource& resource) const {
        Group group{resource.name};
        if (resource.kind != ResourceKind::PushConstants) {
            add_number(group, "set", resource.set);
            add_number(group, "binding", resource.binding);
        }
        if (resource.descriptors == ir::DescriptorCount::Fixed) add_number(group, "count", resource.count);
        if (resource.descriptors == ir::DescriptorCount::Unbounded) add_number(group, "length_id", resource.length_id);
        if (resource.kind == ResourceKind::InputAttachment) add_number(group, "attachment", resource.attachment);
        std::vector<uint64_t> slots;
        slots.reserve(resource.slots.size());
        for (const Slot& slot : resource.slots) slots.push_back(slot.index);
        if (!slots.empty()) add_numbers(group, "slots", slots);
        if (!resource.is_buffer()) return group;

        const std::vector<Type>& types = program_.types();
        const Type* tail = &types[resource.type];
        if (tail->kind != TypeKind::UnsizedArray) group.aliases.push_back({"Type", types_.use(resource.type)});
        while (tail->kind == TypeKind::Struct) tail = &types[tail->members.back().type];
        if (tail->kind == TypeKind::UnsizedArray) {
            group.aliases.push_back({"Element", types_.use_element(*tail)});
            add_number(group, "elements_offset", types[resource.type].size);
        }
        return group;
    }

    const Program& program_;
    Language language_;
    List<std::string_view> reserved_;
    Types types_;
    std::vector<const Constant*> constants_;
    std::vector<const SpecConstant*> spec_constants_;
    Model model_;
};

}  // namespace

Model make_model(const Program& program, Language language, List<std::string_view> reserved) {
    return ModelMaker(program, language, reserved).make();
}

std::string float_digits(uint64_t bits, uint32_t width) {
    const double value = ir::float_value(bits, width);
    const std::string digits = width == 64 ? format("{}", value) : format("{}", static_cast<float>(value));
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace umber::reflect::host
