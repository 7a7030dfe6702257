// The ways in which data reaches a ray-tracing shader, other than resources and builtins.
#pragma once

#include "frontend/lower/instantiator.h"

namespace umber::lower {

struct RayChannel {
    std::string_view attribute;
    ir::AddressSpace space;
    ir::StageSet stages;    ///< Those that receive it.
    std::string_view form;  ///< Of the parameter's type.
};

inline constexpr RayChannel kRayChannels[] = {
    {"payload", ir::AddressSpace::RayPayload, ir::stages::kClosestHit | ir::stages::kAnyHit | ir::stages::kMiss,
     "&mut T"},
    {"callable_data", ir::AddressSpace::CallableData, ir::stages::kCallable, "&mut T"},
    {"hit_attributes", ir::AddressSpace::HitAttributes, ir::stages::kClosestHit | ir::stages::kAnyHit, "T"},
    {"shader_record", ir::AddressSpace::ShaderRecord, ir::stages::kRayTracing, "&T"},
};

/// Why a type cannot go from one shader to another, to follow "it". Empty if it can.
std::string_view ray_data_problem(const ir::Module& module, const LoweredType& type);

}  // namespace umber::lower
