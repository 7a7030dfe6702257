#include "backends/cross/raster_features.h"

#include "ir/raster.h"

namespace umber::cross {
namespace {

constexpr std::pair<ir::Builtin, Feature> kBuiltinFeatures[] = {
    {ir::Builtin::BaseVertex, Feature::DrawBases},
    {ir::Builtin::BaseInstance, Feature::DrawBases},
    {ir::Builtin::DrawIndex, Feature::DrawIndex},
    {ir::Builtin::ViewIndex, Feature::Multiview},
    {ir::Builtin::PointSize, Feature::PointSprites},
    {ir::Builtin::PointCoord, Feature::PointSprites},
    {ir::Builtin::ClipDistance, Feature::ClipDistances},
    {ir::Builtin::CullDistance, Feature::CullDistances},
    {ir::Builtin::Layer, Feature::Layers},
    {ir::Builtin::ViewportIndex, Feature::Viewports},
    {ir::Builtin::PrimitiveShadingRate, Feature::ShadingRates},
    {ir::Builtin::ShadingRate, Feature::ShadingRates},
    {ir::Builtin::PrimitiveId, Feature::PrimitiveIds},
    {ir::Builtin::SampleIndex, Feature::SampleVariables},
    {ir::Builtin::SampleMask, Feature::SampleVariables},
    {ir::Builtin::SamplePosition, Feature::SampleVariables},
    {ir::Builtin::SamplePosition, Feature::SamplePosition},
    {ir::Builtin::Barycentrics, Feature::Barycentrics},
    {ir::Builtin::LinearBarycentrics, Feature::LinearBarycentrics},
};

}  // namespace

SmallVector<Feature> raster_features(const ir::Global& global, ir::Stage stage) {
    SmallVector<Feature> features;
    for (const auto& [builtin, feature] : kBuiltinFeatures) {
        if (builtin == global.builtin) features.push_back(feature);
    }
    const bool is_before_geometry = stage == ir::Stage::Vertex || stage == ir::Stage::TessEval;
    if (global.builtin == ir::Builtin::Layer && is_before_geometry) features.push_back(Feature::EarlyLayers);
    if (global.builtin == ir::Builtin::ViewportIndex && stage == ir::Stage::Fragment)
        features.push_back(Feature::ViewportInput);
    if (ir::is_barycentric(global.builtin) && global.sampling != ir::Sampling::Center)
        features.push_back(Feature::PlacedBarycentrics);
    if (global.is_arrayed && stage == ir::Stage::Fragment) features.push_back(Feature::PerVertexInputs);
    if (global.is_second_source) features.push_back(Feature::SecondSource);
    if (global.is_invariant) features.push_back(Feature::Invariance);
    return features;
}

std::optional<Feature> raster_feature(ir::Op op) {
    if (op >= ir::Op::DdxFine && op <= ir::Op::FwidthCoarse) return Feature::DerivativeControl;
    if (op >= ir::Op::InterpolateAtCentroid && op <= ir::Op::InterpolateAtOffset) return Feature::Interpolants;
    if (op == ir::Op::IsHelper) return Feature::HelperQuery;
    return std::nullopt;
}

}  // namespace umber::cross
