# Only the headers: the loader is opened on demand.
find_path(UMBER_VULKAN_FOLDER vulkan/vulkan_core.h REQUIRED)

umber_library(umber_vulkan umber_device umber_spirv ${CMAKE_DL_LIBS})
target_include_directories(umber_vulkan SYSTEM PRIVATE "${UMBER_VULKAN_FOLDER}")
