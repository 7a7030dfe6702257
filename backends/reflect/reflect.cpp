#include "backends/reflect/reflect.h"

#include <algorithm>
#include <utility>

#include "ir/images.h"
#include "ir/layout.h"
#include "ir/raster.h"
#include "ir/support/format.h"
#include "ir/text.h"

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

/// Adds types to a list, each once.
class TypeDescriber {
public:
    TypeDescriber(const ir::Module& module, const ir::SourceInterface& source, std::vector<Type>& types)
        : module_(module), source_(source), layouts_(module.types), types_(types) {}

    ir::Layouts& layouts() { return layouts_; }

    /// `origin`, if there is one, decides the type.
    uint32_t index_of(ir::TypeId id, ir::Layout layout, ir::SourceTypeId origin = {}) {
        const uint32_t index = add(id, layout, origin);
        // A target may hold the pointer to it, so it waits until that is complete.
        while (!open_pointers_.empty()) {
            const auto [pointer, source] = open_pointers_.back();
            open_pointers_.pop_back();
            const uint32_t pointee = add(source->pointee, source->pointee_layout, source->members[0]);
            types_[pointer].pointee = pointee;
            types_[pointer].stride = stride_of(types_[pointee]);
        }
        return index;
    }

private:
    static uint64_t stride_of(const Type& element) {
        return (element.size + element.alignment - 1) / element.alignment * element.alignment;
    }

    uint32_t add(ir::TypeId id, ir::Layout layout, ir::SourceTypeId origin) {
        const ir::SourceType& source = origin ? source_.types[origin] : no_source_;
        if (origin) id = source.type;
        const ir::Type& shape = module_.types[id];
        const ir::Layout own_layout = shape.is_scalar() || shape.is_address ? ir::Layout::None : layout;
        WordMap<uint32_t>& indices = origin ? by_source_ : by_ir_;
        const uint64_t key = pair_key(origin ? origin.index : id.index, static_cast<uint32_t>(own_layout));
        if (const uint32_t* known = indices.find(key)) return *known;

        const auto part = [&](ir::TypeId type, size_t at) {
            return add(type, layout, at < source.members.size() ? source.members[at] : ir::SourceTypeId());
        };
        const ir::TypeLayout laid_out = layouts_.of(id, layout);
        Type type{.kind = shape.kind,
                  .size = laid_out.size,
                  .stride = laid_out.stride,
                  .count = shape.count,
                  .alignment = laid_out.alignment,
                  .layout = own_layout,
                  .variants = source.variants};
        if (shape.is_address) {
            type = {.kind = TypeKind::Pointer, .size = laid_out.size, .alignment = laid_out.alignment};
            if (source.pointee) open_pointers_.emplace_back(size32(types_), &source);
        } else if (shape.element) {
            type.element = part(shape.element, 0);
        }
        for (size_t i = 0; i < shape.fields.size(); ++i) {
            const ir::Field& field = shape.fields[i];
            type.members.push_back({text(field.name), part(field.type, i), laid_out.offsets[i], field.tag});
        }
        type.name = source.name.empty() ? name_of(id, type) : source.name;
        type.full_name = origin ? source.full_name : type.name;
        if (!origin && type.kind == TypeKind::Enum) add_known_variants(type);
        types_.push_back(std::move(type));
        return indices[key] = size32(types_) - 1;
    }

    std::string text(Symbol symbol) const { return std::string(module_.names.text(symbol)); }

    std::string name_of(ir::TypeId id, const Type& type) const {
        switch (type.kind) {
            case TypeKind::Array: return format("[{}; {}]", types_[type.element].name, type.count);
            case TypeKind::UnsizedArray: return format("[{}]", types_[type.element].name);
            case TypeKind::Struct:
            case TypeKind::Enum: return module_.types[id].name ? text(module_.types[id].name) : "(..)";
            default: return ir::print(module_, id);
        }
    }

    /// IR text names only the variants that have a payload, but `Option`'s other one is known.
    static void add_known_variants(Type& type) {
        if (type.name == "Option" && type.members.size() == 2 && type.members[1].tag == 1) {
            type.variants.push_back({"None", 0});
        }
        for (const Type::Member& payload : List<Type::Member>(type.members).subspan(1)) {
            type.variants.push_back({payload.name, payload.tag});
        }
    }

    const ir::Module& module_;
    const ir::SourceInterface& source_;
    const ir::SourceType no_source_{};
    ir::Layouts layouts_;
    std::vector<Type>& types_;
    WordMap<uint32_t> by_ir_;
    WordMap<uint32_t> by_source_;
    std::vector<std::pair<uint32_t, const ir::SourceType*>> open_pointers_;
};

class Describer {
public:
    Describer(const ir::Module& module, const ir::SourceInterface& source)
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
            result_.workgroup_size_formulas[axis] = formula(entry.workgroup_size[axis]);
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
            memory.lengths.push_back(formula(array.spec_length));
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

ir::TypeId type_of(const Formula::Step& step, ir::TypeTable& types) {
    if (step.scalar == TypeKind::Bool) return ir::TypeTable::kBool;
    if (step.scalar == TypeKind::Float) return types.floating(step.width);
    return types.integer(step.width, step.scalar == TypeKind::Signed);
}

}  // namespace

const ir::Variant* Type::variant(uint64_t tag) const {
    const auto found = std::ranges::find(variants, tag, &ir::Variant::tag);
    return found == variants.end() ? nullptr : &*found;
}

const Type::Member* Type::payload(uint64_t tag) const {
    for (size_t i = 1; i < members.size(); ++i) {
        if (members[i].tag == tag) return &members[i];
    }
    return nullptr;
}

EntryPoint describe(const ir::Module& module, const ir::EntryPoint& entry, const ir::SourceInterface& source) {
    return Describer(module, source).describe(entry);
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
