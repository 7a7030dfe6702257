#include <algorithm>
#include <utility>

#include "backends/cross/features.h"
#include "backends/cross/image_features.h"
#include "backends/cross/raster_features.h"
#include "backends/spirv/queries.h"
#include "ir/images.h"
#include "ir/memory_order.h"

namespace umber::cross {
namespace {

using ir::AddressSpace;
using ir::Op;
using ir::TypeKind;

class FeatureFinder {
public:
    FeatureFinder(const ir::Module& module, const ir::EntryPoint& entry)
        : module_(module),
          entry_(entry),
          is_type_seen_(module.types.size()),
          is_constant_seen_(module.constants.size()),
          is_global_seen_(module.globals.size()),
          is_function_seen_(module.functions.size()),
          image_accesses_(module.globals.size()) {}

    std::vector<FeatureUse> run() {
        span_ = entry_.span;
        if (ir::stages::kTessellation.contains(entry_.stage)) use(Feature::Tessellation);
        if (entry_.stage == ir::Stage::Geometry) use(Feature::Geometry);
        if (ir::stages::kRayTracing.contains(entry_.stage)) use(Feature::RayTracing);
        if (entry_.has_early_tests) use(Feature::EarlyTests);
        if (ir::has_workgroups(entry_.stage)) {
            use(entry_.stage == ir::Stage::Compute ? Feature::Compute : Feature::MeshShaders);
            for (const ir::ConstantId size : entry_.workgroup_size) {
                if (module_.constants[size].kind == ir::ConstantKind::SpecOp) use(Feature::ComputedGroupSize);
            }
        }
        for (const ir::GlobalId id : entry_.interface) {
            const AddressSpace space = module_.globals[id].space;
            if (space == AddressSpace::Input || space == AddressSpace::Output) visit_global(id);
        }
        reached_.push_back({entry_.function, {}});
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
        for (size_t next = 0; next < reached_.size(); ++next) visit_function(reached_[next]);
        return std::move(uses_);
    }

private:
    struct Reached {
        ir::FunctionId function;
        Span call;
    };

    void use(Feature feature) {
        if (!std::exchange(is_used_[static_cast<size_t>(feature)], true)) uses_.push_back({feature, span_, call_});
    }

    /// A ray-tracing shader has been reported as a whole.
    void use_rays() {
        if (!ir::stages::kRayTracing.contains(entry_.stage)) use(Feature::RayQueries);
    }

    void visit_function(Reached reached) {
        const ir::Function& function = module_.functions[reached.function];
        const ir::Body& body = function.body;
        for (const ir::InstId id : body.insts.ids()) {
            const ir::Inst& inst = body[id];
            for (const ir::Value operand : body.operands(inst)) {
                if (operand.global()) visit_global(operand.global());
            }
            span_ = body.spans[id] ? body.spans[id] : function.span;
            call_ = reached.call;
            if (inst.op == Op::Call && !is_function_seen_[inst.callee().index]) {
                is_function_seen_[inst.callee().index] = true;
                reached_.push_back({inst.callee(), function.is_library ? call_ : span_});
            }
            if (ir::is_image_op(inst.op)) visit_image_access(body, inst);
            visit_instruction(body, inst);
        }
    }

    void visit_image_access(const ir::Body& body, const ir::Inst& inst) {
        for (const Feature feature : image_features_of(module_, body, inst)) use(feature);
        if (ir::writes_texels(inst) && entry_.stage == ir::Stage::Vertex) use(Feature::VertexStores);
        const ir::GlobalId global = body.root_of(body.operands(inst)[0]).global();
        if (!global || (ir::is_image_query(inst.op) && !ir::takes_sampler(inst.op))) return;
        const bool is_special = ir::compares_depth(inst.op) || inst.op == Op::ImageStore;
        constexpr uint8_t kPlainRead = 1, kCompareOrStore = 2;
        if ((image_accesses_[global.index] |= is_special ? kCompareOrStore : kPlainRead) !=
            (kPlainRead | kCompareOrStore))
            return;
        const ir::Type& type = module_.types[module_.contents_of(module_.globals[global])];
        if (type.kind == TypeKind::SampledImage) use(Feature::MixedComparisons);
        if (type.image.is_storage && !is_one_word(type.image.format)) use(Feature::ReadWriteImages);
    }

