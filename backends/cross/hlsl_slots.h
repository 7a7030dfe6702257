// Direct3D's registers. docs/targets.md gives the rules.
#pragma once

#include "backends/cross/slots.h"

namespace umber::cross {

/// A register for everything that the entry point may declare.
SlotPlan plan_hlsl_slots(const Job& job);

}  // namespace umber::cross
