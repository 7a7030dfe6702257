#include "backends/reflect/reflect.h"

#include <algorithm>
#include <utility>

#include "backends/reflect/formula.h"
#include "backends/reflect/type_describer.h"
#include "ir/images.h"
#include "ir/raster.h"

namespace umber::reflect {
namespace {

using ir::AddressSpace;
using ir::TypeKind;

ResourceKind image_kind(const ir::ImageShape& shape) {
    if (shape.dimension == ir::ImageDimension::Attachment) return ResourceKind::InputAttachment;
    if (shape.dimension == ir::ImageDimension::Buffer) {
        return shape.is_storage ? ResourceKind::StorageTexelBuffer : ResourceKind::UniformTexelBuffer;
    }
    return shape.is_storage ? ResourceKind::StorageImage : ResourceKind::Texture;
}

void describe_descriptors(const ir::Module& module, const ir::Global& global, Resource& resource) {
    const ir::Type& array = module.types[global.type];
    resource.descriptors = global.descriptors;
    if (global.descriptors == ir::DescriptorCount::Fixed) resource.count = array.count;
    if (global.descriptors != ir::DescriptorCount::Unbounded) return;
    resource.count = 0;
    resource.length_id = module.constants[array.spec_length].spec_id;
}

class EntryPointDescriber {
public:
    EntryPointDescriber(const ir::Module& module, const ir::SourceInterface& source)
        : module_(module), source_(source), types_(module, source, result_.types), uses_(module.globals.size()) {}

    EntryPoint describe(const ir::EntryPoint& entry) {
        result_.name = text(entry.name);
        result_.stage = entry.stage;
        result_.is_described = true;
        for (const ir::GlobalId id : entry.interface) add_interface(id);
        result_.signature = ir::signature_of(module_, entry);
        result_.has_early_tests = entry.has_early_tests;
        add_spec_constants();
        add_uses(entry.function);
        apply_uses(entry);
        result_.primitives = entry.primitives;
        if (!ir::has_workgroups(entry.stage)) return std::move(result_);

        for (size_t axis = 0; axis < 3; ++axis) {
            result_.workgroup_size[axis] = static_cast<uint32_t>(module_.constants[entry.workgroup_size[axis]].bits);
            result_.workgroup_size_formulas[axis] = formula_of(module_, entry.workgroup_size[axis]);
        }
        return std::move(result_);
    }

private:
    struct Use {
        bool is_used = false;
        bool is_read = false;
        bool is_written = false;
    };

    std::string text(Symbol symbol) const { return std::string(module_.names.text(symbol)); }

    void add_interface(ir::GlobalId id) {
        const ir::Global& global = module_.globals[id];
        if (global.space == AddressSpace::Workgroup || global.space == AddressSpace::Constant) return;
        result_.runs_per_sample |= ir::asks_for_each_sample(global);
        if (global.builtin == ir::Builtin::FragDepth) result_.depth_bound = global.depth_bound;
        if (global.space == AddressSpace::TaskPayload) {
            result_.task_payload = types_.index_of(global.type, ir::Layout::Std430);
        } else if (std::optional<RayInterface::Data>* data = ray_data_in(global.space)) {
            const ir::SourceTypeId* origin = source_.buffer_types.find(id.index);
            *data = {
                text(global.name),
                types_.index_of(global.type, global.layout != ir::Layout::None ? global.layout : ir::Layout::Scalar,
                                origin != nullptr ? *origin : ir::SourceTypeId())};
        } else if (global.space != AddressSpace::Input && global.space != AddressSpace::Output) {
            resource_indices_[id.index] = size32(result_.resources);
            result_.resources.push_back(resource(id));
        } else if (global.builtin == ir::Builtin::None) {
            auto& varyings = global.space == AddressSpace::Input ? result_.inputs : result_.outputs;
            varyings.push_back({.name = text(global.name),
                                .location = global.location,
                                .type = types_.index_of(module_.varying_type(global), ir::Layout::Scalar),
                                .interpolation = global.interpolation,
                                .sampling = global.sampling,
                                .rate = global.rate,
                                .is_second_source = global.is_second_source});
        }
    }

    std::optional<RayInterface::Data>* ray_data_in(AddressSpace space) {
        switch (space) {
            case AddressSpace::RayPayload: return &result_.rays.payload;
            case AddressSpace::CallableData: return &result_.rays.callable_data;
            case AddressSpace::HitAttributes: return &result_.rays.hit_attributes;
            case AddressSpace::ShaderRecord: return &result_.rays.shader_record;
            default: return nullptr;
        }
    }

