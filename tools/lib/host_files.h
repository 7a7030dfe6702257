// What a host is told about a compilation. Each takes a successful result that `CompileOptions::reflect` asked for.
#pragma once

#include <string>

#include "tools/lib/compiler.h"

namespace umber {

/// docs/reflection.md gives the schema.
std::string reflection_json(const CompileResult& result);
/// Also in the JSON. docs/library.md says what it covers.
uint64_t interface_hash(const CompileResult& result);
/// docs/host-types.md describes these.
std::string host_cpp(const CompileResult& result);
std::string host_rust(const CompileResult& result);

}  // namespace umber
