#include "backends/vulkan/sample_copier.h"

#include "backends/spirv/emit.h"
#include "ir/support/format.h"
#include "ir/support/source_map.h"
#include "ir/text.h"

namespace umber::vulkan {
namespace {

constexpr VkDescriptorType kCopyDescriptor = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
constexpr std::string_view kCopyAction = "copy the samples of an image";

constexpr std::string_view kCopyKernel = R"(uir 1
global @planes: image<2d, {0}, array, storage({1})> handle bind(0, 0)
global @samples: image<2d, {0}{2}, multisampled, storage({1})> handle bind(0, 1)
global @id: uvec3 input builtin(global_id)
fn @main() {{
    %id: uvec3 = load @id
    %plane: u32 = extract %id, 2
    %layer: u32 = div %plane, {3}u32
    %sample: u32 = rem %plane, {3}u32
    {4}
    %texel: vec<{0}, 4> = image_load {5}
    image_store {6}, %texel
}}
entry compute main = @main size(1u32, 1u32, 1u32)
)";

}  // namespace

SampleCopier::SampleCopier(Batch& batch, const Image& image, bool is_array,
                           std::array<VkImageView, 2> planes_and_samples)
    : batch_(batch), image_(image), is_array_(is_array) {
    const Functions& vk = batch.vk();
    const VkDescriptorSetLayoutBinding bindings[] = {{0, kCopyDescriptor, 1, VK_SHADER_STAGE_COMPUTE_BIT},
                                                     {1, kCopyDescriptor, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
    VkDescriptorSetLayout set_layout = batch.create_set_layout(bindings);
    layout_ = batch.create_pipeline_layout({&set_layout, 1}, {});

    const VkDescriptorPoolSize size{kCopyDescriptor, 2};
    const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 .descriptorPool = batch.create_descriptor_pool(1, {&size, 1}),
                                                 .descriptorSetCount = 1,
                                                 .pSetLayouts = &set_layout};
    check(vk.AllocateDescriptorSets(batch.device().handle(), &allocation, &set_), kCopyAction);
    for (uint32_t binding = 0; binding < 2; ++binding) {
        const VkDescriptorImageInfo view{.imageView = planes_and_samples[binding],
                                         .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set_,
                                         .dstBinding = binding,
                                         .descriptorCount = 1,
                                         .descriptorType = kCopyDescriptor,
                                         .pImageInfo = &view};
        vk.UpdateDescriptorSets(batch.device().handle(), 1, &write, 0, nullptr);
    }
}

void SampleCopier::record(bool is_upload) const {
    const Functions& vk = batch_.vk();
    const std::vector<uint32_t> words = compile(is_upload);
    const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = words.size() * sizeof(uint32_t),
                                        .pCode = words.data()};
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = batch_.create(vk.CreateShaderModule, vk.DestroyShaderModule, code, kCopyAction),
                  .pName = "main"},
        .layout = layout_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vk.CreateComputePipelines(batch_.device().handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          kCopyAction);
    batch_.barrier();
    vk.CmdBindPipeline(batch_.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, batch_.own(pipeline, vk.DestroyPipeline));
    vk.CmdBindDescriptorSets(batch_.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0, nullptr);
    vk.CmdDispatch(batch_.commands(), image_.width, image_.height, image_.layers * image_.samples);
    batch_.barrier();
}

std::vector<uint32_t> SampleCopier::compile(bool is_upload) const {
    const FormatInfo& info = format_info(image_.format);
    const std::string_view scalar = !info.is_integer() ? "f32" : info.channel == Channel::Signed ? "i32" : "u32";
    const std::string_view plane = "@planes, %id", sample = "@samples, %at, %sample";
    const std::string text =
        format(kCopyKernel, scalar, info.name, is_array_ ? ", array" : "", image_.samples,
               is_array_ ? "%at: uvec3 = insert %id, %layer, 2" : "%at: uvec2 = shuffle %id, %id, 0, 1",
               is_upload ? plane : sample, is_upload ? sample : plane);
    SourceMap sources;
    Diagnostics diagnostics;
    const std::optional<ir::Module> module = ir::parse(*sources.add_file("samples.uir", text), diagnostics);
    std::optional<spirv::Binary> binary =
        module ? spirv::emit(*module, module->entry_points, {}, diagnostics) : std::nullopt;
    if (!binary)
        throw InternalError("the kernel that copies samples does not compile: " + diagnostics.all().front().message);
    return std::move(binary->words);
}

}  // namespace umber::vulkan
