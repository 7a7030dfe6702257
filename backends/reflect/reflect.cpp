#include "backends/reflect/reflect.h"

#include <algorithm>

#include "ir/layout.h"
#include "ir/support/format.h"
#include "ir/text.h"

namespace umber::reflect {
namespace {

using ir::AddressSpace;
using ir::TypeKind;

class Describer {
public:
    explicit Describer(const ir::Module& module) : module_(module), layouts_(module.types) {}

    EntryPoint describe(const ir::EntryPoint& entry) {
        result_.name = text(entry.name);
        result_.stage = entry.stage;
        result_.is_described = true;
        for (const ir::GlobalId id : entry.interface) add_interface(id);
        add_spec_constants();
        add_uses(entry.function);
        if (entry.stage != ir::Stage::Compute) return std::move(result_);

        for (size_t axis = 0; axis < 3; ++axis) {
            result_.workgroup_size[axis] = static_cast<uint32_t>(module_.constants[entry.workgroup_size[axis]].bits);
            result_.workgroup_size_formulas[axis] = formula(entry.workgroup_size[axis]);
        }
        return std::move(result_);
    }

private:
    std::string text(Symbol symbol) const { return std::string(module_.names.text(symbol)); }

    void add_interface(ir::GlobalId id) {
        const ir::Global& global = module_.globals[id];
        if (global.space == AddressSpace::Workgroup || global.space == AddressSpace::Constant) return;
        if (global.space != AddressSpace::Input && global.space != AddressSpace::Output) {
            resource_indices_[id.index] = size32(result_.resources);
            result_.resources.push_back(resource(global));
        } else if (global.builtin == ir::Builtin::None) {
            auto& varyings = global.space == AddressSpace::Input ? result_.inputs : result_.outputs;
            varyings.push_back({text(global.name), global.location, type_index(global.type, ir::Layout::Scalar)});
        }
    }

    Resource resource(const ir::Global& global) {
        Resource resource{.name = text(global.name), .set = global.set, .binding = global.binding};
        if (global.space != AddressSpace::Handle) {
            resource.kind = global.space == AddressSpace::Storage   ? ResourceKind::StorageBuffer
                            : global.space == AddressSpace::Uniform ? ResourceKind::UniformBuffer
                                                                    : ResourceKind::PushConstants;
            resource.is_read_only = global.space != AddressSpace::Storage || global.is_read_only;
            resource.type = type_index(global.type, global.layout);
            return resource;
        }
        const ir::Type& handle = module_.types[global.type];
        resource.is_comparison = handle.is_comparison;
        if (handle.kind == TypeKind::Sampler) {
            resource.kind = ResourceKind::Sampler;
            return resource;
        }
        const bool is_combined = handle.kind == TypeKind::SampledImage;
        const ir::Type& image = is_combined ? module_.types[handle.element] : handle;
        resource.kind = is_combined              ? ResourceKind::CombinedTexture
                        : image.image.is_storage ? ResourceKind::StorageImage
                                                 : ResourceKind::Texture;
        resource.is_read_only = !image.image.is_storage || global.is_read_only;
        resource.image = image.image;
        resource.type = type_index(image.element, ir::Layout::Scalar);
        return resource;
    }

    uint32_t type_index(ir::TypeId id, ir::Layout layout) {
        const uint64_t key = pair_key(id.index, static_cast<uint32_t>(layout));
        if (const uint32_t* known = type_indices_.find(key)) return *known;

        const ir::Type& source = module_.types[id];
        const ir::TypeLayout laid_out = layouts_.of(id, layout);
        Type type{.kind = source.kind, .size = laid_out.size, .stride = laid_out.stride, .count = source.count};
        if (source.element) type.element = type_index(source.element, layout);
        for (size_t i = 0; i < source.fields.size(); ++i) {
            const ir::Field& field = source.fields[i];
            type.members.push_back({text(field.name), type_index(field.type, layout), laid_out.offsets[i], field.tag});
        }
        type.name = name_of(id, type);
        result_.types.push_back(std::move(type));
        return type_indices_[key] = size32(result_.types) - 1;
    }

    std::string name_of(ir::TypeId id, const Type& type) const {
        switch (type.kind) {
            case TypeKind::Array: return format("[{}; {}]", result_.types[type.element].name, type.count);
            case TypeKind::UnsizedArray: return format("[{}]", result_.types[type.element].name);
            case TypeKind::Struct:
            case TypeKind::Enum: return module_.types[id].name ? text(module_.types[id].name) : "(..)";
            default: return ir::print(module_, id);
        }
    }

    void add_spec_constants() {
        for (uint32_t i = 0; i < module_.constants.size(); ++i) {
            const ir::Constant& constant = module_.constants[ir::ConstantId(i)];
            if (constant.kind != ir::ConstantKind::Spec) continue;
            result_.spec_constants.push_back(
                {text(constant.name), constant.spec_id, type_index(constant.type, ir::Layout::Scalar), constant.bits});
        }
    }