    void visit_varying(const ir::Global& global) {
        for (const Feature feature : raster_features(global, entry_.stage)) use(feature);
        const ir::Type& type = module_.types[module_.varying_type(global)];
        const bool is_input = global.space == AddressSpace::Input, is_array = type.kind == TypeKind::Array;
        const bool is_distances =
            global.builtin == ir::Builtin::ClipDistance || global.builtin == ir::Builtin::CullDistance;
        if (is_distances && global.is_arrayed) use(Feature::ArrayedDistances);
        if (global.rate == ir::Rate::Primitive) use(Feature::MeshShaders);
        if (is_array && module_.types[type.element].kind == TypeKind::Array) use(Feature::NestedVaryings);
        if (is_array && is_input && entry_.stage == ir::Stage::Vertex) use(Feature::ArrayAttributes);
        const bool has_matrix =
            module_.types[spirv::without_arrays(module_.types, global.type)].kind == TypeKind::Matrix;
        if (has_matrix && !is_input && entry_.stage == ir::Stage::Fragment) use(Feature::MatrixTargets);
        if (has_matrix && is_array) use(Feature::MatrixArrayVaryings);
        const ir::TypeId leaf = spirv::without_arrays(module_.types, global.type);
        if (spirv::Numeric::of(module_.types, leaf).bits == 64) use(Feature::WideVaryings);
    }

    void visit_instruction(const ir::Body& body, const ir::Inst& inst) {
        visit_type(inst.type);
        for (const ir::Value operand : body.operands(inst)) visit_type(module_.type_of(body, operand));
        if (ir::info(inst.op).shape == ir::OpShape::Subgroup) {
            use(Feature::Subgroups);
            if (entry_.stage == ir::Stage::Vertex) use(Feature::VertexSubgroups);
        }
        for (const ir::Value operand : body.operands(inst)) {
            if (operand.constant()) visit_constant(operand.constant());
        }
        const bool inverts = inst.op == Op::Inverse || inst.op == Op::Determinant;
        if (inverts && spirv::Numeric::of(module_.types, inst.type).bits == 64) use(Feature::Float64Inverse);
        const bool is_precise = (inst.flags & ir::kPrecise) != 0 && inst.op >= Op::Add && inst.op <= Op::Divide;
        if (is_precise && spirv::Numeric::of(module_.types, inst.type).is_float()) use(Feature::Precise);
        // Only a copy from one place to another is written element by element.
        const auto is_specialized = [&](ir::Value value) {
            const ir::Type& type = module_.types[module_.type_of(body, value)];
            const bool is_copied = inst.op == Op::Store && value.inst() && body[value.inst()].op == Op::Load;
            return type.is_specialized && type.kind != TypeKind::Pointer && !is_copied;
        };
        if (std::ranges::any_of(body.operands(inst), is_specialized)) use(Feature::SpecializedValues);
        if (ir::is_declared(inst.op)) use(Feature::DeclaredSpirv);
        if (inst.op == Op::SkippingFlags) use_rays();
        if (inst.op == Op::Demote) use(Feature::Demote);
        if (const std::optional<Feature> feature = raster_feature(inst.op)) use(*feature);
        if (inst.op >= Op::AtomicLoad && inst.op <= Op::AtomicCompareExchange) {
            const ir::TypeId target = module_.types[module_.type_of(body, body.operands(inst)[0])].element;
            const bool is_float = module_.types[target].kind == TypeKind::Float;
            if (is_float || module_.types[target].bits == 64)
                use(is_float ? Feature::FloatAtomics : Feature::Atomics64);
        }
        if (ir::has_memory_order(inst.op) && inst.immediate != 0) use(Feature::OrderedAtomics);
        if (inst.op == Op::AtAddress) use(Feature::Pointers);
    }

