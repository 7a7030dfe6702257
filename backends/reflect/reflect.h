#pragma once

#include "backends/reflect/interface.h"

namespace umber::reflect {

/// Describes an entry point of a checked module. Ask before legalisation, which may change the types of globals.
EntryPoint describe(const ir::Module& module, const ir::EntryPoint& entry);

/// A value for each of some specialization constants.
struct Specialization {
    uint32_t id = 0;
    uint32_t bytes = 4;
    uint64_t bits = 0;
};

/// Nothing if the arithmetic faults, as a division by zero does.
std::optional<uint64_t> evaluate(const Formula& formula, List<Specialization> specializations);

}  // namespace umber::reflect
