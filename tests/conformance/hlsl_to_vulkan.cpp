#include "tests/conformance/hlsl_to_vulkan.h"

#include <algorithm>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "backends/device/formats.h"
#include "ir/support/format.h"
#include "tests/conformance/hlsl_images.h"
#include "tests/conformance/launch.h"
#include "tests/harness/case_files.h"
#include "tools/bench/peer.h"
#include "tools/lib/runner/descriptor_arrays.h"

namespace umber::conformance {
namespace {

using reflect::ResourceKind;

/// Vulkan has few sets, so this one stands for the space of the constants.
constexpr uint32_t kConstantsSpace = 100, kConstantsSet = 7;

uint32_t set_of(const reflect::Slot& slot) { return slot.space == kConstantsSpace ? kConstantsSet : slot.space; }

/// glslang lacks the `asuint` that splits a `double`.
constexpr const char* kSplitDouble = R"(
void split_double(double x, out uint low, out uint high) {
    double size = abs(x);
    uint exponent = 1023;
    if (x != x || size > 1.7976931348623157e308L) {
        exponent = 2047;
        size = x != x ? 1.5L : 1.0L;
    }
    for (; size >= 2.0L; ++exponent) size *= 0.5L;
    for (; size < 1.0L && exponent > 1; --exponent) size *= 2.0L;
    if (size < 1.0L) exponent = 0; else size -= 1.0L;
    size *= 1048576.0L;
    low = uint((size - double(uint(size))) * 4294967296.0L);
    high = (asuint(float(x)) & 0x80000000u) | (exponent << 20) | uint(size);
}
#line 1
)";

/// glslang numbers varyings in order and guesses the formats of images, unless attributes say otherwise.
std::string for_glslang(std::string_view hlsl, const reflect::EntryPoint& entry) {
    std::string text;
    for (const std::string_view whole : harness::split(hlsl, "\n")) {
        std::string line(whole);
        if (const size_t at = line.find(" : TEXCOORD"); at != line.npos) {
            text += format("[[vk::location({})]]", std::stoul(line.substr(at + std::strlen(" : TEXCOORD"))));
        }
        const std::string space = format(", space{})", kConstantsSpace);
        if (const size_t at = line.find(space); at != line.npos) {
            line.replace(at, space.size(), format(", space{})", kConstantsSet));
        }
        for (const reflect::Resource& array : entry.resources) {
            if (!device::is_array(array) || array.slots.empty()) continue;
            const std::string own = format("0, space{})", array.slots[0].space);
            const size_t at = line.find(own);
            if (at != line.npos) line.replace(at, own.size(), format("{}, space{})", array.binding, array.set));
        }
        for (const reflect::Resource& image : entry.resources) {
            if (!image.image.is_storage || image.slots.empty()) continue;
            const std::string declared = format(" {}{}", image.slots[0].symbol, device::is_array(image) ? "[" : " :");
            if (line.find(declared) == line.npos || line.find(" : register(u") == line.npos) continue;

            text += format("[[spv::format_{}]] ", format_info(image.image.format).name);
        }
        // Direct3D gives a buffer's size in bytes, but glslang gives a bare `OpArrayLength`, which counts words.
        const std::string_view query = ".GetDimensions(";
        if (const size_t at = line.find(query); at != line.npos && line.find("Tex.") == line.npos) {
            line += format(" {} *= 4;", line.substr(at + query.size(), line.find(')') - at - query.size()));
        }
        if (harness::trim(line).starts_with("asuint(")) line.replace(line.find("asuint"), 6, "split_double");
        text += line + '\n';
    }
    if (text.find("NonUniformResourceIndex") != text.npos) text.insert(0, "#define NonUniformResourceIndex(i) (i)\n");
    return text.find("split_double(") == text.npos ? text : kSplitDouble + text;
}

void append(peer::Words& words, spv::Op op, const peer::Words& operands) {
    words.push_back((size32(operands) + 1) << spv::WordCountShift | op);
    words.insert(words.end(), operands.begin(), operands.end());
}

std::string_view text_at(const uint32_t* words) { return reinterpret_cast<const char*>(words); }

/// Puts right what glslang's reader gets wrong; docs/conformance.md lists it.
peer::Words repair(const peer::Words& module, bool is_precise, ir::Stage stage) {
    constexpr size_t kHeaderWords = 5;
    peer::Words result(module.begin(), module.begin() + kHeaderWords);
    std::map<uint32_t, uint32_t> element_indices;
    if (is_precise) append(result, spv::OpCapability, {spv::CapabilitySignedZeroInfNanPreserve});
    for (size_t at = kHeaderWords, length = 0; at < module.size(); at += length) {
        length = module[at] >> spv::WordCountShift;
        const auto op = static_cast<spv::Op>(module[at] & spv::OpCodeMask);
        peer::Words operands(module.data() + at + 1, module.data() + at + length);
        if (op == spv::OpExtInstImport && is_precise) {
            constexpr char kExtension[24] = "SPV_KHR_float_controls";
            peer::Words name(sizeof kExtension / sizeof(uint32_t));
            std::memcpy(name.data(), kExtension, sizeof kExtension);
            append(result, spv::OpExtension, name);
        }
        if (op == spv::OpName && text_at(&operands[1]).ends_with(']')) {
            const std::string_view name = text_at(&operands[1]);
            element_indices[operands[0]] =
                static_cast<uint32_t>(std::stoul(std::string(name.substr(name.rfind('[') + 1))));
        }
        if (op == spv::OpDecorate && operands[1] == spv::DecorationLocation)
            operands[2] += element_indices[operands[0]];
        if (op >= spv::OpGroupNonUniformIAdd && op <= spv::OpGroupNonUniformFMul &&
            operands[3] == spv::GroupOperationInclusiveScan) {
            operands[3] = spv::GroupOperationExclusiveScan;
        }
        append(result, op, operands);
        if (op == spv::OpEntryPoint && is_precise) {
            append(result, spv::OpExecutionMode, {operands[1], spv::ExecutionModeSignedZeroInfNanPreserve, 32});
        }
        if (op == spv::OpDecorate && operands[1] == spv::DecorationBuiltIn && stage == ir::Stage::Fragment &&
            (operands[2] == spv::BuiltInSubgroupSize || operands[2] == spv::BuiltInSubgroupLocalInvocationId)) {
            append(result, spv::OpDecorate, {operands[0], spv::DecorationFlat});
        }
    }
    return result;
}

/// Direct3D takes a second source from the second target, and Vulkan from an index of the first.
peer::Words with_second_source(const peer::Words& module) {
    constexpr size_t kHeaderWords = 5;
    peer::Words result(module.begin(), module.begin() + kHeaderWords);
    std::map<uint32_t, bool> is_output;
    for (size_t at = kHeaderWords; at < module.size(); at += module[at] >> spv::WordCountShift) {
        const uint32_t* words = &module[at];
        const uint32_t op = words[0] & spv::OpCodeMask;
        if (op == spv::OpName) is_output[words[1]] = text_at(&words[2]).starts_with("@entryPointOutput");
        if (op == spv::OpDecorate && is_output[words[1]] && words[2] == spv::DecorationLocation) {
            append(result, spv::OpDecorate, {words[1], spv::DecorationLocation, 0});
            append(result, spv::OpDecorate, {words[1], spv::DecorationIndex, words[3]});
        } else {
            result.insert(result.end(), words, words + (words[0] >> spv::WordCountShift));
        }
    }
    return result;
}

std::string definitions(const reflect::EntryPoint& entry, const Run& run) {
    std::string text;
    for (const reflect::Resource& array : entry.resources) {
        if (array.descriptors != ir::DescriptorCount::Unbounded) continue;
        text += format("#define SPIRV_CROSS_CONSTANT_ID_{} {}\n", array.length_id,
                       runner::named_descriptors(array, run.arguments));
    }
    for (const reflect::SpecConstant& constant : entry.spec_constants) {
        for (const std::string& setting : run.arguments.settings) {
            if (!setting.starts_with(constant.name + '=')) continue;
            text += format("#define SPIRV_CROSS_CONSTANT_ID_{} {}\n", constant.id,
                           setting.substr(constant.name.size() + 1));
        }
    }
    return text;
}

void bind_at_slots(reflect::EntryPoint& entry, Run& run) {
    for (reflect::Resource& resource : entry.resources) {
        if (resource.kind == ResourceKind::PushConstants) {
            resource.kind = ResourceKind::UniformBuffer;
            resource.set = kConstantsSet;
            resource.binding = 0;
        }
        for (const reflect::Slot& slot : resource.slots) {
            if (device::is_array(resource)) continue;
            if (set_of(slot) == resource.set && slot.index == resource.binding) continue;
            throw harness::Failure(format("`{}` is in register {} of space {}", resource.name, slot.index, slot.space));
        }
    }
    for (const reflect::ImplicitResource& implicit : entry.implicit_resources) {
        std::array<uint32_t, 3> words{};
        if (implicit.purpose == reflect::ImplicitResource::Purpose::NumGroups) words = run.dispatch.groups;
        Bytes& bytes = run.arguments.buffers[implicit.slot.symbol] = Bytes(sizeof words);
        std::memcpy(bytes.data(), words.data(), sizeof words);
        entry.resources.push_back({.name = implicit.slot.symbol,
                                   .kind = ResourceKind::UniformBuffer,
                                   .set = set_of(implicit.slot),
                                   .binding = implicit.slot.index,
                                   .type = size32(entry.types)});
        entry.types.push_back({.size = sizeof words});
    }
}

}  // namespace

void hlsl_to_vulkan(CompileResult& program, Run& run) {
    constexpr std::array kPaths{"case.vert", "case.frag", "case.comp"};
    for (Output& output : program.outputs) {
        const reflect::EntryPoint& entry = output.entry_points.at(0);
        for (const char* word : {"IsHelperLane", "SV_ViewID"}) {
            if (output.text.find(word) != std::string::npos)
                throw Unsupported(format("glslang's HLSL reader does not draw with `{}`", word));
        }
        output.words = peer::compile_hlsl(kPaths.at(static_cast<size_t>(entry.stage)),
                                          definitions(entry, run) + for_glslang(output.text, entry));
        output.words = repair_images(output.words, output);
        output.words = repair(output.words, output.text.find("precise ") != std::string::npos, entry.stage);
        if (std::ranges::any_of(entry.outputs, &reflect::Varying::is_second_source))
            output.words = with_second_source(output.words);
    }
    for (Output& output : program.outputs) bind_at_slots(output.entry_points.at(0), run);
}

}  // namespace umber::conformance
