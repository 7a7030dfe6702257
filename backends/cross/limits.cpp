#include "backends/cross/limits.h"

#include <algorithm>
#include <spirv.hpp>
#include <unordered_map>

#include "backends/cross/codes.h"
#include "backends/cross/features.h"
#include "backends/spirv/instructions.h"

namespace umber::cross {
namespace {

/// SPIRV-Cross recurses once for each block in a row, on up to 8 KB of the compiler's stack.
constexpr uint64_t kMaxBlocks = 16'000;
/// It also walks a function once for each path of calls that leads there. A driver would inline as much.
constexpr uint64_t kMaxInlinedInstructions = 4'000'000;

struct FunctionSize {
    uint64_t blocks = 0;
    uint64_t instructions = 0;
    std::vector<uint32_t> callees;  ///< Emptied once their instructions are counted in.
};
using Functions = std::unordered_map<uint32_t, FunctionSize>;

uint64_t inlined_size(Functions& functions, uint32_t id) {
    FunctionSize& function = functions.at(id);
    for (const uint32_t callee : std::exchange(function.callees, {})) {
        function.instructions =
            std::min(function.instructions + inlined_size(functions, callee), kMaxInlinedInstructions + 1);
    }
    return function.instructions;
}

}  // namespace

bool check_limits(const Job& job) {
    Functions functions;
    FunctionSize* function = nullptr;
    uint32_t entry = 0;
    uint64_t most_blocks = 0;
    spirv::for_each_instruction(job.binary.words, [&](uint32_t op, List<uint32_t> operands) {
        if (op == spv::OpEntryPoint) entry = operands[1];
        if (op == spv::OpFunction) function = &functions[operands[1]];
        if (function == nullptr) return;
        ++function->instructions;
        if (op == spv::OpLabel) most_blocks = std::max(most_blocks, ++function->blocks);
        if (op == spv::OpFunctionCall) function->callees.push_back(operands[2]);
    });

    const auto is_within = [&](uint64_t count, uint64_t most, std::string_view things, const char* help) {
        if (count <= most) return true;
        job.diagnostics
            .report(kTooLarge, job.entry.span, "`{}` has more than {} {}, the limit of the target `{}`",
                    job.description.name, most, things, info(job.language).target)
            .help(help);
        return false;
    };
    return is_within(most_blocks, kMaxBlocks, "blocks of control flow in one function", "split the function") &&
           is_within(inlined_size(functions, entry), kMaxInlinedInstructions, "instructions with every call inlined",
                     "call from a loop rather than from several places");
}

}  // namespace umber::cross