    void add_sent_data(const ir::Body& body, const ir::Inst& inst) {
        RayInterface& rays = result_.rays;
        std::vector<uint32_t>* sent = inst.op == ir::Op::TraceRay                               ? &rays.traced
                                      : inst.op == ir::Op::CallShader                           ? &rays.called
                                      : inst.op == ir::Op::ReportHit && inst.operand_count == 3 ? &rays.reported
                                                                                                : nullptr;
        if (sent == nullptr) return;
        const uint32_t type = types_.index_of(module_.type_of(body, body.operands(inst).back()), ir::Layout::Scalar);
        if (std::ranges::count(*sent, type) == 0) sent->push_back(type);
    }

    Resource resource(ir::GlobalId id) {
        const ir::Global& global = module_.globals[id];
        Resource resource{.name = text(global.name), .set = global.set, .binding = global.binding};
        describe_descriptors(module_, global, resource);
        const ir::TypeId contents = module_.contents_of(global);
        resource.is_aliased = global.is_aliased;
        resource.is_coherent = global.is_coherent;
        if (global.space != AddressSpace::Handle) {
            resource.kind = global.space == AddressSpace::Storage   ? ResourceKind::StorageBuffer
                            : global.space == AddressSpace::Uniform ? ResourceKind::UniformBuffer
                                                                    : ResourceKind::PushConstants;
            resource.is_read_only = global.space != AddressSpace::Storage || global.is_read_only;
            const ir::SourceTypeId* origin = source_.buffer_types.find(id.index);
            resource.type = types_.index_of(contents, global.layout, origin != nullptr ? *origin : ir::SourceTypeId());
            return resource;
        }
        const ir::Type& handle = module_.types[contents];
        resource.is_comparison = handle.is_comparison;
        if (handle.kind == TypeKind::AccelerationStructure) {
            resource.kind = ResourceKind::AccelerationStructure;
            return resource;
        }
        if (handle.kind == TypeKind::Sampler) {
            resource.kind = ResourceKind::Sampler;
            return resource;
        }
        const bool is_combined = handle.kind == TypeKind::SampledImage;
        const ir::Type& image = is_combined ? module_.types[handle.element] : handle;
        resource.kind = is_combined ? ResourceKind::CombinedTexture : image_kind(image.image);
        resource.attachment = global.attachment;
        resource.is_read_only = !image.image.is_storage || global.is_read_only;
        resource.image = image.image;
        resource.type = types_.index_of(image.element, ir::Layout::Scalar);
        return resource;
    }

    void add_spec_constants() {
        for (uint32_t i = 0; i < module_.constants.size(); ++i) {
            const ir::Constant& constant = module_.constants[ir::ConstantId(i)];
            // The last id is the front end's stand-in for a workgroup size that it does not know yet.
            if (constant.kind != ir::ConstantKind::Spec || constant.spec_id == UINT32_MAX) continue;
            result_.spec_constants.push_back({text(constant.name), constant.spec_id,
                                              types_.index_of(constant.type, ir::Layout::Scalar), constant.bits});
        }
    }

    void add_uses(ir::FunctionId root) {
        std::vector<bool> is_reached(module_.functions.size());
        std::vector<ir::FunctionId> pending{root};
        while (!pending.empty()) {
            const ir::Body& body = module_.functions[pending.back()].body;
            pending.pop_back();
            // The global that each pointer leads into. No pointer to one is passed to a function.
            IdVector<ir::InstId, ir::GlobalId> roots(body.insts.size());
            const auto root_of = [&](ir::Value value) { return value.inst() ? roots[value.inst()] : value.global(); };
            for (const ir::InstId id : body.insts.ids()) {
                const ir::Inst& inst = body[id];
                const List<ir::Value> operands = body.operands(inst);
                if (inst.op == ir::Op::Call && !is_reached[inst.callee().index]) {
                    is_reached[inst.callee().index] = true;
                    pending.push_back(inst.callee());
                }
                if (ir::takes_sampler(inst.op)) add_sampling(inst.op, root_of(operands[0]), root_of(operands[1]));
                add_sent_data(body, inst);
                if (inst.op == ir::Op::FieldPointer || inst.op == ir::Op::ElementPointer) {
                    roots[id] = root_of(operands[0]);
                }
                for (const ir::Value operand : operands) {
                    if (const ir::GlobalId global = root_of(operand)) add_use(global, inst);
                }
            }
        }
    }

