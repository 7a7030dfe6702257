#pragma once

#include "backends/reflect/interface.h"

namespace umber::reflect {

/// Describes an entry point of a checked module. Ask before legalisation, which may change the types of globals.
/// `source` is empty for a module that was read as IR.
EntryPoint describe(const ir::Module& module, const ir::EntryPoint& entry, const ir::SourceInterface& source = {});

/// Leaves out tables of more than this many numbers, which belong to the shader alone.
inline constexpr uint32_t kMostConstantScalars = 1024;
Constants describe_constants(const ir::Module& module, const ir::SourceInterface& source);

/// A value for each of some specialization constants.
struct Specialization {
    uint32_t id = 0;
    uint32_t bytes = 4;
    uint64_t bits = 0;
};

/// Nothing if the arithmetic faults, as a division by zero does.
std::optional<uint64_t> evaluate(const Formula& formula, List<Specialization> specializations);

}  // namespace umber::reflect
