// Metal's argument tables and argument buffers. docs/targets.md gives the rules.
#pragma once

#include "backends/cross/slots.h"

namespace umber::cross {

/// A slot for everything that the entry point may declare, and for its neighbours in an argument buffer.
SlotPlan plan_msl_slots(const Job& job);

}  // namespace umber::cross