    void add_use(ir::GlobalId id, const ir::Inst& inst) {
        const ir::Op op = inst.op;
        Use& use = uses_[id];
        if (!std::exchange(use.is_used, true) && module_.globals[id].space == AddressSpace::Workgroup) {
            result_.workgroup_memory.push_back(workgroup_variable(module_.globals[id].type));
        }
        const bool is_store = op == ir::Op::Store || op == ir::Op::AtomicStore;
        const bool is_load = op == ir::Op::Load || op == ir::Op::AtomicLoad || ir::info(op).shape == ir::OpShape::Ray;
        const bool is_update = (ir::has(op, ir::kAtomic) && !is_store && !is_load) ||
                               (op == ir::Op::Spirv && !module_.globals[id].is_immutable());
        use.is_read |= ir::is_declared(op) || op == ir::Op::CoopLoad;
        use.is_written |= op == ir::Op::CoopStore;
        use.is_read |= is_load || is_update || ir::reads_texels(inst);
        use.is_written |= is_store || is_update || ir::writes_texels(inst);
    }

    void apply_uses(const ir::EntryPoint& entry) {
        size_t inputs = 0;
        size_t outputs = 0;
        for (const ir::GlobalId id : entry.interface) {
            const ir::Global& global = module_.globals[id];
            const Use& use = uses_[id];
            if (const uint32_t* index = resource_indices_.find(id.index)) {
                Resource& resource = result_.resources[*index];
                resource.is_used = use.is_used;
                resource.is_read = use.is_read;
                resource.is_written = use.is_written;
            } else if (global.builtin != ir::Builtin::None) {
                if (use.is_used) result_.builtins.push_back(global.builtin);
            } else if (global.space == AddressSpace::Input) {
                result_.inputs[inputs++].is_used = use.is_used;
            } else if (global.space == AddressSpace::Output) {
                result_.outputs[outputs++].is_used = use.is_used;
            }
        }
    }

    void add_sampling(ir::Op op, ir::GlobalId image, ir::GlobalId filter) {
        const uint32_t* texture = resource_indices_.find(image.index);
        const uint32_t* sampler = resource_indices_.find(filter.index);
        if (texture == nullptr || sampler == nullptr) return;
        Resource& resource = result_.resources[*sampler];
        resource.is_comparison |= ir::compares_depth(op);
        std::vector<uint32_t>& textures = resource.sampled_textures;
        if (std::find(textures.begin(), textures.end(), *texture) == textures.end()) textures.push_back(*texture);
    }

    /// Vulkan bounds the size of workgroup memory by the rules of std430.
    WorkgroupMemory workgroup_variable(ir::TypeId type) {
        WorkgroupMemory memory{.bytes = types_.layouts().of(type, ir::Layout::Std430).size};
        for (; module_.types[type].kind == TypeKind::Array; type = module_.types[type].element) {
            const ir::Type& array = module_.types[type];
            if (!array.spec_length) continue;
            memory.bytes /= array.count;
            memory.lengths.push_back(formula_of(module_, array.spec_length));
        }
        return memory;
    }

    const ir::Module& module_;
    const ir::SourceInterface& source_;
    EntryPoint result_;
    TypeDescriber types_;
    WordMap<uint32_t> resource_indices_;
    IdVector<ir::GlobalId, Use> uses_;
};

void append_scalars(const ir::Module& module, ir::ConstantId id, std::vector<uint64_t>& scalars) {
    const ir::Constant& constant = module.constants[id];
    if (constant.kind != ir::ConstantKind::Composite) {
        return scalars.resize(scalars.size() + module.types[constant.type].scalar_count, constant.bits);
    }
    for (const ir::ConstantId part : constant.parts) append_scalars(module, part, scalars);
}

}  // namespace

EntryPoint describe(const ir::Module& module, const ir::EntryPoint& entry, const ir::SourceInterface& source) {
    return EntryPointDescriber(module, source).describe(entry);
}

Constants describe_constants(const ir::Module& module, const ir::SourceInterface& source) {
    Constants result;
    TypeDescriber types(module, source, result.types);
    for (const ir::SourceConstant& constant : source.constants) {
        const ir::TypeId type = module.constants[constant.value].type;
        if (module.types[type].scalar_count > kMostConstantScalars) continue;
        result.all.push_back(
            {constant.path, constant.is_option, types.index_of(type, ir::Layout::Scalar, constant.type)});
        append_scalars(module, constant.value, result.all.back().scalars);
    }
    return result;
}

}  // namespace umber::reflect
