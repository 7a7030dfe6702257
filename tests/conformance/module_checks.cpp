#include "tests/conformance/module_checks.h"

#include <regex.h>

#include <algorithm>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "ir/support/format.h"
#include "tests/conformance/arguments.h"
#include "tests/harness/case_files.h"
#include "tools/bench/peer.h"

namespace umber::conformance {

using harness::Failure;

void check_binding(const CompileResult& program, const Run::Binding& wanted) {
    bool was_found = false;
    for (const reflect::EntryPoint* entry : entry_points(program)) {
        for (const reflect::Resource& resource : entry->resources) {
            if (resource.name != wanted.name && entry->name + "/" + resource.name != wanted.name) continue;
            was_found = true;
            if (resource.set == wanted.set && resource.binding == wanted.binding) continue;
            throw Failure(format("`{}` of `{}` is at set {}, binding {}", resource.name, entry->name, resource.set,
                                 resource.binding));
        }
    }
    if (!was_found) throw Failure(format("there is no resource `{}`", wanted.name));
}

// POSIX's expressions, because <regex> takes longer to compile than the rest of this program.
void check_pattern(const CompileResult& program, const Run::Pattern& pattern) {
    regex_t expression;
    if (regcomp(&expression, pattern.expression.c_str(), REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0) {
        throw Failure(format("`{}` is not a regular expression", pattern.expression));
    }
    const bool is_there = std::any_of(program.outputs.begin(), program.outputs.end(), [&](const Output& output) {
        return regexec(&expression, output.text.c_str(), 0, nullptr, 0) == 0;
    });
    regfree(&expression);
    if (is_there != pattern.is_wanted) {
        throw Failure(format("the SPIR-V {} `{}`", is_there ? "has" : "lacks", pattern.expression));
    }
}

void check_size(const CompileResult& program, const Run::SizeLimit& wanted) {
    auto size_of = [&](const std::string& name) -> size_t {
        if (name.find_first_not_of("0123456789") == name.npos) return std::stoul(name);
        for (const Output& output : program.outputs) {
            if (output.entry_points.at(0).name == name) return peer::count_instructions(output.words);
        }
        throw Failure(format("there is no entry point `{}`", name));
    };
    if (size_of(wanted.entry) <= size_of(wanted.limit)) return;
    throw Failure(
        format("`{}` has {} instructions, more than {}", wanted.entry, size_of(wanted.entry), size_of(wanted.limit)));
}

std::vector<uint32_t> operations_of(const Output& output) {
    constexpr size_t kHeaderWords = 5;
    std::vector<uint32_t> operations;
    uint32_t debug_set = 0;
    for (size_t at = kHeaderWords; at < output.words.size(); at += output.words[at] >> spv::WordCountShift) {
        const uint32_t* words = &output.words[at];
        const uint32_t op = words[0] & spv::OpCodeMask;
        if (op == spv::OpExtInstImport && std::memcmp(&words[2], "NonS", 4) == 0) debug_set = words[1];
        if ((operations.empty() && op != spv::OpFunction) || (op == spv::OpExtInst && words[3] == debug_set)) continue;
        operations.push_back(words[0]);
        if (op == spv::OpExtInst) operations.push_back(words[4]);
    }
    return operations;
}

}  // namespace umber::conformance