    void visit_constant(ir::ConstantId id) {
        if (is_constant_seen_[id.index]) return;
        is_constant_seen_[id.index] = true;
        const ir::Constant& constant = module_.constants[id];
        const ir::Type& type = module_.types[constant.type];
        const bool is_specialized =
            constant.kind == ir::ConstantKind::Spec || constant.kind == ir::ConstantKind::SpecOp;
        if (is_specialized && type.is_integer() && type.bits == 64) use(Feature::WideSpecConstants);
        for (const ir::ConstantId part : constant.parts) visit_constant(part);
    }

    void visit_global(ir::GlobalId id) {
        if (is_global_seen_[id.index]) return;
        is_global_seen_[id.index] = true;
        const ir::Global& global = module_.globals[id];
        span_ = global.span ? global.span : entry_.span;
        call_ = {};
        if (global.is_aliased) use(Feature::AliasedBuffers);
        if (global.space == AddressSpace::Storage) use(Feature::StorageBuffers);
        if (global.space == AddressSpace::Storage && !global.is_read_only && entry_.stage == ir::Stage::Vertex) {
            use(Feature::VertexStores);
        }
        if (global.interpolation == ir::Interpolation::NoPerspective) use(Feature::NoPerspective);
        if (global.sampling == ir::Sampling::Sample) use(Feature::SampleShading);
        if (global.space == AddressSpace::Input || global.space == AddressSpace::Output) visit_varying(global);
        if (global.descriptors == ir::DescriptorCount::Unbounded) use(Feature::UnboundedArrays);
        if (global.descriptors != ir::DescriptorCount::One) {
            use(global.space == AddressSpace::Handle ? Feature::HandleArrays : Feature::BufferArrays);
        }
        visit_type(module_.contents_of(global));
    }

    void visit_type(ir::TypeId id) {
        if (is_type_seen_[id.index]) return;
        is_type_seen_[id.index] = true;
        const ir::Type& type = module_.types[id];
        if (type.bits == 64) use(type.kind == TypeKind::Float ? Feature::Float64 : Feature::Int64);
        if (type.kind == TypeKind::Declared) use(Feature::DeclaredSpirv);
        if (type.kind == TypeKind::CooperativeMatrix) use(Feature::CooperativeMatrices);
        if (type.kind == TypeKind::Image) {
            for (const Feature feature : features_of(type.image)) use(feature);
        }
        if (type.kind == TypeKind::AccelerationStructure) use_rays();
        if (type.kind == TypeKind::Array && module_.types[type.element].kind == TypeKind::Array)
            use(Feature::NestedArrays);
        if (type.kind == TypeKind::Array && module_.types[type.element].kind == TypeKind::Vector) {
            const spirv::Numeric lanes = spirv::Numeric::of(module_.types, type.element);
            if (lanes.bits == 64 && !lanes.is_float()) use(Feature::Int64VectorArrays);
        }
        if (type.element) visit_type(type.element);
        for (const ir::Field& field : type.fields) visit_type(field.type);
    }

    const ir::Module& module_;
    const ir::EntryPoint& entry_;
    std::vector<bool> is_type_seen_;
    std::vector<bool> is_constant_seen_;
    std::vector<bool> is_global_seen_;
    std::vector<bool> is_function_seen_;
    std::vector<uint8_t> image_accesses_;
    std::vector<Reached> reached_;
    std::array<bool, std::size(kFeatureTable)> is_used_{};
    std::vector<FeatureUse> uses_;
    Span span_;  ///< Of what is being visited.
    Span call_;
};

}  // namespace

std::vector<FeatureUse> find_features(const ir::Module& module, const ir::EntryPoint& entry) {
    return FeatureFinder(module, entry).run();
}

}  // namespace umber::cross
