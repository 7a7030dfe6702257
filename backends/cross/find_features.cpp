#include <utility>

#include "backends/cross/features.h"
#include "backends/spirv/queries.h"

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
          is_global_seen_(module.globals.size()),
          is_function_seen_(module.functions.size()) {}

    std::vector<FeatureUse> run() {
        span_ = entry_.span;
        if (entry_.stage == ir::Stage::Compute) use(Feature::Compute);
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
            visit_instruction(body, inst);
        }
    }

    void visit_instruction(const ir::Body& body, const ir::Inst& inst) {
        visit_type(inst.type);
        for (const ir::Value operand : body.operands(inst)) visit_type(module_.type_of(body, operand));
        if (ir::info(inst.op).shape == ir::OpShape::Subgroup) use(Feature::Subgroups);
        if (inst.op == Op::Demote) use(Feature::Demote);
        if (inst.op == Op::TextureLevels) use(Feature::TextureLevels);
        if (inst.op >= Op::AtomicLoad && inst.op <= Op::AtomicCompareExchange) {
            const ir::TypeId target = module_.types[module_.type_of(body, body.operands(inst)[0])].element;
            if (module_.types[target].bits == 64) use(Feature::Atomics64);
        }
    }

    void visit_global(ir::GlobalId id) {
        if (is_global_seen_[id.index]) return;
        is_global_seen_[id.index] = true;
        const ir::Global& global = module_.globals[id];
        span_ = global.span ? global.span : entry_.span;
        call_ = {};
        if (global.space == AddressSpace::Storage) use(Feature::StorageBuffers);
        if (global.interpolation == ir::Interpolation::NoPerspective) use(Feature::NoPerspective);
        if (global.sampling == ir::Sampling::Sample) use(Feature::SampleShading);
        visit_type(global.type);
    }

    void visit_type(ir::TypeId id) {
        if (is_type_seen_[id.index]) return;
        is_type_seen_[id.index] = true;
        const ir::Type& type = module_.types[id];
        if (type.bits == 64) use(type.kind == TypeKind::Float ? Feature::Float64 : Feature::Int64);
        if (type.kind == TypeKind::Image) visit_image(type.image);
        if (type.element) visit_type(type.element);
        for (const ir::Field& field : type.fields) visit_type(field.type);
    }

    void visit_image(const ir::ImageShape& image) {
        if (image.is_storage) use(Feature::StorageImages);
        if (image.dimension == ir::ImageDimension::D1) use(Feature::Textures1d);
        if (image.dimension == ir::ImageDimension::Cube && image.is_array) use(Feature::CubeArrays);
    }

    const ir::Module& module_;
    const ir::EntryPoint& entry_;
    std::vector<bool> is_type_seen_;
    std::vector<bool> is_global_seen_;
    std::vector<bool> is_function_seen_;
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
