#include "backends/vulkan/acceleration.h"

#include "backends/device/trace_job.h"

namespace umber::vulkan {
namespace {

static_assert(sizeof(Scene::Box) == sizeof(VkAabbPositionsKHR));
static_assert(sizeof(Scene::Instance::transform) == sizeof(VkTransformMatrixKHR));

class SceneBuilder {
public:
    explicit SceneBuilder(Batch& batch)
        : batch_(batch),
          device_(batch.device()),
          limits_(device_.properties<VkPhysicalDeviceAccelerationStructurePropertiesKHR>(
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR)) {}

    VkAccelerationStructureKHR build(const Scene& scene) {
        std::vector<VkDeviceAddress> models;
        models.reserve(scene.models.size());
        for (const Scene::Model& model : scene.models) models.push_back(build_model(model));

        device_.require_within(scene.instances.size(), limits_.maxInstanceCount, "instances in a scene");
        std::vector<VkAccelerationStructureInstanceKHR> instances;
        for (const Scene::Instance& instance : scene.instances) {
            VkAccelerationStructureInstanceKHR& added = instances.emplace_back();
            std::memcpy(&added.transform, &instance.transform, sizeof added.transform);
            added.instanceCustomIndex = instance.custom_index & 0xffffffU;
            added.mask = instance.mask;
            added.instanceShaderBindingTableRecordOffset = instance.hit_group & 0xffffffU;
            if (instance.is_two_sided) added.flags = VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR;
            added.accelerationStructureReference = models[instance.model];
        }
        VkAccelerationStructureGeometryKHR all{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                               .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR};
        all.geometry.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                  .data = upload(instances)};
        return build(VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, {all}, {size32(instances)});
    }

private:
    template <class T>
    VkDeviceOrHostAddressConstKHR upload(const std::vector<T>& values) {
        constexpr uint64_t kStrictestAlignment = 16;
        const List<uint8_t> bytes(reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(T));
        return {upload_aligned(batch_, bytes, bytes.size(),
                               VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR,
                               kStrictestAlignment)};
    }

    VkAccelerationStructureGeometryKHR describe(const Scene::Geometry& geometry) {
        VkAccelerationStructureGeometryKHR result{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
            .geometryType = geometry.boxes.empty() ? VK_GEOMETRY_TYPE_TRIANGLES_KHR : VK_GEOMETRY_TYPE_AABBS_KHR,
            .flags = geometry.is_opaque ? VkFlags{VK_GEOMETRY_OPAQUE_BIT_KHR}
                                        : VkFlags{VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR}};
        if (!geometry.boxes.empty()) {
            result.geometry.aabbs = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                                     .data = upload(geometry.boxes),
                                     .stride = sizeof(Scene::Box)};
            return result;
        }
        result.geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                     .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                     .vertexData = upload(geometry.positions),
                                     .vertexStride = sizeof(Scene::Point),
                                     .maxVertex = size32(geometry.positions) - 1,
                                     .indexType = VK_INDEX_TYPE_NONE_KHR};
        if (!geometry.indices.empty()) {
            result.geometry.triangles.indexType = VK_INDEX_TYPE_UINT32;
            result.geometry.triangles.indexData = upload(geometry.indices);
        }
        return result;
    }

    VkDeviceAddress build_model(const Scene::Model& model) {
        device_.require_within(model.geometries.size(), limits_.maxGeometryCount, "geometries in a model");
        std::vector<VkAccelerationStructureGeometryKHR> geometries;
        std::vector<uint32_t> counts;
        uint64_t total = 0;
        for (const Scene::Geometry& geometry : model.geometries) {
            total += counts.emplace_back(device::primitive_count(geometry));
            device_.require_within(total, limits_.maxPrimitiveCount, "primitives in a model");
            geometries.push_back(describe(geometry));
        }
        const VkAccelerationStructureDeviceAddressInfoKHR info{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
            .accelerationStructure = build(VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, geometries, counts)};
        return batch_.vk().GetAccelerationStructureDeviceAddressKHR(device_.handle(), &info);
    }

    VkAccelerationStructureKHR build(VkAccelerationStructureTypeKHR type,
                                     const std::vector<VkAccelerationStructureGeometryKHR>& geometries,
                                     const std::vector<uint32_t>& counts) {
        const Functions& vk = batch_.vk();
        VkAccelerationStructureBuildGeometryInfoKHR build{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
            .type = type,
            .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
            .geometryCount = size32(geometries),
            .pGeometries = geometries.data()};
        VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
        vk.GetAccelerationStructureBuildSizesKHR(device_.handle(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR,
                                                 &build, counts.data(), &sizes);
        const VkAccelerationStructureCreateInfoKHR info{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
            .buffer = batch_.add_buffer(
                {}, sizes.accelerationStructureSize,
                VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT),
            .size = sizes.accelerationStructureSize,
            .type = type};
        build.dstAccelerationStructure =
            batch_.create(vk.CreateAccelerationStructureKHR, vk.DestroyAccelerationStructureKHR, info,
                          "create an acceleration structure");
        build.scratchData.deviceAddress =
            upload_aligned(batch_, {}, sizes.buildScratchSize, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                           limits_.minAccelerationStructureScratchOffsetAlignment);

        std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges;
        ranges.reserve(counts.size());
        for (const uint32_t count : counts) ranges.push_back({.primitiveCount = count});
        const VkAccelerationStructureBuildRangeInfoKHR* first_range = ranges.data();
        batch_.barrier();
        vk.CmdBuildAccelerationStructuresKHR(batch_.commands(), 1, &build, &first_range);
        return build.dstAccelerationStructure;
    }

    Batch& batch_;
    const Device& device_;
    VkPhysicalDeviceAccelerationStructurePropertiesKHR limits_;
};

}  // namespace

VkAccelerationStructureKHR build_scene(Batch& batch, const Binding& binding) {
    return SceneBuilder(batch).build(*binding.scene);
}

VkDeviceAddress upload_aligned(Batch& batch, List<uint8_t> bytes, uint64_t size, VkBufferUsageFlags usage,
                               uint64_t alignment) {
    // Where the bytes must go is only known once the buffer has an address.
    VkBuffer buffer = batch.add_buffer({}, size + alignment, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    const VkDeviceAddress start = batch.address_of(buffer);
    const VkBufferCopy copy{.dstOffset = (alignment - start % alignment) % alignment, .size = bytes.size()};
    if (!bytes.empty()) {
        VkBuffer source = batch.add_buffer(bytes, bytes.size(), 0);
        batch.barrier();
        batch.vk().CmdCopyBuffer(batch.commands(), source, buffer, 1, &copy);
    }
    return start + copy.dstOffset;
}

}  // namespace umber::vulkan
