#include "backends/vulkan/bound_images.h"

#include "backends/device/check_job.h"
#include "backends/device/descriptors.h"
#include "backends/spirv/emit.h"
#include "ir/support/format.h"
#include "ir/support/source_map.h"
#include "ir/text.h"

namespace umber::vulkan {
namespace {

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

/// No command copies between a buffer and single samples, so a kernel does, by way of an image with a layer for each.
class SampleCopier {
public:
    SampleCopier(Batch& batch, const Image& image, bool is_array, std::array<VkImageView, 2> planes_and_samples)
        : batch_(batch), image_(image), is_array_(is_array) {
        const Functions& vk = batch.vk();
        const VkDescriptorSetLayoutBinding bindings[] = {{0, kType, 1, VK_SHADER_STAGE_COMPUTE_BIT},
                                                         {1, kType, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
        const VkDescriptorSetLayoutCreateInfo set{
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 2, .pBindings = bindings};
        VkDescriptorSetLayout set_layout =
            batch.create(vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout, set, kAction);
        const VkPipelineLayoutCreateInfo layout{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout};
        layout_ = batch.create(vk.CreatePipelineLayout, vk.DestroyPipelineLayout, layout, kAction);

        const VkDescriptorPoolSize size{kType, 2};
        const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = 1,
                                              .poolSizeCount = 1,
                                              .pPoolSizes = &size};
        const VkDescriptorSetAllocateInfo allocation{
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
            .descriptorPool = batch.create(vk.CreateDescriptorPool, vk.DestroyDescriptorPool, pool, kAction),
            .descriptorSetCount = 1,
            .pSetLayouts = &set_layout};
        check(vk.AllocateDescriptorSets(batch.device().handle(), &allocation, &set_), kAction);
        for (uint32_t binding = 0; binding < 2; ++binding) {
            const VkDescriptorImageInfo view{.imageView = planes_and_samples[binding],
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
            const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                             .dstSet = set_,
                                             .dstBinding = binding,
                                             .descriptorCount = 1,
                                             .descriptorType = kType,
                                             .pImageInfo = &view};
            vk.UpdateDescriptorSets(batch.device().handle(), 1, &write, 0, nullptr);
        }
    }

    void record(bool is_upload) const {
        const Functions& vk = batch_.vk();
        const std::vector<uint32_t> words = compile(is_upload);
        const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = words.size() * sizeof(uint32_t),
                                            .pCode = words.data()};
        const VkComputePipelineCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                      .module = batch_.create(vk.CreateShaderModule, vk.DestroyShaderModule, code, kAction),
                      .pName = "main"},
            .layout = layout_};
        VkPipeline pipeline = VK_NULL_HANDLE;
        check(vk.CreateComputePipelines(batch_.device().handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
              kAction);
        batch_.barrier();
        vk.CmdBindPipeline(batch_.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, batch_.own(pipeline, vk.DestroyPipeline));
        vk.CmdBindDescriptorSets(batch_.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0, nullptr);
        vk.CmdDispatch(batch_.commands(), image_.width, image_.height, image_.layers * image_.samples);
        batch_.barrier();
    }

private:
    static constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    static constexpr std::string_view kAction = "copy the samples of an image";

    std::vector<uint32_t> compile(bool is_upload) const {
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
            throw InternalError("the kernel that copies samples does not compile: " +
                                diagnostics.all().front().message);
        return std::move(binary->words);
    }

    Batch& batch_;
    const Image& image_;
    bool is_array_;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

std::string quoted_name(const Binding& binding) { return format("`{}`", device::name_of(binding)); }

}  // namespace

VkImageView upload_image(Batch& batch, Binding& binding) {
    Image& image = binding.image;
    ir::ImageShape shape = binding.resource.image;
    const std::string what = quoted_name(binding);
    const VkImageUsageFlags usage = shape.is_storage ? VK_IMAGE_USAGE_STORAGE_BIT
                                    : shape.dimension == ir::ImageDimension::Attachment
                                        ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                        : VK_IMAGE_USAGE_SAMPLED_BIT;
    Bytes* result = shape.is_storage ? &image.texels : nullptr;
    if (!shape.is_multisampled) return batch.add_image(image, shape, usage, what, result);

    batch.device().require_feature("shaderStorageImageMultisample", what);
    // No kernel can write a depth format, and a shader that only loads cannot tell `R32f` from one.
    shape.is_depth = false;
    VkImageView samples = batch.add_image(image, shape, usage | VK_IMAGE_USAGE_STORAGE_BIT, what);
    const Image layered{image.format, image.width, image.height, 1, image.layers * image.samples, 1, image.texels};
    VkImageView planes =
        batch.add_image(layered, {.is_array = true, .is_storage = true}, VK_IMAGE_USAGE_STORAGE_BIT, what, result);
    const SampleCopier copier(batch, image, shape.is_array, {planes, samples});
    copier.record(true);
    if (result != nullptr) batch.after_job([copier] { copier.record(false); });
    return samples;
}

VkBufferView upload_texel_buffer(Batch& batch, Binding& binding) {
    Image& image = binding.image;
    const ir::ImageShape& shape = binding.resource.image;
    const Device& device = batch.device();
    const std::string what = quoted_name(binding);
    device::check_image(image, shape, what);
    device.require_within(image.width, device.limits().maxTexelBufferElements, "texels of " + what);
    const VkFormat texels = vulkan_format(image.format, false);
    const VkFormatFeatureFlags needed =
        shape.is_storage ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
    if ((device.format_properties(texels).bufferFeatures & needed) == 0) {
        device.lacks(format("the format {} for {}", format_info(image.format).name, what));
    }
    image.texels.resize(byte_size(image));
    const VkBufferUsageFlags usage =
        shape.is_storage ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
    const VkBufferViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                      .buffer = batch.add_buffer(image.texels, image.texels.size(), usage,
                                                                 shape.is_storage ? &image.texels : nullptr),
                                      .format = texels,
                                      .range = VK_WHOLE_SIZE};
    return batch.create(batch.vk().CreateBufferView, batch.vk().DestroyBufferView, view, "create a view of " + what);
}

}  // namespace umber::vulkan
