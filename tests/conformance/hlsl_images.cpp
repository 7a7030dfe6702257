#include "tests/conformance/hlsl_images.h"

#include <algorithm>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

namespace umber::conformance {
namespace {

using Instruction = std::vector<uint32_t>;

spv::Op op_of(const Instruction& instruction) { return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask); }

Instruction encode(spv::Op op, Instruction operands) {
    operands.insert(operands.begin(), (size32(operands) + 1) << spv::WordCountShift | op);
    return operands;
}

void add_capability(std::vector<Instruction>& code, uint32_t capability) {
    code.insert(code.begin(), encode(spv::OpCapability, {capability}));
}

void forget_guessed_formats(std::vector<Instruction>& code, const reflect::EntryPoint& entry) {
    bool has_any_format = false;
    for (const reflect::Resource& image : entry.resources) {
        if (!image.image.is_storage || image.image.format != ir::ImageFormat::Unknown) continue;
        has_any_format = true;
        if (image.is_read) add_capability(code, spv::CapabilityStorageImageReadWithoutFormat);
        if (image.is_written) add_capability(code, spv::CapabilityStorageImageWriteWithoutFormat);
    }
    constexpr size_t kSampled = 7, kFormat = 8;
    for (Instruction& type : code) {
        if (op_of(type) == spv::OpTypeImage && (type[kSampled] == 1 || has_any_format))
            type[kFormat] = spv::ImageFormatUnknown;
    }
}

void mark_all_non_uniform(std::vector<Instruction>& code) {
    std::vector<Instruction> decorations;
    for (const Instruction& instruction : code) {
        const spv::Op op = op_of(instruction);
        if (op == spv::OpAccessChain || op == spv::OpLoad || op == spv::OpSampledImage ||
            op == spv::OpImageTexelPointer) {
            decorations.push_back(encode(spv::OpDecorate, {instruction[2], spv::DecorationNonUniform}));
        }
    }
    code.insert(std::ranges::find(code, spv::OpDecorate, op_of), decorations.begin(), decorations.end());
    constexpr char kExtension[28] = "SPV_EXT_descriptor_indexing";
    Instruction name(sizeof kExtension / sizeof(uint32_t));
    std::memcpy(name.data(), kExtension, sizeof kExtension);
    code.insert(std::ranges::find(code, spv::OpExtInstImport, op_of), encode(spv::OpExtension, name));
    add_capability(code, spv::CapabilityShaderNonUniform);
}

}  // namespace

std::vector<uint32_t> repair_images(const std::vector<uint32_t>& module, const Output& output) {
    constexpr size_t kHeaderWords = 5;
    std::vector<Instruction> code;
    for (size_t at = kHeaderWords; at < module.size(); at += code.back().size()) {
        code.emplace_back(module.data() + at, module.data() + at + (module[at] >> spv::WordCountShift));
    }
    forget_guessed_formats(code, output.entry_points.at(0));
    if (output.text.find("NonUniformResourceIndex") != std::string::npos) mark_all_non_uniform(code);
    std::vector<uint32_t> result(module.data(), module.data() + kHeaderWords);
    for (const Instruction& instruction : code) result.insert(result.end(), instruction.begin(), instruction.end());
    return result;
}

}  // namespace umber::conformance
