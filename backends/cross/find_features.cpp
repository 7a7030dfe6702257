#include <algorithm>
#include <utility>

#include "backends/cross/features.h"
#include "backends/device/formats.h"
#include "backends/spirv/queries.h"

namespace umber::cross {
namespace {

using ir::AddressSpace;
using ir::Op;
using ir::TypeKind;

bool is_one_word(ir::ImageFormat format) { return format_info(format).channels == 1 && format_info(format).bytes == 4; }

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
            if (inst.op == Op::Call) visit_call(body, inst);
            if (inst.op >= Op::Sample && inst.op <= Op::ImageStore) visit_image_access(function, inst);
            visit_instruction(body, inst);
        }
    }

    bool is_zero(ir::Value value) const { return module_.known_bits(value) == 0; }

    bool lacks_comparison_level(const ir::Body& body, const ir::Inst& sample, ir::Value level) const {
        const ir::Type* type = &module_.types[module_.types[module_.type_of(body, body.operands(sample)[0])].element];
        if (type->kind == TypeKind::SampledImage) type = &module_.types[type->element];
        const bool is_cube = type->image.dimension == ir::ImageDimension::Cube;
        return (is_cube && type->image.is_array) || ((is_cube || type->image.is_array) && !is_zero(level));
    }

    /// The library's `sample_compare_level` passes on its last argument as the level.
    void visit_call(const ir::Body& body, const ir::Inst& call) {
        const ir::Function& callee = module_.functions[call.callee()];
        if (!callee.is_library || module_.names.text(callee.name) != "sample_compare_level") return;
        for (const ir::Inst& inst : callee.body.insts) {
            if (inst.op == Op::SampleCompareLevel && !is_zero(body.operands(call).back()))
                use(Feature::RaisedComparisons);
            if (inst.op == Op::SampleCompareLevel &&
                lacks_comparison_level(callee.body, inst, body.operands(call).back())) {
                use(Feature::ComparisonLevels);
            }
        }
    }

    void visit_image_access(const ir::Function& function, const ir::Inst& inst) {
        const List<ir::Value> operands = function.body.operands(inst);
        if (inst.op == Op::SampleCompareLevel && !function.is_library &&
            lacks_comparison_level(function.body, inst, operands.back())) {
            use(Feature::ComparisonLevels);
        }
        if (inst.op == Op::SampleCompareLevel && !function.is_library && !is_zero(operands.back())) {
            use(Feature::RaisedComparisons);
        }
        if (inst.op <= Op::SampleGradient && !spirv::Numeric::of(module_.types, inst.type).is_float()) {
            use(Feature::IntegerSampling);
        }
        if (inst.op == Op::ImageStore && entry_.stage == ir::Stage::Vertex) use(Feature::VertexStores);
        const ir::GlobalId global = operands[0].global();
        if (!global || inst.op == Op::TextureSize || inst.op == Op::TextureLevels) return;
        const bool is_special =
            inst.op == Op::SampleCompare || inst.op == Op::SampleCompareLevel || inst.op == Op::ImageStore;
        constexpr uint8_t kPlainRead = 1, kCompareOrStore = 2;
        if ((image_accesses_[global.index] |= is_special ? kCompareOrStore : kPlainRead) !=
            (kPlainRead | kCompareOrStore))
            return;
        const ir::Type& type = module_.types[module_.globals[global].type];
        if (type.kind == TypeKind::SampledImage) use(Feature::MixedComparisons);
        if (type.image.is_storage && !is_one_word(type.image.format)) use(Feature::ReadWriteImages);
    }

    void visit_varying(const ir::Global& global) {
        const ir::Type& type = module_.types[module_.varying_type(global)];
        const bool is_input = global.space == AddressSpace::Input, is_array = type.kind == TypeKind::Array;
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
        if (inst.op == Op::Demote) use(Feature::Demote);
        if (inst.op == Op::TextureLevels) use(Feature::TextureLevels);
        if (inst.op >= Op::AtomicLoad && inst.op <= Op::AtomicCompareExchange) {
            const ir::TypeId target = module_.types[module_.type_of(body, body.operands(inst)[0])].element;
            if (module_.types[target].bits == 64) use(Feature::Atomics64);
        }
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
        if (global.space == AddressSpace::Storage) use(Feature::StorageBuffers);
        if (global.space == AddressSpace::Storage && !global.is_read_only && entry_.stage == ir::Stage::Vertex) {
            use(Feature::VertexStores);
        }
        if (global.interpolation == ir::Interpolation::NoPerspective) use(Feature::NoPerspective);
        if (global.sampling == ir::Sampling::Sample) use(Feature::SampleShading);
        if (global.space == AddressSpace::Input || global.space == AddressSpace::Output) visit_varying(global);
        visit_type(global.type);
    }

    void visit_type(ir::TypeId id) {
        if (is_type_seen_[id.index]) return;
        is_type_seen_[id.index] = true;
        const ir::Type& type = module_.types[id];
        if (type.bits == 64) use(type.kind == TypeKind::Float ? Feature::Float64 : Feature::Int64);
        if (type.kind == TypeKind::Declared) use(Feature::DeclaredSpirv);
        if (type.kind == TypeKind::CooperativeMatrix) use(Feature::CooperativeMatrices);
        if (type.kind == TypeKind::Image) visit_image(type.image);
        if (type.kind == TypeKind::Array && module_.types[type.element].kind == TypeKind::Array)
            use(Feature::NestedArrays);
        if (type.kind == TypeKind::Array && module_.types[type.element].kind == TypeKind::Vector) {
            const spirv::Numeric lanes = spirv::Numeric::of(module_.types, type.element);
            if (lanes.bits == 64 && !lanes.is_float()) use(Feature::Int64VectorArrays);
        }
        if (type.element) visit_type(type.element);
        for (const ir::Field& field : type.fields) visit_type(field.type);
    }

    void visit_image(const ir::ImageShape& image) {
        if (image.is_storage) use(Feature::StorageImages);
        const bool is_basic = is_one_word(image.format) ||
                              (format_info(image.format).channels == 4 && image.format != ir::ImageFormat::Rgba16);
        if (image.is_storage && !is_basic) use(Feature::ExtendedFormats);
        if (image.dimension == ir::ImageDimension::D1) use(Feature::Textures1d);
        if (image.dimension == ir::ImageDimension::Cube && image.is_array) use(Feature::CubeArrays);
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
