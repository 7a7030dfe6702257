// Every pass under the name that tests call it by.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"
#include "ir/verify.h"

namespace umber::passes::test {

struct NamedPass {
    std::string_view name;
    std::function<void(ir::Module&)> run;
    ir::Form leaves = ir::Form::Resolved;
};

/// The passes that take any resolved module and keep what it computes.
const std::vector<NamedPass>& optimizations();
/// Those and all others. Throws if there is no such pass.
const NamedPass& pass_named(std::string_view name);

/// Runs a pass, and throws if it leaves the module invalid.
void run_and_verify(const NamedPass& pass, ir::Module& module);
/// Throws with the first error if the text is no valid module.
ir::Module parse_module(const std::string& path, const std::string& text);
/// Evaluates the function named `probe`, which returns a scalar. Throws if it does not finish.
uint64_t run_probe(ir::Module& module);

/// How many seeds a test takes. UMBER_RANDOM_PROGRAMS asks for a longer run.
uint32_t random_program_count();

}  // namespace umber::passes::test
