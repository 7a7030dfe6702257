#include "backends/vulkan/feature_table.h"

#include <cstddef>

namespace umber::vulkan {
namespace {

constexpr uint32_t k1_1 = VK_API_VERSION_1_1, k1_2 = VK_API_VERSION_1_2, k1_3 = VK_API_VERSION_1_3;

/// A struct that the oldest headers that we build with lack, by its number and all its members in order.
FeatureStruct newer(uint32_t type, std::initializer_list<std::string_view> names) {
    FeatureStruct features{static_cast<VkStructureType>(type), sizeof(VkBaseOutStructure), {}};
    for (const std::string_view name : names) {
        features.members.push_back({name, features.size});
        features.size += sizeof(VkBool32);
    }
    return features;
}

}  // namespace

// clang-format off
#define FEATURES(Name, TYPE, ...)                                                                       \
    [] {                                                                                                \
        using Struct = VkPhysicalDevice##Name;                                                          \
        return FeatureStruct{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, sizeof(Struct), {__VA_ARGS__}};  \
    }()
#define IN(name) FeatureMember{#name, offsetof(Struct, name)}
#define IN_1_2(name) FeatureMember{#name, offsetof(Struct, name), offsetof(VkPhysicalDeviceVulkan12Features, name)}
#define CORE(name) FeatureMember{#name, offsetof(VkPhysicalDeviceFeatures2, features.name)}

const std::vector<FeatureMember>& core_features() {
    static const std::vector<FeatureMember> members{
        CORE(robustBufferAccess), CORE(fullDrawIndexUint32), CORE(imageCubeArray), CORE(independentBlend),
        CORE(geometryShader), CORE(tessellationShader), CORE(sampleRateShading), CORE(dualSrcBlend), CORE(logicOp),
        CORE(multiDrawIndirect), CORE(drawIndirectFirstInstance), CORE(depthClamp), CORE(depthBiasClamp),
        CORE(fillModeNonSolid), CORE(depthBounds), CORE(wideLines), CORE(largePoints), CORE(alphaToOne),
        CORE(multiViewport), CORE(samplerAnisotropy), CORE(textureCompressionETC2), CORE(textureCompressionASTC_LDR),
        CORE(textureCompressionBC), CORE(vertexPipelineStoresAndAtomics), CORE(fragmentStoresAndAtomics),
        CORE(shaderTessellationAndGeometryPointSize), CORE(shaderImageGatherExtended),
        CORE(shaderStorageImageExtendedFormats), CORE(shaderStorageImageMultisample),
        CORE(shaderStorageImageReadWithoutFormat), CORE(shaderStorageImageWriteWithoutFormat),
        CORE(shaderUniformBufferArrayDynamicIndexing), CORE(shaderSampledImageArrayDynamicIndexing),
        CORE(shaderStorageBufferArrayDynamicIndexing), CORE(shaderStorageImageArrayDynamicIndexing),
        CORE(shaderClipDistance), CORE(shaderCullDistance), CORE(shaderFloat64), CORE(shaderInt64),
        CORE(shaderInt16), CORE(shaderResourceResidency), CORE(shaderResourceMinLod), CORE(sparseBinding),
        CORE(sparseResidencyBuffer), CORE(sparseResidencyImage2D), CORE(sparseResidencyImage3D),
        CORE(sparseResidency2Samples), CORE(sparseResidency4Samples), CORE(sparseResidency8Samples),
        CORE(sparseResidency16Samples), CORE(sparseResidencyAliased), CORE(variableMultisampleRate),
    };
    return members;
}

const std::vector<Extension>& known_extensions() {
    static const std::vector<Extension> extensions{
        // Types and layouts.
        {"VK_KHR_16bit_storage", "SPV_KHR_16bit_storage", k1_1,
         FEATURES(16BitStorageFeatures, 16BIT_STORAGE_FEATURES,
             IN(storageBuffer16BitAccess), IN(uniformAndStorageBuffer16BitAccess), IN(storagePushConstant16),
             IN(storageInputOutput16))},
        {"VK_KHR_8bit_storage", "SPV_KHR_8bit_storage", k1_2,
         FEATURES(8BitStorageFeatures, 8BIT_STORAGE_FEATURES,
             IN_1_2(storageBuffer8BitAccess), IN_1_2(uniformAndStorageBuffer8BitAccess),
             IN_1_2(storagePushConstant8))},
        {"VK_KHR_shader_float16_int8", "", k1_2,
         FEATURES(ShaderFloat16Int8Features, SHADER_FLOAT16_INT8_FEATURES,
             IN_1_2(shaderFloat16), IN_1_2(shaderInt8))},
        {"VK_KHR_shader_float_controls", "SPV_KHR_float_controls", k1_2},
        {"VK_KHR_storage_buffer_storage_class", "SPV_KHR_storage_buffer_storage_class", k1_1},
        {"VK_EXT_scalar_block_layout", "", k1_2,
         FEATURES(ScalarBlockLayoutFeatures, SCALAR_BLOCK_LAYOUT_FEATURES,
             IN_1_2(scalarBlockLayout))},
        {"VK_KHR_uniform_buffer_standard_layout", "", k1_2,
         FEATURES(UniformBufferStandardLayoutFeatures, UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES,
             IN_1_2(uniformBufferStandardLayout))},
        {"VK_KHR_workgroup_memory_explicit_layout", "SPV_KHR_workgroup_memory_explicit_layout", kNeverCore,
         FEATURES(WorkgroupMemoryExplicitLayoutFeaturesKHR, WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR,
             IN(workgroupMemoryExplicitLayout), IN(workgroupMemoryExplicitLayoutScalarBlockLayout),
             IN(workgroupMemoryExplicitLayout8BitAccess), IN(workgroupMemoryExplicitLayout16BitAccess))},

        // Memory.
        {"VK_KHR_buffer_device_address", "SPV_KHR_physical_storage_buffer", k1_2,
         FEATURES(BufferDeviceAddressFeatures, BUFFER_DEVICE_ADDRESS_FEATURES,
             IN_1_2(bufferDeviceAddress))},
        {"VK_KHR_variable_pointers", "SPV_KHR_variable_pointers", k1_1,
         FEATURES(VariablePointersFeatures, VARIABLE_POINTERS_FEATURES,
             IN(variablePointersStorageBuffer), IN(variablePointers))},
        {"VK_KHR_vulkan_memory_model", "SPV_KHR_vulkan_memory_model", k1_2,
         FEATURES(VulkanMemoryModelFeatures, VULKAN_MEMORY_MODEL_FEATURES,
             IN_1_2(vulkanMemoryModel), IN_1_2(vulkanMemoryModelDeviceScope),
             IN_1_2(vulkanMemoryModelAvailabilityVisibilityChains))},
        {"VK_KHR_shader_atomic_int64", "", k1_2,
         FEATURES(ShaderAtomicInt64Features, SHADER_ATOMIC_INT64_FEATURES,
             IN_1_2(shaderBufferInt64Atomics), IN_1_2(shaderSharedInt64Atomics))},
        {"VK_EXT_shader_atomic_float", "SPV_EXT_shader_atomic_float_add", kNeverCore,
         FEATURES(ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT,
             IN(shaderBufferFloat32Atomics), IN(shaderBufferFloat32AtomicAdd), IN(shaderBufferFloat64Atomics),
             IN(shaderBufferFloat64AtomicAdd), IN(shaderSharedFloat32Atomics), IN(shaderSharedFloat32AtomicAdd),
             IN(shaderSharedFloat64Atomics), IN(shaderSharedFloat64AtomicAdd), IN(shaderImageFloat32Atomics),
             IN(shaderImageFloat32AtomicAdd), IN(sparseImageFloat32Atomics), IN(sparseImageFloat32AtomicAdd))},
        {"VK_EXT_shader_atomic_float2", "SPV_EXT_shader_atomic_float_min_max", kNeverCore,
         FEATURES(ShaderAtomicFloat2FeaturesEXT, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
             IN(shaderBufferFloat16Atomics), IN(shaderBufferFloat16AtomicAdd), IN(shaderBufferFloat16AtomicMinMax),
             IN(shaderBufferFloat32AtomicMinMax), IN(shaderBufferFloat64AtomicMinMax),
             IN(shaderSharedFloat16Atomics), IN(shaderSharedFloat16AtomicAdd), IN(shaderSharedFloat16AtomicMinMax),
             IN(shaderSharedFloat32AtomicMinMax), IN(shaderSharedFloat64AtomicMinMax),
             IN(shaderImageFloat32AtomicMinMax), IN(sparseImageFloat32AtomicMinMax))},
        {"VK_EXT_shader_atomic_float2", "SPV_EXT_shader_atomic_float16_add"},

        // Images and descriptors. With `robustImageAccess` and `robustBufferAccess`, a bad index cannot crash a driver.
        {"VK_EXT_image_robustness", "", k1_3,
         FEATURES(ImageRobustnessFeatures, IMAGE_ROBUSTNESS_FEATURES,
             IN(robustImageAccess))},
        {"VK_EXT_descriptor_indexing", "SPV_EXT_descriptor_indexing", k1_2,
         FEATURES(DescriptorIndexingFeatures, DESCRIPTOR_INDEXING_FEATURES,
             IN_1_2(shaderInputAttachmentArrayDynamicIndexing), IN_1_2(shaderUniformTexelBufferArrayDynamicIndexing),
             IN_1_2(shaderStorageTexelBufferArrayDynamicIndexing),
             IN_1_2(shaderUniformBufferArrayNonUniformIndexing), IN_1_2(shaderSampledImageArrayNonUniformIndexing),
             IN_1_2(shaderStorageBufferArrayNonUniformIndexing), IN_1_2(shaderStorageImageArrayNonUniformIndexing),
             IN_1_2(shaderInputAttachmentArrayNonUniformIndexing),
             IN_1_2(shaderUniformTexelBufferArrayNonUniformIndexing),
             IN_1_2(shaderStorageTexelBufferArrayNonUniformIndexing),
             IN_1_2(descriptorBindingUniformBufferUpdateAfterBind),
             IN_1_2(descriptorBindingSampledImageUpdateAfterBind),
             IN_1_2(descriptorBindingStorageImageUpdateAfterBind),
             IN_1_2(descriptorBindingStorageBufferUpdateAfterBind),
             IN_1_2(descriptorBindingUniformTexelBufferUpdateAfterBind),
             IN_1_2(descriptorBindingStorageTexelBufferUpdateAfterBind),
             IN_1_2(descriptorBindingUpdateUnusedWhilePending), IN_1_2(descriptorBindingPartiallyBound),
             IN_1_2(descriptorBindingVariableDescriptorCount), IN_1_2(runtimeDescriptorArray))},
        {"VK_EXT_shader_image_atomic_int64", "SPV_EXT_shader_image_int64", kNeverCore,
         FEATURES(ShaderImageAtomicInt64FeaturesEXT, SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT,
             IN(shaderImageInt64Atomics), IN(sparseImageInt64Atomics))},
        {"VK_KHR_format_feature_flags2", "", k1_3},

        // Compute.
        {"VK_KHR_maintenance4", "", k1_3,
         FEATURES(Maintenance4Features, MAINTENANCE_4_FEATURES,
             IN(maintenance4))},
        {"VK_KHR_shader_subgroup_extended_types", "", k1_2,
         FEATURES(ShaderSubgroupExtendedTypesFeatures, SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
             IN_1_2(shaderSubgroupExtendedTypes))},
        {"VK_EXT_subgroup_size_control", "", k1_3,
         FEATURES(SubgroupSizeControlFeatures, SUBGROUP_SIZE_CONTROL_FEATURES,
             IN(subgroupSizeControl), IN(computeFullSubgroups))},
        {"VK_KHR_shader_subgroup_uniform_control_flow", "SPV_KHR_subgroup_uniform_control_flow", kNeverCore,
         FEATURES(ShaderSubgroupUniformControlFlowFeaturesKHR, SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR,
             IN(shaderSubgroupUniformControlFlow))},
        {"VK_EXT_shader_subgroup_ballot", "SPV_KHR_shader_ballot"},
        {"VK_EXT_shader_subgroup_vote", "SPV_KHR_subgroup_vote"},
        {"VK_KHR_shader_integer_dot_product", "SPV_KHR_integer_dot_product", k1_3,
         FEATURES(ShaderIntegerDotProductFeatures, SHADER_INTEGER_DOT_PRODUCT_FEATURES,
             IN(shaderIntegerDotProduct))},
        {"VK_KHR_shader_clock", "SPV_KHR_shader_clock", kNeverCore,
         FEATURES(ShaderClockFeaturesKHR, SHADER_CLOCK_FEATURES_KHR,
             IN(shaderSubgroupClock), IN(shaderDeviceClock))},
        {"VK_KHR_shader_non_semantic_info", "SPV_KHR_non_semantic_info", k1_3},
        {"VK_KHR_spirv_1_4", "", k1_2},
        {"VK_AMD_shader_trinary_minmax", "SPV_AMD_shader_trinary_minmax"},
        {"VK_NV_shader_subgroup_partitioned", "SPV_NV_shader_subgroup_partitioned"},
        {"VK_INTEL_shader_integer_functions2", "SPV_INTEL_shader_integer_functions2", kNeverCore,
         FEATURES(ShaderIntegerFunctions2FeaturesINTEL, SHADER_INTEGER_FUNCTIONS_2_FEATURES_INTEL,
             IN(shaderIntegerFunctions2))},

        // Drawing.
        {"VK_KHR_shader_draw_parameters", "SPV_KHR_shader_draw_parameters", k1_1,
         FEATURES(ShaderDrawParametersFeatures, SHADER_DRAW_PARAMETERS_FEATURES,
             IN(shaderDrawParameters))},
        {"VK_KHR_multiview", "SPV_KHR_multiview", k1_1,
         FEATURES(MultiviewFeatures, MULTIVIEW_FEATURES,
             IN(multiview), IN(multiviewGeometryShader), IN(multiviewTessellationShader))},
        {"VK_EXT_shader_viewport_index_layer", "SPV_EXT_shader_viewport_index_layer"},
        {"VK_EXT_shader_demote_to_helper_invocation", "SPV_EXT_demote_to_helper_invocation", k1_3,
         FEATURES(ShaderDemoteToHelperInvocationFeatures, SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES,
             IN(shaderDemoteToHelperInvocation))},
        {"VK_KHR_shader_terminate_invocation", "SPV_KHR_terminate_invocation", k1_3,
         FEATURES(ShaderTerminateInvocationFeatures, SHADER_TERMINATE_INVOCATION_FEATURES,
             IN(shaderTerminateInvocation))},
        {"VK_EXT_shader_stencil_export", "SPV_EXT_shader_stencil_export"},
        {"VK_EXT_post_depth_coverage", "SPV_KHR_post_depth_coverage"},
        {"VK_EXT_fragment_shader_interlock", "SPV_EXT_fragment_shader_interlock", kNeverCore,
         FEATURES(FragmentShaderInterlockFeaturesEXT, FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT,
             IN(fragmentShaderSampleInterlock), IN(fragmentShaderPixelInterlock),
             IN(fragmentShaderShadingRateInterlock))},
        {"VK_KHR_fragment_shader_barycentric", "SPV_KHR_fragment_shader_barycentric", kNeverCore,
         FEATURES(FragmentShaderBarycentricFeaturesKHR, FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR,
             IN(fragmentShaderBarycentric))},
        {"VK_KHR_create_renderpass2", "", k1_2},
        {"VK_KHR_fragment_shading_rate", "SPV_KHR_fragment_shading_rate", kNeverCore,
         FEATURES(FragmentShadingRateFeaturesKHR, FRAGMENT_SHADING_RATE_FEATURES_KHR,
             IN(pipelineFragmentShadingRate), IN(primitiveFragmentShadingRate))},
        {"VK_EXT_mesh_shader", "SPV_EXT_mesh_shader", kNeverCore,
         FEATURES(MeshShaderFeaturesEXT, MESH_SHADER_FEATURES_EXT,
             IN(taskShader), IN(meshShader), IN(multiviewMeshShader), IN(primitiveFragmentShadingRateMeshShader))},

        // Rays.
        {"VK_KHR_deferred_host_operations", ""},
        {"VK_KHR_acceleration_structure", "", kNeverCore,
         FEATURES(AccelerationStructureFeaturesKHR, ACCELERATION_STRUCTURE_FEATURES_KHR,
             IN(accelerationStructure), IN(descriptorBindingAccelerationStructureUpdateAfterBind))},
        {"VK_KHR_ray_query", "SPV_KHR_ray_query", kNeverCore,
         FEATURES(RayQueryFeaturesKHR, RAY_QUERY_FEATURES_KHR,
             IN(rayQuery))},
        {"VK_KHR_ray_tracing_pipeline", "SPV_KHR_ray_tracing", kNeverCore,
         FEATURES(RayTracingPipelineFeaturesKHR, RAY_TRACING_PIPELINE_FEATURES_KHR,
             IN(rayTracingPipeline), IN(rayTraversalPrimitiveCulling))},
        {"VK_KHR_ray_tracing_maintenance1", "SPV_KHR_ray_cull_mask", kNeverCore,
         FEATURES(RayTracingMaintenance1FeaturesKHR, RAY_TRACING_MAINTENANCE_1_FEATURES_KHR,
             IN(rayTracingMaintenance1))},

        {"", "", k1_2,
         FEATURES(Vulkan12Features, VULKAN_1_2_FEATURES,
             IN_1_2(shaderOutputViewportIndex), IN_1_2(shaderOutputLayer), IN_1_2(subgroupBroadcastDynamicId),
             IN_1_2(descriptorIndexing), IN_1_2(samplerFilterMinmax), IN_1_2(samplerMirrorClampToEdge))},

        {"VK_KHR_cooperative_matrix", "SPV_KHR_cooperative_matrix", kNeverCore,
         newer(1000506000, {"cooperativeMatrix", "cooperativeMatrixRobustBufferAccess"})},
        {"VK_KHR_shader_subgroup_rotate", "SPV_KHR_subgroup_rotate", kNeverCore,
         newer(1000416000, {"shaderSubgroupRotate", "shaderSubgroupRotateClustered"})},
        {"VK_KHR_shader_maximal_reconvergence", "SPV_KHR_maximal_reconvergence", kNeverCore,
         newer(1000434000, {"shaderMaximalReconvergence"})},
        {"VK_KHR_shader_quad_control", "SPV_KHR_quad_control", kNeverCore,
         newer(1000235000, {"shaderQuadControl"})},
        {"VK_KHR_shader_expect_assume", "SPV_KHR_expect_assume", kNeverCore,
         newer(1000544000, {"shaderExpectAssume"})},
        {"VK_KHR_shader_float_controls2", "SPV_KHR_float_controls2", kNeverCore,
         newer(1000528000, {"shaderFloatControls2"})},
    };
    return extensions;
}
// clang-format on

#undef CORE
#undef IN_1_2
#undef IN
#undef FEATURES

}  // namespace umber::vulkan
