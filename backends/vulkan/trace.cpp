// Ray-tracing pipelines and their shader binding tables.
#include <algorithm>
#include <map>

#include "backends/device/trace_job.h"
#include "backends/vulkan/acceleration.h"
#include "backends/vulkan/bindings.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

using device::TraceJob;

/// Empty records that follow those of a table, so that a route which is a little off runs nothing.
constexpr size_t kSpareRecords = 16;

class Tracer {
public:
    Tracer(const Device& device, const TraceJob& job, Resources& resources)
        : device_(device),
          job_(job),
          resources_(resources),
          tables_{List<TraceJob::Record>(&job.generation, 1), job.misses, job.hit_groups, job.callables},
          specializations_(resources.specializations),
          batch_(device) {}

    void run() {
        for (const List<TraceJob::Record> table : tables_) {
            for (const TraceJob::Record& record : table) {
                for (const Shader& shader : record.shaders) device_.require_support(shader);
            }
        }
        limits_ = device_.properties<VkPhysicalDeviceRayTracingPipelinePropertiesKHR>(
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
        check_size();
        VkPipeline pipeline = create_pipeline();

        const Functions& vk = batch_.vk();
        Bytes handles(groups_.size() * limits_.shaderGroupHandleSize);
        check(vk.GetRayTracingShaderGroupHandlesKHR(device_.handle(), pipeline, 0, size32(groups_), handles.size(),
                                                    handles.data()),
              "name the pipeline's groups");
        List<uint8_t> unplaced = handles;
        std::array<VkStridedDeviceAddressRegionKHR, 4> regions{};
        for (size_t i = 0; i < regions.size(); ++i) {
            regions[i] = upload_table(tables_[i], i == 0 ? 0 : kSpareRecords, unplaced);
        }
        batch_.barrier();
        vk.CmdBindPipeline(batch_.commands(), VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
        const auto& [generation, misses, hit_groups, callables] = regions;
        const auto [width, height, depth] = job_.size;
        if (std::min({width, height, depth}) != 0) {
            vk.CmdTraceRaysKHR(batch_.commands(), &generation, &misses, &hit_groups, &callables, width, height, depth);
        }
        batch_.finish();
    }

private:
    void check_size() const {
        const VkPhysicalDeviceLimits& limits = device_.limits();
        uint64_t total = 1;
        for (size_t axis = 0; axis < 3; ++axis) {
            device_.require_within(
                job_.size[axis], uint64_t{limits.maxComputeWorkGroupCount[axis]} * limits.maxComputeWorkGroupSize[axis],
                format("rays along {}", "xyz"[axis]));
            device_.require_within(total *= job_.size[axis], limits_.maxRayDispatchInvocationCount, "rays in a launch");
        }
    }

    /// The place among the pipeline's stages of a record's shader. lavapipe compiles an any-hit shader into the
    /// intersection shader beside it, so that gets a place for each `partner`.
    uint32_t stage_of(const Shader* shader, const Shader* partner = nullptr) {
        if (shader == nullptr) return VK_SHADER_UNUSED_KHR;
        const auto [known, is_new] = stage_numbers_.emplace(
            std::pair(shader->entry, partner != nullptr ? partner->entry : nullptr), size32(stages_));
        if (!is_new) return known->second;
        const reflect::EntryPoint& entry = *shader->entry;
        for (const uint32_t type : entry.rays.reported) {
            device_.require_within(entry.types[type].size, limits_.maxRayHitAttributeSize,
                                   format("bytes in the attributes that `{}` reports", entry.name));
        }
        has_nested_traces_ |= entry.stage != ir::Stage::RayGeneration && !entry.rays.traced.empty();
        stages_.push_back(batch_.add_stage(*shader, specializations_.info()));
        return known->second;
    }

    void add_group(const TraceJob::Record& record, bool is_hit_group) {
        const Shader* intersection = record.find(ir::Stage::Intersection);
        groups_.push_back({.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                           .type = !is_hit_group             ? VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR
                                   : intersection != nullptr ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                                                             : VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
                           .generalShader = stage_of(is_hit_group ? nullptr : &record.shaders.front()),
                           .closestHitShader = stage_of(record.find(ir::Stage::ClosestHit)),
                           .anyHitShader = stage_of(record.find(ir::Stage::AnyHit)),
                           .intersectionShader = stage_of(intersection, record.find(ir::Stage::AnyHit))});
    }

    VkPipeline create_pipeline() {
        for (const List<TraceJob::Record> table : tables_) {
            for (const TraceJob::Record& record : table) add_group(record, table.data() == job_.hit_groups.data());
        }
        const uint32_t recursion = job_.recursion.value_or(has_nested_traces_ ? limits_.maxRayRecursionDepth : 1);
        if (job_.recursion && *job_.recursion < (has_nested_traces_ ? 2 : 1)) {
            throw Error(Error::Kind::BadJob, format("a recursion depth of {} is too low for these shaders", recursion));
        }
        device_.require_within(std::max(recursion, has_nested_traces_ ? 2U : 1U), limits_.maxRayRecursionDepth,
                               "nested traces");
        const VkRayTracingPipelineCreateInfoKHR info{
            .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
            .stageCount = size32(stages_),
            .pStages = stages_.data(),
            .groupCount = size32(groups_),
            .pGroups = groups_.data(),
            .maxPipelineRayRecursionDepth = recursion,
            .layout = bind_resources(batch_, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, resources_)};
        VkPipeline pipeline = VK_NULL_HANDLE;
        check(batch_.vk().CreateRayTracingPipelinesKHR(device_.handle(), VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info,
                                                       nullptr, &pipeline),
              "compile the shaders");
        return batch_.own(pipeline, batch_.vk().DestroyPipeline);
    }

    /// Takes the records' handles off the front of `handles`.
    VkStridedDeviceAddressRegionKHR upload_table(List<TraceJob::Record> records, size_t spare, List<uint8_t>& handles) {
        const size_t handle_size = limits_.shaderGroupHandleSize, alignment = limits_.shaderGroupHandleAlignment;
        size_t stride = handle_size;
        for (const TraceJob::Record& record : records) stride = std::max(stride, handle_size + record.data.size());
        stride = (stride + alignment - 1) / alignment * alignment;
        device_.require_within(stride, limits_.maxShaderGroupStride, "bytes in a shader record, with its handle,");

        Bytes table((records.size() + spare) * stride);
        for (size_t i = 0; i < records.size(); ++i) {
            uint8_t* const data = std::copy_n(handles.begin(), handle_size, &table[i * stride]);
            std::ranges::copy(records[i].data, data);
            handles = handles.subspan(handle_size);
        }
        return {upload_aligned(batch_, table, table.size(), VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR,
                               limits_.shaderGroupBaseAlignment),
                stride, table.size()};
    }

    const Device& device_;
    const TraceJob& job_;
    Resources& resources_;
    std::array<List<TraceJob::Record>, 4> tables_;
    Specializations specializations_;
    Batch batch_;
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits_{};
    std::vector<VkPipelineShaderStageCreateInfo> stages_;
    std::map<std::pair<const reflect::EntryPoint*, const reflect::EntryPoint*>, uint32_t> stage_numbers_;
    std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups_;
    bool has_nested_traces_ = false;
};

}  // namespace

void Launcher::trace(const TraceJob& job, Resources& resources) { Tracer(*device_, job, resources).run(); }

}  // namespace umber::vulkan