    Formula formula(ir::ConstantId id) const {
        Formula formula;
        WordMap<uint32_t> known;
        add_step(id, formula, known);
        return formula;
    }

    uint32_t add_step(ir::ConstantId id, Formula& formula, WordMap<uint32_t>& known) const {
        if (const uint32_t* index = known.find(id.index)) return *index;
        const ir::Constant& constant = module_.constants[id];
        const ir::Type& type = module_.types[constant.type];
        Formula::Step step{.op = constant.op,
                           .scalar = type.kind,
                           .width = type.bits,
                           .spec_id = constant.spec_id,
                           .bits = constant.bits};
        if (constant.kind == ir::ConstantKind::Spec) step.kind = Formula::Step::Kind::SpecConstant;
        if (constant.kind == ir::ConstantKind::SpecOp) {
            step.kind = Formula::Step::Kind::Operation;
            for (const ir::ConstantId part : constant.parts) step.operands.push_back(add_step(part, formula, known));
        }
        formula.steps.push_back(std::move(step));
        return known[id.index] = size32(formula.steps) - 1;
    }

    void add_uses(ir::FunctionId root) {
        std::vector<bool> is_reached(module_.functions.size());
        std::vector<bool> is_counted(module_.globals.size());
        std::vector<ir::FunctionId> pending{root};
        while (!pending.empty()) {
            const ir::Body& body = module_.functions[pending.back()].body;
            pending.pop_back();
            for (const ir::Inst& inst : body.insts) {
                if (inst.op == ir::Op::Call && !is_reached[inst.callee().index]) {
                    is_reached[inst.callee().index] = true;
                    pending.push_back(inst.callee());
                }
                if (inst.op >= ir::Op::Sample && inst.op <= ir::Op::SampleCompareLevel) {
                    add_sampling(inst.op, body.operands(inst));
                }
                for (const ir::Value operand : body.operands(inst)) {
                    const ir::GlobalId id = operand.global();
                    if (!id || is_counted[id.index] || module_.globals[id].space != AddressSpace::Workgroup) continue;
                    is_counted[id.index] = true;
                    result_.workgroup_memory.push_back(workgroup_variable(module_.globals[id].type));
                }
            }
        }
    }

    void add_sampling(ir::Op op, List<ir::Value> operands) {
        const uint32_t* texture = resource_indices_.find(operands[0].global().index);
        const uint32_t* sampler = resource_indices_.find(operands[1].global().index);
        if (texture == nullptr || sampler == nullptr) return;
        Resource& resource = result_.resources[*sampler];
        resource.is_comparison |= op == ir::Op::SampleCompare || op == ir::Op::SampleCompareLevel;
        std::vector<uint32_t>& textures = resource.sampled_textures;
        if (std::find(textures.begin(), textures.end(), *texture) == textures.end()) textures.push_back(*texture);
    }

    /// Vulkan bounds the size of workgroup memory by the rules of std430.
    WorkgroupMemory workgroup_variable(ir::TypeId type) {
        WorkgroupMemory memory{.bytes = layouts_.of(type, ir::Layout::Std430).size};
        for (; module_.types[type].kind == TypeKind::Array; type = module_.types[type].element) {
            const ir::Type& array = module_.types[type];
            if (!array.spec_length) continue;
            memory.bytes /= array.count;
            memory.lengths.push_back(formula(array.spec_length));
        }
        return memory;
    }

    const ir::Module& module_;
    ir::Layouts layouts_;
    WordMap<uint32_t> type_indices_;
    WordMap<uint32_t> resource_indices_;
    EntryPoint result_;
};

ir::TypeId type_of(const Formula::Step& step, ir::TypeTable& types) {
    if (step.scalar == TypeKind::Bool) return ir::TypeTable::kBool;
    if (step.scalar == TypeKind::Float) return types.floating(step.width);
    return types.integer(step.width, step.scalar == TypeKind::Signed);
}

}  // namespace

EntryPoint describe(const ir::Module& module, const ir::EntryPoint& entry) { return Describer(module).describe(entry); }

std::optional<uint64_t> evaluate(const Formula& formula, List<Specialization> specializations) {
    // With every operand known, the IR's own folder does the arithmetic.
    ir::Module scratch;
    std::vector<ir::ConstantId> values;
    for (const Formula::Step& step : formula.steps) {
        const ir::TypeId type = type_of(step, scratch.types);
        if (step.kind == Formula::Step::Kind::Operation) {
            SmallVector<ir::ConstantId> operands;
            for (const uint32_t operand : step.operands) operands.push_back(values[operand]);
            values.push_back(scratch.spec_op(step.op, type, operands));
            if (!values.back()) return std::nullopt;
            continue;
        }
        uint64_t bits = step.bits;
        for (const Specialization& given : specializations) {
            if (step.kind == Formula::Step::Kind::SpecConstant && given.id == step.spec_id) bits = given.bits;
        }
        values.push_back(scratch.scalar(type, bits));
    }
    return scratch.known_bits(values.back());
}

}  // namespace umber::reflect
